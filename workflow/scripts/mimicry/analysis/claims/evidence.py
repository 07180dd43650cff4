"""Estimate the parts of claims, and judge a family of parts together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from mimicry.analysis.claims.claim import ClaimPart
from mimicry.analysis.claims.contrasts import Contrast, UntestedError, contrast
from mimicry.analysis.claims.paper import all_parts
from mimicry.analysis.claims.screens import Screen, screens
from mimicry.analysis.claims.validity import validity_difference
from mimicry.analysis.stats.decisions import Verdict, holm, leaning
from mimicry.analysis.stats.grid import Column, Grid
from mimicry.analysis.stats.intervals import ALPHA, Estimate, Floats
from mimicry.analysis.stats.missing import Outcomes, unknown
from mimicry.analysis.stats.ranges import Interval
from mimicry.settings import ClaimSettings


@dataclass(frozen=True)
class Evidence:
    """What one task's scores show about one part, before it is judged with its family."""

    grid: Grid
    part: ClaimPart
    contrast: Contrast
    band: Interval  # As shares, like the estimate.
    penalty: float  # Multiplies its p-value, where luck may have chosen its models.
    estimate: Estimate
    outcomes: Outcomes

    def unknown_shares(self, truncated: bool) -> dict[Column, float]:
        """Give each column that has unknown scores, with their share of its rows.

        Only the truncated replies count if `truncated` is true, and otherwise only the others.
        """
        flags = self.outcomes.unknown & ((self.grid["truncated"] == 1) == truncated)
        shares = zip(self.grid.columns, flags.mean(axis=0), strict=True)
        return {column: share for column, share in shares if share}

    def possible_estimates(self) -> list[Estimate]:
        """Give the four estimates that the extreme values of the unknown scores would lead to.

        On each side of the comparison, those are taken all as 0 or all as 1.
        """
        return [self.contrast.estimate(s, self.grid.units) for s in self.outcomes.completions()]


class Finding(NamedTuple):
    """The verdict on a part that could be tested, corrected for the other tests in its family."""

    evidence: Evidence
    verdict: Verdict
    p_adjusted: float
    alpha: float  # Bonferroni's level in its family.
    withheld: bool  # It would have a verdict, but for missing data.

    @property
    def interval(self) -> Interval:
        """The estimate's Bonferroni-corrected confidence interval, in percentage points."""
        return self.evidence.estimate.interval(self.alpha).scaled(100)


Findings = Mapping[ClaimPart, Finding | UntestedError]


def gather(
    grid: Grid, part: ClaimPart, settings: ClaimSettings, screen: Screen
) -> Evidence | UntestedError:
    """Estimate one statistical test of a claim on one task, and return it as `Evidence`.

    The models that `screen` marks as unfit are left out, and no verdict is reached yet. If the
    task's scores cannot test the part, an `UntestedError` with the reason is returned, not raised.
    """
    try:
        chosen = contrast(grid, part, settings, screen.unfit)
        if part.score == "valid":
            estimate = validity_difference(grid, list(chosen.weights))
        else:
            estimate = chosen.estimate(grid[chosen.score], grid.units)
    except UntestedError as why:
        return why
    if not estimate.n:
        return UntestedError("no_shared_items")
    weights = np.zeros(len(grid.columns))
    weights[list(chosen.weights)] = list(chosen.weights.values())
    return Evidence(
        grid=grid,
        part=part,
        contrast=chosen,
        band=part.band(settings.margin).scaled(0.01),
        penalty=screen.penalty(chosen.models, chosen.left_out),
        estimate=estimate,
        outcomes=Outcomes(
            scores=grid[chosen.score],
            unknown=unknown(grid, chosen.score) & (weights != 0),
            first_side=weights > 0,
        ),
    )


def _conclusion(evidence: Evidence, others: list[float], scores: Floats) -> tuple[Verdict, bool]:
    """Give the verdict that other `scores` would get, and whether their estimate is above the band.

    `scores` replaces the task's matrix of scores, and `others` are the p-values of the other tests
    in Holm's correction. The band is the range in which the claim holds. The side matters, because
    scores that could lie above it or below it could also lie inside it.
    """
    estimate = evidence.contrast.estimate(scores, evidence.grid.units)
    lean = leaning(evidence.band, estimate)
    p_adjusted = holm([lean.p * evidence.penalty, *others])[0]
    return lean.verdict(p_adjusted), estimate.mean > evidence.band.high


def judge(family: Sequence[Evidence | UntestedError]) -> list[Finding | UntestedError]:
    """Give a `Finding`, with a verdict, for each `Evidence` in `family`, in the same order.

    The p-values are corrected together by Holm's method. A verdict that missing data could
    have changed becomes "inconclusive", and is marked as `withheld`. Each `UntestedError` is
    returned in its place, and does not count in the correction.
    """
    tested = [evidence for evidence in family if isinstance(evidence, Evidence)]
    leanings = [leaning(evidence.band, evidence.estimate) for evidence in tested]
    p_values = [lean.p * e.penalty for lean, e in zip(leanings, tested, strict=True)]
    findings = []
    for index, (evidence, p) in enumerate(zip(tested, holm(p_values), strict=True)):
        verdict = leanings[index].verdict(p)
        decide = partial(_conclusion, evidence, p_values[:index] + p_values[index + 1 :])
        withheld = verdict != "inconclusive" and evidence.outcomes.unknown_could_change(decide)
        alpha = ALPHA / len(tested) / evidence.penalty
        findings.append(
            Finding(evidence, "inconclusive" if withheld else verdict, p, alpha, withheld)
        )
    in_order = iter(findings)
    return [part if isinstance(part, UntestedError) else next(in_order) for part in family]


def judge_claims(grid: Grid, settings: ClaimSettings) -> Findings:
    """Test every part of the paper's claims on one task, with one correction for all the tests.

    The result maps each `ClaimPart` to its `Finding`, or to an `UntestedError` if it could not be
    tested. It has the parts of the claims' controlled forms too. A part that is confounded on this
    task maps to the result of its stand-in.
    """
    by_name = screens(grid, settings)
    parts = {part: part.on(grid) for part in all_parts()}
    family = [gather(grid, part, settings, by_name[part.screen]) for part in parts.values()]
    return dict(zip(parts, judge(family), strict=True))


def verdict_of(finding: Finding | UntestedError) -> Verdict:
    """Give a finding's verdict, or "untested" for a part that could not be tested."""
    return "untested" if isinstance(finding, UntestedError) else finding.verdict
