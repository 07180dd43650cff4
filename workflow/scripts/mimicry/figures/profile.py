"""Each model's accuracy over depth, and the profile's scores across model sizes."""

import textwrap
from itertools import cycle, product
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from mimicry.figures import canvas, marks
from mimicry.figures.axis import axis_of, label
from mimicry.figures.canvas import Drawing, FigureStyle
from mimicry.figures.selection import generation_notes
from mimicry.wording import say

_SCORES = {"logic": "-", "mimicry": "--"}  # Each with the style of its line.
_COLOURS = [*marks.SERIES[:3], *marks.SERIES[4:]]  # The fourth is too like the second.
_APART, _WIDEST = 0.08, 0.5  # The gap between the points at one place on the axis, and their span.


def _one_design(profile: pd.DataFrame, style: FigureStyle) -> tuple[pd.DataFrame, str]:
    """Give the rows of profile.csv's latest design, and the end of a caption for a figure of them.

    That says which design it is, what the error bars mean, and who is left out.
    """
    is_latest = profile.design == profile.design.max()
    shown = profile[is_latest & (profile.cue != "word_order")]
    notes = say(
        "captions.profile_notes",
        first_design=shown.design.max() == 1,
        scenes=shown.scenes.max(),
        earlier=style.listed(profile.model[~is_latest]),
    )
    return shown, notes


def _curve(axes: Axes, rows: pd.DataFrame, score: str, shift: float, **look: Any) -> None:
    """Draw the column `score` with its interval, at the places in the column `x` plus `shift`."""
    bounds = rows.assign(low=rows[f"{score}_low"], high=rows[f"{score}_high"])
    whiskers = marks.whiskers(bounds, score)
    axes.errorbar(rows.x + shift, rows[score], whiskers, markersize=3.5, elinewidth=0.6, **look)


def _shift(place: int, count: int) -> float:
    """Give how far to move one of `count` curves sideways, so that their error bars stay apart."""
    return min(_APART, _WIDEST / count) * (place - (count - 1) / 2)


def _is_drawn(rows: pd.DataFrame) -> pd.Series:
    """Flag the rows whose scores can be shown: all but those that the replies or the wording leave
    in doubt. An uncrossed number of scenes withholds only the verdict.
    """
    return (rows.verdict != "no verdict") | (rows.why == "uncrossed")


def profile_figure(profile: pd.DataFrame, style: FigureStyle) -> Drawing:
    """Give a captioned figure of accuracy over depth, with no cue and against each cue.

    `profile` is profile.csv, and each model gets a panel for each mode of answering. A score that
    is in doubt is left out, and so is the first design if any model has today's.
    """
    profile, notes = _one_design(profile, style)
    depths = sorted(set(profile.depth))
    profile = profile.assign(x=profile.depth.map(depths.index))
    drawn = _is_drawn(profile)
    cues, panels = profile.cue[drawn].unique(), profile.groupby(["model", "answering"], sort=False)
    width = max(1.4, 0.4 * len(depths))
    figure, grid = canvas.panels(len(panels), width, style, height=2.1)
    room = int(figure.get_figwidth() / grid[0].get_gridspec().ncols / style.inches(1)) - 2  # type: ignore[union-attr]
    for ((model, mode), rows), axes in zip(panels, grid, strict=True):
        control = rows[drawn[rows.index] & rows.control.notna()].drop_duplicates("depth")
        first = _shift(0, 1 + len(cues))
        _curve(axes, control, "control", first, color=marks.INK, marker="o", label="No cue")
        looks = zip(cues, cycle(_COLOURS), cycle(marks.SHAPES[1:]))
        for place, (cue, colour, shape) in enumerate(looks, 1):
            own = rows[rows.cue == cue]
            own = own.assign(conflict=own.conflict.where(drawn[own.index]))
            name, shift = f"Against {style.name(cue)}", _shift(place, 1 + len(cues))
            _curve(axes, own, "conflict", shift, color=colour, marker=shape, label=name)
        axes.axhline(50, color=marks.INK, linestyle=":", linewidth=0.8, label="Chance")
        axes.set_xticks(range(len(depths)), map(str, depths))
        axes.set(xlim=(-0.5, len(depths) - 0.5), ylim=(-4, 104), xlabel="Depth")
        axes.set_title(f"{textwrap.fill(style.name(model), room)}\n{style.name(mode)}")
        axes.grid(axis="x", visible=False)
    canvas.label_rows(grid, "Accuracy (%)")
    subject = say("captions.profile", depths=depths, doubtful=style.listed(profile.model[~drawn]))
    return canvas.finish(figure, [subject, notes], style)


def sizes_figure(profile: pd.DataFrame, style: FigureStyle) -> Drawing:
    """Give a captioned figure of the Logic and Mimicry scores across model sizes or training steps.

    `profile` is profile.csv, and each cue gets a panel at each depth. Scores that are in doubt are
    left out, and so are models with neither a size nor a step, unless the config's `axis` is
    "name". With under two places on the axis, the result is a placeholder that says so.
    """
    profile, notes = _one_design(profile, style)
    has_place = profile.billions.notna() | profile.model.isin(style.steps)
    unsized = ~has_place & (style.settings.axis != "name")  # An axis of names needs no size.
    shown = profile[~unsized & _is_drawn(profile)]
    if shown.empty or len((axis := axis_of(shown, style)).labels) < 2:
        return canvas.absent("it needs the profiles of two sizes of model, or two steps.", style)
    shown = shown.assign(
        series=shown.family.map(style.name) + ", " + shown.answering.map(style.name),
        x=shown.model.map(axis.places),
    ).sort_values("x", kind="stable")
    cues, depths, series = (
        profile.cue[shown.index.sort_values()].unique(),
        sorted(set(shown.depth)),
        shown.series.unique(),
    )
    width = (style.settings.page_width - 0.6) / len(cues)
    # The last row's tick labels may stand upright, so all rows share the height that they need.
    height = 1.5 + style.inches(max(map(len, axis.labels))) / len(depths)
    figure, grid = canvas.panels(len(depths) * len(cues), width, style, height)
    for (depth, cue), axes in zip(product(depths, cues), grid, strict=True):
        rows = shown[(shown.cue == cue) & (shown.depth == depth)]
        curves = product(zip(series, cycle(marks.SERIES), cycle(marks.SHAPES)), _SCORES.items())
        for place, ((name, colour, shape), (score, line)) in enumerate(curves):
            look = {"color": colour, "marker": shape, "linestyle": line}
            look |= {"markerfacecolor": colour if score == "logic" else "white"}
            own, shift = rows[rows.series == name], _shift(place, 2 * len(series))
            _curve(axes, own, score, shift, **look, label=f"{score.capitalize()}: {name}")
        label(axes, axis, room=16)
        axes.set(ylim=(min(shown.mimicry_low.min(), 0) - 5, 105))
        if depth == depths[0]:
            axes.set(title=style.name(cue))
        if depth != depths[-1]:
            axes.set(xlabel="", xticklabels=[])
        canvas.label_rows([axes], f"Score at depth {depth}")
    subject = say(
        "captions.profile_sizes",
        across=axis.subject,
        depths=depths,
        generations=generation_notes(shown, style),
        unsized=style.listed(profile.model[unsized]),
        doubtful=style.listed(profile.model[~_is_drawn(profile)]),
    )
    return canvas.finish(figure, [subject, notes], style)
