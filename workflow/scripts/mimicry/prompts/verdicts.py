"""Recognise a sentence of a chain that gives a verdict, such as "So the statement is false"."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from unicodedata import east_asian_width

from mimicry.core.records import Example
from mimicry.text.words import as_copied, content_words, words

_MOST_SETS = 10  # With more different sets of options or short answers, they are not labels.

# These patterns are matched against a text's lower-case words, joined by single spaces.
_JUDGED = "(?:statement|hypothesis|claim|conclusion|assertion|proposition|query)"
_TRUTH = "(?:true|untrue|false|unknown|uncertain|undetermined)"
_PLAIN_VERDICT = re.compile(
    rf"\b(?:the|this) (?:\w+ )?{_JUDGED} (?:is|must be) (?:\w+ )?{_TRUTH}$|^(?:so |thus )?{_TRUTH}$"
)
_VERDICT_WORD = re.compile(
    rf"\b(?:{_TRUTH}|yes|no$|maybe|neutral|unclear|indeterminate|inconclusive|undecid\w+|paradox\w*"
    r"|(?:in)?(?:valid|correct|consistent)|(?:im)?plausible|(?:un)?supported|wrong"
    r"|entail\w*|contradict\w*|refut\w+|(?:un|dis)?prov(?:e[dns]?|able))\b"
)
_JUDGING = re.compile(
    rf"\b(?:{_JUDGED}|verdict|not (?:follow|hold)$|not the case"
    r"|(?:it|this|that|the sentence) (?:follows|holds|is (?:not )?(?:right|so))$"
    r"|^(?:so )?no (?:it|this|that)"
    r"|(?:it|this|that) does not (?:follow|hold)|(?:not (?:\w+ )?enough|insufficient|no) "
    r"(?:information|evidence)|(?:not|no way to|impossible to|unable to) (?:be )?"
    r"(?:tell (?:if|whether)|(?:tell|say|know)$|know (?:if|whether)"
    r"|(?:determin|conclu|infer|decid|deduc|deriv)\w*))\b"
)
_NO_AS_A_REPLY = re.compile(r"\bno\b(?! \w|-)", re.IGNORECASE)  # Not that in "no cat is a dog".
_NO_PART_OF_A_CLAIM = {"so", "thus", "hence", "therefore", "then", "not"}


def _choices(example: Example) -> tuple[str, ...]:
    """Return an example's options in lower case, or its answer alone if it has no options."""
    return example.option_set or (as_copied(example.answer),)


def shared_labels(examples: Sequence[Example]) -> set[str]:
    """Return the answers that a task's examples share, such as "true" and "false".

    The set is empty if the examples have options, or short answers, of their own.
    """
    distinct = set(map(_choices, examples))
    shared = len(distinct) <= min(_MOST_SETS, len(examples) / 2)
    return {label for choices in distinct for label in choices} if shared else set()


def _holds(said: str, phrase: str) -> bool:
    """Return whether a text has a phrase as whole words. Both are words joined by single spaces.

    Chinese and Japanese have no spaces between words, so there it may be anywhere.
    """
    return phrase in said if east_asian_width(phrase[0]) == "W" else f" {phrase} " in f" {said} "


def _claim(text: str) -> str:
    """Return the words of a text that remain the same if it is denied or given as a conclusion."""
    return " ".join(word for word in content_words(text) if word not in _NO_PART_OF_A_CLAIM)


def states_a_verdict(sentence: str, author: Example, shown: Example, labels: set[str]) -> bool:
    """Return whether a sentence of `author`'s chain would read as a verdict on the example `shown`.

    `labels` are the task's `shared_labels`. Where answers are labels, any example's verdict fits
    every other. A sentence then counts if it names a label, uses the words of judging, or affirms
    or denies what `shown` asks. One that only repeats a premise of its author is judged by that
    last test alone. Where answers are not labels, only a plain "the statement is false" counts.
    """
    said = " ".join(words(sentence))
    if not (labels or all(map(_VERDICT_WORD.fullmatch, _choices(shown)))):
        return bool(_PLAIN_VERDICT.search(said))
    if " " in (claim := _claim(sentence)) and _holds(_claim(shown.question), claim):
        return True
    premises = (part for text in author.given for part in re.split(r"(?<=[.!?])\s", text))
    if words(sentence) in map(words, premises):
        return False
    # A single letter may be the article "a", and `talks_of_the_answer` tells when it is a label.
    names = {" ".join(words(label)) for label in labels} - {"", "no", *ascii_lowercase}
    return any(_holds(said, name) for name in names) or bool(
        _VERDICT_WORD.search(said) or _JUDGING.search(said) or _NO_AS_A_REPLY.search(sentence)
    )
