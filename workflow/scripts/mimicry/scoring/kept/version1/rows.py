"""Give the rows of a version 1 table today's columns.

Version 1 kept no item beside a reply. Generated items are built again from their settings, and
puzzles from their text, so that replies to them are scored again. Any other row keeps its scores.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from mimicry.core.errors import StudyError
from mimicry.core.records import Arm, Item, PromptSet
from mimicry.core.replies import Reply, Result
from mimicry.data.loading import load_filler, load_task
from mimicry.kinds import KINDS
from mimicry.prompts.conditions import CONDITIONS, worded_kind
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.puzzles.prompt_sets import asked_in, puzzle_item
from mimicry.scoring import tables
from mimicry.scoring.kept.publishing import may_publish
from mimicry.scoring.origin import Origin
from mimicry.scoring.reply_log import logged_reply
from mimicry.scoring.schema import SCHEMA, prompt_facts
from mimicry.scoring.tables import Row, key_of
from mimicry.settings import LocalModel, OutOfDomain
from mimicry.settings.profile import ProfileTask
from mimicry.text.loops import loops

_SHIPPED_FILLER = {"source": "builtin"}
# The version of the scorer that first wrote a column, with the latest first.
_SCORERS = {"looped": "3", "answer_line_ended": "2"}
_ENDED_IN_A_LOOP = {"stop": "loop", "truncated": False, "unanswered": True, "answer": None}


def _built_again(origin: Origin) -> Iterator[PromptSet]:
    """Rebuild and yield those prompt sets behind old scores that need no download or user's file.

    They are those of generated tasks. The shipped out-of-domain text stands in for any
    other. Settings that are no longer allowed end the sequence, with no error.
    """
    task = origin.experiment.task
    shared = origin.experiment.shared | {"out_of_domain": _SHIPPED_FILLER}
    known = [pair for pair, _ in origin.held if pair[1] in CONDITIONS]
    if treatments := [pair for pair in known if may_publish(task, pair[1], shared)]:
        draws = 1 + max(draw for _, own in origin.held for draw in own)
        with suppress(StudyError):  # The settings of a study with `seeds` may no longer be allowed.
            pool, filler = load_task(task, draws), load_filler(OutOfDomain.of(**_SHIPPED_FILLER))
            yield from build_prompt_sets(task, pool, filler, read_wording(), draws, treatments)


def _puzzle(row: Row, task: ProfileTask, twin: int) -> tuple[PromptSet, Item]:
    """Rebuild and return the prompt set and the item of a puzzle, from its old row of scores."""
    options = re.findall(r"(\w+) or (\w+)[:?]", row["puzzle"])[-1]
    arm = Arm(row["cue"], row["arm"], row["seed"], row["wording"], twin)
    item = puzzle_item(row["puzzle"], options, row["expected"], arm)
    prompt_set = asked_in(row["condition"], task, [item])
    return prompt_set, prompt_set.items[0]


def _result(row: Row, prompt_set: PromptSet, item: Item, is_local: bool) -> Result:
    """Rebuild and return the `Result` that an old row of scores was made from.

    A committed answer becomes `chosen` for a local model. For a served model it becomes a
    `follow_up` that is only an answer line, or "" if the first reply had an answer or the
    second had none.
    """
    reply = Reply(
        row["reply"],
        row["stop"],
        row["prompt_tokens"],
        row["reply_tokens"],
        row["reference_logprob"],
        tuple(row["option_logprobs"] or ()),
        row["finish_reason"],
    )
    result = Result(prompt_set.key, row["item"], reply)
    line = f"{prompt_set.answer_cue} {row['committed']}"
    if row["correct_committed"] is None:
        return result
    if is_local:
        return replace(result, chosen=item.choices.index(line))
    was_asked_again = row["committed"] and not row["reason"].startswith(("Right", "Wrong"))
    return replace(result, follow_up=line if was_asked_again else "")


def _completed(stored: Row, defaults: Row) -> Row:
    """Return a copy of an old row of scores, with `defaults` for its missing or empty columns.

    `scorer` is set to the version that the row's columns imply. If the reply's text is
    there, `looped` is set too, and a wrong, truncated reply that repeats itself is marked as
    a loop and unanswered.
    """
    row = defaults | {name: value for name, value in stored.items() if value is not None}
    row["scorer"] = next((v for name, v in _SCORERS.items() if row[name] is not None), "1")
    if row["reply"] is not None:
        # A loop used to count as truncated. One that was scored right keeps its score.
        if row["truncated"] and not row["correct"] and loops(row["reply"]):
            row |= _ENDED_IN_A_LOOP
        row["looped"] = row["stop"] == "loop"
    return row


def read_rows(path: Path, origin: Origin) -> Iterator[Row]:
    """Yield the rows of `origin`'s task and model in a version 1 file, as dicts of today's columns.

    If a reply's text was kept and its item can be generated again, the row also gets a `record`,
    the JSON from which it can be scored again.
    """
    experiment, is_local = origin.experiment, isinstance(origin.model, LocalModel)
    task = experiment.task
    baselines = experiment.cards.get(task.name, {}).get("baselines", {})
    defaults = dict.fromkeys(SCHEMA.names) | {
        "dtype": origin.identity.get("dtype"),
        "best_shallow": max(map(max, baselines.values()), default=None),
    }
    if task.kind in KINDS:
        kind = worded_kind(task)
        defaults |= prompt_facts(kind, kind.instruction, task.answer_line)
    built = {
        (each.key, each.demonstration_ids, item.example.id): (each, item)
        for each in _built_again(origin)
        for item in each.items
    }
    shipped = experiment.shared.get("out_of_domain") == _SHIPPED_FILLER
    for place, stored in enumerate(tables.read_rows(path, origin)):
        row = _completed(stored, defaults)
        asked = built.get((key_of(row), tuple(row["demonstration_ids"] or ()), row["item"]))
        if isinstance(task, ProfileTask):
            asked = _puzzle(row, task, twin=place % 2)  # Each puzzle was followed by its twin.
        if asked and row["reply"] is not None:
            prompt_set, item = asked
            prompt_set = replace(
                prompt_set,
                donor_ids=tuple(row["donor_ids"] or ()),
                best_shallow=row["best_shallow"],
            )
            row |= logged_reply(prompt_set, item, _result(row, prompt_set, item, is_local))
            if item.arm or (
                prompt_set.demonstrations
                and CONDITIONS[row["condition"]].needs_filler
                and not shipped
            ):
                # The prompt that was built may not be the one that was sent.
                row["prompt_digest"] = None
        yield row
