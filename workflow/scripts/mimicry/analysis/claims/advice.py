"""What a reader should know about a finding: its caveats, and what would settle it."""

from collections.abc import Iterable, Iterator
from math import ceil, sqrt

import numpy as np
from scipy.special import ndtri

from mimicry.analysis.claims.evidence import Evidence, Finding
from mimicry.analysis.stats.decisions import leaning
from mimicry.analysis.stats.grid import Grid
from mimicry.analysis.stats.intervals import ALPHA, POWER, Interval
from mimicry.settings.design import DESIGN_REMEDY, ENOUGH_DRAWS, MANY_TRUNCATED, MOST_DRAWS

_PAPER_SMALLEST = 7


def absent_models(grid: Grid, named: Iterable[str] | None) -> str:
    absent = ", ".join(model for model in named or () if model not in grid.billions)
    return f"Named in `models` and not run here: {absent}." if absent else ""


def caveats(evidence: Evidence) -> Iterator[str]:
    grid, chosen = evidence.grid, evidence.contrast
    for why in dict.fromkeys(chosen.left_out.values()):
        names = ", ".join(model for model, reason in chosen.left_out.items() if reason == why)
        yield f"Left out because {why}: {names}."
    columns = list(chosen.weights)
    if chosen.score == "correct_committed":
        unscored = np.isnan(grid[chosen.score][:, columns]) & ~np.isnan(grid["correct"][:, columns])
        if unscored.any():
            yield f"Left out for having no committed answer: {unscored.sum():,} of the replies."
    if any(grid.billions[model] < _PAPER_SMALLEST for model in chosen.models):
        yield "Rests on models under the paper's 7B."
    if (grid["truncated"][:, columns] == 1).mean(axis=0).max() > MANY_TRUNCATED:
        yield "Over a tenth of a model's replies under one condition ran out of tokens."


def draws_needed(finding: Finding, new_items: bool) -> int | None:
    """The draws at which four studies in five would give a verdict, if the estimate holds."""
    estimate, band = finding.evidence.estimate, finding.evidence.band
    draws = max(estimate.draws + 1, ENOUGH_DRAWS)
    while draws <= MOST_DRAWS:
        larger = estimate.with_draws(draws, new_items)
        # A weak effect's signs are mostly noise, so they count only where they alone bar a verdict.
        signs_agree = finding.p_adjusted >= ALPHA or leaning(band, larger, larger).allowed
        luck = ndtri(POWER) * sqrt(larger.variance)
        for verdict, inward in (("supported", luck), ("contradicted", -luck)):
            unlucky = leaning(Interval(band.low + inward, band.high - inward), larger, larger)
            if signs_agree and unlucky.toward == verdict and unlucky.p < finding.alpha:
                return draws
        draws = ceil(draws * 1.1)
    return None


def _more_draws(finding: Finding) -> str:
    estimate = finding.evidence.estimate
    # Once items recur, more draws may bring no new ones.
    recur = estimate.items < estimate.n
    for new_items in (False, True)[not recur :]:
        if draws := draws_needed(finding, new_items):
            more = round(float(f"{draws - estimate.draws:.2g}"))
            advice = f"If the estimate holds, about {more:,} more {'draws' if more > 1 else 'draw'}"
            if not new_items:
                return f"{advice}."
            items = round(float(f"{estimate.n * draws / estimate.draws:.2g}"))
            return f"{advice}, with new items in each: about {items:,} distinct items in all."
    return (
        "If the estimate holds, it is so near the claim's edge that "
        f"{MOST_DRAWS:,} draws would not tell."
    )


def _larger_budget(evidence: Evidence) -> str:
    worst = max(evidence.cut, key=evidence.cut.__getitem__)
    model, _, condition = evidence.grid.columns[worst]
    cut = dict.fromkeys(evidence.grid.columns[i].condition for i, x in evidence.cut.items() if x)
    return (
        f"Replies were cut off, at worst {100 * evidence.cut[worst]:.3g}% of {model}'s under "
        f"{condition}. Raise `max_new_tokens`, or set "
        f"`budgets: {{{', '.join(f'{name}: N' for name in cut)}}}` on the task or the model."
    )


def to_settle(finding: Finding) -> Iterator[str]:
    if finding.verdict != "inconclusive":
        return
    evidence = finding.evidence
    if evidence.estimate.design_fault:
        yield DESIGN_REMEDY
    elif not finding.withheld:
        yield _more_draws(finding)
    # No number of draws helps while the cut-off replies could carry the estimate over an edge.
    reach = Interval(evidence.lowest.mean, evidence.highest.mean)
    if reach.low < reach.high and any(reach.low <= edge <= reach.high for edge in evidence.band):
        yield _larger_budget(evidence)
    elif finding.withheld:
        yield f"{_larger_budget(evidence)} More draws may settle it too."
