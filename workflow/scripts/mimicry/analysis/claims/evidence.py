"""Weigh the evidence on the parts of claims, and judge a family of parts together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicry.analysis.claims.contrasts import Contrast, UntestedError, contrast
from mimicry.analysis.claims.paper import CLAIMS, ClaimPart
from mimicry.analysis.claims.screens import Screen, screens
from mimicry.analysis.claims.validity import validity_difference
from mimicry.analysis.stats.decisions import Verdict, holm, leaning
from mimicry.analysis.stats.grid import Grid
from mimicry.analysis.stats.intervals import ALPHA, Estimate, Floats, Interval, Rate
from mimicry.settings import ClaimSettings

# The column that says when no ending could have given a reply the score.
_RULED_OUT = {"format_kept": "format_broken", "exchanged": "connective_kept"}


@dataclass(frozen=True)
class Evidence:
    grid: Grid
    part: ClaimPart
    contrast: Contrast
    band: Interval
    penalty: float  # Multiplies its p-value, where luck may have chosen its models.
    estimate: Estimate
    cut: Mapping[int, float]  # For each column, the share of replies whose outcome was cut off.
    lowest: Estimate  # What the estimate could be, had those replies finished.
    highest: Estimate


class Finding(NamedTuple):
    evidence: Evidence
    verdict: Verdict
    p_adjusted: float
    alpha: float  # Bonferroni's level in its family.
    withheld: bool  # It would have a verdict, but for the replies that were cut off.


def _cut_off(grid: Grid, score: str, columns: list[int]) -> NDArray[np.bool_]:
    """The replies that were cut off before they had shown their outcome."""
    scores = grid[score][:, columns]
    cut = (grid["truncated"][:, columns] == 1) & ~np.isnan(scores)
    if score in ("correct", "correct_committed"):
        return np.asarray(cut & grid.cut_before_answer()[:, columns])
    cut &= scores == 0  # A form that a reply has shown stands.
    if score in _RULED_OUT:
        cut &= grid[_RULED_OUT[score]][:, columns] != 1
    return np.asarray(cut)


def gather(
    grid: Grid, part: ClaimPart, settings: ClaimSettings, screen: Screen
) -> Evidence | UntestedError:
    part = part.on(grid)
    try:
        chosen = contrast(grid, part, settings, screen.unfit)
        gap = validity_difference(grid, list(chosen.weights)) if part.score == "valid" else None
    except UntestedError as why:
        return why

    def estimated(scores: Floats) -> Estimate:
        values, moves, most_trials = chosen.values(scores)
        kind = Estimate if part.minus else Rate
        return kind.of(values, grid.units, len(chosen.pools), most_trials, moves)

    scores, weights = grid[chosen.score], chosen.weights
    columns, adds = list(weights), np.array([weight > 0 for weight in weights.values()])
    cut = _cut_off(grid, chosen.score, columns)

    def finished(outcomes: NDArray[np.bool_]) -> Estimate:
        filled = scores.copy()
        filled[:, columns] = np.where(cut, outcomes, scores[:, columns])
        return estimated(filled)

    estimate, band = gap or estimated(scores), part.band(settings.margin).scaled(0.01)
    extremes = (finished(~adds), finished(adds)) if cut.any() else (estimate, estimate)
    shares = dict(zip(columns, cut.mean(axis=0), strict=True))
    penalty = screen.penalty(chosen.models, chosen.left_out)
    return Evidence(grid, part, chosen, band, penalty, estimate, shares, *extremes)


def judge(family: Sequence[Evidence | UntestedError]) -> list[Finding | UntestedError]:
    """Untested parts pass through, and do not count in the correction."""
    tested = [evidence for evidence in family if isinstance(evidence, Evidence)]
    leanings = [leaning(e.band, e.estimate, e.estimate) for e in tested]
    p_values = [lean.p * e.penalty for lean, e in zip(leanings, tested, strict=True)]
    findings = []
    for index, (evidence, p) in enumerate(zip(tested, holm(p_values), strict=True)):
        verdict, withheld = leanings[index].verdict(p), False
        if verdict != "inconclusive" and any(evidence.cut.values()):
            worst = leaning(evidence.band, evidence.lowest, evidence.highest)
            others = p_values[:index] + p_values[index + 1 :]
            worst_p = holm([worst.p * evidence.penalty, *others])[0]
            if withheld := worst.verdict(worst_p) != verdict:
                verdict = "inconclusive"
        alpha = ALPHA / len(tested) / evidence.penalty
        findings.append(Finding(evidence, verdict, p, alpha, withheld))
    in_order = iter(findings)
    return [part if isinstance(part, UntestedError) else next(in_order) for part in family]


def judge_claims(grid: Grid, settings: ClaimSettings) -> dict[ClaimPart, Finding | UntestedError]:
    """One task's parts are one family."""
    by_name = screens(grid, settings)
    parts = [part for claim in CLAIMS.values() for part in claim.parts]
    family = [gather(grid, part, settings, by_name[part.screen]) for part in parts]
    return dict(zip(parts, judge(family), strict=True))


def verdict_of(finding: Finding | UntestedError) -> Verdict:
    return "untested" if isinstance(finding, UntestedError) else finding.verdict
