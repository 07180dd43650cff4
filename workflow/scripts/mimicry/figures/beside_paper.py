"""Each model's effects, drawn beside those of the paper's model that is nearest in size."""

import textwrap
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from mimicry.analysis.claims.published import published_table
from mimicry.analysis.frames import CELL
from mimicry.figures import canvas, marks
from mimicry.figures.canvas import MOST_HEIGHT, Drawing, FigureStyle
from mimicry.figures.selection import on_task
from mimicry.wording import say

_COLOURS = {4: marks.BLUE, 8: marks.ORANGE}  # By the number of shots.
_SHAPES = {"LLaMA2": "v", "Qwen": "^"}  # By the family of the paper's model.
_OURS: dict[str, Any] = {"marker": "o", "markersize": 3.5, "markeredgewidth": 0.8, "linestyle": ""}
_PAPERS: dict[str, Any] = {"markersize": 3, "mew": 0.6, "mec": marks.INK, "linestyle": ""}
# Heights, in multiples of the font's size.
_AROUND_TASK = 6  # A task's heading and axis.
_ONE_LINE, _TWO_LINES = 1.35, 2.5  # The least for a model's row, by the lines of its label.
_FULL_ROW = 3.2


def _draw(axes: Axes, rows: pd.DataFrame, models: list[str], shots: list[int]) -> None:
    """Draw one condition's effects on one task, with a row for each of `models`.

    Each number of shots has a line within the row. On it stand our estimate and its interval, and
    just above those the paper's effects.
    """
    for row in rows.to_dict("records"):
        y = models.index(row["model"]) + 0.8 * (
            (shots.index(row["shots"]) + 0.7) / len(shots) - 0.5
        )
        colour, above = _COLOURS[row["shots"]], y - 0.3 / len(shots)
        axes.plot([max(row["low"], -100), min(row["high"], 100)], [y, y], color=colour, lw=0.9)
        face = "white" if row["uncertain"] else colour
        axes.plot(row["difference"], y, color=colour, markerfacecolor=face, **_OURS)
        shape = _SHAPES[row["paper_family"]]
        hollow = {} if row["paper_nearest"] else {"mfc": "white", "mec": colour}
        axes.plot(row["paper_difference"], above, marker=shape, color=colour, **_PAPERS | hollow)
        if row["paper_suspect"]:
            place = (row["paper_difference"], above)
            axes.annotate("?", place, (2, 0), textcoords="offset points", va="center", size="small")
    for shaded in range(1, len(models), 2):
        axes.axhspan(shaded - 0.5, shaded + 0.5, color="0.95", linewidth=0, zorder=0)
    axes.axvline(0, color=marks.INK, linewidth=0.6, zorder=1)
    axes.grid(axis="y", visible=False)


def _model_label(rows: pd.DataFrame, style: FigureStyle, gap: str) -> str:
    """Give the label of one model's `rows`: its name, a `gap`, its size and the paper's model's."""
    first = rows.iloc[0]
    sizes = " or ".join(f"{size:g}B" for size in rows.paper_billions.unique())
    star = " *" if first.too_weak else ""
    return f"{style.name(first.model)}{gap}({first.billions:.3g}B vs {sizes}){star}"


def _fitting(rows: pd.DataFrame, style: FigureStyle) -> pd.DataFrame:
    """Give the rows of as many tasks as fit a page, with the paper's own data first.

    The first task is always among them.
    """
    rows = rows.sort_values("data", key=lambda data: data == "other", kind="stable")
    heights = _AROUND_TASK + _ONE_LINE * rows.groupby("task", sort=False).model.nunique()
    fits = heights.cumsum() * style.settings.font_size / 72 <= MOST_HEIGHT
    return rows[rows.task.isin([heights.index[0], *heights.index[fits]])]


def _add_legend_entries(axes: Axes, rows: pd.DataFrame) -> None:
    """Add empty lines to `axes`, whose labels explain the marks that `rows` are drawn with."""
    for shots in sorted(set(rows.shots)):
        label = f"Ours, against {shots} intact shots"
        axes.add_line(Line2D([], [], color=_COLOURS[shots], label=label, **_OURS))
    for family in sorted(set(rows.paper_family)):
        label = f"The paper's {family}"
        axes.add_line(Line2D([], [], marker=_SHAPES[family], c="0.6", label=label, **_PAPERS))


