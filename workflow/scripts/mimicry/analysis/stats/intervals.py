"""Means with two-way cluster-robust standard errors: by draw of demonstrations, and by item.

docs/statistics.md gives the formulas.
"""

from dataclasses import dataclass, replace
from math import inf, isinf, nan, sqrt
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc, betainc, betaincinv, ndtri, stdtr, stdtrit

from mimicry.analysis.stats.ranges import Interval
from mimicry.settings.design import ENOUGH_DRAWS, MANY_ITEMS, design_fault

ALPHA = 0.05
POWER = 0.8
_Z = float(ndtri(1 - ALPHA / 2))

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]


class Units(NamedTuple):
    """The clusters that each observation belongs to, as four arrays of integer codes.

    An observation, or unit, is one test item in one draw of demonstrations. A group is a set of
    items that are not independent, such as the questions on one passage.
    """

    draw: Codes
    group: Codes
    item: Codes
    group_in_draw: Codes

    @classmethod
    def of(cls, draws: object, groups: object, items: object) -> Self:
        """Encode each observation's labels as the integer codes that clustered errors need.

        The arguments are arrays of equal length, with one label for each observation: its draw of
        demonstrations, its group of related test items, and its test item. The result has four
        arrays of codes from 0: for the draw, the group, the item, and the pair of group and draw.
        Items with the same label in different groups get different codes.
        """
        draw, group, item = (pd.factorize(labels)[0] for labels in (draws, groups, items))
        item, group_in_draw = (pd.factorize(group * len(draw) + of)[0] for of in (item, draw))
        return cls(draw, group, item, group_in_draw)


def _squares(totals: Floats | Codes) -> float:
    """Give the sum of the squares of some totals."""
    return float(totals @ totals)


