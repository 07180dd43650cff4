"""The paper's Table 2: its accuracies, its effects, and its models that are nearest to ours."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from math import isclose, log, nan

import pandas as pd

from mimicry.analysis.claims.claim import ClaimPart, size_of
from mimicry.analysis.claims.contrasts import UntestedError, contrast
from mimicry.analysis.frames import read_csv
from mimicry.analysis.stats.grid import Grid
from mimicry.core.paths import RESOURCES
from mimicry.kinds import KINDS
from mimicry.settings import ClaimSettings

NOTE = "The paper's numbers (arXiv 2402.12091, Table 2), not ours. It gives no error bars."
_PAPERS_LINE = ClaimSettings().small_up_to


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

    Its score `correct` holds the accuracies as shares from 0 to 1, and `suspect` is 1 in a cell
    that looks like a typing error. The result is None if the paper has no task of that kind.
    """
    table = published_table()
    table = table[table.kind == kind].assign(seed=0, group="", item="")
    if table.empty:
        return None
    grid = Grid.of(table.assign(correct=table.accuracy / 100))
    return replace(grid, scores={**grid.scores, "suspect": table.suspect.to_numpy(float)[None]})


def nearest_models(
    paper: Grid, billions: float, size: str = "all", line: float = _PAPERS_LINE
) -> list[str]:
    """Give the names of the `paper`'s models whose size is nearest to `billions`, by ratio.

    There are two where two share that size, and none if `billions` is NaN. A `size` of "small" or
    "large" looks only among the models on that side of `line`, which by default is the paper's.
    """
    distances = {
        model: abs(log(own / billions))
        for model, own in paper.billions.items()
        if size in ("all", size_of(own, line))
    }
    return [model for model, far in distances.items() if isclose(far, min(distances.values()))]


@cache
def paper_difference(kind: str, part: ClaimPart, model: str | None = None) -> float:
    """Give the difference that a claim's test measures, as computed from the paper's Table 2.

    It is in percentage points, for the paper's task of this `kind`. It is that of the paper's
    `model`, or with none the mean over its models of the test's size. It is NaN if the test is not
    about accuracy, or if the table lacks the task, the conditions, the shots or the sizes of model.
    """
    if part.score == "correct" and (grid := published_grid(kind)):
        with suppress(UntestedError):
            settings = ClaimSettings().model_copy(update={"models": model and (model,)})
            values, *_ = contrast(grid, part, settings).values(grid["correct"])
            return 100 * float(values[0])
    return nan


@cache
def paper_suspect(kind: str, part: ClaimPart) -> bool:
    """Say whether `paper_difference`, over the paper's models, uses a likely typing error."""
    if part.score == "correct" and (grid := published_grid(kind)):
        with suppress(UntestedError):
            columns = list(contrast(grid, part, ClaimSettings()).weights)
            return bool(grid["suspect"][0, columns].any())
    return False
