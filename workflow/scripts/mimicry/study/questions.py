"""Refuse `comparisons` that ask about something that the study does not run."""

from collections.abc import Iterator, Sequence

from mimicry.core.errors import StudyError
from mimicry.settings import Comparison
from mimicry.study.schedule import Entry


def _missing(comparison: Comparison, entry: Entry) -> list[str]:
    """Which of a comparison's two conditions one model does not run on its task."""
    ran = {
        name for shots, name in entry.treatments if shots == 0 or comparison.shots in (None, shots)
    }
    return [name for name in (comparison.condition, comparison.minus) if name not in ran]


def _mistakes(
    comparison: Comparison, earlier: Sequence[Comparison], entries: Sequence[Entry]
) -> Iterator[str]:
    """What is wrong with one comparison, given those before it and what the study runs."""
    if any(other.name == comparison.name for other in earlier):
        yield f'the name "{comparison.name}" is repeated.'
    if comparison.condition == comparison.minus:
        yield f"it compares {comparison.minus} with itself."
    lacking = {
        entry.model: _missing(comparison, entry)
        for entry in entries
        if entry.task == comparison.task and entry.model in (comparison.models or [entry.model])
    }
    if (any if comparison.models else all)(lacking.values()):
        model = next(model for model, names in lacking.items() if names)
        shots = f" at {comparison.shots} shots" if comparison.shots else ""
        yield (
            f"{model} does not run {' or '.join(lacking[model])}{shots} on task {comparison.task}. "
            "Change the comparison, or the model's `tasks`, `conditions` or `shots`."
        )


def check_comparisons(comparisons: Sequence[Comparison], entries: Sequence[Entry]) -> None:
    """Raise one error that lists every comparison which cannot be made.

    `entries` are those of the whole study, whatever `only_models` and `only_tasks` leave out.
    """
    if mistakes := [
        f"config.comparisons[{index}]: {mistake}"
        for index, comparison in enumerate(comparisons)
        for mistake in _mistakes(comparison, comparisons[:index], entries)
    ]:
        raise StudyError("\n".join(mistakes))
