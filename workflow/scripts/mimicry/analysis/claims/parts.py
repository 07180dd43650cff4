"""A table's row for one part of a claim, or for one of the user's own comparisons."""

from mimicry.analysis.claims.advice import caveats, to_settle
from mimicry.analysis.claims.contrasts import UntestedError
from mimicry.analysis.claims.evidence import Finding
from mimicry.analysis.claims.paper import ClaimPart, size_of
from mimicry.analysis.frames import TableRow
from mimicry.analysis.stats.intervals import ALPHA


def sizes_of(finding: Finding, line: float) -> set[str]:
    evidence = finding.evidence
    sizes = (evidence.grid.billions[model] for model in evidence.contrast.models)
    return {size_of(billions, line) for billions in sizes}


def scope(sizes: set[str]) -> str:
    if "" in sizes:
        return "some models of unknown size" if len(sizes) > 1 else "models of unknown size"
    return "small and large models" if len(sizes) > 1 else f"{min(sizes)} models only"


def _beyond_the_interval(finding: Finding) -> str:
    """Why there is no verdict, where the interval or the p-value alone would suggest one."""
    if finding.verdict != "inconclusive":
        return ""
    if finding.p_adjusted < ALPHA:
        return "the effect rests on too few items to pass the sign test"
    shown, band = finding.evidence.estimate.interval(finding.alpha), finding.evidence.band
    if shown.inside(band) or shown.apart_from(band):
        return "the draws' results are skewed, which the interval does not allow for"
    return ""


def part_row(part: ClaimPart, finding: Finding | UntestedError, line: float) -> TableRow:
    """`caveats` and `to_settle` are lists of sentences. `why` says what bars a verdict."""
    title = part.title
    if isinstance(finding, UntestedError):
        return {
            **dict.fromkeys(("scope", "models", "conditions"), ""),
            "verdict": "untested",
            "withheld": False,
            "why": str(finding),
            "evidence": f"{title}: {finding}.",
            "caveats": [],
            "to_settle": [finding.remedy],
        }
    evidence, estimate = finding.evidence, finding.evidence.estimate
    low, high = estimate.interval(finding.alpha).scaled(100)
    unit, outcome = " points" if part.is_difference else "%", str(finding.verdict)
    why = ""
    if finding.withheld:
        least = evidence.lowest.interval(finding.alpha).low
        most = evidence.highest.interval(finding.alpha).high
        why = "replies that ran out of tokens could explain this"
        outcome = (
            "withheld because truncation alone could explain it: had the cut-off replies finished, "
            f"the interval could have reached from {100 * least:.1f} to {100 * most:.1f}"
        )
    elif why := estimate.design_fault or _beyond_the_interval(finding):
        outcome += f", since {why}"
    ran = (evidence.grid.columns[index].condition for index in evidence.contrast.weights)
    return {
        "verdict": finding.verdict,
        "scope": scope(sizes_of(finding, line)),
        "withheld": finding.withheld,
        "why": why,
        "design_fault": estimate.design_fault,
        "estimate": 100 * estimate.mean,
        "low": low,
        "high": high,
        "p_adjusted": finding.p_adjusted,
        "claimed_low": 100 * evidence.band.low,
        "claimed_high": 100 * evidence.band.high,
        "n": estimate.n,
        "draws": estimate.draws,
        "detectable": 100 * estimate.detectable(finding.alpha) if part.is_difference else None,
        "seed_sd": 100 * estimate.seed_sd,
        "models": " ".join(evidence.contrast.models),
        "conditions": " ".join(dict.fromkeys(ran)),
        "evidence": f"{title}: {100 * estimate.mean:.1f}{unit} [{low:.1f}, {high:.1f}], {outcome}.",
        "caveats": list(caveats(evidence)),
        "to_settle": list(to_settle(finding)),
    }


def as_text(row: TableRow) -> TableRow:
    """Each list of sentences becomes one text, which says nothing twice."""
    return row | {
        name: " ".join(dict.fromkeys(filter(None, row[name]))) for name in ("caveats", "to_settle")
    }
