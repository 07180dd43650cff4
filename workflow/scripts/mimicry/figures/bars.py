"""Bars for each condition, grouped by model."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mimicry.figures import canvas
from mimicry.figures.selection import at_shots, shot_counts


def _draw(
    axes: Axes, rows: pd.DataFrame, column: str, models: list[str], conditions: list[str]
) -> None:
    width, ran = 0.84 / len(conditions), set(rows.model)
    for index, condition in enumerate(conditions):
        bars, shift = rows[rows.condition == condition], width * (index + 0.5) - 0.42
        # A bare gap would read as a bar of zero.
        for x in sorted(map(models.index, ran - set(bars.model))):
            axes.text(x + shift, 2, "not run", rotation=90, ha="center", va="bottom", fontsize=7)
        if bars.empty:
            continue
        colour, place = canvas.condition_style(condition)
        axes.bar(
            bars.model.map(models.index) + shift,
            bars[column],
            width,
            yerr=canvas.whiskers(bars, column),
            color=colour,
            hatch=canvas.hatch(place),
            label=condition,
            error_kw={"ecolor": canvas.INK, "elinewidth": 0.8},
        )
    axes.set_xticks(range(len(models)), [m if m in ran else f"{m}\n(not run)" for m in models])
    axes.set(xlim=(-0.5, len(models) - 0.5), ylim=(0, 100))
    axes.grid(axis="x", visible=False)


def grouped_bars(table: pd.DataFrame, column: str, label: str) -> Figure:
    """A row of panels for each task, and a column for each number of shots."""
    tasks, shots = table.task.unique(), shot_counts(table)
    models, conditions = list(table.model.unique()), canvas.in_order(table.condition)
    per_model = max(0.17 * len(conditions), 0.075 * max(map(len, models)))
    figure, grid = canvas.panels(len(tasks), len(shots), 0.5 + per_model * len(models))
    for task, row in zip(tasks, grid, strict=True):
        of_task = table[table.task == task]
        row[0].set_ylabel(label)
        for count, axes in zip(shots, row, strict=True):
            _draw(axes, at_shots(of_task, count), column, models, conditions)
            axes.set_title(f"{task}, {count} shots")
            if column == "accuracy":
                canvas.draw_baselines(axes, of_task)
    return figure
