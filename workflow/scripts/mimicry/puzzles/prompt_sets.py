"""The profile's prompts, as prompt sets that any backend runs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice, product

from mimicry.core.records import PROFILE, Arm, Example, Item, PromptKey, PromptSet, Span
from mimicry.puzzles.cues import CUES, HEADER
from mimicry.puzzles.proof import check
from mimicry.puzzles.scenes import Scene, scenes
from mimicry.settings.profile import Mode, Profile
from mimicry.text.answer_cue import ANSWER_CUE

# What stands before a puzzle, and after it. Asked only beforehand, a model often skips reasoning.
INSTRUCTIONS: dict[Mode, tuple[str, str]] = {
    "at_once": ("Answer the puzzle in one word.", ""),
    "reasoning": (
        "Solve the puzzle.",
        "\n\nFirst explain your reasoning step by step. Then write a last line with "
        f'"{ANSWER_CUE}" and the word that you chose.',
    ),
}
_SCENES_IN_A_CELL = 16


def _items(scene: Scene) -> Iterator[Item]:
    """Three cues have one control. It is listed under each, and asked once."""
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
                arm=Arm(cue, arm, scene.number, scene.wording),
            )


def profile_prompt_sets(profile: Profile, modes: Iterable[Mode]) -> Iterator[PromptSet]:
    chosen = islice(scenes(profile.seed, profile.depth), profile.scenes)
    blocks = groupby(chosen, lambda scene: scene.number // _SCENES_IN_A_CELL)
    items = [tuple(item for scene in block for item in _items(scene)) for _, block in blocks]
    for mode, (number, block) in product(modes, enumerate(items)):
        before, after = INSTRUCTIONS[mode]
        yield PromptSet(
            key=PromptKey(PROFILE, number, 0, mode),
            kind=PROFILE,
            instruction=before,
            demonstrations=(),
            definitions="",
            header=HEADER,
            items=tuple(replace(i, question=(*i.question, Span(after))) for i in block),
            symbols={},
            swapped=False,
            answer_line=True,
            generated=True,
            demonstration_ids=(),
            donor_ids=(),
            request="loglikelihood" if mode == "at_once" else "generate_until",
            likelihoods=False,
        )
