"""Find the models whose replies cannot bear on a claim, and would only dilute or mislead a pool."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from math import nan
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from mimicry.analysis.stats.grid import MEASURES, Grid, row_means
from mimicry.analysis.stats.intervals import Floats, Rate, Units
from mimicry.analysis.stats.missing import Outcomes, unfinished, unknown
from mimicry.prompts.conditions import CONDITIONS, CONTROL
from mimicry.settings import ClaimSettings

_MOST_UNANSWERED = 0.9
_LUCK = 0.005  # How often slips alone may pass for exchanges.


class Screen(NamedTuple):
    """Which models are left out of a test, and which only just qualified for it."""

    unfit: Mapping[str, str] = {}  # Each model's reason: a key under `left_out` in claims.yaml.
    narrowly_fit: Collection[str] = ()  # Luck could have let these in.

    def penalty(self, kept: Collection[str], left_out: Collection[str]) -> float:
        """Give the factor on a p-value that allows for keeping the lucky few of many weak models.

        `kept` and `left_out` name the models that do and do not count in the test. The factor is 1
        unless a kept model passed this screen only narrowly. Then it is 1 plus the number that the
        screen left out, divided by the number kept.
        """
        if not any(model in self.narrowly_fit for model in kept):
            return 1
        return 1 + sum(model in self.unfit for model in left_out) / len(kept)


class _Accuracy(NamedTuple):
    """An accuracy with its 95% interval, as shares. It is NaN for a cell that did not run."""

    mean: float = nan
    low: float = nan
    high: float = nan


def _accuracy(grid: Grid, scores: Floats, model: str, condition: str, fewest: bool) -> _Accuracy:
    """Give a model's accuracy under a condition, with Wilson's 95% interval, as shares.

    `scores` is the matrix of right and wrong replies to use. If `fewest` is true, only the model's
    lowest number of shots counts, and otherwise all are averaged. All three numbers are NaN if the
    model did not run the condition.
    """
    if not (own := grid.places(model, condition)):
        return _Accuracy()
    own = sorted(own, key=lambda index: grid.columns[index].shots)[: 1 if fewest else None]
    values, units = row_means(scores[:, own]), grid.units
    if condition == "none":
        # As in accuracy.csv: there is no draw, and an item that recurs is the same prompt.
        _, first = np.unique(units.item, return_index=True)
        groups = units.group[first]
        values, units = values[first], Units(0 * groups, groups, units.item[first], groups)
    rate = Rate.of(values, units)
    return _Accuracy(rate.mean, *rate.wilson())


class _Fitness(NamedTuple):
    """Whether a model is accurate enough to count in a test."""

    fit: bool
    narrowly: bool  # Whether it is within half of its interval's width of being unfit.


def _above_chance(grid: Grid, margin: float, model: str, scores: Floats) -> _Fitness:
    """Give a `_Fitness` that says whether a model beats chance with unchanged demonstrations.

    It is `fit` if the lower bound of its 95% interval is above both chance and `margin`, which is a
    share. A model that did not run `raw` is not fit.
    """
    raw, to_beat = _accuracy(grid, scores, model, "raw", fewest=False), max(grid.chance, margin)
    return _Fitness(fit=raw.low > to_beat, narrowly=2 * raw.low - raw.mean <= to_beat)


def _off_the_floor(grid: Grid, margin: float, model: str, scores: Floats) -> _Fitness:
    """Give a `_Fitness` that says whether a model's accuracy may be `margin` above chance.

    It is `fit` unless the upper bounds of its 95% intervals are under that floor both with
    unchanged demonstrations and with none. `narrowly` says that both means are under it. `margin`
    is a share.
    """
    both = [_accuracy(grid, scores, model, name, fewest=True) for name in ("raw", "none")]
    floor = grid.chance + margin
    return _Fitness(
        fit=not all(accuracy.high < floor for accuracy in both),
        narrowly=all(accuracy.mean < floor for accuracy in both),
    )


def _too_weak(
    grid: Grid,
    settings: ClaimSettings,
    test: Callable[[Grid, float, str, Floats], _Fitness],
    reason: str,
) -> Screen:
    """Give a `Screen` that leaves out each model whose accuracy fails `test`.

    Each gets the code `reason`, or "cut_off" if it might have passed had its truncated replies
    finished, or "missing" if it might have had all its replies been readable too. The screen also
    lists the models that are close to failing. Only those in `settings.models` are tested, if set.
    """
    score, fitness = MEASURES[settings.measure], partial(test, grid, settings.margin / 100)
    doubts = {"cut_off": unfinished(grid, score), "missing": unknown(grid, score)}
    models = [model for model in grid.billions if model in (settings.models or grid.billions)]
    found = {model: fitness(model, grid[score]) for model in models}

    def why(model: str) -> str:
        for code, flags in doubts.items():
            if Outcomes(grid[score], flags).unknown_could_change(lambda s: fitness(model, s).fit):
                return code
        return reason

    return Screen(
        unfit={model: why(model) for model in models if not found[model].fit},
        narrowly_fit=[model for model in models if found[model].narrowly],
    )


def unreadable(grid: Grid) -> Screen:
    """Give a `Screen` that leaves out the models whose replies nearly never hold an answer.

    Those are the models for which at least 90% of the replies under `raw` finished with no readable
    answer. Where `raw` did not run, `define_original` is used. Such a model, or its server, is more
    likely broken than weak.
    """

    def is_unreadable(model: str) -> bool:
        own = grid.places(model, "raw") or grid.places(model, CONTROL)
        unanswered = (grid["unanswered"][:, own] == 1) & (grid["truncated"][:, own] == 0)
        return bool(own) and unanswered.mean() >= _MOST_UNANSWERED

    return Screen(dict.fromkeys(filter(is_unreadable, grid.billions), "unreadable"))


def _slipping(grid: Grid, condition: str) -> Screen:
    """Give a `Screen` that leaves out the models whose exchanges of AND and OR look like slips.

    An exchange counts only where the model kept the reference's connective under the original
    definitions, so random slips would give a rate. A model is left out if, under `condition`, it
    exchanges at least 1% of those, makes the reverse change at least once, and does not make
    significantly more exchanges than reverse changes (a sign test at 0.005).
    """

    def slips(model: str) -> bool:
        own = grid.places(model, condition)
        exchanged, restored = (int(np.nansum(grid[n][:, own])) for n in ("exchanged", "restored"))
        common = exchanged >= 0.01 * (~np.isnan(grid["exchanged"][:, own])).sum()
        return bool(
            restored and common and bdtrc(exchanged - 1, exchanged + restored, 0.5) >= _LUCK
        )

    return Screen(dict.fromkeys(filter(slips, grid.billions), "slips"))


def screens(grid: Grid, settings: ClaimSettings) -> dict[str, Screen]:
    """Give a dict of `Screen`s, each of which says which models to leave out of a test on a task.

    The keys are the names that `ClaimPart.screen` uses. "above_chance" and "off_the_floor" leave
    out weak models. A swapped condition's name leaves out those whose exchanges of AND and OR look
    like slips under it. Every screen also leaves out the models that nearly never give a readable
    answer, and the one named "" does nothing else.
    """
    found = {
        "": Screen(),
        "above_chance": _too_weak(grid, settings, _above_chance, "at_chance"),
        "off_the_floor": _too_weak(grid, settings, _off_the_floor, "at_the_floor"),
        **{name: _slipping(grid, name) for name, c in CONDITIONS.items() if c.swapped},
    }
    broken = unreadable(grid).unfit
    return {name: s._replace(unfit={**s.unfit, **broken}) for name, s in found.items()}
