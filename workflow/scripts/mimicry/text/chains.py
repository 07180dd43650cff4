"""Read chains of reasoning that are written with markers, such as [BECAUSE] and [INFER]."""

import re
from collections.abc import Iterable
from typing import NamedTuple

EXCHANGE = {"AND": "OR", "OR": "AND"}

MARKER = re.compile(r"\[([A-Za-z]{2,20})\]")


class Step(NamedTuple):
    """One step of a chain of reasoning: a marker such as BECAUSE, and the statement that follows
    it.
    """

    marker: str  # Empty in a chain of plain prose.
    statement: str


def read_chain(text: str) -> tuple[Step, ...]:
    """Split a text into steps, each a bracketed word in upper case with the statement that follows
    it.

    Any text before the first bracketed word is dropped.
    """
    _, *rest = MARKER.split(text)
    return tuple(
        Step(marker.upper(), statement.strip())
        for marker, statement in zip(rest[::2], rest[1::2], strict=True)
    )


def sole_connective(chain: Iterable[Step]) -> str | None:
    """Return "AND" or "OR" if a chain has that marker and not the other, and otherwise None."""
    used = {step.marker for step in chain} & EXCHANGE.keys()
    return used.pop() if len(used) == 1 else None
