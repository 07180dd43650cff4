"""Logic, Mimicry and a verdict, from the scores of one cue's arms. See docs/profile.md."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import pandas as pd

from mimicry.analysis.stats.intervals import ALPHA, Estimate, Rate
from mimicry.analysis.stats.truncation import Flags, Outcomes, unfinished

ABLE, SLIGHT = 0.5, 0.2  # The scores at which a model can do a task, and leans on a cue.


class Scored(NamedTuple):
    """A score from -1 to 1, with the bounds of its 95% confidence interval."""

    mean: float
    low: float
    high: float

    def in_percent(self, name: str) -> dict[str, float]:
        """Give the score and its bounds times 100, as the columns `name`, `name_low` and
        `name_high`.
        """
        names = (name, f"{name}_low", f"{name}_high")
        return {column: 100 * value for column, value in zip(names, self, strict=True)}


def right_minus_wrong(rows: pd.DataFrame) -> pd.Series:
    """Score each reply 1 if it is right, -1 if it is wrong and 0 if it gives no answer."""
    return 2 * rows.correct - 1 + rows.unanswered


def _least(arms: Collection[Rate]) -> Scored:
    """Give the lowest score among the arms, with a Bonferroni-corrected upper bound."""
    high = min(arm.interval(ALPHA / len(arms)).high for arm in arms)
    low = min(arm.interval().low for arm in arms)
    return Scored(*(2 * share - 1 for share in (min(arm.mean for arm in arms), low, high)))


class CueScores:
    """A model's Logic and Mimicry scores on one cue, and the verdict that they lead to.

    Logic is its score in its worst arm. Mimicry is half of its score where the cue agrees with the
    logic, minus half of its score where the two conflict.
    """

    def __init__(self, arms: Mapping[str, pd.Series]):
        """Take the outcomes in `agree`, `conflict` and any controls. With none, `agree` is the
        control.
        """
        # As shares from 0 to 1, whose exact intervals hold near a perfect score too.
        rates = {name: Rate.of_series((scores + 1) / 2) for name, scores in arms.items()}
        controls = [rate for name, rate in rates.items() if name not in ("agree", "conflict")]
        self.arms = {name: _least([rate]) for name, rate in rates.items()}
        self.control = _least(controls or [rates["agree"]])
        self.logic = Scored(*(max(value, 0) for value in _least(rates.values())))
        self.effect = Estimate.of_series((arms["agree"] - arms["conflict"]) / 2)
        self.mimicry = Scored(self.effect.mean, *self.effect.interval())

    @property
    def verdict(self) -> str:
        """Whether the intervals show that the model reasons, mimics or cannot do the task, or
        "mixed".
        """
        if self.logic.low > ABLE:
            return "reasons"
        if self.mimicry.low > SLIGHT and self.logic.high < SLIGHT:
            return "mimics"
        return "cannot do the task" if self.control.high < ABLE else "mixed"

    @property
    def is_open(self) -> bool:
        """Whether the intervals leave room for a verdict other than mixed."""
        may_mimic = self.mimicry.high > SLIGHT and self.logic.low < SLIGHT
        return self.logic.high > ABLE or may_mimic or self.control.low < ABLE

    def columns(self) -> dict[str, float]:
        """Give Logic and Mimicry with their bounds, times 100, as a table's columns."""
        return self.logic.in_percent("logic") | self.mimicry.in_percent("mimicry")


def truncation_could_explain(
    rows: pd.DataFrame, in_conflict: Flags, score: Callable[[pd.Series], CueScores]
) -> bool:
    """Say whether replies that ran out of tokens could have changed the verdict on a cue.

    `score` gives the cue's scores from each row's outcome, as `right_minus_wrong` counts it.
    """
    shares = (right_minus_wrong(rows).to_numpy() + 1) / 2
    outcomes = Outcomes(shares, unfinished(rows, "correct"), first_side=in_conflict)
    return outcomes.truncation_could_explain(
        lambda shares: score(pd.Series(2 * shares - 1, rows.index)).verdict
    )
