"""Bars for each condition, grouped by model."""

import textwrap
from itertools import pairwise

import pandas as pd
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mimicry.figures import canvas, marks
from mimicry.figures.canvas import FigureStyle
from mimicry.figures.selection import at_shots, setting, shot_counts

_MOST_IN_A_COLUMN = 8  # With more conditions, a narrow figure's legend is taller than its bars.


def _draw(
    axes: Axes,
    rows: pd.DataFrame,
    column: str,
    models: list[str],
    names: list[str],
    style: FigureStyle,
) -> None:
    """Draw one panel on `axes`: for each of `models`, a bar for each condition in `names`.

    A bar's height is the value of `column` in `rows`, in percent, with an error bar from `low` to
    `high`. A missing bar is marked "not run".
    """
    width, ran = 0.84 / len(names), set(rows.model)
    for x in sorted(map(models.index, set(models) - ran)):
        axes.text(x, 2, "not run", ha="center", va="bottom", size="small")
    for index, condition in enumerate(names):
        bars, shift = rows[rows.condition == condition], width * (index + 0.5) - 0.42
        # An empty place would read as a bar of zero.
        for x in sorted(map(models.index, ran - set(bars.model))):
            axes.text(x + shift, 2, "not run", rotation=90, ha="center", va="bottom", size="small")
        if bars.empty:
            continue
        mark, halo = marks.mark_of(condition), patheffects.withStroke(linewidth=1.4, foreground="w")
        axes.bar(
            bars.model.map(models.index) + shift,
            bars[column],
            width,
            yerr=marks.whiskers(bars, column),
            color=mark.colour,
            edgecolor=marks.INK,
            linewidth=0.4,
            hatch=mark.hatch,
            label=style.name(condition),
            error_kw={"ecolor": marks.INK, "elinewidth": 0.7, "path_effects": [halo]},
        )
    axes.set(xlim=(-0.5, len(models) - 0.5), ylim=(0, 102))
    axes.grid(axis="x", visible=False)


def _name_groups(figure: Figure, names: list[str], longest: int, style: FigureStyle) -> None:
    """Set `names` as every panel's x tick labels, wrapped just enough that they do not touch.

    It tries lines of `longest` characters first, and goes down to no fewer than 4.
    """
    space = style.inches(1) * figure.dpi
    for across in range(max(longest, 4), 3, -1):
        for axes in figure.axes:
            axes.set_xticks(range(len(names)), [textwrap.fill(name, across) for name in names])
        figure.draw_without_rendering()
        boxes = [label.get_window_extent() for label in figure.axes[0].get_xticklabels()]
        if all(left.x1 + space <= right.x0 for left, right in pairwise(boxes)):
            break


def grouped_bars(
    table: pd.DataFrame,
    column: str,
    label: str,
    style: FigureStyle,
    papers: pd.DataFrame | None = None,
) -> Figure:
    """Give a Matplotlib figure of a table's `column`, as a bar for each model and condition.

    There is a panel for each task and number of shots, and each also shows the task's zero-shot
    rows. The values are percentages, with error bars from `low` to `high`, and `label` is the
    y-axis label. The column "accuracy" also gets lines for its baselines. No legend is added.
    `papers` are rows of the paper's models, which stand at the right of every panel, on grey.
    """
    papers = table[:0] if papers is None else papers
    shown = [
        (task, shots, rows)
        for task, rows in table.groupby("task", sort=False)
        for shots in shot_counts(rows)
    ]
    ours, conditions = list(table.model.unique()), marks.in_order(table.condition)
    models = [*ours, *papers.model.unique()]
    longest = max(len(style.name(model)) for model in models)
    per_model = max(0.095 * len(conditions) + 0.1, style.inches(min(longest, 14) + 1))
    least = style.settings.column_width / len(shown) if len(conditions) > _MOST_IN_A_COLUMN else 0
    figure, grid = canvas.panels(len(shown), max(per_model * len(models), least, 1.8), style)
    for (task, shots, rows), axes in zip(shown, grid, strict=True):
        bars = at_shots(pd.concat([rows, papers], ignore_index=True), shots)
        _draw(axes, bars, column, models, marks.in_order(rows.condition), style)
        if not papers.empty:
            marks.shade_papers(axes, len(ours) - 0.5, style.listed(papers.task))
        axes.set(title=setting(task, shots, style) if len(shown) > 1 else "")
        if column == "accuracy":
            marks.draw_baselines(axes, rows, len(ours) / len(models))
    canvas.label_rows(grid, label)
    _name_groups(figure, [*map(style.name, models)], min(longest, 18), style)
    return figure
