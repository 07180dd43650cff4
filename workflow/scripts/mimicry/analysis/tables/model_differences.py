"""model_differences.csv: one model minus another, paired by item and draw."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from mimicry.analysis.frames import TableRow
from mimicry.analysis.stats.decisions import DIFFERENCE_COLUMNS, against_zero
from mimicry.analysis.stats.grid import Grid, row_means
from mimicry.analysis.stats.intervals import Estimate, Floats

ALL_CELLS = "all"
MOST_CHANGED = 10  # The percentage of answers that a lower precision may change.
FEWEST_ITEMS = 160  # Over all draws. A smaller sample passes too easily.

_UNANSWERED = -1  # Its code in a grid.
_LABELS = ("task", "model", "minus_model", "shots", "condition", "measure")
_OF_PROFILE = ("cue", "depth", "minus_condition", "withheld")  # Empty on any other task.

Pairs = Collection[Collection[str]]  # Of models' names.
Compared = tuple[TableRow, Floats]  # A row's own columns, and its difference in each unit.


def _accuracies(grid: Grid, counterparts: dict[int, int]) -> Iterator[Compared]:
    """Yield two models' differences in accuracy: averaged over their shared cells, then in each.

    A cell is a number of shots and a condition. `counterparts` maps each of the first model's
    column indices to the second model's for the same cell.

    Each result is a pair. First comes a dict with the cell's labels, the percentage of answers that
    differ, and the share of items that either model answered. Then comes an array with the first
    model's score minus the second's, for each item in each draw.
    """
    choices = [({"shots": None, "condition": ALL_CELLS}, list(counterparts))]
    choices += [(grid.columns[index]._asdict(), [index]) for index in counterparts]
    for labels, own in choices:
        other = [counterparts[index] for index in own]
        differences = grid["correct"][:, own] - grid["correct"][:, other]
        ours, theirs = (grid["answer"][:, side][~np.isnan(differences)] for side in (own, other))
        answered = (ours != _UNANSWERED) | (theirs != _UNANSWERED)
        differ = 100 * (ours != theirs).mean()
        yield (
            labels | {"answers_differ": differ, "answered": answered.mean()},
            row_means(differences),
        )


def _effects(grid: Grid, model: str, counterparts: dict[int, int]) -> Iterator[Compared]:
    """Yield, for each condition, how much its effect on accuracy differs between two models.

    An effect is the accuracy minus that under `raw`. `counterparts` maps each of `model`'s column
    indices to the other model's for the same shots and condition. Each result is a pair: a dict of
    labels, and an array with `model`'s effect minus the other's, for each item in each draw.
    """
    correct = grid["correct"]
    for index, raw in grid.beside_raw(model):
        if index in counterparts and raw in counterparts:
            own, other = (
                correct[:, a] - correct[:, b]
                for a, b in [(index, raw), (counterparts[index], counterparts[raw])]
            )
            labels = {"shots": grid.columns[raw].shots, "condition": grid.columns[index].condition}
            yield labels, own - other


def _precision_check(overall: TableRow) -> str:
    """Give a verdict on whether a model in a lower precision agrees with itself in float32.

    `overall` is the pair's row of differences over all conditions. The result is "fails" if its 95%
    interval excludes 0, or if the answers differ on over a tenth of the items that either answered.
    Otherwise it is "needs more answers" if under half of the items were answered, "needs more
    items" if there are under 160, and else "passes".
    """
    shifted = overall["low"] > 0 or overall["high"] < 0
    if shifted or overall["answers_differ"] > MOST_CHANGED * overall["answered"]:
        return "fails"
    if overall["answered"] < 0.5:
        return "needs more answers"
    return "passes" if overall["n"] >= FEWEST_ITEMS else "needs more items"


def _pair(grid: Grid, model: str, minus: str) -> Iterator[TableRow]:
    """Yield the rows of model_differences.csv for `model` minus the model `minus`, on one task.

    The differences in accuracy come first, then those in each condition's effect, and each set is
    corrected for multiple comparisons on its own. Nothing is yielded if the two ran no condition at
    the same number of shots.
    """
    place = {column: index for index, column in enumerate(grid.columns)}
    counterparts = {
        index: place[counterpart]
        for column, index in place.items()
        if column.model == model and (counterpart := column._replace(model=minus)) in place
    }
    if not counterparts:
        return
    for measure, limit, family in (
        ("accuracy", 1, list(_accuracies(grid, counterparts))),
        ("effect", 2, list(_effects(grid, model, counterparts))),
    ):
        names = {"task": grid.task, "model": model, "minus_model": minus, "measure": measure}
        estimates = [Estimate.of(values, grid.units, limit) for _, values in family]
        for (labels, _), row in zip(family, against_zero(estimates, 100), strict=True):
            yield labels | names | row


def model_differences_table(
    grids: Sequence[Grid], precisions: Pairs = (), of_profile: Iterable[TableRow] = ()
) -> pd.DataFrame:
    """Give model_differences.csv: each model minus each one before it, task by task.

    The rows hold paired differences in percentage points: in accuracy over all shared conditions,
    in accuracy under each, and in each condition's effect against `raw`. `precisions` holds pairs
    of names of models that have the same weights in two precisions. Such a pair's overall row gets
    a `precision_check`, which says whether the two agree. The rows `of_profile` come last.
    """
    rows = [
        row
        for grid in grids
        for earlier, later in combinations(grid.billions, 2)
        for row in _pair(grid, later, earlier)
    ]
    for row in rows:
        checked = {row["model"], row["minus_model"]} in map(set, precisions)
        overall = row["condition"] == ALL_CELLS
        row["precision_check"] = _precision_check(row) if checked and overall else ""
    columns = [*_LABELS, *DIFFERENCE_COLUMNS, "answers_differ", "precision_check", *_OF_PROFILE]
    table = pd.DataFrame([*rows, *of_profile], columns=columns)
    return table.astype({"shots": "Int64", "depth": "Int64"})
