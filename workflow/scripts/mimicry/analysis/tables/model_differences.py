"""model_differences.csv: one model minus another, paired by item and draw."""

from collections.abc import Collection, Iterator, Sequence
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

Pairs = Collection[Collection[str]]  # Of models' names.
Compared = tuple[TableRow, Floats]  # A row's own columns, and its difference in each unit.


def _accuracies(grid: Grid, counterparts: dict[int, int]) -> Iterator[Compared]:
    """Give two models' differences in accuracy: over all of the cells that both ran, then in each.

    `counterparts` maps each column of the first model to the same cell of the second.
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
    """Give, for each condition, how much its effect against `raw` differs between two models."""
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
    """Say whether a model in a lower precision agrees with itself in float32, from
    their `all` row.
    """
    shifted = overall["low"] > 0 or overall["high"] < 0
    if shifted or overall["answers_differ"] > MOST_CHANGED * overall["answered"]:
        return "fails"
    if overall["answered"] < 0.5:
        return "needs more answers"
    return "passes" if overall["n"] >= FEWEST_ITEMS else "needs more items"


def _pair(grid: Grid, model: str, minus: str) -> Iterator[TableRow]:
    """Give the rows that compare `model` with the model `minus` on one task."""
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


def model_differences_table(grids: Sequence[Grid], precisions: Pairs = ()) -> pd.DataFrame:
    """Give the paired differences between each model and each one before it in the config.

    `precisions` are the pairs that have the same weights in two precisions, which get a check.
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
    columns = [*_LABELS, *DIFFERENCE_COLUMNS, "answers_differ", "precision_check"]
    return pd.DataFrame(rows, columns=columns).astype({"shots": "Int64"})
