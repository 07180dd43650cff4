"""differences.csv: each condition minus `raw`, paired by item and draw."""

from collections.abc import Iterator, Sequence
from math import inf

import pandas as pd

from mimicry.analysis.frames import CELL, TableRow
from mimicry.analysis.stats.decisions import DIFFERENCE_COLUMNS, against_zero
from mimicry.analysis.stats.grid import MEASURES, UNBOUNDED, Grid
from mimicry.analysis.stats.intervals import Estimate


def difference_rows(grid: Grid, model: str, measure: str) -> Iterator[TableRow]:
    """Yield a row of differences.csv for each condition that one model ran on one task.

    Each is a dict with the paired difference in `measure` between the condition and `raw`, the
    unchanged demonstrations. It is in percentage points, except for log-probabilities. The rows are
    corrected together for multiple comparisons, and a condition with no paired scores gets none.
    """
    scores = grid[MEASURES[measure]]
    scale, limit = (1, inf) if measure in UNBOUNDED else (100, 1.0)
    family = {
        (grid.columns[raw].shots, grid.columns[other].condition): estimate
        for other, raw in grid.beside_raw(model)
        if (estimate := Estimate.of(scores[:, other] - scores[:, raw], grid.units, limit)).n
    }
    for cell, row in zip(family, against_zero([*family.values()], scale), strict=True):
        yield dict(zip(CELL, (grid.task, model, *cell), strict=True), measure=measure, **row)


def differences_table(grids: Sequence[Grid]) -> pd.DataFrame:
    """Give differences.csv: each condition minus `raw`, the unchanged demonstrations.

    `grids` holds each task's scores. There is a row for each task, model, number of shots,
    condition and measure that has paired scores, with the difference, its intervals and its
    p-values. The rows of one task, model and measure are corrected together.
    """
    rows = [
        row
        for measure in MEASURES
        for grid in grids
        for model in grid.billions
        for row in difference_rows(grid, model, measure)
    ]
    return pd.DataFrame(rows, columns=[*CELL, "measure", *DIFFERENCE_COLUMNS])
