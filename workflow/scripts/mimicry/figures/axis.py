"""What a curve over several models is drawn along: their size, their training step, or name."""

from typing import Any, NamedTuple

import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes

from mimicry.figures.canvas import FigureStyle

_SHORT = 9  # A slanted label of more characters would push the next panel away.


class Axis(NamedTuple):
    """The horizontal axis of a curve over models: its title, its labels and the models' places."""

    title: str
    subject: str  # For a caption: "across ...".
    places: dict[str, int]  # Of each model. Models of one size or step share theirs.
    labels: list[str]


def by_names(models: list[str], style: FigureStyle) -> Axis:
    """Give the `Axis` on which each of `models` has a place of its own, under its name."""
    places = {model: place for place, model in enumerate(models)}
    return Axis("Model", "models", places, [*map(style.name, models)])


def axis_of(rows: pd.DataFrame, style: FigureStyle) -> Axis:
    """Give the `Axis` along which to plot the models in `rows`: by size, training step or name.

    Size or step can be used only if every model has one, and no two models of a family share it.
    The config's `axis` is taken if it can be used. If the config names none, size is tried and then
    step. In any other case the models go by name, in their order in `rows`.
    """
    models = rows.groupby("model", sort=False)[["family", "billions"]].first()
    models = models.assign(size=models.billions, step=models.index.map(style.steps))
    for name, title, subject, form in (
        ("size", "Parameters", "model sizes", "{:g}B"),
        ("step", "Training step", "training steps", "{:,.0f}"),
    ):
        tells_apart = models[name].notna().all() and not models.duplicated(["family", name]).any()
        if tells_apart and style.settings.axis in (None, name):
            values = sorted(set(models[name]))
            places = {str(model): values.index(value) for model, value in models[name].items()}
            return Axis(title, subject, places, [form.format(value) for value in values])
    return by_names(list(models.index), style)


def label(axes: Axes, axis: Axis, room: int) -> None:
    """Set the x-axis title, tick labels and limits of the Matplotlib `axes` from `axis`.

    The panel is `room` characters wide. Labels that do not fit side by side are slanted. They stand
    upright if they are long or many, and shrink if even that does not part them.
    """
    longest, each = max(map(len, axis.labels)), room / len(axis.labels)
    slant: dict[str, Any]
    if longest + 1 <= each:
        slant = {}
    elif longest <= _SHORT and each >= 2.5:
        slant = {"rotation": 60, "ha": "right", "rotation_mode": "anchor"}
    else:
        slant = {"rotation": 90, "size": min(1, each / 2.2) * rcParams["xtick.labelsize"]}
    axes.set_xticks(range(len(axis.labels)), axis.labels, **slant)
    axes.set(xlim=(-0.5, len(axis.labels) - 0.5), xlabel=axis.title)
