"""The profile's one puzzle: two chains of rules, shuffled, and a fact that enters one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Self

from mimicry.core.seeding import stream
from mimicry.puzzles.scenes import Pair, Scene, ordered

HEADER = "Puzzle:"

# Each template has two wordings, and a scene uses one of them.
_SETTING = ("This is a story.", "Imagine another world.")
_RULE = ("Every {} is {}.", "Any {} is always {}.")
_QUESTION = ("In the story, which is {}: {} or {}?", "In that world, which must {} be: {} or {}?")

Chain = tuple[str, ...]  # Nouns, each of which implies the next, and last an adjective.


def predicates(chain: Chain) -> list[str]:
    """Return a chain's terms as they stand after "is": each noun with "a", and the adjective."""
    return [*(f"a {noun}" for noun in chain[:-1]), chain[-1]]


@dataclass(frozen=True)
class Puzzle:
    """A puzzle with no cue, which is the control. A cue changes it in one way."""

    scene: Scene
    name: str  # Whom it asks about.
    chains: Pair[Chain]
    twin: int  # The chain that the fact enters. The two twins of a puzzle have opposite answers.
    shuffle: str = "rules"  # Puzzles that share this and a scene have their rules in one order.

    @classmethod
    def of(cls, scene: Scene, depth: int, twin: int) -> Self:
        """Return a scene's puzzle whose two chains each have `depth` rules."""
        nouns, (first, second) = scene.nouns[: 2 * depth], scene.adjectives
        return cls(scene, scene.name, ((*nouns[::2], first), (*nouns[1::2], second)), twin)

    @property
    def depth(self) -> int:
        """The number of rules between the fact and the answer."""
        return len(self.chains[0]) - 1

    @property
    def options(self) -> Pair[str]:
        """The two words to choose from, in the order in which the question offers them."""
        return ordered(self.scene.adjectives, self.scene.option_order)

    @property
    def answer(self) -> str:
        """The option that follows from the fact and the rules."""
        return self.chains[self.twin][-1]

    def random(self, purpose: str) -> Random:
        """Return a seeded generator, which gives the same choices in both twins and every arm."""
        return stream("puzzle", self.scene.seed, self.scene.number, self.depth, purpose)

    @property
    def rules(self) -> list[str]:
        """The rules of both chains as sentences, in the random order in which they are stated."""
        rules = [
            _RULE[self.scene.wording].format(given.removeprefix("a "), follows)
            for chain in self.chains
            for given, follows in pairwise(predicates(chain))
        ]
        return self.random(self.shuffle).sample(rules, len(rules))

    def told(self, premises: Sequence[str] = ()) -> str:
        """Return the setting, the rules, the fact and the question as one line, with no header.

        `premises` are sentences to state in place of the rules and the fact.
        """
        wording = self.scene.wording
        premises = premises or [*self.rules, f"{self.name} is a {self.chains[self.twin][0]}."]
        question = _QUESTION[wording].format(self.name, *self.options)
        return " ".join([_SETTING[wording], *premises, question])

    @property
    def text(self) -> str:
        """The puzzle as a model reads it."""
        return f"{HEADER} {self.told()}"
