"""Recognise the letter labels in front of a user's options, and the option that an answer names."""

import re
from collections.abc import Sequence

from mimicry.core.records import LETTERS
from mimicry.text.words import words

_LETTER = re.compile(r"(?i:option )?[(\[]?([A-Za-z])[)\].:]?")
_LABEL = re.compile(r"\(([A-Za-z])\)\s*|([A-Za-z])(?:\)\s*|[.:]\s+)")
_INITIAL = re.compile(r"[A-Z]\. (?!(?:True|False|Yes|No|Un\w+)$)(?:[^\W\da-z]\S* ?){1,3}")
_TRUTHS = {"true": "yes", "false": "no"}


def _without_label(option: str, letter: str) -> str | None:
    """Return an option's text after a label with the given letter, such as "(B)" or "B.", or None
    if it has no such label.
    """
    label = _LABEL.match(option)
    return option[label.end() :] if label and (label[1] or label[2]).upper() == letter else None


def without_labels(options: Sequence[str]) -> tuple[str, ...] | None:
    """Return the options with their labels stripped, or None unless all are labelled A, B and so on
    in order.
    """
    bare = tuple(filter(None, map(_without_label, options, LETTERS)))
    return bare if options and len(bare) == len(options) else None


def may_be_names(options: Sequence[str]) -> bool:
    """Return whether every option could be a person's name with an initial, such as "A. Smith", and
    so may have no label at all.
    """
    return all(map(_INITIAL.fullmatch, options))


def listed_at_end(question: str) -> tuple[str, list[str]]:
    """Return a question's own text, and a list of the options on its last lines, which keep their
    labels. There must be at least two, labelled A, B and so on in order.

    If it does not end in such options, the question comes back unchanged with an empty list.
    """
    lines = [line.strip() for line in question.strip().split("\n")]
    for start in range(max(1, len(lines) - len(LETTERS)), len(lines) - 1):
        if without_labels(lines[start:]):
            return "\n".join(lines[:start]).removesuffix("Options:"), lines[start:]
    return question, []


def named_by(answer: str, options: Sequence[str]) -> set[int]:
    """Return the set of positions, from 0, of all the options that a dataset's answer could mean,
    by their text or their letter.

    Failing an exact match of the text, case and punctuation are ignored, and failing that, "true"
    and "false" name the options "yes" and "no". The set is empty if the answer names no option, and
    has several positions if it is ambiguous.
    """
    said = words(answer)
    named = (
        {i for i, option in enumerate(options) if option == answer}
        or {
            i
            for i, option in enumerate(options)
            if option == _without_label(answer, LETTERS[i]) or words(option) == said != []
        }
        or {i for i, option in enumerate(options) if words(option) == [_TRUTHS.get(answer.lower())]}
    )
    letter = _LETTER.fullmatch(answer)
    if letter and LETTERS.index(letter[1].upper()) < len(options):
        named.add(LETTERS.index(letter[1].upper()))
    return named
