"""What a curve over several models is drawn along: their size, their training step, or name."""

from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from mimicry.figures.canvas import FigureStyle


class Axis(NamedTuple):
    """The horizontal axis of a curve over models: its title, its labels and the models' places."""

    title: str
    subject: str  # For a caption: "across ...".
    places: dict[str, int]  # Of each model. Models of one size or step share theirs.
    labels: list[str]
    by_name: bool = False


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
    names = list(models.index)
    places = {model: place for place, model in enumerate(names)}
    return Axis("Model", "models", places, [*map(style.name, names)], by_name=True)


def label(axes: Axes, axis: Axis, room: int = 36) -> None:
    """Set the x-axis title, tick labels and limits of the Matplotlib `axes` from `axis`.

    The labels are slanted if they are models' names, or if together they need over `room`
    characters.
    """
    slant: dict[str, Any] = {}
    if axis.by_name or sum(len(text) + 2 for text in axis.labels) > room:
        angle = 60 if 3 * len(axis.labels) > room else 30
        slant = {"rotation": angle, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(len(axis.labels)), axis.labels, **slant)
    axes.set(xlim=(-0.5, len(axis.labels) - 0.5), xlabel=axis.title)
