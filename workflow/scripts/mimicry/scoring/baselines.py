"""The scores that a solver which does not reason would get on an item."""

from mimicry.core.records import Example, Item
from mimicry.data.shortcuts import credit, shared_words
from mimicry.kinds import Kind


def chance(example: Example) -> float:
    """Return the probability that a random guess among an example's options is right, or 0 if it
    has no options.
    """
    return 1 / len(example.options) if example.options else 0


def overlap(item: Item, kind: Kind) -> float | None:
    """Return the expected score on an item of picking the option that shares most words with its
    premises, or None if it has no options.

    A tie is broken at random.
    """
    example = item.example
    if not example.options:
        return None
    return credit(example, kind.answers(example).index(item.expected), shared_words, max)
