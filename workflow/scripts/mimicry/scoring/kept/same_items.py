"""A model may stand beside kept scores only if it is asked what they answered."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from mimicry.core.errors import StudyError
from mimicry.core.records import Card, PromptSet
from mimicry.scoring.kept.reading import Kept, column_values


def _differences(prompt_sets: Iterable[PromptSet], kept: Kept) -> Iterator[str]:
    columns = column_values(kept.rows, "seed", "shots", "condition", "demonstration_ids")
    shown = {tuple(prompt_set): ids for *prompt_set, ids in columns}
    for prompt_set in prompt_sets:
        task, draw, shots, condition = prompt_set.key
        asked: dict[int, set[str]] = {}
        for item in prompt_set.items:
            asked.setdefault(item.arm.scene if item.arm else draw, set()).add(item.example.id)
        if any(items != kept.items_of.get(draw, items) for draw, items in asked.items()):
            yield "the items"
        if tuple(shown.get((draw, shots, condition)) or prompt_set.demonstration_ids) != (
            prompt_set.demonstration_ids
        ):
            yield "the demonstrations"
        if kept.instructions.get(task, prompt_set.instruction) not in prompt_set.instruction:
            yield "the instruction"


def check_same_items(
    prompt_sets: Iterable[PromptSet], cards: Mapping[str, Card], kept: Kept
) -> None:
    data = kept.other_data({name: card.checksums for name, card in cards.items()})
    if what := next(chain(data, _differences(prompt_sets, kept)), ""):
        raise StudyError(
            f"On {kept.task.name}, this study differs from {kept.path} in {what}, so a new model "
            "cannot stand beside it. Give that model `tasks` without this one, or use the data "
            "and the release that made those scores."
        )
