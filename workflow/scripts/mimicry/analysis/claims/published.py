"""The paper's Table 2, in the shape of accuracy.csv."""

from contextlib import suppress
from functools import cache
from math import nan

import pandas as pd

from mimicry.analysis.claims.claim import ClaimPart
from mimicry.analysis.claims.contrasts import UntestedError, contrast
from mimicry.analysis.frames import read_csv
from mimicry.analysis.stats.grid import Grid
from mimicry.core.paths import RESOURCES
from mimicry.kinds import KINDS
from mimicry.settings import ClaimSettings

NOTE = "The paper's numbers (arXiv 2402.12091, Table 2), not ours. It gives no error bars."


def published_table() -> pd.DataFrame:
    """Give the paper's Table 2 with the columns of accuracy.csv. Those that it lacks are empty."""
    table = read_csv(RESOURCES / "paper_table2.csv")
    kinds = {kind.paper_task: name for name, kind in KINDS.items()}
    unreported = dict.fromkeys(
        ("low", "high", "unanswered", "chance", "overlap", "best_shallow"), nan
    )
    return table.assign(kind=table.task.map(kinds), note=NOTE, **unreported)


@cache
def published_grid(kind: str) -> Grid | None:
    """Give the paper's accuracies on one kind of task as a grid of one row, or None if
    it has none.
    """
    table = published_table()
    table = table[table.kind == kind].assign(seed=0, group="", item="")
    return None if table.empty else Grid.of(table.assign(correct=table.accuracy / 100))


@cache
def paper_difference(kind: str, part: ClaimPart) -> float:
    """Give a part's effect in the paper's Table 2, in points, or NaN if the table
    cannot show it.
    """
    if part.score == "correct" and (grid := published_grid(kind)):
        with suppress(UntestedError):
            values, *_ = contrast(grid, part, ClaimSettings()).values(grid["correct"])
            return 100 * float(values[0])
    return nan
