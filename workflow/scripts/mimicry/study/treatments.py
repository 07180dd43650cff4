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
    """Return the list of shots or conditions that applies to one model on one task.

    If both the task and the model have a list, it is what they share. Otherwise it is the list of
    whichever has one, or else the study's.
    """
    if of_task and of_model:
        return [value for value in of_task if value in of_model]
    return of_task or of_model or of_study


def _shots(study: Study, held: Collection[Treatment]) -> Sequence[int]:
    """Return the study's numbers of shots if its config states them, or else those of kept scores.

    `held` are the saved (shots, condition) pairs, whose numbers above 0 are returned with any
    repeats. If there are none, the study's default is returned.
    """
    stated = "shots" in study.model_fields_set
    return study.shots if stated else [n for n, _ in held if n] or study.shots


def kept_treatments(
    study: Study, model: Model, task: Task, held: Collection[Treatment]
) -> list[Treatment]:
    """Return, sorted, a model's saved (shots, condition) pairs, less any that the config excludes.

    `held` are the pairs that have kept scores on this task. The config excludes some by its
    `shots` and `conditions`, or for the profile by its `modes`.
    """
    if isinstance(task, ProfileTask):
        return in_order(p for p in held if p[1] in (model.modes or task.modes or get_args(Mode)))
    names = _chosen(task.conditions, model.conditions, study.conditions or [c for _, c in held])
    shots = (0, *_chosen(task.shots, model.shots, _shots(study, held)))
    return in_order((n, name) for n, name in held if name in names and n in shots)


def treatments_to_run(
    study: Study, model: Model, task: Task, beside: Collection[Treatment]
) -> list[Treatment]:
    """Return the sorted (shots, condition) pairs that a model is to run on a task.

    They come from the config's `shots` and `conditions`, less any condition that does not apply to
    the task. `beside` are the pairs in other models' kept scores on the task, which give the
    defaults if there are any. For the profile, each pair is 0 and a mode.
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
