"""How each condition is drawn. Colours differ in lightness, so they survive grey print."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from mimicry.analysis.display import NAMES
from mimicry.prompts.conditions import CONDITIONS, CONTROL

INK = "0.15"
SHAPES = "os^Dv<>PX"
SERIES = sns.color_palette("colorblind").as_hex()
BLUE, ORANGE, _GREEN, _, _PURPLE = SERIES[:5]

_PARTS = {
    "text": (BLUE, "s"),
    "chain": (ORANGE, "^"),
    "pattern": (sns.light_palette(_GREEN).as_hex()[2], "D"),
    "answer": (_PURPLE, "v"),
    "definition": (ORANGE, "P"),
}
_HATCHES = ("", "/////", ".....", "xxxxx", "\\\\\\\\\\", "-----", "+++++", "ooo")
_LINES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)), (0, (7, 3)))
_OF_PLUGINS = [("#882255", "*"), ("#DDCC77", "h"), ("#88CCEE", "<"), ("#117733", ">")]


class Mark(NamedTuple):
    """The colour, hatching, marker and line with which one condition is drawn."""

    colour: str
    hatch: str
    shape: str
    line: Any
    filled: bool = True


def mark_of(name: str) -> Mark:
    """Give a condition's colour, hatching, marker and line, which are the same in every figure.

    Conditions that change the same part of a demonstration share a colour, and differ in the rest.
    """
    if name not in NAMES:  # A plugin's has a colour and a shape that none of ours has.
        lap, place = divmod([n for n in CONDITIONS if n not in NAMES].index(name), len(_OF_PLUGINS))
        colour, shape = _OF_PLUGINS[place]
        hatch, line = _HATCHES[(6 + place + lap) % len(_HATCHES)], _LINES[lap % len(_LINES)]
        return Mark(colour, hatch, shape, line, lap % 2 == 0)
    if CONDITIONS[name].zero_shot:
        described = CONDITIONS[name].describes_format
        return Mark("white", "....." if described else "", "X" if described else "o", ":")
    if name in ("raw", CONTROL):
        return Mark("0.18", "", "o", "-")
    part = CONDITIONS[name].part or "answer"
    changing = [n for n, c in CONDITIONS.items() if not (c.zero_shot or n in ("raw", CONTROL))]
    place = [n for n in changing if (CONDITIONS[n].part or "answer") == part].index(name)
    colour, first = _PARTS[part]
    shape = (first, "p", "d")[place // 2 % 3]  # Each is used once filled, and once hollow.
    hatch = _HATCHES[(-1 - place if part == "answer" else place) % len(_HATCHES)]
    return Mark(colour, hatch, shape, _LINES[place % len(_LINES)], place % 2 == 0)


def in_order(conditions: Iterable[str]) -> list[str]:
    """Give some conditions once each, in the order in which the project lists all conditions."""
    return sorted(set(conditions), key=list(CONDITIONS).index)


def whiskers(rows: pd.DataFrame, column: str) -> list[pd.Series] | None:
    """Give the lengths of the error bars below and above `column`, or None if there are no
    intervals.
    """
    if rows.low.isna().all():
        return None
    return [(rows[column] - rows.low).clip(lower=0), (rows.high - rows[column]).clip(lower=0)]


def draw_baselines(axes: Axes, rows: pd.DataFrame) -> None:
    """Draw horizontal lines at chance and at the best shallow rule's accuracy, where those are
    known.
    """
    first = rows.sort_values("shots").iloc[-1]
    for label, value, style in (
        ("Chance", first.chance, ":"),
        ("Best shallow rule", first.best_shallow, "--"),
    ):
        if pd.notna(value):
            axes.axhline(value, color=INK, linestyle=style, linewidth=0.8, label=label)
