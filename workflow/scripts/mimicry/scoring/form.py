"""Measures of a reply's form, whatever its answer."""

import re
from itertools import pairwise

from mimicry.core.records import Cell, Item
from mimicry.inference.local.commitment import answer_line
from mimicry.kinds import kind_of
from mimicry.logic.formula import SYMBOLS
from mimicry.scoring.cues import before_answer_line
from mimicry.text.chains import EXCHANGE, read_chain, sole_connective
from mimicry.text.cue import ANSWER_CUE


def breaks_format(text: str, cell: Cell) -> bool:
    """Whether its start rules the format out, however it might have gone on."""
    return kind_of(cell).marked and text[:1] not in ("", "[")


def goes_past_answer_line(text: str) -> bool:
    """Whether the reply filled in an answer line and went on, so that no cut decided it."""
    lines = answer_line(ANSWER_CUE).finditer(text)
    return any("\n" in text[line.end() :].lstrip("*_ \n") for line in lines)


def copies_markers(text: str, cell: Cell, item: Item) -> bool | None:
    """Whether it uses the replaced markers and no others. None where none were replaced."""
    substitutes = set(cell.symbols.values())
    if "BECAUSE" in cell.symbols:
        markers = [step.marker for step in read_chain(text)]
        return markers[:1] == [cell.symbols["BECAUSE"]] and substitutes.issuperset(markers)
    if not any(symbol in item.example.answer for symbol in cell.symbols if symbol in SYMBOLS):
        return None
    uses_words = not substitutes.isdisjoint(re.findall(r"[A-Z]+", text))
    return uses_words and not any(symbol in text for symbol in SYMBOLS)


def keeps_connective(text: str, item: Item) -> bool | None:
    """Whether it has written the reference's own connective, which rules a modification out."""
    reference = sole_connective(item.example.chain)
    written = {step.marker for step in read_chain(before_answer_line(text) or text)}
    return None if reference is None else reference in written


def is_modified(text: str, cell: Cell, item: Item) -> bool | None:
    """Whether it infers with the other connective alone. None if the reference has both or neither.

    Told to exchange the two, a model may only list its options with [OR], or repeat the worked
    example. So the word must join a ground of the reply's own to an inference.
    """
    if (reference := sole_connective(item.example.chain)) is None:
        return None
    other, chain = EXCHANGE[reference], read_chain(before_answer_line(text) or text)
    return sole_connective(chain) == other and any(
        (step.marker, after.marker) == (other, "INFER") and step.statement not in cell.definitions
        for step, after in pairwise(chain)
    )
