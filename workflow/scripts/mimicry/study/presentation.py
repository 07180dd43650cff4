"""What a study's tables, figures and report need to know of its config."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from mimicry.core.secrets import without_folders
from mimicry.data.catalog import SOURCES
from mimicry.prompts.conditions import shared_keys
from mimicry.scoring.kept.publishing import is_public, may_publish
from mimicry.settings import LocalModel, Task
from mimicry.settings.study import Study
from mimicry.study.schedule import Schedule

_PLACES = {"mirror", "cache", "scores", "only_kept", "gpu_partition"}


def shared_settings(schedule: Schedule, task: str) -> dict[str, Any]:
    """The study's `out_of_domain` and `definitions`, each only if the task's prompts show it."""
    config = schedule.study.model_dump(mode="json", exclude_none=True)
    return {key: config.get(key) for key in shared_keys(schedule.conditions(task))}


def task_notes(schedule: Schedule, name: str) -> Iterator[str]:
    """Sentences on the limits of a task's data, which must be read beside its numbers."""
    task = schedule.tasks[name]
    if task.source in SOURCES and SOURCES[task.source].caveat:
        yield SOURCES[task.source].caveat
    filler = shared_settings(schedule, name).get("out_of_domain")
    if filler == {"source": "builtin"} and task.source != "builtin":
        yield "Out-of-domain text is the shipped, model-written filler."


def notes(schedule: Schedule) -> dict[str, str]:
    """For each task, its notes and those on any model that stands in for another, as one text."""
    stand_ins = [
        f"{model.name} stands in for {model.stands_in_for}."
        for model in schedule.models.values()
        if model.stands_in_for
    ]
    return {task: " ".join([*task_notes(schedule, task), *stand_ins]) for task in schedule.tasks}


def precision_pairs(schedule: Schedule) -> list[tuple[str, str]]:
    """The names of every two local models whose replies can differ only through their precision."""
    free = {"backend", "dtype", "context"}
    local = {
        name: {key: value for key, value in model.cache_key_fields().items() if key not in free}
        for name, model in schedule.models.items()
        if isinstance(model, LocalModel)
    }
    return [(one, other) for one, other in combinations(local, 2) if local[one] == local[other]]


def figure_families(schedule: Schedule) -> dict[str, str | None]:
    """The family that each of Figures 2 and 3 shows: the config's, or the first one left."""
    chosen = schedule.study.figures.model_dump(include={"figure2", "figure3"})
    families = dict.fromkeys(model.family for model in schedule.models.values())
    spare = (family for family in families if family not in chosen.values())
    return {figure: family or next(spare, None) for figure, family in chosen.items()}


def is_quoted(schedule: Schedule, task: Task) -> bool:
    """Whether the report may hold a task's prompts and replies."""
    if task.quote_in_report is not None:
        return task.quote_in_report
    filler = shared_settings(schedule, task.name).get("out_of_domain")
    licensed = task.source in SOURCES and SOURCES[task.source].quotable
    return licensed and (not filler or is_public(filler))


def has_prompts(schedule: Schedule, task: Task) -> bool:
    """Whether a task's prompts can be built: a model runs it, or they need no download or file."""
    shared = shared_settings(schedule, task.name)
    return any(entry.task == task.name and not entry.kept for entry in schedule.entries) or (
        shared.get("out_of_domain", {}).get("source") in (None, "builtin")
        and all(may_publish(task, name, shared) for name in schedule.conditions(task.name))
    )


def display(study: Study) -> dict[str, Any]:
    """The arguments of `Display`: readers' names for things, and the accuracy that is shown."""
    return {"names": study.names, "measure": study.claims.measure}


def figure_style(schedule: Schedule) -> dict[str, Any]:
    """The arguments of `FigureStyle`, with each model's training step and generation."""
    models = schedule.models.values()
    return {
        **display(schedule.study),
        **schedule.study.figures.model_dump(exclude={"figure2", "figure3"}),
        "steps": {model.name: model.step for model in models if model.step is not None},
        "generations": {model.name: model.generation for model in models if model.generation},
    }


def shareable_config(study: Study) -> dict[str, Any]:
    """The resolved config, without the folders of files or the keys that only name places."""
    return dict(without_folders(study.model_dump(mode="json", exclude_none=True, exclude=_PLACES)))
