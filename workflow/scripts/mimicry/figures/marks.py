"""How each condition is drawn. Colours differ in lightness, so they survive grey print."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from mimicry.prompts.conditions import CONDITIONS

INK = "0.15"
SHAPES = "os^Dv<>PX"
SERIES = sns.color_palette("colorblind").as_hex()
BLUE, ORANGE = SERIES[:2]
_GREEN, _PURPLE = "#8dd1bd", "#cc78bc"
_DASH_DOT_DOT = (0, (6, 1, 1, 1, 1, 1))


class Mark(NamedTuple):
    """The colour, hatching, marker and line with which one condition is drawn."""

    colour: str
    hatch: str
    shape: str
    line: Any
    filled: bool = True


# Conditions that change the same part of a demonstration share a colour, and differ in the rest.
_MARKS = {
    "none": Mark("white", "", "o", ":"),
    "none_described": Mark("white", ".....", "X", "--"),
    "raw": Mark("0.18", "", "o", "-"),
    "text_in": Mark(BLUE, "", "s", "-"),
    "text_out": Mark(BLUE, "/////", "s", "--", filled=False),
    "premises_in": Mark(BLUE, ".....", "p", ":"),
    "options_in": Mark(BLUE, "xxxxx", "p", "-.", filled=False),
    "text_removed": Mark(BLUE, "\\\\\\\\\\", "d", _DASH_DOT_DOT),
    "chain_in": Mark(ORANGE, "", "^", "-"),
    "chain_out": Mark(ORANGE, "/////", "^", "--", filled=False),
    "chain_removed": Mark(ORANGE, ".....", "p", ":"),
    "pattern_swap": Mark(_GREEN, "", "D", "-"),
    "pattern_random": Mark(_GREEN, "/////", "D", "--", filled=False),
    "pattern_removed": Mark(_GREEN, ".....", "p", ":"),
    "pattern_and_or": Mark(_GREEN, "xxxxx", "p", "-.", filled=False),
    "pattern_per_slot": Mark(_GREEN, "\\\\\\\\\\", "d", _DASH_DOT_DOT),
    "answer_random": Mark(_PURPLE, "ooo", "v", "-"),
    # These never share a figure with those above.
    "define_original": Mark("0.18", "", "o", "-"),
    "define_swapped": Mark(ORANGE, "", "P", "-"),
    "swap_prompt": Mark(ORANGE, "/////", "P", "--", filled=False),
    "swap_example": Mark(ORANGE, ".....", "p", ":"),
}
# Any other condition, such as a plugin's, takes these in turn.
_SPARE = [("#882255", "*"), ("#DDCC77", "h"), ("#88CCEE", "<"), ("#117733", ">")]
_HATCHES = ("+++++", "ooo", "", "/////", ".....", "xxxxx", "\\\\\\\\\\", "-----")
_LINES = ("-", "--", ":", "-.", _DASH_DOT_DOT, (0, (7, 3)))


def mark_of(name: str) -> Mark:
    """Give a condition's colour, hatching, marker and line, which are the same in every figure."""
    if name in _MARKS:
        return _MARKS[name]
    lap, place = divmod([n for n in CONDITIONS if n not in _MARKS].index(name), len(_SPARE))
    colour, shape = _SPARE[place]
    hatch, line = _HATCHES[(place + lap) % len(_HATCHES)], _LINES[lap % len(_LINES)]
    return Mark(colour, hatch, shape, line, filled=lap % 2 == 0)


def in_order(conditions: Iterable[str]) -> list[str]:
    """Give some conditions once each, in the order in which the project lists all conditions."""
    return sorted(set(conditions), key=list(CONDITIONS).index)


def whiskers(rows: pd.DataFrame, column: str) -> list[pd.Series] | None:
    """Give the lengths of the error bars as two series: below `column`, and above it.

    They reach to the columns `low` and `high`, and are never negative. The result is None if no row
    has an interval.
    """
    if rows.low.isna().all():
        return None
    return [(rows[column] - rows.low).clip(lower=0), (rows.high - rows[column]).clip(lower=0)]


def draw_baselines(axes: Axes, rows: pd.DataFrame, share: float = 1) -> None:
    """Draw horizontal lines on `axes` at chance and at the best shallow rule's accuracy.

    A shallow rule is a heuristic that answers without reasoning. Both values come from the row of
    `rows` with the most shots, and one that is NaN gets no line. The lines cross this `share` of
    the panel, from its left.
    """
    first = rows.sort_values("shots").iloc[-1]
    for label, value, style in (
        ("Chance", first.chance, ":"),
        ("Best shallow rule", first.best_shallow, "--"),
    ):
        if pd.notna(value):
            axes.axhline(value, xmax=share, color=INK, linestyle=style, linewidth=0.8, label=label)


def shade_papers(axes: Axes, start: float, task: str) -> None:
    """Shade `axes` to the right of `start`, where the paper's numbers on the named `task` stand."""
    label = f"The paper, on {task}"
    axes.axvspan(start, axes.get_xlim()[1], color="0.94", linewidth=0, zorder=0, label=label)
