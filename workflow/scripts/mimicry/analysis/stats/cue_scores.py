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
        """Give a dict of the score and its bounds times 100, as a table's columns.

        The keys are `<name>`, `<name>_low` and `<name>_high`.
        """
        names = (name, f"{name}_low", f"{name}_high")
        return {column: 100 * value for column, value in zip(names, self, strict=True)}


def right_minus_wrong(rows: pd.DataFrame) -> pd.Series:
    """Score each reply 1 if it is right, -1 if it is wrong and 0 if it gives no answer."""
    return 2 * rows.correct - 1 + rows.unanswered


def _least(arms: Collection[Rate]) -> Scored:
    """Give the lowest score among the arms, with its 95% confidence interval.

    Each arm is one variant of a puzzle, given as a rate from 0 to 1. The result is rescaled to run
    from -1 to 1. Its upper bound is Bonferroni-corrected for the number of arms, and its lower
    bound is not.
    """
    high = min(arm.interval(ALPHA / len(arms)).high for arm in arms)
    low = min(arm.interval().low for arm in arms)
    return Scored(*(2 * share - 1 for share in (min(arm.mean for arm in arms), low, high)))


class CueScores:
    """A model's Logic and Mimicry scores on one cue, and the verdict that they lead to.

    A cue is something that a mimic would follow in place of the logic, such as word order. An arm
    is a variant of the puzzles: the cue points at the right answer in `agree` and at the wrong one
    in `conflict`, and any other arm is a control. An arm's score is the share right minus the share
    wrong.

    Logic is the score in the worst arm, and at least 0. Mimicry is half of the difference between
    the scores in `agree` and `conflict`.
    """

    def __init__(self, arms: Mapping[str, pd.Series]):
        """Compute the scores from each arm's outcomes: 1 for right, -1 for wrong, 0 for no answer.

        `arms` must have the keys `agree` and `conflict`, and any other key is a control. With no
        other, `agree` serves as the control. Each series is indexed by `seed`, `group` and `item`.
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
        """The first that applies of "reasons", "mimics", "cannot do the task" and "mixed".

        A model reasons if Logic's lower bound is over 0.5. It mimics if Mimicry's lower bound is
        over 0.2 and Logic's upper bound is under 0.2. It cannot do the task if the upper bound of
        its worst control is under 0.5.
        """
        if self.logic.low > ABLE:
            return "reasons"
        if self.mimicry.low > SLIGHT and self.logic.high < SLIGHT:
            return "mimics"
        return "cannot do the task" if self.control.high < ABLE else "mixed"

    @property
    def is_open(self) -> bool:
        """Whether the confidence intervals leave room for a verdict other than "mixed"."""
        may_mimic = self.mimicry.high > SLIGHT and self.logic.low < SLIGHT
        return self.logic.high > ABLE or may_mimic or self.control.low < ABLE

    def columns(self) -> dict[str, float]:
        """Give Logic and Mimicry with their bounds, times 100, as a table's columns."""
        return self.logic.in_percent("logic") | self.mimicry.in_percent("mimicry")


def truncation_could_explain(
    rows: pd.DataFrame, in_conflict: Flags, score: Callable[[pd.Series], CueScores]
) -> bool:
    """Say whether replies that ran out of tokens could have changed the verdict on a cue.

    The verdict is recomputed four times, with the unfinished replies counted as all right or all
    wrong, separately inside and outside the arm in which the cue conflicts with the logic. The
    result is True if any of these verdicts differs, and False if no reply is unfinished.

    `rows` has one row for each reply, and `in_conflict` flags those in that arm. `score` turns the
    rows' outcomes, from -1 for wrong to 1 for right, into `CueScores`.
    """
    shares = (right_minus_wrong(rows).to_numpy() + 1) / 2
    outcomes = Outcomes(shares, unfinished(rows, "correct"), first_side=in_conflict)
    return outcomes.truncation_could_explain(
        lambda shares: score(pd.Series(2 * shares - 1, rows.index)).verdict
    )
