"""How right and wrong replies hang together, as fitted to SmolLM2-1.7B on EntailmentBank.

A reply is right when a standard normal value falls under the threshold that gives its cell's
accuracy. That value is a sum of effects, of the item, the draw and the reply itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mimicry.analysis.stats.grid import Column
from mimicry.analysis.stats.intervals import Codes, Floats, Units

# Assumed, not fitted: the parts of an effect that two models, two numbers of shots, and two items
# of one group have in common.
_MODELS_SHARE, _SHOTS_SHARE, _GROUPS_SHARE = 0.4, 0.5, 0.5
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)


class Effects(NamedTuple):
    """For each source of noise, the matrix of its covariances between every two cells."""

    draw: Floats
    group: Floats
    item: Floats
    reply: Floats


@dataclass(frozen=True)
class Noise:
    """The shares of a reply's latent variance that come from its item and from its draw.

    What they leave belongs to the reply itself.
    """

    item: float = 0.35
    item_by_condition: float = 0.22
    draw_by_condition: float = 0.055

    def effects(self, columns: Sequence[Column]) -> Effects:
        """Give four matrices of latent covariances between the `columns`, one for each source.

        A column is a model, number of shots and condition. The sources of noise are the draw of
        demonstrations, the group of related items, the item, and the single reply.
        """
        model, shots, condition = (
            np.equal.outer(labels, labels) for labels in zip(*columns, strict=True)
        )
        models = np.where(model, 1, _MODELS_SHARE)
        drawn = np.array([column.shots > 0 for column in columns])
        prompts = condition * np.where(shots, 1, _SHOTS_SHARE) * drawn
        items = models * (self.item + self.item_by_condition * condition)
        rest = 1 - self.item - self.item_by_condition
        return Effects(
            draw=self.draw_by_condition * models * prompts,
            group=_GROUPS_SHARE * items,
            # With no demonstrations, an item is the same prompt in every draw.
            item=(1 - _GROUPS_SHARE) * items + rest * np.diag(~drawn),
            reply=(rest - self.draw_by_condition) * model * prompts,
        )


def _covariance(rates: Floats, correlation: Floats) -> Floats:
    """Give the matrix of covariances between right-or-wrong outcomes, from latent correlations.

    Outcome i is right with probability `rates[i]`, when a standard normal value falls under a
    threshold. `correlation` is the matrix of those values' correlations, which are clipped to
    between 0 and 1. It uses Plackett's integral for the bivariate normal distribution.
    """
    a = ndtri(rates.clip(1e-12, 1 - 1e-12))[:, None, None]
    b, end = a.swapaxes(0, 1), np.arcsin(correlation.clip(0, 1))
    angle = end[..., None] * (_NODES + 1) / 2
    density = np.exp(-(a**2 + b**2 - 2 * a * b * np.sin(angle)) / (2 * np.cos(angle) ** 2))
    return np.asarray(density @ _WEIGHTS * end / (4 * np.pi))


def _pairs(clusters: Codes) -> int:
    """Count the ordered pairs of observations in the same cluster, including each with itself.

    `clusters` has each observation's cluster as an integer code.
    """
    return int(np.square(np.bincount(clusters)).sum())


def variances(
    rates: Floats, weights: Floats, effects: Effects, units: Units
) -> tuple[float, float]:
    """Give the sampling variance of a weighted sum of accuracies, and its within-group part.

    That part leaves out the covariance between different groups of items that share a draw of
    demonstrations. `rates` are the true accuracies, `effects` their latent covariances, and `units`
    the planned sample's draws, groups and items.
    """
    n, draw, group, item = len(units.draw), effects.draw, effects.group, effects.item
    same_draw, same_group, same_item, same_both = map(_pairs, units)
    kinds_of_pair = (
        (n, draw + group + item + effects.reply),
        (same_item - n, group + item),
        (same_both - n, draw + group),
        (same_group - same_item - same_both + n, group),
        (same_draw - same_both, draw),
    )
    *within, across = (
        float(count * (weights @ _covariance(rates, shared) @ weights)) / n**2
        for count, shared in kinds_of_pair
    )
    return max(sum(within) + across, 0), max(sum(within), 0)
