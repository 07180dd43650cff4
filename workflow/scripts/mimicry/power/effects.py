"""What a study's cells would score if the paper's effects were the truth."""

from collections.abc import Mapping, Sequence
from math import isnan, nan

import numpy as np

from mimicry.analysis.claims.published import nearest_models, published_grid
from mimicry.analysis.stats.grid import Column, Grid
from mimicry.analysis.stats.intervals import Units
from mimicry.settings import ClaimSettings

# Where the paper gives words and no table: each condition's rate in small and in large models.
ASSUMED = {
    "format_kept": {"none": (0.5, 0.5), "none_described": (0.5, 0.5), "raw": (0.9, 0.9)},
    "markers_copied": {"pattern_random": (0.9, 0.9)},
    "exchanged": {
        "define_swapped": (0.002, 0.01),
        "swap_prompt": (0.05, 0.06),
        "swap_example": (0.1, 0.45),
    },
}


def _stand_in(paper: Grid, billions: float, large: bool, place: int) -> str:
    """Give the name of the paper's model whose accuracies are assumed for one of ours.

    It is the nearest in size among the paper's large models if `large` is true, and otherwise among
    its small ones. An unknown size counts as the largest that is small by default. Where several
    are equally near, `place` picks one, so that our models of one size get each in turn.
    """
    billions = ClaimSettings().small_up_to if isnan(billions) else billions
    nearest = nearest_models(paper, billions, "large" if large else "small")
    return nearest[place % len(nearest)]


def papers_truth(
    kind: str, billions: Mapping[str, float], columns: Sequence[Column], small_up_to: float
) -> Grid:
    """Give a `Grid` of one row, with the score that each column would have if the paper were right.

    A column is a planned model, number of shots and condition. `billions` gives each model's size,
    and one is small up to `small_up_to`. Accuracies are those of the paper's nearest model on this
    `kind` of task: at 4 shots for 1 to 6, at 8 for more, and with `text_in` standing in for
    `premises_in`. The other rates come from `ASSUMED`. All are shares, or NaN where there is no
    figure.
    """
    large = {model: size > small_up_to for model, size in billions.items()}
    scores = {
        score: [rates.get(c.condition, (nan, nan))[large[c.model]] for c in columns]
        for score, rates in ASSUMED.items()
    }
    if paper := published_grid(kind):
        table = dict(zip(paper.columns, paper["correct"][0], strict=True))
        sizes = list(billions.values())
        like = {
            model: _stand_in(paper, size, large[model], sizes[:index].count(size))
            for index, (model, size) in enumerate(billions.items())
        }
        scores["correct"] = [
            table.get(Column(like[model], shots and (4 if shots <= 6 else 8), name), nan)
            for model, shots, condition in columns
            for name in [
                "text_in" if condition == "premises_in" else condition
            ]  # The paper's nearest.
        ]
    one = Units.of(*np.zeros((3, 1)))
    return Grid("", kind, 0, billions, columns, one, {k: np.array([v]) for k, v in scores.items()})
