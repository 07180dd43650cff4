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

from mimicry.settings.design import ENOUGH_DRAWS, MANY_ITEMS, design_fault

ALPHA = 0.05
POWER = 0.8
_Z = float(ndtri(1 - ALPHA / 2))

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]


class Interval(NamedTuple):
    """A range of values: a confidence interval, or the band in which a claim puts the truth."""

    low: float
    high: float

    def inside(self, band: "Interval") -> bool:
        """Say whether this interval lies strictly within `band`."""
        return band.low < self.low and self.high < band.high

    def apart_from(self, band: "Interval") -> bool:
        """Say whether this interval and `band` have no value in common."""
        return self.high < band.low or band.high < self.low

    def scaled(self, factor: float) -> "Interval":
        """Give the interval with both of its bounds multiplied by `factor`."""
        return Interval(self.low * factor, self.high * factor)


class Units(NamedTuple):
    """The clusters that each unit, which is one item in one draw, belongs to, as integer codes."""

    draw: Codes
    group: Codes
    item: Codes
    group_in_draw: Codes

    @classmethod
    def of(cls, draws: object, groups: object, items: object) -> Self:
        """Number the clusters, given each unit's labels for its draw, its group and its item."""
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
        """Estimate the mean of one value for each unit, clustered by draw and by group of items.

        NaN marks a unit with no value. The sign test reads `moves` if given, and otherwise the
        values.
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
        """Estimate the mean of a series whose index has the levels `seed`, `group` and `item`."""
        labels = map(values.index.get_level_values, ("seed", "group", "item"))
        return cls.of(values.to_numpy(float), Units.of(*labels))

    @property
    def df(self) -> int:
        """The degrees of freedom: one less than the number of draws or of groups, whichever is
        fewer.
        """
        return (min(self.draws, self.groups) if self.draws > 1 else self.groups) - 1

    @property
    def design_fault(self) -> str:
        """Why the draws and items that ran allow no verdict. Empty if they allow one."""
        return design_fault(self.draws, self.n / max(self.draws, 1))

    @property
    def error(self) -> float:
        """The standard error, widened to allow for a rare kind of draw or item that the sample
        missed.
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
        """Give half the width of the Student's t confidence interval at level `alpha`."""
        return -float(stdtrit(max(self.df, 1), alpha / 2)) * self.error

    def interval(self, alpha: float = ALPHA) -> Interval:
        """Give the confidence interval at level `alpha`, clipped to the values that the mean can
        have.
        """
        half = self.half_width(alpha)
        return Interval(max(self.mean - half, -self.limit), min(self.mean + half, self.limit))

    def detectable(self, alpha: float) -> float:
        """Give the smallest true difference that such a sample detects with 80% power, or NaN if
        none.
        """
        smallest = self.half_width(alpha) + self.half_width(2 * (1 - POWER))
        return smallest if smallest <= 1 or isinf(self.limit) else nan

    def tails(self, edge: float) -> tuple[float, float]:
        """Give the one-sided p-values for a truth above `edge` and for one below it, allowing for
        skew.
        """
        if isinf(error := self.error):
            return 1, 1
        t, skew = (self.mean - edge) / error, self.third_moment / error**3
        hall = t + skew * t**2 / 3 + skew**2 * t**3 / 27 + skew / 6
        return float(stdtr(self.df, -min(t, hall))), float(stdtr(self.df, max(t, hall)))

    def sign_tails(self) -> tuple[float, float]:
        """Give the one-sided p-values of the exact sign test over groups, for a rise and for a
        fall.
        """
        moved = self.rises + self.falls
        return float(bdtrc(self.rises - 1, moved, 0.5)), float(bdtrc(self.falls - 1, moved, 0.5))

    def exact_p(self) -> float:
        """Give the two-sided p-value of the sign test. It is 1 if most groups point against the
        mean.
        """
        return min(1, 2 * self.sign_tails()[self.mean < 0]) if self.mean else 1

    def with_draws(self, draws: int, new_items: bool) -> Self:
        """Project this estimate to a study of more draws that finds the same mean.

        With `new_items` the added draws bring items of their own. Otherwise they reuse the same
        ones.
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
        """The number of independent trials that would be as precise as this clustered sample."""
        most = min(self.n, self.most_trials)
        if self.draws == 1 and self.groups == self.n:
            return most  # These are independent trials, so no variance had to be estimated.
        if self.df < 1:
            return 1
        trials = (self.mean * (1 - self.mean) + 2 / self.items) / self.error**2
        return min(most, trials) * (_Z * self.error / self.half_width()) ** 2

    def interval(self, alpha: float = ALPHA) -> Interval:
        """Give the Clopper-Pearson confidence interval at level `alpha`, which agrees
        with `tails`.
        """
        n = self.effective_n
        hits = n * self.mean
        low = betaincinv(hits, n - hits + 1, alpha / 2) if hits > 0 else 0
        high = betaincinv(hits + 1, n - hits, 1 - alpha / 2) if hits < n else 1
        return Interval(float(low), float(high))

    def wilson(self) -> Interval:
        """Give Wilson's 95% confidence interval, which is narrower and is used to describe one
        cell.
        """
        if not self.n:
            return Interval(nan, nan)
        share, pull = self.mean, _Z**2 / self.effective_n
        half = sqrt(pull * share * (1 - share) + pull**2 / 4)
        low, high = ((share + pull / 2 + side) / (1 + pull) for side in (-half, half))
        return Interval(min(max(low, 0), share), max(min(high, 1), share))

    def tails(self, edge: float) -> tuple[float, float]:
        """Give the exact binomial p-values for a true rate above `edge` and for one below it."""
        n, edge = self.effective_n, min(max(edge, 0), 1)
        hits = n * self.mean
        above = betainc(hits, n - hits + 1, edge) if hits > 0 else 1
        below = betainc(n - hits, hits + 1, 1 - edge) if hits < n else 1
        return float(above), float(below)

    def sign_tails(self) -> tuple[float, float]:
        """Give p-values of 0, because a rate's own test is exact and needs no sign test to guard
        it.
        """
        return 0, 0