def _draw_task(
    panels: Mapping[str, Axes], rows: pd.DataFrame, style: FigureStyle, room: float
) -> None:
    """Draw one task's `rows` under its heading, on `panels`, which has axes for each condition.

    `room` is the height of a model's row, in multiples of the font's size. The labels of the rows
    shrink if they must, to fit it.
    """
    gap = "\n" if room >= _TWO_LINES else " "
    labels = {str(m): _model_label(own, style, gap) for m, own in rows.groupby("model", sort=False)}
    for condition, axes in panels.items():
        axes.set_ylim(len(labels) - 0.5, -0.5)
        if (points := rows[rows.condition == condition]).empty:
            axes.set(xticks=[], frame_on=False)
            axes.grid(visible=False)
            continue
        _draw(axes, points, list(labels), sorted(set(rows.shots)))
        axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10], min_n_ticks=2))
        axes.tick_params(axis="x", labelsize="small")
        axes.set_xlabel(textwrap.fill(style.name(condition), 12), size="small")
    first, task = next(iter(panels.values())), rows.iloc[0]
    size = style.settings.font_size * min(1, room / _ONE_LINE)
    first.set_yticks(range(len(labels)), labels.values(), size=size)
    # The heading starts at the figure's left edge, and a blank title keeps its height free.
    first.set_title(" ")
    first.annotate(
        say("beside.heading", **task.to_dict() | {"task": style.name(task.task)}),
        (0.005, 1),
        (0, 5),
        xycoords=("figure fraction", "axes fraction"),
        textcoords="offset points",
        weight="bold",
        in_layout=False,
    )


def beside_paper_figure(
    beside_paper: pd.DataFrame, style: FigureStyle, task: str | None = None
) -> Drawing:
    """Give a captioned figure of our effects and the paper's, from beside_paper.csv.

    It has a row of panels for each task, or for `task` alone, and a column for each condition.
    Effects that the paper has no number for are left out. If that is all of them, the result is a
    placeholder that says why.
    """
    every = on_task(beside_paper, task)
    compared = every.dropna(subset="paper_difference")
    left_out = {
        "unsized": style.listed(every.model[every.paper_model == ""]),
        "other_shots": [*map(str, sorted(set(every.shots) - _COLOURS.keys()))],
    }
    if compared.empty:
        return canvas.absent(say("beside.nothing", **left_out), style)
    families = published_table().groupby("model").family.first()
    rows = _fitting(compared, style)
    rows = rows.assign(paper_family=rows.paper_model.map(families))
    conditions, tasks = marks.in_order(rows.condition), rows.groupby("task", sort=False)
    em, models = style.settings.font_size / 72, tasks.model.nunique()
    around = _AROUND_TASK * len(tasks) + 2
    height = em * (around + _FULL_ROW * models.sum())
    figure = canvas.blank(style.settings.page_width, height, style)
    grid = figure.subplots(
        len(tasks), len(conditions), sharey="row", squeeze=False, height_ratios=list(models)
    )
    room = (figure.get_figheight() / em - around) / models.sum()
    for (_, own), panels in zip(tasks, grid, strict=True):
        _draw_task(dict(zip(conditions, panels, strict=True)), own, style, room)
    reach = rows[["low", "high", "difference", "paper_difference"]].clip(-100, 100)
    for axes in figure.axes:
        axes.set_xlim(min(reach.min().min(), -10) - 5, max(reach.max().max(), 10) + 5)
    figure.suptitle("Change in accuracy from unchanged demonstrations, in points", size="medium")
    _add_legend_entries(grid[0, 0], rows)
    caption = say(
        "beside.caption",
        **left_out,
        tied=rows.duplicated([*CELL, "paper_billions"]).any(),
        across=not rows.paper_nearest.all(),
        confounded=style.listed(rows.task[rows.confounded]),
        uncertain=rows.uncertain.any(),
        suspect=rows.paper_suspect.any(),
        weak=rows.too_weak.any(),
        fault=next(filter(None, rows.design_fault), ""),
        no_room=style.listed(compared.task[~compared.task.isin(rows.task)]),
    )
    return canvas.finish(figure, [caption, *rows.note.unique()], style)
