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
    """Whether a reply opens with prose where a marker belongs, so that no ending could give it the
    demonstrations' format.
    """
    return kind_of(prompt_set).marked and text[:1] not in ("", "[")


def goes_past_answer_line(text: str) -> bool:
    """Whether a reply finished an answer line and went on, so that truncation cannot have changed
    its answer.
    """
    lines = answer_line(ANSWER_CUE).finditer(text)
    return any("\n" in text[line.end() :].lstrip("*_ \n") for line in lines)


def copies_markers(text: str, prompt_set: PromptSet, item: Item) -> bool | None:
    """Whether a reply uses the words that replaced the demonstrations' markers or symbols, and no
    others.

    Gives None where none were replaced, or where the item's formula needs none.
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
    """Whether a reply writes the connective, AND or OR, that the item's reference chain has.

    Gives None if the reference has both or neither.
    """
    reference = sole_connective(item.example.chain)
    written = {step.marker for step in read_chain(before_answer_line(text) or text)}
    return None if reference is None else reference in written


def is_modified(text: str, prompt_set: PromptSet, item: Item) -> bool | None:
    """Whether a reply reasons with OR where the item's reference chain has AND, or the reverse.

    Gives None if the reference has both or neither. A model that is told to exchange the two may
    only list its options with [OR], or repeat the worked example. So the word counts only where it
    joins a premise of the reply's own to an inference.
    """
    if (reference := sole_connective(item.example.chain)) is None:
        return None
    other, chain = EXCHANGE[reference], read_chain(before_answer_line(text) or text)
    return sole_connective(chain) == other and any(
        (step.marker, after.marker) == (other, "INFER")
        and step.statement not in prompt_set.definitions
        for step, after in pairwise(chain)
    )
