"""How a study's items fall into its draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mimicry.analysis.stats.intervals import Codes, Units
from mimicry.core.records import Pool
from mimicry.prompts.dealing import even_sizes


@dataclass(frozen=True)
class Design:
    """A task's sampling design: how many draws it has, of how many items, from which pool."""

    draws: int
    items: int | None  # In each draw. With None, the whole pool is shared out among the draws.
    groups: Codes  # The group of each item in the pool.
    generated: bool = False  # The pool was made for these draws, and is used in its order.
    unasked: int = 0  # With no `items`, the number of items that fall to draws that do not run.

    @classmethod
    def of(cls, pool: Pool, draws: int, items: int | None) -> Self:
        """Give the design in which each of `draws` draws asks `items` of the pool's test items.

        `items` is capped at the number of test items. If it is None, all of them are asked.
        """
        labels = pd.Series([example.group or example.content for example in pool.test])
        generated = pool.test[0].seed is not None
        return cls(draws, items and min(items, len(labels)), pd.factorize(labels)[0], generated)

    @property
    def sizes(self) -> list[int]:
        """The number of items in each draw."""
        if self.items:
            return [self.items] * self.draws
        return even_sizes(len(self.groups) - self.unasked, self.draws)

    @property
    def label(self) -> str:
        """The draws and the items in each, as "40 x 8", or as "40 x 4-5" if the draws differ."""
        return f"{self.draws} x {'-'.join(map(str, sorted(set(self.sizes))))}"

    def only(self, draws: Sequence[int]) -> Self:
        """Give the design that is left when only the draws with these numbers run."""
        sizes = self.sizes
        asked = sum(sizes[draw] for draw in draws)
        return replace(self, draws=len(draws), unasked=sum(sizes) - asked)

    def doubled(self) -> Self:
        """Give a copy with twice the draws and half the items in each, rounded down if set."""
        return replace(self, draws=2 * self.draws, items=self.items and self.items // 2)

    def deal(self, random: np.random.Generator) -> Codes:
        """Deal the pool's items to the draws, and give their indices as one flat array.

        It runs draw by draw. Each draw takes the items that have been used least, with ties broken
        at random. A generated pool is simply used in its order.
        """
        if self.generated:
            return np.arange(sum(self.sizes))
        uses, places = np.zeros(len(self.groups)), []
        for size in self.sizes:
            places.append(np.argpartition(uses + random.random(len(uses)), size - 1)[:size])
            uses[places[-1]] += 1
        return np.concatenate(places)

    def units(self, places: Codes) -> Units:
        """Give the `Units` that code the draw, group and item of each planned observation.

        `places` is the array of the items' indices that `deal` gave.
        """
        return Units.of(np.repeat(np.arange(self.draws), self.sizes), self.groups[places], places)
