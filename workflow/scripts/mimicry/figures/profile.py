"""The models' profiles side by side, and across model sizes."""

from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mimicry.figures import canvas, marks
from mimicry.figures.axis import axis_of, label
from mimicry.figures.canvas import Drawing, FigureStyle
from mimicry.figures.selection import generation_notes
from mimicry.wording import say

_SCORES = {"logic": (marks.BLUE, ""), "mimicry": (marks.ORANGE, "/////")}


def _whiskers(rows: pd.DataFrame, score: str) -> list[pd.Series] | None:
    """Give the lengths of the error bars below and above `score`, or None if it has no intervals.

    `score` is "logic" or "mimicry", and `rows` come from profile.csv.
    """
    return marks.whiskers(rows.assign(low=rows[f"{score}_low"], high=rows[f"{score}_high"]), score)


def _notes(profile: pd.DataFrame, style: FigureStyle) -> str:
    """Give the end of a caption: what the scores and error bars mean, and who got no verdict."""
    unjudged = style.listed(profile.model[profile.verdict == "no verdict"])
    return say("captions.profile_notes", scenes=profile.scenes.max(), unjudged=unjudged)


def _judged(profile: pd.DataFrame) -> pd.DataFrame:
    """Give the rows of profile.csv that got a verdict."""
    return profile[profile.verdict != "no verdict"]


def profile_figure(profile: pd.DataFrame, style: FigureStyle) -> Drawing:
    """Give a captioned bar chart of each model's Logic and Mimicry scores, in a panel for each cue.

    `profile` is profile.csv. Its rows with no verdict get no bars, and if all are such, the result
    is a placeholder that says so.
    """
    if (shown := _judged(profile)).empty:
        return canvas.absent("no profile got a verdict.", style)
    names, modes = shown.model.map(style.name), shown["mode"].map(style.name)
    shown = shown.assign(label=names if modes.nunique() == 1 else names + "\n" + modes)
    labels, cues = list(shown.label.unique()), profile.cue.unique()
    width = style.settings.page_width / (len(cues) + 1)
    figure, grid = canvas.panels(len(cues), width, style, height=0.7 + 0.33 * len(labels))
    for cue, axes in zip(cues, grid, strict=True):
        rows = shown[shown.cue == cue]
        places = np.array([labels.index(name) for name in rows.label], float)
        for place in sorted({*range(len(labels))} - {*places}):  # An empty place reads as 0.
            axes.text(6, place, "no verdict", va="center", size="small")
        for shift, (score, (colour, hatch)) in zip((-0.18, 0.18), _SCORES.items(), strict=True):
            axes.barh(
                places + shift,
                rows[score],
                0.36,
                xerr=_whiskers(rows, score),
                color=colour,
                hatch=hatch,
                label=score.capitalize(),
                error_kw={"elinewidth": 0.7, "ecolor": marks.INK},
            )
        axes.set_yticks(range(len(labels)), labels)
        axes.set(title=style.name(cue), xlim=_limits(shown), ylim=(len(labels) - 0.5, -0.5))
        axes.set_xticks([0, 50, 100])
        axes.grid(axis="y", visible=False)
        axes.axvline(0, color=marks.INK, linewidth=0.6)
    subject = say("captions.profile", modes=modes.unique())
    return canvas.finish(figure, [subject, _notes(profile, style)], style)


def _limits(rows: pd.DataFrame) -> tuple[float, float]:
    """Give the limits of the score axis: from 5 under the lowest bound of Mimicry or 0, to 105."""
    return min(rows.mimicry_low.min(), 0) - 5, 105


def _curves(axes: Axes, rows: pd.DataFrame, score: str, series: list[str]) -> None:
    """Draw the column `score` on `axes`, as a curve across the models for each name in `series`.

    A name stands for a family and a mode of answering. `rows` must have it in the column `series`,
    and each model's position in `x`.
    """
    for name, colour, shape in zip(series, cycle(marks.SERIES), cycle(marks.SHAPES)):
        if len(points := rows[rows.series == name].sort_values("x")):
            shift = 0.3 * ((series.index(name) + 0.5) / len(series) - 0.5)
            axes.errorbar(
                x=points.x + shift,
                y=points[score],
                yerr=_whiskers(points, score),
                color=colour,
                marker=shape,
                markersize=4,
                elinewidth=0.6,
                label=name,
            )


def sizes_figure(profile: pd.DataFrame, style: FigureStyle) -> Drawing:
    """Give a captioned figure of the Logic and Mimicry scores across model sizes or training steps.

    `profile` is profile.csv, and each cue gets a pair of panels. Rows with no verdict are left out,
    and so are models with neither a size nor a step, unless the config's `axis` is "name". With
    under two places on the axis, the result is a placeholder that says so.
    """
    has_place = profile.billions.notna() | profile.model.isin(style.steps)
    unsized = ~has_place & (style.settings.axis != "name")  # An axis of names needs no size.
    shown = _judged(profile[~unsized])
    if shown.empty or len((axis := axis_of(shown, style)).labels) < 2:
        return canvas.absent("it needs the profiles of two sizes of model, or two steps.", style)
    shown = shown.assign(
        series=shown.family.map(style.name) + ", " + shown["mode"].map(style.name),
        x=shown.model.map(axis.places),
    )
    cues = profile.cue.unique()
    width = (style.settings.page_width - 0.6) / len(cues)
    figure, grid = canvas.panels(2 * len(cues), width, style, 1.6)
    for (score, cue), axes in zip(product(_SCORES, cues), grid, strict=True):
        _curves(axes, shown[shown.cue == cue], score, list(shown.series.unique()))
        label(axes, axis, room=16)
        axes.set(ylim=_limits(shown))
        if score == "logic":
            axes.set(title=style.name(cue), xlabel="", xticklabels=[])
        canvas.label_rows([axes], score.capitalize())
    subject = say(
        "captions.profile_sizes",
        across=axis.subject,
        generations=generation_notes(shown, style),
        unsized=style.listed(profile.model[unsized]),
    )
    return canvas.finish(figure, [subject, _notes(profile, style)], style)
