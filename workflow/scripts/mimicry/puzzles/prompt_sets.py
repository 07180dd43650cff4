"""Write the profile's puzzles as prompt sets, which any backend runs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from mimicry.core.records import Arm, Example, Item, PromptKey, PromptSet, RequestType, Span
from mimicry.puzzles.cues import CUES, HEADER
from mimicry.puzzles.proof import check
from mimicry.puzzles.scenes import Scene, scenes
from mimicry.settings.profile import Mode, ProfileTask
from mimicry.text.answer_cue import ANSWER_CUE


class _Asking(NamedTuple):
    """How a mode asks a puzzle: the type of request, and the words before and after the puzzle."""

    request: RequestType
    before: str
    after: str = ""


_MODES: dict[Mode, _Asking] = {
    "at_once": _Asking("loglikelihood", "Answer the puzzle in one word."),
    # A model that is asked to reason only before the puzzle often skips the reasoning.
    "reasoning": _Asking(
        "generate_until",
        "Solve the puzzle.",
        "\n\nFirst explain your reasoning step by step. Then write a last line with "
        f'"{ANSWER_CUE}" and the word that you chose.',
    ),
}


def _items(scene: Scene) -> Iterator[Item]:
    """Yield a test `Item` for each puzzle made from a scene's words: one for each cue that could
    mislead a model, each variant (arm) of that cue, and each of two twins with opposite answers.

    Three cues share one control, which is listed under each of them. The runner asks it once.
    Raises `ValueError` if z3 cannot prove a puzzle's answer from its text.
    """
    for cue, arms in CUES.items():
        for (arm, write), twin in product(arms.items(), (0, 1)):
            text, options, answer = write(scene, twin)
            check(text, answer)
            yield Item(
                Example((text,), answer, options=options, group=f"scene {scene.number}"),
                question=(Span(text, "text"),),
                expected=answer,
                reference=(),
                choices=tuple(f"{ANSWER_CUE} {option}" for option in options),
                arm=Arm(cue, arm, scene.number, scene.wording, twin),
            )


def profile_prompt_sets(task: ProfileTask) -> Iterator[PromptSet]:
    """Yield the zero-shot `PromptSet`s of the profile, our test of whether a model reasons or
    mimics: one for each mode and each scene, a random choice of words for the puzzles.

    The mode `at_once` asks for each option's log-likelihood, and `reasoning` for a written reply.
    In a prompt set's key, the scene's number is the draw and the mode is the condition.
    """
    by_scene = [list(_items(scene)) for scene in islice(scenes(task.seed, task.depth), task.scenes)]
    for (mode, asking), (number, items) in product(_MODES.items(), enumerate(by_scene)):
        yield PromptSet(
            key=PromptKey(task.name, number, 0, mode),
            kind=task.kind,
            instruction=asking.before,
            demonstrations=(),
            definitions="",
            header=HEADER,
            items=tuple(replace(i, question=(*i.question, Span(asking.after))) for i in items),
            symbols={},
            swapped=False,
            answer_line=True,
            generated=True,
            demonstration_ids=(),
            donor_ids=(),
            request=asking.request,
            likelihoods=False,
        )
