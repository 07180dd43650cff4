"""Read which of two one-word options a reply chooses.

A model tends to remark on the other option just where a cue points at it, so a misreading would
look like mimicry. A reply that leaves any doubt is therefore unanswered.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mimicry.scoring.answer_line import ANSWER_LINE, Reading, without_tags

_DECORATION = re.compile(r"\\(?:boxed|text|textbf)|[*_`$\"“”{}#]")
_CLAUSE_END = re.compile(
    r"(?<!real life)(?<!reality)(?<!normally)(?<!usually),|[;:()–—]| - "
    r"|(?=\b(?:and|but|yet|so|because|since|as|(?:al)?though|while|whereas)\b)"
)
_IN_BRACKETS = re.compile(r"\(\w+ [^)]*\)?")  # A remark, as opposed to an option in brackets.
_SUBORDINATE = re.compile(r"\W*(?:because|since|as|(?:al)?though|while|whereas|despite)\b")
_CONJUNCTION = r"(?:because|since|but|even|(?:al)?though)\b"
_NEGATION = re.compile(r"\b(?:not|cannot|never|no|nothing|nor|than|instead of)\b|n['’]t")
# A clause with one of these is about real life, a part of the puzzle or a supposition.
_REMARK = re.compile(
    r"\b(?:real\w*|usual\w*|normal\w*|parts?|only one|if|would|may|might|for it|belief|idea|claim"
    r"|irrelevant|ignore|wrong|incorrect)\b"
)
_UNSURE = re.compile(r"\b(?:neither|whether|cannot (?:be )?(?:determine|tell|say|know)\w*)\b")
_CONCLUDES = re.compile(r"^\W*(?:so|therefore|thus|hence)\b|\b(?:answer|conclusion) is\b")
_RECONSIDERS = re.compile(r"\b(?:wait|actually|correction|i mean|on second thought|but)\b")
_STATES_ANSWER = re.compile(r"\W*(?:(?:th(?:e|is) statement|\w+) (?:is|must be) )?\w+\W*")


class _Said(NamedTuple):
    """What some sentences say of the options."""

    named: set[str]  # Those that are named, other than in a denial, a reason or a concession.
    asserted: set[str]  # Those of them that are stated as so, and not merely remarked on.

    @property
    def answer(self) -> str | None:
        """The option that is asserted, if no other is named."""
        return min(self.asserted) if len(self.named) == len(self.asserted) == 1 else None


def _sentences(text: str) -> list[str]:
    """Return a text's sentences and lines, in lower case and without Markdown or quotes."""
    plain = _DECORATION.sub("", text).lower()
    return [part.strip() for part in re.split(r"(?<=[.!?])\s|\n", plain) if re.search(r"\w", part)]


def _said(sentences: Sequence[str], option: str) -> _Said:
    """Return which options some sentences name and assert. `option` is a pattern for any option."""
    said = _Said(set(), set())
    for sentence in sentences:
        is_open = _UNSURE.search(sentence) or sentence.endswith("?")
        for clause in _CLAUSE_END.split(_IN_BRACKETS.sub("", sentence)):
            if not _SUBORDINATE.match(clause):
                words = re.findall(option, _NEGATION.split(clause)[0])
                said.named.update(words)
                said.asserted.update([] if is_open or _REMARK.search(clause) else words)
    return said


def _leading(sentence: str, option: str) -> str | None:
    """Return the option that stands bare at the start of a sentence, or None if none does."""
    after = rf"(?:[-–—,;:(]|[.!]*$|{_CONJUNCTION})(?! *(?:or |and )?{option})"
    found = re.match(rf"\W*({option}) *{after}", sentence)
    return found[1] if found else None


def read_one_word(text: str, options: Sequence[str]) -> Reading:
    """Return the option that a reply chooses, or None if it is unclear, and where that was read.

    If the reply has an answer line, only what follows the last one counts. A reply that opens with
    its answer means that answer, unless it goes on to assert the other in a second thought or a
    conclusion. Any other reply is read by a bare last word, or else by its conclusions.
    """
    option = rf"\b(?:{'|'.join(map(re.escape, options))})\b"
    # The prompt offers both answer lines, and a reply that repeats the offer has chosen neither.
    offer = rf"(?i)answer\W+{option}\W+or\W+answer\W+{option}"
    *before, last = ANSWER_LINE.split(re.sub(offer, "", without_tags(text)))
    if not (sentences := _sentences(last)):
        return Reading(None, "its text")
    first = _said(sentences[:1], option)
    conclusions = [each for each in sentences if _CONCLUDES.search(each)]
    if before:
        # The line may quote a solved example, and the reply's own conclusion come later.
        later = _said([each for each in conclusions if each != sentences[0]], option)
        if later.asserted - first.named:
            return Reading(None, "its answer line and its conclusion")
        sentences = sentences[:1]
        conclusions = [each for each in conclusions if each in sentences]
    opening = _leading(sentences[0], option)
    if opening or (first.answer and _STATES_ANSWER.fullmatch(sentences[0])):
        revisions = [*conclusions, *filter(_RECONSIDERS.search, sentences)]
        chosen = {opening or first.answer, *_said(revisions, option).asserted}
        chosen.update(filter(None, (_leading(each, option) for each in sentences)))
        where = "its answer line" if before else "its first sentence"
        return Reading(chosen.pop() if len(chosen) == 1 else None, where)
    if len(sentences) == 1:
        return Reading(first.answer, "its answer line" if before else "its text")
    if (word := sentences[-1].strip(".!'() ")) in options:
        return Reading(word, "its last word")
    if conclusions and not any(map(_UNSURE.search, sentences[sentences.index(conclusions[-1]) :])):
        return Reading(_said(conclusions, option).answer, "its conclusion")
    return Reading(None, "its text")
