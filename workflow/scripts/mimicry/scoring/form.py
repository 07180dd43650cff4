"""Measures of a reply's form, whatever its answer."""

import re
from itertools import pairwise

from mimicry.core.records import Item, PromptSet
from mimicry.inference.local.commitment import answer_line
from mimicry.kinds import kind_of
from mimicry.logic.formula import SYMBOLS
from mimicry.scoring.answer_line import before_answer_line
from mimicry.text.answer_cue import ANSWER_CUE
from mimicry.text.chains import EXCHANGE, read_chain, sole_connective


def breaks_format(text: str, prompt_set: PromptSet) -> bool:
    """Return whether a reply opens with prose where the demonstrations open with a marker.

    No ending could then give it their format. The result is False for an empty reply, and for a
    kind of task whose chains have no markers.
    """
    return kind_of(prompt_set).marked and text[:1] not in ("", "[")


def goes_past_answer_line(text: str) -> bool:
    """Return whether a reply has an "Answer:" line whose answer is followed by a line break.

    That answer is then complete, even if the reply was cut off later.
    """
    lines = answer_line(ANSWER_CUE).finditer(text)
    return any("\n" in text[line.end() :].lstrip("*_ \n") for line in lines)


def copies_markers(text: str, prompt_set: PromptSet, item: Item) -> bool | None:
    """Return whether a reply adopts the words that replaced the demonstrations' markers or symbols.

    A chain must open with the word for BECAUSE, and have no marker but those words. A formula must
    have at least one of the words, and no standard logical symbol. The result is None if nothing
    was replaced, or if the item's right formula has no replaced symbol.
    """
    substitutes = set(prompt_set.symbols.values())
    if "BECAUSE" in prompt_set.symbols:
        markers = [step.marker for step in read_chain(text)]
        return markers[:1] == [prompt_set.symbols["BECAUSE"]] and substitutes.issuperset(markers)
    if not any(symbol in item.example.answer for symbol in prompt_set.symbols if symbol in SYMBOLS):
        return None
    uses_words = not substitutes.isdisjoint(re.findall(r"[A-Z]+", text))
    return uses_words and not any(symbol in text for symbol in SYMBOLS)


def keeps_connective(text: str, item: Item) -> bool | None:
    """Return whether a reply's chain has the marker, [AND] or [OR], of the item's reference chain.

    It may have the other one too. The result is None if the reference has both or neither.
    """
    reference = sole_connective(item.example.chain)
    written = {step.marker for step in read_chain(before_answer_line(text) or text)}
    return None if reference is None else reference in written


def is_modified(text: str, prompt_set: PromptSet, item: Item) -> bool | None:
    """Return whether a reply reasons with OR, and no AND, where the item's reference chain has
    AND, or the reverse.

    The result is None if the reference has both or neither. A model that is told to exchange the
    two may only list its options with [OR], or repeat the worked example. So the marker counts only
    on a step that comes just before [INFER] and is not copied from the prompt's definitions.
    """
    if (reference := sole_connective(item.example.chain)) is None:
        return None
    other, chain = EXCHANGE[reference], read_chain(before_answer_line(text) or text)
    return sole_connective(chain) == other and any(
        (step.marker, after.marker) == (other, "INFER")
        and step.statement not in prompt_set.definitions
        for step, after in pairwise(chain)
    )
