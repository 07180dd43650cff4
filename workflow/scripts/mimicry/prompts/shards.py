"""Read the prompt sets that one model, or one shard of it, runs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from mimicry.core.files import read_records
from mimicry.core.records import PromptSet

Treatments = Mapping[
    str, Sequence[Sequence[int | str]]
]  # Each task's pairs of shots and condition.


def wanted_keys(settings: Treatments) -> set[tuple[object, ...]]:
    """Return the set of (task, shots, condition) from each task's (shots, condition) pairs."""
    return {(task, *pair) for task, pairs in settings.items() for pair in pairs}


def read_prompt_sets(
    paths: Iterable[str], settings: Treatments, shard: int = 0, of: int = 1
) -> Iterator[PromptSet]:
    """Yield the prompt sets in these files that shard number `shard` of `of` runs for one model.

    `settings` maps each task to the (shots, condition) pairs that the model runs, and other prompt
    sets are skipped. A draw's prompts under one condition go to one shard, since they share a
    prefix. So do all draws of a zero-shot condition, unless the task is generated.
    """
    wanted = wanted_keys(settings)
    groups: dict[tuple[str, int, str], int] = {}
    for prompt_set in (
        prompt_set for path in paths for prompt_set in read_records(path, PromptSet)
    ):
        task, draw, shots, condition = prompt_set.key
        if (task, shots, condition) in wanted:
            # An item that recurs has the same zero-shot prompt, which two shards would both send.
            own = shots or prompt_set.generated
            group = groups.setdefault((task, draw if own else 0, condition), len(groups))
            if group % of == shard:
                yield prompt_set


@dataclass(frozen=True)
class Shard:
    """One shard's prompt sets, which are read from disk on each pass and never held in memory."""

    paths: Sequence[str]
    settings: Treatments
    number: int = 0
    of: int = 1

    def __iter__(self) -> Iterator[PromptSet]:
        return read_prompt_sets(self.paths, self.settings, self.number, self.of)
