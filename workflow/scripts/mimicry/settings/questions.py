"""The keys that say how the paper's claims, and the user's own questions, are judged."""

from typing import Literal, Self

from pydantic import model_validator

from mimicry.settings.base import Settings
from mimicry.settings.values import (
    ConditionName,
    Count,
    Label,
    ModelName,
    Positive,
    Several,
    TaskName,
)


class ClaimSettings(Settings):
    small_up_to: Positive = 14
    """Models up to this size, in billions of parameters, count as small. The rest count as
    large."""
    margin: Positive = 5
    """The equivalence margin, in percentage points. An effect that is shown to be smaller than this
    counts as no effect."""
    models: Several[ModelName] | None = None
    """The models that are pooled for the verdicts in `claims.csv`; by default all.
    `claims_by_model.csv` also judges every model by itself."""
    measure: Literal["accuracy", "accuracy_committed"] = "accuracy"
    """The accuracy that verdicts use. accuracy scores the answer that the model wrote.
    accuracy_committed scores [its forced choice](../docs/method.md#the-committed-answer) among the
    options."""


class Comparison(Settings):
    name: Label
    """A one-line title for the comparison."""
    task: TaskName
    """The name of the task."""
    condition: Several[ConditionName]
    """The condition to test, or a list of conditions whose scores are averaged. The effect is that
    score minus the score of the baseline."""
    minus: ConditionName = "raw"
    """The baseline condition."""
    expect: Literal["higher", "lower", "same", "no_worse"]
    """Your hypothesis about the condition's score: higher or lower than the baseline's, same
    (within the `margin` of `claims`), or no_worse (not lower by as much as that margin)."""
    shots: Count | None = None
    """The number of shots at which to compare. By default the effect is averaged over all of
    them."""
    models: Several[ModelName] | None = None
    """The models to pool, with equal weight. Weak models are not left out. The default is all
    models that ran all of the conditions."""
    minus_models: Several[ModelName] | None = None
    """Other models, whose effect is subtracted from the effect in `models`. `expect` is then about
    that difference. For example, higher means that accuracy falls less, or rises more, in `models`
    than in these."""
    measure: Literal["accuracy", "accuracy_committed", "format_adherence"] | None = None
    """The score to compare: accuracy, accuracy_committed or format_adherence. The default is the
    `measure` of `claims`."""

    @model_validator(mode="after")
    def _has_two_sides(self) -> Self:
        """Return the settings, or raise `ValueError` if they subtract something from itself."""
        if self.minus in self.condition:
            raise ValueError(f"it compares {self.minus} with itself.")
        if self.minus_models and not self.models:
            raise ValueError("it has `minus_models`, so it needs `models` to subtract them from.")
        if both := [model for model in self.minus_models or () if model in (self.models or ())]:
            raise ValueError(f"{both[0]} is in both `models` and `minus_models`.")
        return self

    @property
    def named_models(self) -> tuple[str, ...]:
        """The models in `models` and `minus_models`. There are none if it pools all models."""
        return (*(self.models or ()), *(self.minus_models or ()))
