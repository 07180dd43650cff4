"""Work out the token budget of a reply from the settings of its model, task and condition."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mimicry.settings import Model


@dataclass(frozen=True)
class Budgets:
    """The token budgets that a study's tasks set, which a model's own settings can override."""

    tasks: Mapping[str, int]  # Each task's `max_new_tokens`.
    conditions: Mapping[str, dict[str, int]] = field(default_factory=dict)  # Its `budgets`.

    def of_task(self, model: Model, task: str) -> int:
        """Return the most tokens that the model may write in a reply to a task, where the
        condition has no budget of its own. It is the model's `max_new_tokens` if that is
        set, and otherwise the task's.
        """
        return model.max_new_tokens or self.tasks[task]

    def of(self, model: Model, task: str, condition: str) -> int:
        """Return the most tokens that the model may write in a reply to this task and condition.

        The model's budget for the condition comes first. Next is the task's budget for the
        condition, raised to the model's `max_new_tokens` if that is larger. If neither is set, a
        condition such as `none_described` is looked up in the same way as `none`. The last resort
        is the model's `max_new_tokens`, or else the task's.
        """
        for name in (condition, condition.removesuffix("_described")):
            if name in model.budgets:
                return model.budgets[name]
            if name in self.conditions.get(task, {}):
                return max(self.conditions[task][name], model.max_new_tokens or 0)
        return self.of_task(model, task)
