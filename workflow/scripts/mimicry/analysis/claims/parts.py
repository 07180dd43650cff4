"""A table's row for one part of a claim, or for one of the user's own comparisons."""

from collections.abc import Iterable
from dataclasses import replace

from mimicry.analysis.claims.advice import caveats, obstacle, to_settle
from mimicry.analysis.claims.claim import ClaimPart, Side, size_of
from mimicry.analysis.claims.contrasts import UntestedError
from mimicry.analysis.claims.evidence import Evidence, Finding, gather
from mimicry.analysis.claims.screens import Screen
from mimicry.analysis.frames import TableRow
from mimicry.analysis.stats.grid import Grid
from mimicry.analysis.stats.intervals import Interval
from mimicry.settings import ClaimSettings
from mimicry.wording import say


def sizes_of(finding: Finding, line: float) -> set[str]:
    """Give the size classes of the models behind a finding, with "" for an unknown size."""
    evidence = finding.evidence
    return {size_of(evidence.grid.billions[model], line) for model in evidence.contrast.models}


def absent_models(grid: Grid, named: Iterable[str] | None) -> str:
    """Give the caveat that some models named in the config did not run a task, or else ""."""
    absent = [model for model in named or () if model not in grid.billions]
    return say("claims.caveats.absent_models", models=absent)


def joined(sentences: Iterable[str]) -> str:
    """Join sentences into one text, leaving out those that are empty or repeated."""
    return " ".join(dict.fromkeys(filter(None, sentences)))


def _halves(evidence: Evidence, settings: ClaimSettings) -> dict[str, float]:
    """Give the effect in points of each of a part's `halves` that ran, on the part's own models."""
    same_models = settings.model_copy(update={"models": evidence.contrast.models})
    found = {}
    for condition in evidence.part.halves:
        half = replace(evidence.part, size="all", side=Side((condition,)))
        if isinstance(alone := gather(evidence.grid, half, same_models, Screen()), Evidence):
            found[condition.removesuffix("_in")] = 100 * alone.estimate.mean
    return found


def _numbers(finding: Finding) -> TableRow:
    """Give a finding's verdict and statistics as a table's columns, in points or percent."""
    evidence, estimate = finding.evidence, finding.evidence.estimate
    ran = (evidence.grid.columns[index].condition for index in evidence.contrast.weights)
    detectable = 100 * estimate.detectable(finding.alpha)
    return {
        "verdict": finding.verdict,
        "withheld": finding.withheld,
        "design_fault": estimate.design_fault,
        "estimate": 100 * estimate.mean,
        "low": finding.interval.low,
        "high": finding.interval.high,
        "p_adjusted": finding.p_adjusted,
        "claimed_low": 100 * evidence.band.low,
        "claimed_high": 100 * evidence.band.high,
        "n": estimate.n,
        "draws": estimate.draws,
        "detectable": detectable if evidence.part.is_difference else None,
        "seed_sd": 100 * estimate.seed_sd,
        "models": " ".join(evidence.contrast.models),
        "conditions": " ".join(dict.fromkeys(ran)),
    }


def _reach(finding: Finding) -> Interval:
    """Give the range, in points, that the interval could have covered had no reply been cut off."""
    possible = [each.interval(finding.alpha) for each in finding.evidence.possible_estimates()]
    return Interval(min(low for low, _ in possible), max(high for _, high in possible)).scaled(100)


def part_row(
    part: ClaimPart, finding: Finding | UntestedError, settings: ClaimSettings
) -> TableRow:
    """Give a part's numbers and their wording as a table's row, with `caveats` as a list."""
    if isinstance(finding, UntestedError):
        why = say(f"claims.untested.{finding.code}.why", **finding.facts)
        return {
            **dict.fromkeys(("scope", "models", "conditions", "effect", "amounts"), ""),
            "verdict": "untested",
            "withheld": False,
            "why": why,
            "evidence": say("claims.is_untested", part=part, why=why),
            "caveats": [],
            "to_settle": say(f"claims.untested.{finding.code}.remedy", **finding.facts),
        }
    evidence, row = finding.evidence, _numbers(finding)
    halves, code = _halves(evidence, settings), obstacle(finding)
    why = say(f"claims.obstacles.{code}", fault=row["design_fault"]) if code else ""
    effect = say("claims.effect", part=part, score=evidence.contrast.score, halves=halves, **row)
    reach = _reach(finding) if finding.withheld else None
    band = part.band(settings.margin)
    reason = say("claims.reason", part=part, band=band, why=why, reach=reach, **row)
    return {
        **row,
        **{f"{half}_alone": points for half, points in halves.items()},
        "scope": say("claims.scope", sizes=sizes_of(finding, settings.small_up_to), parts=()),
        "why": why,
        "effect": effect,
        "amounts": say("claims.briefly", part=part, **row),
        "evidence": f"{effect} {reason}",
        "caveats": list(caveats(evidence)),
        "to_settle": joined(to_settle(finding)),
    }