@dataclass(frozen=True)
class Estimate:
    """A sample mean with its cluster-robust variance, from which its intervals and tests follow."""

    mean: float
    variance: float  # The mean's cluster-robust variance.
    n: int
    draws: int
    groups: int
    items: int
    limit: float = 1  # The largest size that the mean can have: infinite for log-probabilities.
    most_trials: float = inf
    item_variance: float = 0  # The part of it that more draws of the same items would leave.
    unit_variance: float = 0  # That of one value.
    third_moment: float = 0
    rises: int = 0  # Groups whose total is above zero,
    falls: int = 0  # and below.
    seed_sd: float = nan

    @classmethod
    def of(
        cls,
        values: Floats,
        units: Units,
        limit: float = 1,
        most_trials: float = inf,
        moves: Floats | None = None,
    ) -> Self:
        """Return the mean of `values` as an estimate, with its cluster-robust variance.

        `values` has one number for each observation, and `units` gives each one's draw of
        demonstrations and group of related items, by which the variance is clustered. NaN values
        are left out. If all are NaN, the estimate has a mean of NaN and an `n` of 0.

        `limit` is the largest absolute value that the mean can have, and `most_trials` caps a
        rate's effective sample size. The sign test counts the groups whose total of `moves` is
        above or below zero, and uses `values` if `moves` is None.
        """
        if not (kept := ~np.isnan(values)).any():
            return cls(nan, nan, 0, 0, 0, 0)
        values, units = values[kept], Units(*(codes[kept] for codes in units))
        n, mean = len(values), float(values.mean())
        sizes = [np.bincount(codes) for codes in units]
        draws, groups, items, _ = (int(np.count_nonzero(size)) for size in sizes)
        by_draw, by_group, _, by_both = (np.bincount(c, (values - mean) / n) for c in units)

        variance = _squares(by_group) * groups / max(groups - 1, 1)
        # Items that recur move all the draws' means together, unseen in the spread of those means.
        recurring = max(_squares(by_group) - _squares(by_both), 0) * groups / max(groups - 1, 1)
        if draws > 1:
            variance = max(variance, _squares(by_draw) * draws / (draws - 1) + recurring)
        pairs = _squares(sizes[1]) - _squares(sizes[3])
        totals = np.bincount(units.group, values if moves is None else moves[kept]).round(12)
        draw_means = n * by_draw[sizes[0] > 0] / sizes[0][sizes[0] > 0]
        return cls(
            mean=mean,
            variance=variance,
            n=n,
            draws=draws,
            groups=groups,
            items=items,
            limit=limit,
            most_trials=most_trials,
            item_variance=min(variance, recurring * n**2 / groups / pairs) if pairs else 0,
            unit_variance=float(values.var()),
            third_moment=float((by_draw**3).sum()) if draws >= ENOUGH_DRAWS else 0,
            rises=int((totals > 0).sum()),
            falls=int((totals < 0).sum()),
            seed_sd=float(draw_means.std(ddof=1)) if draws > 1 else nan,
        )

    @classmethod
    def of_series(cls, values: pd.Series) -> Self:
        """Return the mean of a series as an estimate, with its cluster-robust variance.

        The index must have the levels `seed` (the draw of demonstrations), `group` and `item`,
        which give the clusters. NaN values are left out.
        """
        labels = map(values.index.get_level_values, ("seed", "group", "item"))
        return cls.of(values.to_numpy(float), Units.of(*labels))

    @property
    def df(self) -> int:
        """The degrees of freedom: the number of draws or of groups, whichever is less, minus one.

        With a single draw of demonstrations, it is the number of groups of items minus one.
        """
        return (min(self.draws, self.groups) if self.draws > 1 else self.groups) - 1

    @property
    def design_fault(self) -> str:
        """A clause that says why the sample allows no verdict, or "" if it allows one.

        It allows none with a single draw of demonstrations, or with under 20 draws of over 16 items
        each.
        """
        return design_fault(self.draws, self.n / max(self.draws, 1))

    @property
    def error(self) -> float:
        """The mean's standard error, widened in case the sample missed a rare kind of draw or item.

        From 20 draws on, the variance has a floor. A bounded mean also has 2 / items² added to its
        variance. The error is infinite if there are no degrees of freedom, or if the variance is
        still zero.
        """
        if self.df < 1:
            return inf
        variance = self.variance
        if self.draws >= ENOUGH_DRAWS:
            # Large draws that happen to agree would look precise, so each counts for only so many.
            most_items = max(MANY_ITEMS, self.draws / 2)
            variance = max(variance, self.unit_variance / (self.draws * most_items))
        if self.limit < inf:
            variance += 2 / self.items**2
        return sqrt(variance) if variance > 1e-24 else inf

    def half_width(self, alpha: float = ALPHA) -> float:
        """Give half the width of the two-sided Student's t interval with coverage 1 - `alpha`."""
        return -float(stdtrit(max(self.df, 1), alpha / 2)) * self.error

    def interval(self, alpha: float = ALPHA) -> Interval:
        """Give the Student's t interval with coverage 1 - `alpha`, clipped to ±`limit`."""
        half = self.half_width(alpha)
        return Interval(max(self.mean - half, -self.limit), min(self.mean + half, self.limit))

    def detectable(self, alpha: float, power: float = POWER) -> float:
        """Give the smallest true difference that a sample like this detects with this `power`.

        The test is two-sided at significance level `alpha`, and the result is on the scale of the
        mean. It is NaN if the mean is bounded and the difference would have to be over 1.
        """
        smallest = self.half_width(alpha) + self.half_width(2 * (1 - power))
        return smallest if smallest <= 1 or isinf(self.limit) else nan

    def tails(self, edge: float) -> tuple[float, float]:
        """Give two one-sided p-values: for a true mean above `edge`, and for one below it.

        A small first value shows that the mean is above. Each is the larger of a t-test's p-value
        with and without Hall's correction for skew. Both are 1 if the standard error is infinite.
        """
        if isinf(error := self.error):
            return 1, 1
        t, skew = (self.mean - edge) / error, self.third_moment / error**3
        hall = t + skew * t**2 / 3 + skew**2 * t**3 / 27 + skew / 6
        return float(stdtr(self.df, -min(t, hall))), float(stdtr(self.df, max(t, hall)))

    def sign_tails(self) -> tuple[float, float]:
        """Give the exact sign test's two one-sided p-values: for a rise, and for a fall.

        The test counts the groups of items whose total is above zero and below it, and ignores
        those at zero.
        """
        moved = self.rises + self.falls
        return float(bdtrc(self.rises - 1, moved, 0.5)), float(bdtrc(self.falls - 1, moved, 0.5))

    def exact_p(self) -> float:
        """Give the two-sided p-value of the exact sign test over groups of items.

        It is twice the one-sided p-value in the direction of the mean, and at most 1. So it is 1 if
        most groups point against the mean, and also if the mean is 0.
        """
        return min(1, 2 * self.sign_tails()[self.mean < 0]) if self.mean else 1

    def with_draws(self, draws: int, new_items: bool) -> Self:
        """Return the estimate that a study of `draws` draws in all would give, at the same mean.

        The variance and the counts are rescaled. With `new_items` the added draws of demonstrations
        bring test items of their own. Otherwise they reuse the same ones, and the part of the
        variance that comes from the items does not shrink.
        """
        growth, item_variance = draws / self.draws, 0 if new_items else self.item_variance
        item_growth = growth if new_items else 1
        return replace(
            self,
            variance=item_variance + (self.variance - item_variance) / growth,
            n=round(self.n * growth),
            draws=draws,
            most_trials=self.most_trials * growth,
            third_moment=self.third_moment / growth**2,
            groups=round(self.groups * item_growth),
            items=round(self.items * item_growth),
            rises=round(self.rises * item_growth),
            falls=round(self.falls * item_growth),
        )


