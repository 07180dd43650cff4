"""Figure 4: accuracy across model sizes or training steps, with a panel for each replaced part."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, cycle, pairwise, product
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from mimicry.figures import canvas, marks
from mimicry.figures.axis import Axis, axis_of, by_names, label
from mimicry.figures.canvas import MOST_HEIGHT, Drawing, FigureStyle
from mimicry.figures.selection import (
    accuracies,
    at_shots,
    footnotes,
    papers_note,
    papers_rows,
    settings,
    shot_counts,
)
from mimicry.prompts.conditions import CONDITIONS
from mimicry.text.words import listed
from mimicry.wording import say

SHOTS = 4
_PANEL_HEIGHT = 1.1  # Inches.
_TITLES = {"text": "Text", "chain": "Chain", "pattern": "Markers", "answer": "Answer"}


class _Row(NamedTuple):
    """One row of panels: the keys that name it, its rows of accuracy.csv, and its x-axis."""

    names: list[str]
    accuracy: pd.DataFrame
    axis: Axis
    shapes: Mapping[str, str] = {}  # Each family's marker, where markers tell families apart.


def _columns(conditions: Iterable[str]) -> dict[str, list[str]]:
    """Give each column's title, with its conditions: `raw` and those that change one part.

    If there is no condition but `raw`, it has a column of its own, with no title.
    """
    columns: dict[str, list[str]] = {}
    for name in marks.in_order(set(conditions) - {"raw"}):
        condition = CONDITIONS[name]
        title = "Zero-shot" if condition.zero_shot else _TITLES.get(condition.part or "", "Other")
        columns.setdefault(title, ["raw"]).append(name)
    return columns or {"": ["raw"]}


def _draw(axes: Axes, row: _Row, conditions: list[str], style: FigureStyle) -> None:
    """Draw one panel on `axes`: a curve of accuracy across models for each family and condition."""
    _, rows, axis, shapes = row
    # The conditions stand side by side, so that their error bars do not hide each other.
    spread = min(0.5, 0.2 * len(axis.labels))
    for family, condition in product(rows.family.unique(), conditions):
        points = rows[(rows.family == family) & (rows.condition == condition)]
        if (points := points.assign(x=points.model.map(axis.places)).sort_values("x")).empty:
            continue
        mark, bars = marks.mark_of(condition), marks.whiskers(points, "accuracy")
        shift = spread * ((conditions.index(condition) + 0.5) / len(conditions) - 0.5)
        keywords: dict[str, Any] = {
            "color": "0.55" if mark.colour == "white" else mark.colour,
            "linestyle": mark.line,
            "linewidth": 1,
            "markersize": 4,
            "markerfacecolor": mark.colour if mark.filled else "white",
            "markeredgecolor": marks.INK,
            "markeredgewidth": 0.5,
        }
        axes.errorbar(
            x=points.x + (0 if bars is None else shift),
            y=points.accuracy,
            yerr=bars,
            marker=shapes.get(family, mark.shape),
            elinewidth=0.6,
            label=None if shapes else style.name(condition),
            clip_on=False,
            **keywords,
        )
        if shapes:
            axes.plot([], marker="o", label=style.name(condition), **keywords)
    for family, shape in shapes.items():
        axes.plot([], shape, color="0.6", markeredgecolor=marks.INK, ms=4, label=style.name(family))


def _draw_row(
    panels: Sequence[Axes],
    row: _Row,
    columns: Iterable[list[str]],
    labelled: bool,
    style: FigureStyle,
) -> None:
    """Draw one row of `panels`, each with the baselines and the conditions of one of `columns`.

    A panel says "not run" if the row has none of its conditions but `raw`. Its x-axis has tick
    labels if `labelled` is true.
    """
    figure, ran = panels[0].figure, set(row.accuracy.condition)
    characters = int((figure.bbox.width / figure.dpi - 0.8) / len(panels) / style.inches(1))
    for axes, conditions in zip(panels, columns, strict=True):
        if ran.intersection(conditions[1:] or conditions):
            _draw(axes, row, [name for name in conditions if name in ran], style)
        else:
            axes.text(0.5, 0.05, "not run", ha="center", size="small", transform=axes.transAxes)
        label(axes, row.axis, characters)
        axes.set(ylim=(0, 102), yticks=range(0, 101, 25), xlabel="")
        axes.tick_params(axis="x", pad=4, labelbottom=labelled)  # Clear of the markers at 0.
        marks.draw_baselines(axes, row.accuracy)
        if row.accuracy.published.all():
            axes.set_facecolor(marks.PAPERS_GROUND)


def _labelled(rows: Sequence[_Row]) -> list[bool]:
    """Say for each row whether it has tick labels, which it does unless the next has the same."""
    return [*(row.axis.labels != below.axis.labels for row, below in pairwise(rows)), True]


def _height(rows: Sequence[_Row], style: FigureStyle) -> float:
    """Give the inches that some rows of panels need, if their tick labels stand upright."""
    labels = (max(map(len, row.axis.labels)) for row in compress(rows, _labelled(rows)))
    return _PANEL_HEIGHT * len(rows) + style.inches(sum(labels) + 8)


def _rows_of_panels(shown: pd.DataFrame, style: FigureStyle) -> list[_Row]:
    """Give a `_Row` for each family on each task, given rows of accuracy.csv and of the paper.

    With `share_axes`, a row has all of a task's families, which differ in their markers. It has
    them all too, along an axis of names, if the rows would not fit a page or if each family has
    only one model. The paper's models never share a row with ours.
    """
    tasks = [
        ("The paper" if published else str(task), rows)
        for (published, task), rows in shown.groupby(["published", "task"], sort=False)
    ]
    families = shown.groupby("family", sort=False).model.nunique()
    if style.settings.share_axes:
        shapes = dict(zip(families.index, cycle(marks.SHAPES[1:]))) if len(families) > 1 else {}
        return [_Row([task], rows, axis_of(rows, style), shapes) for task, rows in tasks]
    apart, several_tasks = [], shown.task[~shown.published].nunique() > 1
    for task, rows in tasks:
        after_family = [task] if several_tasks and not rows.published.all() else []
        for family, own in rows.groupby("family", sort=False):
            apart.append(_Row([str(family), *after_family], own, axis_of(own, style)))
    if _height(apart, style) <= MOST_HEIGHT and (families.max() > 1 or len(families) == 1):
        return apart
    names = by_names(list(shown.model.unique()), style)
    return [_Row([task], rows, names) for task, rows in tasks]


def scale_figure(accuracy: pd.DataFrame, style: FigureStyle, task: str | None = None) -> Drawing:
    """Give Figure 4 with its caption: accuracy in each condition across model sizes or steps.

    `accuracy` is accuracy.csv. It shows 4 shots if those ran and otherwise the fewest, along with
    zero-shot. Each task and family has a row of panels, and each replaced part a column. With no
    `task`, it is the study's own figure, which `of_task` chooses the tasks of, and which ends with
    the style's `paper_models`. With no scores, the result is a placeholder that says so.
    """
    if (rows := accuracies(accuracy, task, style)).empty:
        return canvas.absent("there are no such scores on this task.", style)
    shots = SHOTS if SHOTS in shot_counts(rows) else shot_counts(rows)[0]
    left_out = sorted(set(rows.model) - set(rows[rows.shots == shots].model))
    rows = at_shots(rows, shots)
    papers = papers_rows(rows, task, style)
    groups = _rows_of_panels(pd.concat([rows, papers], ignore_index=True), style)
    columns, along = _columns(rows.condition), [row.axis for row in groups]
    width = len(columns) * max(1.8, 0.55 * max(len(axis.labels) for axis in along))
    figure = canvas.blank(width, _height(groups, style), style)
    grid = figure.subplots(len(groups), len(columns), sharey=True, squeeze=False)
    across = int(min(_PANEL_HEIGHT, 0.7 * MOST_HEIGHT / len(groups)) / style.inches(1))
    for row, labelled, panels in zip(groups, _labelled(groups), grid, strict=True):
        _draw_row(panels, row, columns.values(), labelled, style)
        names = [*style.named(row.names), "Accuracy (%)"]
        panels[0].set_ylabel("\n".join(textwrap.fill(name, across) for name in names))
    for title, axes in zip(columns, grid[0], strict=True):
        axes.set_title(title)
    for axes in grid[-1]:
        axes.set_xlabel(" or ".join(dict.fromkeys(axis.title for axis in along)))
    subject = say(
        "captions.scale_subject",
        across=listed(axis.subject for axis in along),
        setting=settings(rows, style),
        several=len(columns) > 1,
    )
    notes = say(
        "captions.scale",
        shots=shots,
        papers_shots=SHOTS,
        left_out=style.listed(left_out),
        largest_family=rows.groupby("family").model.nunique().max(),
    )
    caption = [subject, *footnotes(rows, style), notes, papers_note(papers, task, style)]
    return canvas.finish(figure, caption, style)
