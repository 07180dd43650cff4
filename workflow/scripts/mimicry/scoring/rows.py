"""One row for each reply: the table from which every number is computed."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import exp
from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from mimicry.core.errors import StudyError
from mimicry.core.files import atomic
from mimicry.core.records import Arm, Item, PromptSet
from mimicry.core.replies import Result
from mimicry.kinds import kind_of
from mimicry.scoring import baselines, form
from mimicry.scoring.answer_line import visible
from mimicry.scoring.schema import SCHEMA, prompt_facts
from mimicry.scoring.score import Score, score_item, score_reply
from mimicry.scoring.validity import check_chain
from mimicry.text.answer_cue import with_default_answer_cue
from mimicry.text.chains import sole_connective


def _committed(
    prompt_set: PromptSet, item: Item, result: Result, written: Score
) -> dict[str, object]:
    if result.chosen is not None:
        answer = item.choices[result.chosen].removeprefix(f"{prompt_set.answer_cue} ")
        return {"committed": answer, "correct_committed": answer == item.expected}
    if result.follow_up is None:
        return {}
    if written.answer is None:
        written = score_item(result.follow_up, prompt_set, item)
    return {"committed": written.answer, "correct_committed": written.correct}


def _outcome(prompt_set: PromptSet, item: Item, result: Result) -> dict[str, object]:
    reply, example = result.reply, item.example
    scored = score_reply(reply, prompt_set, item)
    return {
        **prompt_set.key._asdict(),
        **scored._asdict(),
        **_committed(prompt_set, item, result, scored),
        "kind": prompt_set.kind,
        "item": example.id,
        "group": example.group or example.content[:16],
        "reply": reply.text,
        "stop": reply.stop,
        "finish_reason": reply.finish_reason,
        "prompt_tokens": reply.prompt_tokens,
        "reply_tokens": reply.reply_tokens,
        "expected": item.expected,
        "unanswered": scored.answer is None,
        "truncated": reply.stop == "length",
        "looped": reply.stop == "loop",
        "option_logprobs": reply.option_logprobs,
    }


def _puzzle_row(prompt_set: PromptSet, item: Item, result: Result, arm: Arm) -> dict[str, object]:
    row, reply = _outcome(prompt_set, item, result), result.reply
    if row["unanswered"] and row.get("committed") and not row["truncated"]:
        row |= {"answer": row["committed"], "correct": row["correct_committed"]}
        row |= {"unanswered": False, "reason": "It named no option, and was made to choose."}
    share = sum(map(exp, reply.option_logprobs)) if reply.option_logprobs else not row["unanswered"]
    return row | {
        "cue": arm.cue,
        "arm": arm.name,
        "seed": arm.scene,
        "wording": arm.wording,
        "puzzle": item.example.given[0],
        "option_share": float(share),
    }


def _row(prompt_set: PromptSet, item: Item, result: Result) -> dict[str, object]:
    if item.arm:
        return _puzzle_row(prompt_set, item, result, item.arm)
    row, reply = _outcome(prompt_set, item, result), result.reply
    example, kind, written = item.example, kind_of(prompt_set), visible(reply.text)
    text = with_default_answer_cue(written, prompt_set.answer_cue)
    answers = kind.answers(example)
    row |= {
        "demonstration_ids": prompt_set.demonstration_ids,
        "donor_ids": prompt_set.donor_ids,
        "note": prompt_set.note,
        "position": next((n for n, answer in enumerate(answers) if answer == row["answer"]), None),
        **prompt_facts(kind, prompt_set.instruction, prompt_set.answer_line),
        "best_shallow": prompt_set.best_shallow,
        "chance": baselines.chance(example),
        "overlap": baselines.overlap(item, kind),
        "format_kept": kind.keeps_format(written, prompt_set),
        "answer_line_ended": form.goes_past_answer_line(text),
        "format_broken": form.breaks_format(text, prompt_set),
        "connective_kept": form.keeps_connective(text, item),
        "markers_copied": form.copies_markers(text, prompt_set, item),
        "connective": sole_connective(example.chain),
        "modified": form.is_modified(text, prompt_set, item),
        "reference_logprob": reply.reference_logprob,
    }
    if example.swapped_answer is not None:
        row["swap_changes_answer"] = example.swapped_answer != example.answer
    if reply.option_logprobs:
        wrong = list(reply.option_logprobs)
        margin = wrong.pop(answers.index(item.expected)) - max(wrong)
        row |= {"option_margin": margin, "forced_choice": margin > 0}
    if prompt_set.generated and prompt_set.definitions:
        steps = check_chain(text, example, prompt_set.swapped)
        row |= {f"steps_{name}": count for name, count in steps._asdict().items()}
    return row


def score_rows(
    model: str,
    prompt_sets: Iterable[PromptSet],
    results: Iterable[Result],
    dtype: str | None = None,
) -> Iterator[dict[str, object]]:
    """Rows come in the prompt sets' order, however the replies were split into shards."""
    found = {(result.key, result.item): result for result in results}
    for prompt_set in prompt_sets:
        for item in prompt_set.items:
            if (result := found.get((prompt_set.key, item.example.id))) is None:
                raise StudyError(
                    f"{model} has no reply for {prompt_set.key}. Delete its replies and rerun."
                )
            yield {"model": model, "dtype": dtype, **_row(prompt_set, item, result)}


def write_rows(path: str | Path, rows: Iterator[dict[str, object]]) -> None:
    with atomic(path) as scratch, ParquetWriter(scratch, SCHEMA) as writer:
        while chunk := list(islice(rows, 10_000)):
            writer.write_table(pa.Table.from_pylist(chunk, SCHEMA))
