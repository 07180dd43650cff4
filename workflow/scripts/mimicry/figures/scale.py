"""Figure 4: every condition across model sizes, or training steps."""

from itertools import cycle, product
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from mimicry.figures import canvas, marks
from mimicry.figures.axis import Axis, axis_of, label
from mimicry.figures.canvas import Drawing, FigureStyle
from mimicry.figures.selection import accuracies, at_shots, footnotes, settings, shot_counts
from mimicry.text.words import listed
from mimicry.wording import say

SHOTS = 4


def _draw(axes: Axes, rows: pd.DataFrame, axis: Axis, style: FigureStyle) -> None:
    """Draw one panel on `axes`: a curve of accuracy across models for each family and condition.

    `rows` come from accuracy.csv, and `axis` gives each model's place. Families that share the
    panel differ in their markers. The baselines are drawn too.
    """
    conditions, families = marks.in_order(rows.condition), list(rows.family.unique())
    shapes = dict(zip(families, cycle(marks.SHAPES[1:]))) if len(families) > 1 else {}
    curves = list(product(families, conditions))
    for index, (family, condition) in enumerate(curves):
        points = rows[(rows.family == family) & (rows.condition == condition)]
        if (points := points.assign(x=points.model.map(axis.places)).sort_values("x")).empty:
            continue
        mark, bars = marks.mark_of(condition), marks.whiskers(points, "accuracy")
        # Side by side, so that error bars do not hide each other.
        shift = 0 if bars is None else 0.5 * ((index + 0.5) / len(curves) - 0.5)
        colour = "0.55" if mark.colour == "white" else mark.colour
        keywords: dict[str, Any] = {
            "color": colour,
            "linestyle": mark.line,
            "linewidth": 1,
            "markersize": 4,
            "markerfacecolor": mark.colour if mark.filled else "white",
            "markeredgecolor": marks.INK,
            "markeredgewidth": 0.5,
        }
        axes.errorbar(
            x=points.x + shift,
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
    label(axes, axis)
    axes.set(ylim=(0, 102))
    axes.tick_params(axis="x", pad=4)  # Clear of the markers at 0.
    marks.draw_baselines(axes, rows)


def scale_figure(accuracy: pd.DataFrame, style: FigureStyle, task: str | None = None) -> Drawing:
    """Give Figure 4 with its caption: accuracy in each condition across model sizes or steps.

    `accuracy` is accuracy.csv. It shows 4 shots if those ran and otherwise the fewest, along with
    zero-shot. Each task and family has a panel, unless `share_axes` puts a task's families in one.
    With no `task`, it shows the tasks of the kind that the paper's figures show, or else the first.
    With no scores, the result is a placeholder that says so.
    """
    if (rows := accuracies(accuracy, task, style)).empty:
        return canvas.absent("there are no such scores on this task.", style)
    shots = SHOTS if SHOTS in shot_counts(rows) else shot_counts(rows)[0]
    left_out = sorted(set(rows.model) - set(rows[rows.shots == shots].model))
    rows = at_shots(rows, shots)
    notes = say(
        "captions.scale",
        shots=shots,
        papers_shots=SHOTS,
        left_out=style.listed(left_out),
        largest_family=rows.groupby("family").model.nunique().max(),
    )
    shared = style.settings.share_axes
    panels = [
        panel for _, panel in rows.groupby("task" if shared else ["task", "family"], sort=False)
    ]
    along = [axis_of(panel, style) for panel in panels]
    width = max(
        style.settings.column_width if shared else 1.8,
        0.55 * max(len(axis.labels) for axis in along),
    )
    figure, grid = canvas.panels(len(panels), width, style, height=2)
    for panel, axis, axes in zip(panels, along, grid, strict=True):
        tasks = list(panel.task) if shared or rows.task.nunique() > 1 else []
        axes.set_title(style.listed(tasks if shared else [*panel.family, *tasks]))
        _draw(axes, panel, axis, style)
    canvas.label_rows(grid, "Accuracy (%)")
    across = listed(axis.subject for axis in along)
    subject = f"Accuracy across {across} under each condition, on {settings(rows, style)}."
    return canvas.finish(figure, [subject, *footnotes(rows, style), notes], style)
