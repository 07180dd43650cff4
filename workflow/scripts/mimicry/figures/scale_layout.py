"""Arrange Figure 4's panels: a column for each replaced part, and a row for each family."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import pandas as pd

from mimicry.figures import marks
from mimicry.figures.axis import Axis, axis_of, by_names
from mimicry.figures.canvas import MOST_HEIGHT, FigureStyle
from mimicry.prompts.conditions import CONDITIONS

PANEL_HEIGHT = 1.1  # Inches.
_FAMILY_SHAPES = marks.SHAPES[1:]  # The legend keeps the first shape for the conditions.
_TITLES = {"text": "Text", "chain": "Chain", "pattern": "Markers", "answer": "Answer"}


class Row(NamedTuple):
    """One row of panels: the keys that name it, its rows of accuracy.csv, and its x-axis."""

    names: list[str]
    accuracy: pd.DataFrame
    axis: Axis
    shapes: Mapping[str, str] = {}  # Each family's marker, where markers tell families apart.


def columns_of(conditions: Iterable[str]) -> dict[str, list[str]]:
    """Give each column's title, with its conditions: `raw` and those that change one part.

    If there is no condition but `raw`, it has a column of its own, with no title.
    """
    columns: dict[str, list[str]] = {}
    for name in marks.in_order(set(conditions) - {"raw"}):
        condition = CONDITIONS[name]
        title = "Zero-shot" if condition.zero_shot else _TITLES.get(condition.part or "", "Other")
        columns.setdefault(title, ["raw"]).append(name)
    return columns or {"": ["raw"]}


def have_labels(rows: Sequence[Row]) -> list[bool]:
    """Say for each row whether it has tick labels, which it does unless the next has the same."""
    return [*(row.axis.labels != below.axis.labels for row, below in pairwise(rows)), True]


def height_of(rows: Sequence[Row], style: FigureStyle) -> float:
    """Give the inches that some rows of panels need, if their tick labels stand upright."""
    labels = (max(map(len, row.axis.labels)) for row in compress(rows, have_labels(rows)))
    return PANEL_HEIGHT * len(rows) + style.inches(sum(labels) + 8)


def _family_rows(rows: pd.DataFrame, style: FigureStyle) -> list[Row]:
    """Give a `Row` for each family on each task. It names the task if there are several."""
    several = rows.task.nunique() > 1
    return [
        Row([str(family), str(task)] if several else [str(family)], own, axis_of(own, style))
        for task, on_task in rows.groupby("task", sort=False)
        for family, own in on_task.groupby("family", sort=False)
    ]


def _task_rows(rows: pd.DataFrame, shapes: Mapping[str, str], style: FigureStyle) -> list[Row]:
    """Give a `Row` for each task, with all of its families, which `shapes` gives markers to."""
    return [
        Row(["The paper" if own.published.all() else str(task)], own, axis_of(own, style), shapes)
        for task, own in rows.groupby("task", sort=False)
    ]


def _named_rows(rows: pd.DataFrame, style: FigureStyle) -> list[Row]:
    """Give a `Row` for each task, along one axis that names the models of each family in turn."""
    order = rows.assign(family=pd.factorize(rows.family)[0], step=rows.model.map(style.steps))
    models = order.sort_values(["family", "billions", "step"], kind="stable").model.unique()
    axis = by_names(list(models), style)
    return [Row([str(task)], own, axis) for task, own in rows.groupby("task", sort=False)]


def rows_of(ours: pd.DataFrame, papers: pd.DataFrame, style: FigureStyle) -> list[Row]:
    """Give the figure's rows of panels: those of our accuracies, and then those of the paper's.

    Each family has its own row, unless `share_axes` is set, or the rows would not fit a page, or no
    family has a second model. Families that share a row differ in their markers, or else the axis
    names their models.
    """
    by_size = replace(style, settings=style.settings.model_copy(update={"axis": None}))
    apart = [*_family_rows(ours, style), *_family_rows(papers, by_size)]
    lone_models = ours.model.nunique() == ours.family.nunique() > 1
    shared = style.settings.share_axes
    if not (shared or lone_models or height_of(apart, style) > MOST_HEIGHT):
        return apart
    families = [*ours.family.unique(), *papers.family.unique()]
    shapes = dict(zip(families, _FAMILY_SHAPES, strict=False)) if len(families) > 1 else {}
    names_suit = lone_models and not (shared or style.settings.axis)
    if names_suit or len(families) > len(_FAMILY_SHAPES):
        return [*_named_rows(ours, style), *_family_rows(papers, by_size)]
    return [*_task_rows(ours, shapes, style), *_task_rows(papers, shapes, by_size)]
