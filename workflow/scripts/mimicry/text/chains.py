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
    """Split a text such as "[BECAUSE] a [INFER] b" into a tuple of `Step`s, each a marker and the
    statement that follows it.

    Any word of 2 to 20 ASCII letters in square brackets is a marker, whatever its case, and comes
    back in upper case without the brackets. Text before the first marker is dropped, so a text with
    none gives an empty tuple.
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
