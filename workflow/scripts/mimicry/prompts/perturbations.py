"""The paper's Table 1: each function changes one part of a demonstration."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from mimicry.core.records import MARKERS, Example
from mimicry.prompts.donors import Donor
from mimicry.text.chains import Step


def replace_text(example: Example, donor: Donor) -> Example:
    """Return the example with its premises, question and options taken from the donor. Its chain
    and answer stay.
    """
    return donor.text(example)


def replace_premises(example: Example, donor: Donor) -> Example:
    """Return the example with its premises and question taken from the donor.

    Its options stay, so the answer is still among them.
    """
    return replace(donor.text(example), options=example.options)


def replace_options(example: Example, donor: Donor) -> Example:
    """Return the example with only its options taken from the donor."""
    return replace(example, options=donor.text(example).options)


def replace_chain(example: Example, donor: Donor) -> Example:
    """Return the example with every statement of its chain taken from the donor.

    Its text, markers, line breaks and answer stay.
    """
    steps = zip(example.chain, donor.statements(example), strict=True)
    chain = (
        Step(step.marker, new.strip() + ("\n" if step.statement.endswith("\n") else ""))
        for step, new in steps
    )
    return replace(example, chain=tuple(chain))


def replace_markers(example: Example, markers: Iterable[str]) -> Example:
    """Return the example with these markers on the steps of its chain, in order.

    Every statement stays. Raises `ValueError` unless there is exactly one marker for each step.
    """
    steps = zip(markers, example.chain, strict=True)
    return replace(example, chain=tuple(Step(new, step.statement) for new, step in steps))


def remove_text(example: Example) -> Example:
    """Return the example without its premises, question and options."""
    return replace(example, given=(), question="", options=())


def remove_chain(example: Example) -> Example:
    """Return the example without its chain of reasoning."""
    return replace(example, chain=())


def remove_pattern(example: Example) -> Example:
    """Return the example without the markers of its chain, such as [BECAUSE]. Every statement
    stays.
    """
    return replace_markers(example, [""] * len(example.chain))


def deranged_markers(random: Random) -> dict[str, str]:
    """Return a random permutation of BECAUSE, AND, OR and INFER, as a dict from old to new.

    No marker maps to itself.
    """
    while True:
        mapping = dict(zip(MARKERS, random.sample(MARKERS, len(MARKERS)), strict=True))
        if all(old != new for old, new in mapping.items()):
            return mapping


def unrelated_words(symbols: Sequence[str], words: Sequence[str], random: Random) -> dict[str, str]:
    """Return a mapping from each marker or logical symbol to a different word, drawn at random from
    `words`.
    """
    return dict(zip(symbols, random.sample(words, len(symbols)), strict=True))
