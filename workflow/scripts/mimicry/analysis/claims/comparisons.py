"""comparisons.csv: the user's own primary comparisons, judged as one family."""

from collections.abc import Mapping, Sequence

import pandas as pd

from mimicry.analysis.claims.advice import absent_models
from mimicry.analysis.claims.contrasts import UntestedError
from mimicry.analysis.claims.evidence import Evidence, gather, judge
from mimicry.analysis.claims.paper import EXPECTATIONS, ClaimPart, Side
from mimicry.analysis.claims.parts import as_text, part_row
from mimicry.analysis.claims.screens import unreadable
from mimicry.analysis.stats.grid import ACCURACIES, MEASURES, Grid
from mimicry.prompts.conditions import CONDITIONS
from mimicry.settings import ClaimSettings, Comparison

_COLUMNS = [
    *("name", "task", "condition", "minus", "measure", "expect", "verdict", "scope", "estimate"),
    *("low", "high", "p_adjusted", "withheld", "n", "draws", "detectable", "models", "evidence"),
    *("caveats", "to_settle", "why"),
]


def _part(comparison: Comparison, measure: str) -> ClaimPart:
    side, minus = (
        Side((name,), 0 if CONDITIONS[name].zero_shot else comparison.shots)
        for name in (comparison.condition, comparison.minus)
    )
    label = f"{comparison.condition} minus {comparison.minus}"
    score = "correct" if measure in ACCURACIES else MEASURES[measure]
    return ClaimPart(label, "all", EXPECTATIONS[comparison.expect], side, minus, score)


def comparisons_table(
    grids: Sequence[Grid],
    comparisons: Sequence[Comparison],
    settings: ClaimSettings,
    notes: Mapping[str, str],
) -> pd.DataFrame:
    by_task = {grid.task: grid for grid in grids}
    usual = {grid.task: grid.accuracy(settings.measure) for grid in grids}
    measures = [each.measure or usual.get(each.task, settings.measure) for each in comparisons]
    parts = list(map(_part, comparisons, measures))
    family: list[Evidence | UntestedError] = []
    for comparison, measure, part in zip(comparisons, measures, parts, strict=True):
        if grid := by_task.get(comparison.task):
            own = settings.but(models=comparison.models, measure=measure)
            family.append(gather(grid, part, own, unreadable(grid)))
        else:
            family.append(UntestedError("its task did not run", f"Run task {comparison.task}."))
    rows = []
    for comparison, measure, part, finding in zip(
        comparisons, measures, parts, judge(family), strict=True
    ):
        row = vars(comparison) | part_row(part, finding, settings.small_up_to)
        if grid := by_task.get(comparison.task):
            row["caveats"].insert(0, absent_models(grid, comparison.models))
        row["caveats"].append(notes.get(comparison.task, ""))
        rows.append(as_text(row) | {"measure": measure})
    return pd.DataFrame(rows, columns=_COLUMNS)
