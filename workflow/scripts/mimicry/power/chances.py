"""The chance of each verdict, from a normal approximation to each part's estimate."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from mimicry.analysis.claims.claim import ClaimPart
from mimicry.analysis.claims.comparisons import Question
from mimicry.analysis.claims.contrasts import UntestedError, contrast
from mimicry.analysis.claims.paper import CLAIMS, all_parts
from mimicry.analysis.stats.decisions import Verdict, holm, leaning
from mimicry.analysis.stats.grid import Column, Grid
from mimicry.analysis.stats.intervals import ALPHA, POWER, Estimate, Floats, Rate, Units
from mimicry.power.noise import Noise, variances
from mimicry.settings import ClaimSettings, Comparison

_TRIALS = 400
TYPICAL_ACCURACY = 0.6
_TWO_CONDITIONS = {Column("", 4, "raw"): 1.0, Column("", 4, "text_in"): -1.0}


class Expected(NamedTuple):
    """What a typical study of a given design would estimate for one part of a claim."""

    estimate: Estimate  # That of a typical study.
    least_variance: float  # What the groups show, however alike the draws happen to be.


def _expected(
    kind: type[Estimate], columns: list[Column], rates: Floats, weights: Floats, units: Units
) -> Expected:
    """Give the `Expected` estimate of a weighted sum of mean scores, under the default noise model.

    Each of `columns` is a model, number of shots and condition, with its true score in `rates` and
    its weight in `weights`. `units` is the planned sample, and `kind` is the class to build:
    `Estimate` or `Rate`.
    """
    # A sample of zeros gives the counts of draws, groups and items.
    counted = kind.of(np.zeros(len(units.draw)), units)
    variance, within_groups = variances(rates, weights, Noise().effects(columns), units)
    return Expected(replace(counted, mean=float(weights @ rates), variance=variance), within_groups)


def comparison_weights(asked: Comparison, planned: Grid) -> dict[Column, float]:
    """Map each of a task's planned columns that a comparison would use to its signed weight.

    `planned` is a grid of one row, and all of its models are taken to have the comparison's
    measure. The result is empty if the comparison would be untested even so.
    """
    scored = replace(planned, scores={"correct": np.ones((1, len(planned.columns)))})
    of_accuracy = asked.model_copy(update={"measure": "accuracy"})
    found = Question(of_accuracy, scored, ClaimSettings()).evidence()
    if isinstance(found, UntestedError):
        return {}
    return {planned.columns[index]: weight for index, weight in found.contrast.weights.items()}


def _typical(units: Units, weights: Mapping[Column, float]) -> Estimate:
    """Give a typical study's estimate of a weighted sum of columns that are all 60% accurate."""
    rates = np.full(len(weights), TYPICAL_ACCURACY)
    return _expected(Estimate, list(weights), rates, np.array([*weights.values()]), units).estimate


def smallest_difference(
    units: Units, tests: int, weights: Mapping[Column, float] = _TWO_CONDITIONS
) -> float:
    """Give the smallest difference in accuracy that has 80% power, as a share.

    The difference is a sum of columns with these `weights`, by default one condition minus another
    in one model. `units` gives the planned sample's draws and items. Every model is taken to be 60%
    accurate, and Bonferroni's correction is made for `tests` tests. The result is NaN if no
    possible difference is large enough.
    """
    return _typical(units, weights).detectable(ALPHA / tests)


def smallest_margin(units: Units, tests: int, weights: Mapping[Column, float]) -> float:
    """Give the smallest equivalence margin that has 80% power if the true difference is zero.

    The arguments and the result are as for `smallest_difference`. The interval can miss the margin
    on either side, so each side may fail only half as often.
    """
    return _typical(units, weights).detectable(ALPHA / tests, power=(1 + POWER) / 2)


def expected_estimates(
    truth: Grid, settings: ClaimSettings, units: Mapping[str, Units]
) -> dict[ClaimPart, Expected]:
    """Map each part of the paper's claims to the estimate that a typical study would get for it.

    `truth` is a grid of one row, with the true scores to assume. `units` gives, for each score, the
    items and draws on which it will be measured. A part is left out if the study could not test it,
    or if its score is not in `units`.
    """
    found = {}
    for part in all_parts():
        with suppress(UntestedError):
            chosen = contrast(
                truth, part.on(truth), settings.model_copy(update={"measure": "accuracy"})
            )
            if chosen.score in units:
                weights = chosen.weights
                found[part] = _expected(
                    Estimate if part.minus else Rate,
                    [truth.columns[index] for index in weights],
                    truth[chosen.score][0, list(weights)],
                    np.array(list(weights.values())),
                    units[chosen.score],
                )
    return found


def _one_study(expected: Estimate, least_variance: float, random: np.random.Generator) -> Estimate:
    """Give a copy of `expected` with a random mean and variance, as one study might observe them.

    The mean is drawn from a normal distribution, and clipped to between 0 and 1 for a rate. The
    variance is drawn from a scaled chi-squared one, and is at least `least_variance`.
    """
    mean = random.normal(expected.mean, sqrt(expected.variance))
    seen = expected.variance * random.chisquare(df := max(expected.df, 1)) / df
    mean = min(max(mean, 0), 1) if isinstance(expected, Rate) else mean
    return replace(expected, mean=mean, variance=max(seen, least_variance))


def chances(
    expected: Mapping[ClaimPart, Expected], margin: float
) -> dict[tuple[int, bool], dict[Verdict, float]]:
    """Map each claim to the share of 400 simulated studies that end in each verdict.

    A key is the claim's number, and whether this is its controlled form. Verdicts that never occur
    have no share. `expected` holds the typical estimate of each part that can be tested, and
    `margin` is the largest effect that counts as none, in percentage points. The seed is fixed. The
    simulation applies Holm's correction, but has no sign test and no truncated replies.
    """
    random = np.random.default_rng(0)
    forms = {
        (number, controlled): form
        for number, claim in CLAIMS.items()
        for controlled, form in claim.contrasts.items()
    }
    counts: dict[tuple[int, bool], Counter[Verdict]] = {key: Counter() for key in forms}
    for _ in range(_TRIALS):
        study = {part: _one_study(*typical, random) for part, typical in expected.items()}
        leanings = [leaning(part.band(margin).scaled(0.01), e) for part, e in study.items()]
        verdicts = {
            part: lean._replace(allowed=not study[part].design_fault).verdict(p)
            for part, lean, p in zip(study, leanings, holm([x.p for x in leanings]), strict=True)
        }
        for key, claim in forms.items():
            counts[key][claim.verdict([verdicts.get(p, "untested") for p in claim.parts])] += 1
    return {n: {v: count / _TRIALS for v, count in found.items()} for n, found in counts.items()}
