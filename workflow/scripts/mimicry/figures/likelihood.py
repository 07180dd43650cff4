"""How far each replacement moves the two log-probability measures."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mimicry.figures import canvas, marks
from mimicry.figures.canvas import Drawing, FigureStyle
from mimicry.figures.selection import of_task, replacements, setting, settings

MEASURES = {
    "reference_logprob": "Reference reply (nats per token)",
    "option_margin": "Option margin (nats)",
}


def _draw(
    axes: Axes, rows: pd.DataFrame, models: list[str], names: list[str], style: FigureStyle
) -> None:
    """Draw one panel on `axes`: each model's difference from `raw`, with its interval.

    `rows` come from differences.csv, and `names` are the conditions, from top to bottom. A model's
    position in `models` sets its colour and marker.
    """
    for model, points in rows.groupby("model", sort=False):
        index = models.index(model)
        axes.errorbar(
            points.difference,
            points.condition.map(names.index) + 0.7 * ((index + 0.5) / len(models) - 0.5),
            xerr=marks.whiskers(points.replace([-np.inf, np.inf], np.nan), "difference"),
            fmt=marks.SHAPES[index % len(marks.SHAPES)],
            markersize=3.5,
            markeredgewidth=0.4,
            markeredgecolor=marks.INK,
            color=marks.SERIES[index % len(marks.SERIES)],
            ecolor="0.45",
            elinewidth=0.6,
            label=style.name(model),
        )
    axes.axvline(0, color=marks.INK, linewidth=0.8)
    axes.set_yticks(range(len(names)), [*map(style.name, names)])
    axes.set_ylim(len(names) - 0.5, -0.5)


def likelihood_figure(
    differences: pd.DataFrame, accuracy: pd.DataFrame, style: FigureStyle, task: str | None = None
) -> Drawing:
    """Give a captioned figure of how far each condition moves two log-probability measures.

    They are the reference reply's log-probability and the option margin, each as a difference from
    unchanged demonstrations, read from `differences`. `accuracy` only supplies the tasks' notes,
    and the tasks to show if `task` is None. With no such differences, the result is a placeholder
    that says so.
    """
    chosen = of_task(accuracy, task, style)
    rows = differences[
        differences.measure.isin(MEASURES)
        & differences.condition.isin(replacements())
        & differences.task.isin(chosen.task)
    ]
    if rows.empty:
        why = "these measures need a local model with `likelihoods`, raw and one replacement."
        return canvas.absent(why, style)
    models, conditions = list(rows.model.unique()), marks.in_order(rows.condition)
    groups = rows.groupby(["task", "shots", "measure"], sort=False)
    height = 0.6 + len(conditions) * max(0.16, 0.05 * len(models))
    figure, grid = canvas.panels(len(groups), 2.5, style, height)
    for ((name, shots, measure), points), axes in zip(groups, grid, strict=True):
        _draw(axes, points, models, conditions, style)
        axes.set(title=setting(name, shots, style), xlabel=MEASURES[measure])
    caption = [
        f"How far each condition moves two log-probability measures, on {settings(rows, style)}.",
        "Zero is their value with unchanged demonstrations.",
        "Error bars are paired 95% intervals, not corrected for multiple comparisons; none is "
        "drawn where a sample is too small for one.",
        "The reference reply's log-probability mostly measures format and copying.",
        *chosen.note.unique(),
    ]
    return canvas.finish(figure, caption, style)
