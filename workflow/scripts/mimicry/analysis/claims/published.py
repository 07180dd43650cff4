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
    """Give the accuracies of the paper's Table 2 as a data frame in the shape of accuracy.csv.

    The intervals, the unanswered share and the baselines, which the paper does not report, are NaN.
    """
    table = read_csv(RESOURCES / "paper_table2.csv")
    kinds = {kind.paper_task: name for name, kind in KINDS.items()}
    unreported = dict.fromkeys(
        ("low", "high", "unanswered", "chance", "overlap", "best_shallow"), nan
    )
    return table.assign(kind=table.task.map(kinds), note=NOTE, **unreported)


@cache
def published_grid(kind: str) -> Grid | None:
    """Give the paper's Table 2 for one kind of task, such as "entailment", as a `Grid` of one row.

    Its score `correct` holds the accuracies as shares from 0 to 1. The result is None if the paper
    has no task of that kind.
    """
    table = published_table()
    table = table[table.kind == kind].assign(seed=0, group="", item="")
    return None if table.empty else Grid.of(table.assign(correct=table.accuracy / 100))


@cache
def paper_difference(kind: str, part: ClaimPart) -> float:
    """Give the difference that a claim's test measures, as computed from the paper's Table 2.

    It is in percentage points, for the paper's task of this `kind`. It is NaN if the test is not
    about accuracy, or if the table lacks the task, the conditions or the sizes of model.
    """
    if part.score == "correct" and (grid := published_grid(kind)):
        with suppress(UntestedError):
            values, *_ = contrast(grid, part, ClaimSettings()).values(grid["correct"])
            return 100 * float(values[0])
    return nan
