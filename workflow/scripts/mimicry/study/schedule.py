"""The schedule of a study: a table of what each model does on each task."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from mimicry.core.records import Treatment
from mimicry.prompts.conditions import CONDITIONS
from mimicry.scoring.kept.reading import Kept
from mimicry.settings import Model, Task
from mimicry.settings.study import Study


def in_order(treatments: Iterable[Treatment]) -> list[Treatment]:
    """Return the distinct (shots, condition) pairs, sorted by shots and then as in Table 2.

    Within a number of shots, unknown conditions come last, by name.
    """
    rank = {name: place for place, name in enumerate(CONDITIONS)}
    return sorted(set(treatments), key=lambda pair: (pair[0], rank.get(pair[1], inf), pair[1]))


class Entry(NamedTuple):
    """One model on one task."""

    model: str
    task: str
    treatments: list[Treatment]
    kept: Kept | None  # The replies that stand in for the model. None if it runs.


@dataclass(frozen=True)
class Schedule:
    """What runs and what is kept, once `only_models`, `only_tasks` and `only_draws` are applied."""

    study: Study
    models: Mapping[str, Model]
    tasks: Mapping[str, Task]  # With the profile, and each with its own `draws` and `items` set.
    draws: Mapping[str, list[int]]  # The numbers of the draws to run or show, for each task.
    entries: tuple[Entry, ...]
    warnings: tuple[str, ...] = ()

    @property
    def folder(self) -> str:
        """Return the path of the study's results, `results/<study>`."""
        return f"results/{self.study.study}"

    @property
    def running(self) -> dict[str, Model]:
        """Return, by name, the models that are asked for replies, not read from kept scores."""
        return {entry.model: self.models[entry.model] for entry in self.entries if not entry.kept}

    def treatments(self, model: str) -> dict[str, list[Treatment]]:
        """Return a dict from each task of the named model to its (shots, condition) pairs."""
        return {entry.task: entry.treatments for entry in self.entries if entry.model == model}

    def task_treatments(self, task: str) -> list[Treatment]:
        """Return the sorted, distinct (shots, condition) pairs that any model has on a task."""
        return in_order(pair for e in self.entries if e.task == task for pair in e.treatments)

    def conditions(self, task: str) -> set[str]:
        """Return the set of names of the conditions that any model has on the named task."""
        return {condition for _, condition in self.task_treatments(task)}

    def kept(self, *, task: str | None = None, model: str | None = None) -> list[Kept]:
        """Return the kept scores that the study uses, as a `Kept` for each task and model.

        `task` and `model` narrow the list to those names.
        """
        chosen = (e for e in self.entries if task in (None, e.task) and model in (None, e.model))
        return [entry.kept for entry in chosen if entry.kept]
