"""Compare statements by their words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# Vowel signs and accents that combine with a letter. They are part of a word, but not of `\w`.
_MARKS = "".join(c for c in map(chr, range(0x300, 0xAC00)) if unicodedata.category(c)[0] == "M")
_WORD = re.compile(rf"(?:[^\W_][{_MARKS}]*)+(?:\.\d+)?|(?<!\S)-(?=\d)|[<>=+≤≥≠]")
_CONTRACTIONS = {"cannot": "can not", "can't": "can not", "won't": "will not", "n't": " not"}
# fmt: off
_FUNCTION_WORDS = frozenset(
    {"a", "an", "the", "is", "are", "be", "do", "does", "that", "which", "of", "s"}
)
# fmt: on


def words(text: str) -> list[str]:
    """Split a text into lower-case words, numbers and mathematical signs, with negative
    contractions written out and punctuation dropped.
    """
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    for short, long in _CONTRACTIONS.items():
        text = text.replace(short, long)
    return _WORD.findall(text)


def content_words(text: str) -> list[str]:
    """Return a list of a text's lower-case words in order, without a few function words such as
    "the" and "is". Negations stay. A word of over three characters loses a final s.
    """
    return [
        word.removesuffix("s") if len(word) > 3 else word
        for word in words(text)
        if word not in _FUNCTION_WORDS
    ]


def as_copied(text: str) -> str:
    """Return a text in lower case, with single spaces and without full stops, commas, semicolons or
    exclamation marks at its end, so that a loose copy of it compares equal.
    """
    return " ".join(text.casefold().split()).rstrip(" .,;!")


def can_tell_apart(options: Sequence[str]) -> bool:
    """Return whether the options all differ by more than case, spacing and closing punctuation, so
    that a reply can name just one.
    """
    distinct = max(len({*map(as_copied, options)}), len({tuple(words(o)) for o in options}))
    return distinct == len(options)


def listed(names: Iterable[object]) -> str:
    """Join names into one string such as "a, b and c", with each name once. Raises `ValueError` if
    there are none.
    """
    *first, last = dict.fromkeys(map(str, names))
    return f"{', '.join(first)} and {last}" if first else last
