"""How a study's items fall into its draws."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mimicry.analysis.stats.intervals import Codes, Units
from mimicry.core.records import Pool


@dataclass(frozen=True)
class Design:
    """A task's sampling design: how many draws it has, of how many items, from which pool."""

    draws: int
    items: int  # In each draw.
    groups: Codes  # The group of each item in the pool.
    generated: bool = False  # The pool was made for these draws, and is used in its order.

    @classmethod
    def of(cls, pool: Pool, draws: int, items: int | None) -> Self:
        """Give the design in which each of `draws` draws asks `items` of the pool's test items.

        `items` is capped at the number of test items. If it is None, they are shared out evenly,
        rounding down to no fewer than one in each draw.
        """
        labels = pd.Series([example.group or example.content for example in pool.test])
        generated = pool.test[0].seed is not None
        # Without `items` the pool is dealt once, and some draws get one item more than this.
        each = min(items or max(len(labels) // draws, 1), len(labels))
        return cls(draws, each, pd.factorize(labels)[0], generated)

    def doubled(self) -> Self:
        """Give a copy with twice the draws and half the items in each, rounded down."""
        return replace(self, draws=2 * self.draws, items=self.items // 2)

    def deal(self, random: np.random.Generator) -> Codes:
        """Deal the pool's items to the draws, and give their indices as one flat array.

        It runs draw by draw. Each draw takes the items that have been used least, with ties broken
        at random. A generated pool is simply used in its order.
        """
        size = len(self.groups)
        if self.generated:
            return np.arange(self.draws * self.items)
        uses, places = np.zeros(size), []
        for _ in range(self.draws):
            # Dealing takes the items that have been used least.
            places.append(np.argpartition(uses + random.random(size), self.items - 1)[: self.items])
            uses[places[-1]] += 1
        return np.concatenate(places)

    def units(self, places: Codes) -> Units:
        """Give the `Units` that code the draw, group and item of each planned observation.

        `places` is the array of the items' indices that `deal` gave.
        """
        return Units.of(np.arange(len(places)) // self.items, self.groups[places], places)
