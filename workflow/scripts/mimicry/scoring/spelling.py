"""Find an option's text in a reply, as loosely as the item's options stay distinct."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

BOX = "⊡"  # Stands for \boxed.

_DECORATION = re.compile(
    r"\\(?:text\w*|math\w+|left\b|right\b|[()\[\],;! ])|```\w*|</?[a-z]{1,10}>|[`${}]|^#++(?!\d)"
    r"|(?<![\w*])[*_]++(?! )|(?<![\s*_])[*_]++(?!\w)|\*\*++(?= )",  # Emphasis, not 2 * 3 or x_1.
    re.MULTILINE,
)
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]{1,40})\}\{([^{}]{1,40})\}")
_SPELLINGS = {
    BOX: r"\\boxed",
    "¬": r"\\(?:neg|lnot|sim)|[~∼]",
    "∧": r"\\(?:land|wedge)",
    "∨": r"\\(?:lor|vee)",
    "↔": r"\\(?i:leftrightarrow|iff|equiv)|≡",
    "→": r"\\(?i:rightarrow|implies|to\b|supset)|⊃",
    "·": r"\\(?:cdot|bullet)|•(?<=\S •)",
    "∀": r"\\forall",
    "∃": r"\\exists",
    "'": "’",
    '"': "[“”]",
    "can not": r"[Cc]an(?:not|'t)\b",
    "will not": r"[Ww]on't\b",
    " not": r"n't\b",
}
_RESPELLINGS = [(re.compile(pattern), usual) for usual, pattern in _SPELLINGS.items()]

# Words, numbers, signs, and whatever ends a sentence. Other punctuation is no token.
_TOKEN = r"[^\W_]+(?:\.\d+)?|(?<!\w)-(?=\d)|(?<=\d)[/*-](?=\d)|[.?](?!\S)|[^\w \t.,;:!?'\"/*–—-]"
_ARTICLE = r"(?:[Tt]he|[Aa]n|a|(?<!\w )A)(?= \w)"
# A close wording may add or leave out these, but not as its first or last word: "Ann is kind".
_IDLE = (
    r"(?:(?:kind|type)s?(?= of\b)|is|are|be|do|does|that|which|of|(?<=')s|both|their|its"
    r"|must|will|(?<=must )have(?= \w+ed\b)|ha(?:s|ve) to(?= be)"
    r"|also|indeed|therefore|usually|definitely|necessarily|certainly|clearly)(?= \w)"
)


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    """Return a word in lower case and, if it has over three letters, without a final s.

    So "Metals" matches "metal". "has" becomes "have".
    """
    word = word.casefold()
    return "have" if word == "has" else word.removesuffix("s") if len(word) > 3 else word


class _Level(NamedTuple):
    """One level of strictness for matching an option's text: a pattern that splits text into
    tokens, and a function that normalises each.
    """

    pattern: re.Pattern[str]
    normal: Callable[[str], str]

    def tokens(self, text: str) -> list[re.Match[str]]:
        """Return a regex match for each token of a text, less articles that this level ignores."""
        return [token for token in self.pattern.finditer(text) if token.lastgroup != "article"]

    def form(self, option: str) -> tuple[str, ...]:
        """Return the normalised tokens that a reply must contain, in order, to count as a copy of
        this option.
        """
        tokens = enumerate(self.tokens(option.rstrip(" .")))
        return tuple(self.normal(t[0]) for n, t in tokens if not n or t.lastgroup != "idle")


_LEVELS = (  # Loosest first.
    _Level(re.compile(f"(?P<article>{_ARTICLE})|(?P<idle>{_IDLE})|{_TOKEN}"), _stem),
    _Level(re.compile(_TOKEN), str.casefold),
    _Level(re.compile(r"[^\W_]+|[^ ]"), str),
)


def _plain(text: str, kept: str = "") -> str:
    """Return a text without Markdown, LaTeX markup or blank lines, and with one spelling for
    logical symbols, quotes and contractions.

    Markup that occurs in `kept` is left in.
    """
    text = _FRACTION.sub(r"\1/\2", unicodedata.normalize("NFC", text))
    for pattern, usual in _RESPELLINGS:
        text = pattern.sub(usual, text)
    text = _DECORATION.sub(lambda found: found[0] if found[0] in kept else "", text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


class Spelling:
    """Finds copies of one item's options in a reply, at the loosest level of matching that still
    tells those options apart.
    """

    def __init__(self, options: Sequence[str]):
        def distinct(forms: Sequence[Sequence[str]]) -> bool:
            """Return whether these normalised options are all non-empty, and as different from each
            other as the originals.
            """
            return all(forms) and len(set(forms)) == len(set(options))

        self._kept = "" if distinct([_plain(option) for option in options]) else " ".join(options)
        for self._level in _LEVELS:
            self._forms = [self._level.form(self.plain(option)) for option in options]
            if distinct(self._forms):
                break

    def plain(self, text: str) -> str:
        """Return a text without blank lines, Markdown or LaTeX, and with one spelling for logical
        symbols, quotes and contractions.

        Markup that is needed to tell the options apart is left in.
        """
        return _plain(text, self._kept)

    def copies(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Yield (start, end, option's index) for each copy of an option's text in a reply.

        `text` must have been normalised by `plain`. Where two options begin at the same place, the
        longer wins. A copy that fits two options equally is skipped.
        """
        tokens = self._level.tokens(text)
        needed = [token for token in tokens if token.lastgroup != "idle"]
        said = tuple(self._level.normal(token[0]) for token in needed)
        forms = sorted(filter(None, self._forms), key=len, reverse=True)
        openers, passed, end = {form[0] for form in forms}, 0, 0
        for token in tokens:
            passed += token.lastgroup != "idle"
            word = self._level.normal(token[0])
            if word not in openers or token.start() < end:
                continue
            copied = (f for f in forms if (word, *said[passed : passed + len(f) - 1]) == f)
            if form := next(copied, None):
                end = (needed[passed + len(form) - 2] if form[1:] else token).end()
                if self._forms.count(form) == 1:
                    yield token.start(), end, self._forms.index(form)


spelling_of = lru_cache(maxsize=4096)(Spelling)
