"""Cut excerpts of out-of-domain text to the length and style of the text that they replace.

Few whole sentences are as short as a premise, so picking among those would give every draw the same
few.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from mimicry.core.records import Example, Paragraph
from mimicry.prompts.donors import TOLERANCE

# This share of the sentences is tried as the start of each excerpt, within the bounds below.
# A larger share would find cleaner excerpts, but the same ones more often.
SHARE_TRIED = 0.05
FEWEST_TRIES, MOST_TRIES = 12, 60
_LONG_WORD = 30

_JOINT = (
    "after|although|at|because|before|but|by|during|for|from|in|on|since|through|throughout|until"
    "|when|where|whereas|which|while|who|with|within"
)
_LOOSE = (
    f"{_JOINT}|about|and|as|between|into|over|under|a|an|the|of|to|or|that|than|its|their|his|her"
    "|this|these|no|not|also|only|such|both|more|most|some|many|other|often|then"
)
_HELPER = "is|are|was|were|be|been|has|have|had|can|could|may|must|will|would"
_PAST = "became|began|came|gave|grew|held|led|left|lost|made|took|went|won|wrote|[a-z]{2,}ed"
_CLAUSE_FOLLOWS = re.compile(rf",? (?:{_JOINT})\b|, (?:and|as|[a-z]+ing)\b|[;:]| \(")
_SUBORDINATE = re.compile(rf"(?:{_JOINT}|as|if|once|though)\b", re.IGNORECASE)
_OPENING = re.compile(
    rf"(?:(?:{_JOINT}|as|if|according)\b[^,()]*|However|Thus|Therefore|Meanwhile|\w+ly), "
    r"(?!(?:and|but|or|which|who|\w+ing)\b|\d)",
    re.IGNORECASE,
)
_VERB = re.compile(rf"(?<!\b[Tt]he)(?<!\b[Aa])(?<!,) (?:{_HELPER}|{_PAST}) ")
_DANGLING = re.compile(
    rf"(?:\b(?:{_LOOSE}|{_HELPER})|['\u2019]s|ly|[.\u2013\u2014-])$", re.IGNORECASE
)
_NEEDS_MORE = re.compile(r"(?:ed|ing|est|\bknown|\bfound|\bmade|,(?: \S+){1,3})$")
_WORD_END = re.compile(r"(?<=[^\s,;:])(?=[,;:]? )")
_ENDING = re.compile(r"""([.?!,;:\u3002]*)(["'\u201d\u2019)]*)$""")
_BREAK = re.compile(r"[.?!] [A-Z]")


class _Excerpt(NamedTuple):
    """A candidate piece of out-of-domain text, with a penalty (`flaws`) that is 0 if it fits and
    reads well.
    """

    flaws: float
    text: str
    places: tuple[int, ...]  # The positions of the sentences that it is cut from.


def styled_like(original: str, text: str) -> str:
    """Return `text` with the capitalisation and the closing punctuation of `original`."""
    ending = _ENDING.search(original)
    text = _ENDING.sub(r"\2", text, count=1) + (ending[1] if ending else "")
    if original.islower():
        return text.lower()
    first = text[:1].lower() if original[:1].islower() else text[:1].upper()
    return first + text[1:]


def _flaws_of_cut(kept: str, rest: str) -> int:
    """Return a penalty from 0 to 3 for cutting a sentence between `kept` and `rest`.

    It is 3 if `kept` leaves a bracket or quotation open, or ends in a word such as "the". Otherwise
    it is 1 for lacking a main verb, plus 1 if no clause seems to end at the cut.
    """
    unclosed = kept.count("(") != kept.count(")") or kept.count('"') % 2
    if unclosed or _DANGLING.search(kept):
        return 3
    has_verb = _VERB.search(_main_clause(kept)) and not _SUBORDINATE.match(_main_clause(kept))
    ends = _CLAUSE_FOLLOWS.match(rest) and not (rest[0] == " " and _NEEDS_MORE.search(kept))
    return (not has_verb) + (not ends)


def _main_clause(sentence: str) -> str:
    """Return a sentence without an introductory phrase such as "In 1850,", which would use up a
    short excerpt.
    """
    opening = _OPENING.match(sentence)
    return sentence[opening.end() :] if opening else sentence


class Excerpts:
    """The donor of out-of-domain text, which replaces the text of one prompt's demonstrations with
    excerpts of unrelated prose.
    """

    def __init__(self, sentences: Sequence[tuple[str, str]], random: Random):
        self.sources: list[str] = []
        self._sentences = sentences
        self._random = random
        self._tries = min(max(SHARE_TRIED * len(sentences), FEWEST_TRIES), MOST_TRIES)
        self._used: set[int] = set()

    def _from(self, start: int, original: str) -> Iterator[_Excerpt]:
        """Yield an `_Excerpt` for each cut of the prose that begins at sentence number `start`, as
        a candidate to replace the text `original`.

        An excerpt is penalised for a wrong length, an awkward cut, running into a second sentence,
        or reusing a sentence of this prompt.
        """
        before = ""
        places: tuple[int, ...] = ()
        while len(before) <= len(original) * (1 + TOLERANCE):
            places += ((start + len(places)) % len(self._sentences),)
            sentence = self._sentences[places[-1]][0]
            if not before and len(sentence) > len(original) * (1 + TOLERANCE):
                sentence = _main_clause(sentence)
            run_on = bool(before) and not _BREAK.search(original)
            repeats = not self._used.isdisjoint(places)
            cuts = _WORD_END.finditer(sentence, endpos=len(original) * 2 + _LONG_WORD)
            for end in (len(sentence), *(cut.start() for cut in cuts)):
                text, rest = before + sentence[:end], sentence[end:]
                misfit = abs(len(text) / len(original) - 1)
                flaws: float = 5 + misfit  # Worse than any excerpt that fits.
                if misfit <= TOLERANCE:
                    flaws = run_on + (_flaws_of_cut(sentence[:end], rest) if rest else 0)
                yield _Excerpt(flaws + 2 * repeats, text, places)
            before += f"{sentence} "

    def _like(self, original: str) -> str:
        """Return an excerpt of unrelated prose with about the length, case and closing punctuation
        of `original`.

        It is the best found from several random starting sentences, and its sources are recorded.
        """
        if not original:
            return original
        found: list[_Excerpt] = []
        while len(found) < self._tries and (not found or found[-1].flaws):
            start = self._random.randrange(len(self._sentences))
            found.append(min(self._from(start, original), key=lambda excerpt: excerpt.flaws))
        _, text, places = min(found, key=lambda excerpt: excerpt.flaws)
        self._used.update(places)
        self.sources += (self._sentences[place][1] for place in places)
        return styled_like(original, text)

    def text(self, example: Example) -> Example:
        """Return the example with each premise, its question and each option replaced by an excerpt
        of about the same length.
        """
        return replace(
            example,
            given=tuple(map(self._like, example.given)),
            question=self._like(example.question),
            options=tuple(map(self._like, example.options)),
        )

    def statements(self, example: Example) -> list[str]:
        """Return an excerpt of about the same length for each step of the example's chain."""
        return [self._like(step.statement.removesuffix("\n")) for step in example.chain]


class Prose:
    """All the sentences of a study's out-of-domain text, in order and with their sources."""

    def __init__(self, paragraphs: Sequence[Paragraph]):
        self._sentences = [
            (sentence, source or f"paragraph {number}")
            for number, (sentences, source) in enumerate(paragraphs, 1)
            for sentence in sentences
        ]

    def donor(self, random: Random) -> Excerpts:
        """Return a new donor of excerpts from this text, for one prompt's demonstrations."""
        return Excerpts(self._sentences, random)
