"""plan.txt: what each task's design can detect, in words for a researcher."""

import textwrap
from collections.abc import Mapping, Sequence
from math import isnan
from statistics import fmean
from typing import Any

import numpy as np

from mimicry.analysis.claims.claim import size_of
from mimicry.analysis.claims.paper import CLAIMS
from mimicry.analysis.stats.decisions import Verdict
from mimicry.analysis.stats.grid import Grid
from mimicry.analysis.stats.intervals import Units
from mimicry.core.records import Pool
from mimicry.power.chances import (
    TYPICAL_ACCURACY,
    chances,
    comparison_weights,
    expected_estimates,
    smallest_difference,
    smallest_margin,
)
from mimicry.power.design import Design
from mimicry.settings import ClaimSettings, Comparison
from mimicry.settings.design import DESIGN_REMEDY, design_fault
from mimicry.text.chains import sole_connective
from mimicry.wording import lay_out

_LABEL, _FIGURE = 64, 18


def _units(design: Design, pool: Pool) -> dict[str, Units]:
    """Map each score's name to the `Units`, or items and draws, on which a design would measure it.

    The items are dealt with a fixed seed. "exchanged" has only those whose reasoning uses just one
    of AND and OR, and is left out if there are none.
    """
    places = design.deal(np.random.default_rng(0))
    every = design.units(places)
    units = dict.fromkeys(("correct", "format_kept", "markers_copied"), every)
    can_swap = np.array([sole_connective(e.chain) is not None for e in pool.test])[places]
    if can_swap.any():  # This takes it that the model keeps each connective under the control.
        units["exchanged"] = Units(*(codes[can_swap] for codes in every))
    return units


def _line(label: str, figures: Sequence[str]) -> str:
    """Give a row of plan.txt: a label, wrapped if it is long, and then right-aligned figures."""
    *above, last = textwrap.wrap(label, _LABEL, initial_indent="  ", subsequent_indent="      ")
    return "\n".join([*above, last.ljust(_LABEL) + "".join(f.rjust(_FIGURE) for f in figures)])


def _points(difference: float) -> str:
    """Format a share as percentage points, such as "12 points" for 0.12. NaN gives "none"."""
    return "none" if isnan(difference) else f"{100 * difference:.0f} points"


def _chance(shares: Mapping[Verdict, float]) -> str:
    """Format the chance that a claim is either supported or contradicted, such as "85%".

    `shares` gives each verdict's probability. A star goes first if that of "contradicted" is over
    10% and over that of "supported".
    """
    supported, contradicted = shares.get("supported", 0), shares.get("contradicted", 0)
    return f"{'* ' if contradicted > max(supported, 0.1) else ''}{supported + contradicted:.0%}"


def _comparison_figure(asked: Comparison, truth: Grid, units: Units, tests: int) -> str:
    """Format the smallest difference that a comparison can detect as one of `tests` tests.

    For one that expects "same" or "no_worse", it is the smallest margin with which that could be
    shown. It is "untested" if the columns that are planned in `truth` could not test it.
    """
    if not (weights := comparison_weights(asked, truth)):
        return "untested"
    smallest = smallest_margin if asked.expect == "same" else smallest_difference
    return _points(smallest(units, tests, weights))


def task_outlook(
    name: str,
    pool: Pool,
    design: Design,
    truth: Grid,
    settings: ClaimSettings,
    comparisons: Sequence[Comparison] = (),
) -> dict[str, Any]:
    """Give one task's power analysis, as a dict of values that are ready for plan.txt.

    It holds the smallest detectable differences and each claim's chance of a verdict, as formatted
    text, and the claims that cannot be tested. Each figure is given for the design as configured
    and, if each draw has several items, for twice the draws with half the items.

    `truth` holds the true scores to assume. `comparisons` are the user's own, over all tasks, as
    they are corrected together.
    """
    designs = [design, design.doubled()] if min(design.sizes) > 1 else [design]
    units = [_units(design, pool) for design in designs]
    families = {
        "differences": max(len([*truth.beside_raw(model)]) for model in truth.billions),
        "alone": 1,
    }
    found = [chances(expected_estimates(truth, settings, u), settings.margin) for u in units]
    planned = [(number, controlled) for number, controlled in found[0] if CLAIMS[number].planned]
    untested = [key for key in planned if "untested" in found[0][key]]
    judged = [b for m, b in truth.billions.items() if m in (settings.models or truth.billions)]
    return {
        "name": name,
        "designs": [d.label for d in designs],
        "distinct_items": [f"{len(set(u['correct'].item)):,}" for u in units],
        "fault": design_fault(design.draws, fmean(design.sizes)),
        "comparisons": [
            (c, [_comparison_figure(c, truth, u["correct"], len(comparisons)) for u in units])
            for c in comparisons
            if c.task == name
        ],
        "smallest": {
            family: [_points(smallest_difference(u["correct"], size)) for u in units]
            for family, size in families.items()
            if size
        },
        "sizes": {size_of(billions, settings.small_up_to) for billions in judged},
        "chances": {n: [_chance(each[n]) for each in found] for n in planned if n not in untested},
        "untested": [number for number, controlled in untested if not controlled],
        "uncontrolled": [n for n, _ in untested if (n, False) not in untested],
    }


def plan_text(tasks: Sequence[Mapping[str, Any]]) -> str:
    """Give the text of plan.txt, the power analysis, from the dicts that `task_outlook` gave."""
    return lay_out(
        "plan.txt",
        tasks=tasks,
        claims=CLAIMS,
        row=_line,
        remedy=DESIGN_REMEDY,
        typical_accuracy=TYPICAL_ACCURACY,
    )
