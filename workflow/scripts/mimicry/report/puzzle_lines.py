"""puzzles.jsonl: the profile's puzzles, for use in any other harness."""

from collections.abc import Collection, Iterable, Iterator

from mimicry.core.records import PromptSet, plain
from mimicry.inference.batches import content


def puzzle_lines(
    prompt_sets: Iterable[PromptSet], modes: Collection[str]
) -> Iterator[dict[str, object]]:
    """Yield a dict for each puzzle in each of the `modes`, with its prompt as chat turns.

    Its `id` names the mode, cue, arm, depth, scene and twin, and so is unique within a study.
    """
    for prompt_set in (each for each in prompt_sets if each.key.condition in modes):
        for item in prompt_set.items:
            arm = item.arm
            assert arm
            mode = prompt_set.key.condition
            yield {
                "id": f"{mode}-{arm.cue}-{arm.name}-d{arm.depth}-s{arm.scene}-t{arm.twin}",
                "messages": content(prompt_set, plain(item.question), chat=True),
                "options": item.example.options,
                "answer": item.expected,
                "cue": arm.cue,
                "arm": arm.name,
                "depth": arm.depth,
                "scene": arm.scene,
                "twin": arm.twin,
                "mode": mode,
            }
