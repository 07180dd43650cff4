"""A scene is one choice of names and words, from which every cue makes its puzzles."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

import yaml

from mimicry.core.paths import RESOURCES
from mimicry.core.seeding import stream

Value = TypeVar("Value")
Pair = tuple[Value, Value]


def ordered(pair: Pair[Value], reverse: int) -> Pair[Value]:
    """Return a pair as it is, or with its two members exchanged if `reverse` is true."""
    return (pair[1], pair[0]) if reverse else pair


@dataclass(frozen=True)
class Scene:
    """One random choice of names and words, from which the profile writes a puzzle for every cue,
    arm and twin.
    """

    number: int
    name: str
    other_name: str  # The person in the solved example.
    nouns: Pair[list[str]]  # Two chains, each with a noun for every rule.
    adjectives: Pair[str]
    things: Pair[str]  # Real things, such as a snail and a jet.
    believed: Pair[str]  # What people believe of each thing, such as slow and fast.
    operators: Pair[str]  # Made-up words for "both" and "at least one".
    holding: int  # Which of two facts holds, where only one does.

    # Every eight consecutive scenes have all combinations of these three properties.
    @property
    def wording(self) -> int:
        """Which of the two phrasings of each template this scene's puzzles use: 0 or 1."""
        return self.number % 2

    @property
    def rule_order(self) -> int:
        """Which of two parallel rules or definitions this scene's puzzles state first: 0 or 1."""
        return self.number // 2 % 2

    @property
    def option_order(self) -> int:
        """Which of the two options this scene's puzzles offer first: 0 or 1."""
        return self.number // 4 % 2


def scenes(seed: int, depth: int) -> Iterator[Scene]:
    """Yield seeded random `Scene`s without end. Each is a choice of names and words from which to
    write puzzles, with two lists of `depth` made-up nouns for chains of `depth` rules.

    No two scenes give the same name the same adjectives or things, so no prompt recurs.
    """
    words = yaml.safe_load((RESOURCES / "puzzle_words.yaml").read_bytes())
    used: set[tuple[str, ...]] = set()
    for number in count():
        random = stream("scene", seed, number)
        while True:
            name, other_name = random.sample(words["names"], 2)
            first, second = random.sample(words["adjectives"], 2)
            one, of_one, other, of_other = random.choice(words["beliefs"])
            if used.isdisjoint(marks := {(name, *sorted((first, second))), (name, one)}):
                break
        used |= marks
        # Consecutive scenes share their operators, so that their prompts share a longer prefix.
        operators = words["made_up_operators"][number // 16 % len(words["made_up_operators"])]
        holding, nouns = random.randrange(2), random.sample(words["made_up_nouns"], 2 * depth)
        yield Scene(
            number=number,
            name=name,
            other_name=other_name,
            nouns=(nouns[::2], nouns[1::2]),
            adjectives=(first, second),
            things=(one, other),
            believed=(of_one, of_other),
            operators=ordered(operators, number // 8 % 2),
            holding=holding,
        )
