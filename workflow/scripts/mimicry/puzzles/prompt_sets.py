"""Write the profile's puzzles as prompt sets, which any backend runs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from mimicry.core.records import (
    NO_CUE,
    Arm,
    Example,
    Item,
    PromptKey,
    PromptSet,
    RequestType,
    Span,
)
from mimicry.puzzles.cues import CUES, arms
from mimicry.puzzles.proof import check
from mimicry.puzzles.puzzle import HEADER, Puzzle
from mimicry.puzzles.scenes import Pair, Scene, scenes
from mimicry.settings.profile import Mode, ProfileTask
from mimicry.text.answer_cue import ANSWER_CUE


class _Asking(NamedTuple):
    """How a mode asks a puzzle: the type of request, and the words before and after the puzzle."""

    request: RequestType
    before: str
    after: str = ""  # With a place for each option's answer line.


_MODES: dict[Mode, _Asking] = {
    "at_once": _Asking("loglikelihood", "Answer the puzzle in one word."),
    # A model that is asked to reason only before the puzzle often skips the reasoning. One that is
    # not shown the two answer lines often answers with a noun.
    "reasoning": _Asking(
        "generate_until",
        "Solve the puzzle.",
        '\n\nFirst explain your reasoning step by step. Then write a last line with "{}" or "{}".',
    ),
}


def puzzle_item(text: str, options: Pair[str], answer: str, arm: Arm) -> Item:
    """Return the test `Item` of a puzzle with this text, which stands in the profile at `arm`."""
    return Item(
        Example((text,), answer, options=options, group=f"scene {arm.scene}"),
        question=(Span(text, "text"),),
        expected=answer,
        reference=(),
        choices=tuple(f"{ANSWER_CUE} {option}" for option in options),
        arm=arm,
    )


def scene_items(scene: Scene, depth: int, cues: Iterable[str]) -> Iterator[Item]:
    """Yield an `Item` for each of a scene's puzzles at one depth.

    For each of the two twins, they are the control, and every arm of each of the named cues.
    """
    for twin in (0, 1):
        puzzle = Puzzle.of(scene, depth, twin)
        changed = [(cue, arm, text) for cue in cues for arm, text in arms(cue, puzzle)]
        for cue, arm, text in [(NO_CUE, "control", puzzle.text), *changed]:
            place = Arm(cue, arm, scene.number, scene.wording, twin, depth)
            yield puzzle_item(text, puzzle.options, puzzle.answer, place)


def _proved(items: Iterable[Item]) -> list[Item]:
    """Return the items as a list, or raise `ValueError` if z3 cannot prove the answer of one.

    A plugin's cue is in words that we cannot read, so only the puzzle that it changed is proved.
    """
    items = list(items)
    for item in items:
        assert item.arm
        if item.arm.cue == NO_CUE or not CUES[item.arm.cue].from_plugin:
            check(item.example.given[0], item.expected)
    return items


def asked_in(mode: Mode, task: ProfileTask, items: list[Item]) -> PromptSet:
    """Return the zero-shot `PromptSet` that asks some puzzles of one scene and depth in a mode.

    The mode `at_once` asks for each option's log-likelihood, and `reasoning` for a written reply.
    In the set's key, the scene's number is the draw and the mode is the condition.
    """
    asking, arm = _MODES[mode], items[0].arm
    assert arm
    return PromptSet(
        key=PromptKey(task.name, arm.scene, 0, mode),
        kind=task.kind,
        instruction=asking.before,
        demonstrations=(),
        definitions="",
        header=HEADER,
        items=tuple(
            replace(item, question=(*item.question, Span(asking.after.format(*item.choices))))
            for item in items
        ),
        symbols={},
        swapped=False,
        answer_line=True,
        generated=True,
        demonstration_ids=(),
        donor_ids=(),
        request=asking.request,
        likelihoods=False,
        extra_tokens=task.tokens_per_step * (arm.depth - 1),
    )


def profile_prompt_sets(task: ProfileTask) -> Iterator[PromptSet]:
    """Yield a `PromptSet` for each of the profile's modes, depths and scenes, in that order."""
    chosen = list(islice(scenes(task.seed), task.scenes))
    groups = [
        _proved(scene_items(scene, depth, task.cues or CUES))
        for depth, scene in product(task.depth, chosen)
    ]
    return (asked_in(mode, task, items) for mode, items in product(_MODES, groups))