class Rate(Estimate):
    """An estimated proportion, tested as a binomial one at its effective sample size."""

    @property
    def effective_n(self) -> float:
        """The number of independent trials that would be as precise as this clustered sample.

        It is never more than `n` or `most_trials`, and is 1 if all values are in one group of
        items.
        """
        most = min(self.n, self.most_trials)
        if self.draws == 1 and self.groups == self.n:
            return most  # These are independent trials, so no variance had to be estimated.
        if self.df < 1:
            return 1
        trials = (self.mean * (1 - self.mean) + 2 / self.items) / self.error**2
        return min(most, trials) * (_Z * self.error / self.half_width()) ** 2

    def interval(self, alpha: float = ALPHA) -> Interval:
        """Give the Clopper-Pearson interval with coverage 1 - `alpha`, as shares from 0 to 1.

        It is computed at the effective sample size, and so agrees with `tails`.
        """
        n = self.effective_n
        hits = n * self.mean
        low = betaincinv(hits, n - hits + 1, alpha / 2) if hits > 0 else 0
        high = betaincinv(hits + 1, n - hits, 1 - alpha / 2) if hits < n else 1
        return Interval(float(low), float(high))

    def wilson(self) -> Interval:
        """Give Wilson's 95% interval at the effective sample size, as shares from 0 to 1.

        Both bounds are NaN for an empty sample. It is narrower than `interval`, and is used to
        describe a single rate.
        """
        if not self.n:
            return Interval(nan, nan)
        share, pull = self.mean, _Z**2 / self.effective_n
        half = sqrt(pull * share * (1 - share) + pull**2 / 4)
        low, high = ((share + pull / 2 + side) / (1 + pull) for side in (-half, half))
        return Interval(min(max(low, 0), share), max(min(high, 1), share))

    def tails(self, edge: float) -> tuple[float, float]:
        """Give two exact binomial p-values: for a true rate above `edge`, and for one below it.

        Both are one-sided, and are computed at the effective sample size. `edge` is a share, and is
        clipped to the range from 0 to 1.
        """
        n, edge = self.effective_n, min(max(edge, 0), 1)
        hits = n * self.mean
        above = betainc(hits, n - hits + 1, edge) if hits > 0 else 1
        below = betainc(n - hits, hits + 1, 1 - edge) if hits < n else 1
        return float(above), float(below)

    def sign_tails(self) -> tuple[float, float]:
        """Give (0, 0), so that the sign test always passes: a rate's own test is already exact."""
        return 0, 0
