"""Score a logged reply. Fresh replies and kept ones both come through here."""

from math import exp

from mimicry.core.records import Arm, Item, PromptSet
from mimicry.core.replies import Reply, Result
from mimicry.kinds import KINDS, kind_of
from mimicry.scoring.measures import MEASURES, Answered
from mimicry.scoring.reply_log import replayed
from mimicry.scoring.schema import prompt_facts
from mimicry.scoring.score import Score, score_item, score_reply
from mimicry.scoring.tables import Row
from mimicry.scoring.version import scorer_version
from mimicry.settings.design import FEW_TOKENS


def _committed(prompt_set: PromptSet, item: Item, result: Result, written: Score) -> Row:
    """Return a dict of `committed`, the answer given when made to choose, and `correct_committed`.

    A local model's answer is the option that it picked. A served model's is that of `written`, the
    score of its first reply, or else that of its follow-up reply. Both values are None if the model
    was not made to choose.
    """
    if result.chosen is not None:
        answer = item.choices[result.chosen].removeprefix(f"{prompt_set.answer_cue} ")
        return {"committed": answer, "correct_committed": answer == item.expected}
    if result.follow_up is None:
        return {"committed": None, "correct_committed": None}
    if written.answer is None:
        written = score_item(result.follow_up, prompt_set, item)
    return {"committed": written.answer, "correct_committed": written.correct}


def _outcome(prompt_set: PromptSet, item: Item, result: Result) -> Row:
    """Score a reply, and return a dict of the columns that every kind of task has.

    They give its written and committed answers, whether those are right, how it ended, its counts
    of tokens and the scorer's version.
    """
    reply, example = result.reply, item.example
    score = score_reply(reply, prompt_set, item)
    return {
        **score._asdict(),
        **_committed(prompt_set, item, result, score),
        "scorer": scorer_version(prompt_set.kind),
        "group": example.group or example.content[:16],
        "stop": reply.stop,
        "finish_reason": reply.finish_reason,
        "prompt_tokens": reply.prompt_tokens,
        "reply_tokens": reply.reply_tokens,
        "expected": item.expected,
        "unanswered": score.answer is None,
        "truncated": reply.stop == "length",
        "looped": reply.stop == "loop",
        "option_logprobs": reply.option_logprobs,
    }


def _with_puzzle(row: Row, item: Item, arm: Arm, reply: Reply) -> Row:
    """Return a scored row with the columns added that describe a puzzle of the profile.

    An unanswered reply that was not truncated takes its committed answer, if it has one.
    `option_share` is the total probability of the options, or, without log-probabilities, 1 if the
    reply has an answer and 0 if not. `reasoned` says that the model thought, or wrote at length.
    """
    if row["unanswered"] and row["committed"] and not row["truncated"]:
        row = row | {
            "answer": row["committed"],
            "correct": row["correct_committed"],
            "unanswered": False,
            "reason": "It named no option, and was made to choose.",
        }
    share = sum(map(exp, reply.option_logprobs)) if reply.option_logprobs else not row["unanswered"]
    return row | {
        "cue": arm.cue,
        "arm": arm.name,
        "scene": arm.scene,
        "twin": arm.twin,
        "wording": arm.wording,
        "puzzle": item.example.given[0],
        "option_share": float(share),
        "reasoned": reply.thought or (reply.reply_tokens or len(reply.text.split())) > FEW_TOKENS,
    }


def scored(row: Row) -> Row:
    """Return a logged reply's row with its scores and measures computed by the present scorer.

    A row is returned unchanged, with any earlier scores, if its text was not kept or its kind of
    task comes from a plugin that is not loaded.
    """
    if not row["record"]:
        return row
    prompt_set, item, result = replayed(row)
    if item.arm:
        return _with_puzzle(row | _outcome(prompt_set, item, result), item, item.arm, result.reply)
    if prompt_set.kind not in KINDS:
        return row
    row, kind = row | _outcome(prompt_set, item, result), kind_of(prompt_set)
    answered = Answered(prompt_set, item, kind, result.reply, row["answer"])
    return row | {
        "demonstration_ids": prompt_set.demonstration_ids,
        "donor_ids": prompt_set.donor_ids,
        "note": prompt_set.note,
        **prompt_facts(kind, prompt_set.instruction, prompt_set.answer_line),
        **{name: measure(answered) for name, (_, measure) in MEASURES.items()},
    }
