"""Choose a model's treatments on a task: its pairs of a number of shots and a condition."""

from collections.abc import Collection, Sequence
from typing import get_args

from mimicry.core.records import Treatment
from mimicry.prompts.conditions import CONDITIONS
from mimicry.settings import LocalModel, Model, Task
from mimicry.settings.profile import Mode, ProfileTask
from mimicry.settings.study import Study
from mimicry.settings.values import Value
from mimicry.study.schedule import in_order

_DEFAULT_CONDITIONS = [name for name, condition in CONDITIONS.items() if condition.by_default]


def _chosen(
    of_task: Sequence[Value] | None, of_model: Sequence[Value] | None, of_study: Sequence[Value]
) -> Sequence[Value]:
    """The task's or the model's list in place of the study's. If both have one, what they share."""
    if of_task and of_model:
        return [value for value in of_task if value in of_model]
    return of_task or of_model or of_study


def _shots(study: Study, held: Collection[Treatment]) -> Sequence[int]:
    """The study's numbers of shots if it states them, and otherwise those of the kept scores."""
    stated = "shots" in study.model_fields_set
    return study.shots if stated else [n for n, _ in held if n] or study.shots


def kept_treatments(
    study: Study, model: Model, task: Task, held: Collection[Treatment]
) -> list[Treatment]:
    """Those of a model's kept treatments, `held`, that the config does not leave out."""
    if isinstance(task, ProfileTask):
        return in_order(p for p in held if p[1] in (model.modes or task.modes or get_args(Mode)))
    names = _chosen(task.conditions, model.conditions, study.conditions or [c for _, c in held])
    shots = (0, *_chosen(task.shots, model.shots, _shots(study, held)))
    return in_order((n, name) for n, name in held if name in names and n in shots)


def treatments_to_run(
    study: Study, model: Model, task: Task, beside: Collection[Treatment]
) -> list[Treatment]:
    """The treatments of a model that runs.

    `beside` are those of other models' kept scores on the task, which it takes by default.
    """
    if isinstance(task, ProfileTask):
        default = ["at_once"] if isinstance(model, LocalModel) else get_args(Mode)
        return in_order((0, mode) for mode in model.modes or task.modes or default)
    if beside and not (study.conditions or task.conditions or model.conditions):
        shots = _chosen(task.shots, model.shots, _shots(study, beside))
        return in_order((n and k, name) for n, name in beside for k in shots if name in CONDITIONS)
    names = _chosen(task.conditions, model.conditions, study.conditions or _DEFAULT_CONDITIONS)
    return in_order(
        (CONDITIONS[name].shots(n), name)
        for name in names
        for n in _chosen(task.shots, model.shots, _shots(study, beside))
        if CONDITIONS[name].applies_to(task)
    )
