"""Find the models whose replies cannot bear on a claim, and would only dilute or mislead a pool."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from math import nan
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from mimicry.analysis.stats.grid import MEASURES, Grid, row_means
from mimicry.analysis.stats.intervals import Floats, Rate, Units
from mimicry.analysis.stats.truncation import Outcomes, unfinished
from mimicry.prompts.conditions import CONDITIONS, CONTROL
from mimicry.settings import ClaimSettings

_MOST_UNANSWERED = 0.9
_LUCK = 0.005  # How often slips alone may pass for exchanges.


class Screen(NamedTuple):
    """Which models are left out of a test, and which only just qualified for it."""

    unfit: Mapping[str, str] = {}  # Each model's reason: a key under `left_out` in claims.yaml.
    narrowly_fit: Collection[str] = ()  # Luck could have let these in.

    def penalty(self, kept: Collection[str], left_out: Collection[str]) -> float:
        """Give the factor on a p-value that allows for keeping the lucky few of many models."""
        if not any(model in self.narrowly_fit for model in kept):
            return 1
        return 1 + sum(model in self.unfit for model in left_out) / len(kept)


class _Accuracy(NamedTuple):
    """An accuracy with its 95% interval, as shares. It is NaN for a cell that did not run."""

    mean: float = nan
    low: float = nan
    high: float = nan


def _accuracy(grid: Grid, scores: Floats, model: str, condition: str, fewest: bool) -> _Accuracy:
    """Give a model's accuracy under a condition, at its `fewest` shots or averaged over all."""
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
    """Test whether the lower bound of a model's `raw` accuracy is above chance and the margin."""
    raw, to_beat = _accuracy(grid, scores, model, "raw", fewest=False), max(grid.chance, margin)
    return _Fitness(fit=raw.low > to_beat, narrowly=2 * raw.low - raw.mean <= to_beat)


def _off_the_floor(grid: Grid, margin: float, model: str, scores: Floats) -> _Fitness:
    """Test whether a model may be a margin above chance, either with demonstrations or without."""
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
    """Leave out each model that fails `test`: for `reason`, unless truncation could explain it."""
    score, fitness = MEASURES[settings.measure], partial(test, grid, settings.margin / 100)
    outcomes = Outcomes(grid[score], unfinished(grid, score))
    models = [model for model in grid.billions if model in (settings.models or grid.billions)]
    found = {model: fitness(model, outcomes.scores) for model in models}

    def why(model: str) -> str:
        cut_off = outcomes.truncation_could_explain(lambda scores: fitness(model, scores).fit)
        return "cut_off" if cut_off else reason

    return Screen(
        unfit={model: why(model) for model in models if not found[model].fit},
        narrowly_fit=[model for model in models if found[model].narrowly],
    )


def unreadable(grid: Grid) -> Screen:
    """Leave out the models that nearly never give an answer after unchanged demonstrations.

    Such a model, or its server, is more likely broken than weak.
    """

    def is_unreadable(model: str) -> bool:
        own = grid.places(model, "raw") or grid.places(model, CONTROL)
        unanswered = (grid["unanswered"][:, own] == 1) & (grid["truncated"][:, own] == 0)
        return bool(own) and unanswered.mean() >= _MOST_UNANSWERED

    return Screen(dict.fromkeys(filter(is_unreadable, grid.billions), "unreadable"))


def _slipping(grid: Grid, condition: str) -> Screen:
    """Leave out the models that change AND and OR as often towards the reference as away from it.

    Exchanges count only where the connective was kept before, so random slips would give a rate.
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
    """Give each rule for leaving models out on a task, by the name that `ClaimPart.screen` uses.

    A swapped condition's name stands for the rule against slips under that condition. Every rule
    also leaves out the unreadable models, and the one named "" does nothing else.
    """
    found = {
        "": Screen(),
        "above_chance": _too_weak(grid, settings, _above_chance, "at_chance"),
        "off_the_floor": _too_weak(grid, settings, _off_the_floor, "at_the_floor"),
        **{name: _slipping(grid, name) for name, c in CONDITIONS.items() if c.swapped},
    }
    broken = unreadable(grid).unfit
    return {name: s._replace(unfit={**s.unfit, **broken}) for name, s in found.items()}
