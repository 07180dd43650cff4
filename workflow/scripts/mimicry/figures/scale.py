"""Figure 4: accuracy across model sizes or training steps, with a panel for each replaced part."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from mimicry.figures import canvas, marks
from mimicry.figures.axis import label
from mimicry.figures.canvas import MOST_HEIGHT, Drawing, FigureStyle
from mimicry.figures.scale_layout import (
    PANEL_HEIGHT,
    Row,
    columns_of,
    have_labels,
    height_of,
    rows_of,
)
from mimicry.figures.selection import (
    accuracies,
    at_shots,
    footnotes,
    papers_note,
    papers_rows,
    settings,
    shot_counts,
)
from mimicry.text.words import listed
from mimicry.wording import say

SHOTS = 4


def _draw(axes: Axes, row: Row, conditions: list[str], style: FigureStyle) -> None:
    """Draw one panel on `axes`: a curve of accuracy across models for each family and condition."""
    _, rows, axis, shapes = row
    curves = list(product(rows.family.unique(), conditions))
    # Curves that may share a place stand side by side, so that they do not hide each other.
    slots = len(curves if shapes else conditions)
    spread = min(0.5, 0.2 * len(axis.labels))
    for index, (family, condition) in enumerate(curves):
        points = rows[(rows.family == family) & (rows.condition == condition)]
        if (points := points.assign(x=points.model.map(axis.places)).sort_values("x")).empty:
            continue
        mark, bars = marks.mark_of(condition), marks.whiskers(points, "accuracy")
        shift = spread * ((index % slots + 0.5) / slots - 0.5)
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
    row: Row,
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
        axes.set(ylim=(0, 102), yticks=range(0, 101, 25))
        axes.tick_params(axis="x", pad=4, labelbottom=labelled)  # Clear of the markers at 0.
        marks.draw_baselines(axes, row.accuracy)
        if row.accuracy.published.all():
            marks.shade_papers(axes, -0.5, style.listed(row.accuracy.task))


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
    groups = rows_of(rows, papers, style)
    columns, along = columns_of(rows.condition), [row.axis for row in groups]
    width = len(columns) * max(1.8, 0.55 * max(len(axis.labels) for axis in along))
    figure = canvas.blank(width, height_of(groups, style), style)
    grid = figure.subplots(len(groups), len(columns), sharey=True, squeeze=False)
    line_length = int(min(PANEL_HEIGHT, 0.7 * MOST_HEIGHT / len(groups)) / style.inches(1))
    for row, labelled, panels in zip(groups, have_labels(groups), grid, strict=True):
        _draw_row(panels, row, columns.values(), labelled, style)
        names = [*style.named(row.names), "Accuracy (%)"]
        panels[0].set_ylabel("\n".join(textwrap.fill(name, line_length) for name in names))
    for title, axes in zip(columns, grid[0], strict=True):
        axes.set_title(title)
    for axis, below, panels in zip(along, [*along[1:], None], grid, strict=True):
        for axes in panels:
            axes.set_xlabel("" if below and below.title == axis.title else axis.title)
    subject = say(
        "captions.scale_subject",
        across=listed(axis.subject for axis in along),
        setting=settings(rows, style),
        repeats_raw=len(columns) > 1 and (rows.condition == "raw").any(),
    )
    notes = say(
        "captions.scale",
        shots=shots,
        papers_shots=SHOTS,
        beside_papers=not papers.empty,
        left_out=style.listed(left_out),
        largest_family=rows.groupby("family").model.nunique().max(),
    )
    caption = [subject, *footnotes(rows, style), notes, papers_note(papers, task, style)]
    return canvas.finish(figure, caption, style)
