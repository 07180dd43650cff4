"""A scene is one choice of names and words, from which the puzzles of every depth are made."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

import yaml

from mimicry.core.paths import RESOURCES
from mimicry.core.seeding import stream

Value = TypeVar("Value")
Pair = tuple[Value, Value]

WORDS = RESOURCES / "puzzle_words.yaml"


def ordered(pair: Pair[Value], reverse: int) -> Pair[Value]:
    """Return a pair as it is, or with its two members exchanged if `reverse` is true."""
    return (pair[1], pair[0]) if reverse else pair


@dataclass(frozen=True)
class Scene:
    """One random choice of names and words, from which the profile writes a puzzle for every depth,
    cue, arm and twin.
    """

    seed: int
    number: int
    name: str
    other_name: str  # The person in the solved example.
    nouns: list[str]  # Every made-up noun, in this scene's own order.
    adjectives: Pair[str]  # The options, such as slow and fast.
    things: Pair[str]  # What people believe each adjective of, such as a snail and a jet.
    traits: Pair[str]  # What a puzzle with definitions says of the person, such as polite.
    holding: int  # Which of the two traits the person has.
    operators: Pair[str]  # Made-up words for "both" and "at least one".

    # Every eight consecutive scenes have all combinations of these three properties.
    @property
    def wording(self) -> int:
        """Which of the two phrasings of each template this scene's puzzles use: 0 or 1."""
        return self.number % 2

    @property
    def option_order(self) -> int:
        """Which of the two options this scene's puzzles offer first: 0 or 1."""
        return self.number // 2 % 2

    @property
    def operator_order(self) -> int:
        """Whether the operator that means "both" is defined first (0) or second (1)."""
        return self.number // 4 % 2


def scenes(seed: int) -> Iterator[Scene]:
    """Yield seeded random `Scene`s, which are the same whatever the depth or their number.

    No two scenes ask about the same name and the same real things, so no prompt recurs.
    """
    words = yaml.safe_load(WORDS.read_bytes())
    used: set[tuple[str, str]] = set()
    for number in count():
        random = stream("scene", seed, number)
        while True:
            name, other_name = random.sample(words["names"], 2)
            one, of_one, other, of_other = random.choice(words["beliefs"])
            if (name, one) not in used:
                break
        used.add((name, one))
        first, second = random.sample(words["traits"], 2)
        yield Scene(
            seed=seed,
            number=number,
            name=name,
            other_name=other_name,
            nouns=random.sample(words["made_up_nouns"], len(words["made_up_nouns"])),
            adjectives=(of_one, of_other),
            things=(one, other),
            traits=(first, second),
            holding=random.randrange(2),
            operators=ordered(random.choice(words["made_up_operators"]), random.randrange(2)),
        )
