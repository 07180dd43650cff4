"""Refuse `comparisons`, or a `figures.task`, that ask for what the study does not run."""

from collections.abc import Iterator, Sequence

from mimicry.core.errors import StudyError
from mimicry.core.records import PROFILE
from mimicry.prompts.conditions import CONDITIONS
from mimicry.settings import Comparison
from mimicry.study.schedule import Entry


def _missing(comparison: Comparison, entry: Entry) -> list[str]:
    """Return a list of which of a comparison's conditions a model does not run on a task.

    `entry` is that model's schedule on the task. If the comparison has `shots`, a condition must
    run at that number, or be zero-shot.
    """
    ran = {
        name for shots, name in entry.treatments if shots == 0 or comparison.shots in (None, shots)
    }
    return [name for name in (*comparison.condition, comparison.minus) if name not in ran]


def _mistakes(
    comparison: Comparison, earlier: Sequence[Comparison], entries: Sequence[Entry]
) -> Iterator[str]:
    """Yield an error message for each fault of one of the config's comparisons.

    It may repeat the name of an `earlier` one, average a zero-shot condition with one that has
    demonstrations, or need conditions that are not run. Each model that it lists must run them
    all, or some model if it lists none. Models whose effects are compared must run the same shots.
    """
    if any(other.name == comparison.name for other in earlier):
        yield f'the name "{comparison.name}" is repeated.'
    if len({CONDITIONS[name].zero_shot for name in comparison.condition}) > 1:
        yield "it averages a zero-shot condition with one that has demonstrations. Split it in two."
    named = comparison.named_models
    lacking = {
        entry.model: _missing(comparison, entry)
        for entry in entries
        if entry.task == comparison.task and entry.model in (named or [entry.model])
    }
    if (any if named else all)(lacking.values()):
        model = next(model for model, names in lacking.items() if names)
        shots = f" at {comparison.shots} shots" if comparison.shots else ""
        yield (
            f"{model} does not run {' or '.join(lacking[model])}{shots} on task {comparison.task}. "
            "Change the comparison, or the model's `tasks`, `conditions` or `shots`."
        )
    elif comparison.minus_models and not comparison.shots:
        own = (entry for entry in entries if entry.task == comparison.task and entry.model in named)
        if len({frozenset(shots for shots, _ in entry.treatments if shots) for entry in own}) > 1:
            yield "its models run different numbers of shots. Give it `shots`, with one they share."


def check_comparisons(comparisons: Sequence[Comparison], entries: Sequence[Entry]) -> None:
    """Raise one `StudyError` that lists the faults of the config's comparisons, if they have any.

    `entries` say what each model runs on each task, before `only_models` and `only_tasks` apply.
    """
    if mistakes := [
        f"config.comparisons[{index}]: {mistake}"
        for index, comparison in enumerate(comparisons)
        for mistake in _mistakes(comparison, comparisons[:index], entries)
    ]:
        raise StudyError("\n".join(mistakes))


def check_figures_task(task: str | None, entries: Sequence[Entry]) -> None:
    """Raise `StudyError` if the config's `figures.task` runs only what Figures 2-4 cannot show."""
    ran = {name for entry in entries if entry.task == task for _, name in entry.treatments}
    definitions = {name for name, condition in CONDITIONS.items() if condition.definitions}
    if task == PROFILE or (ran and ran <= definitions):
        raise StudyError(
            f"config.figures.task: {task} has no condition that Figures 2-4 show. Name a task that "
            "runs `raw` or replaces a part of the demonstrations."
        )
