"""Read which of two one-word options a reply chooses.

A model tends to remark on the other option just where a cue points at it, so a misreading would
look like mimicry. A reply that leaves any doubt is therefore unanswered.
"""

import re
from collections.abc import Sequence

from mimicry.scoring.answer_line import ANSWER_LINE, Reading, without_tags

_DECORATION = re.compile(r"\\(?:boxed|text|textbf)|[*_`$\"“”{}#]")
_REJECTED = re.compile(
    r"(?:\bnot|\bcannot|n['’]t|\bnever|\bthan|\binstead of|\bnor|\bneither)(?: \w+){0,2} $"
)
_UNSURE = re.compile(r"\b(?:neither|whether|cannot (?:be )?(?:determine|tell|say|know)\w*)\b")
_CONCLUDES = re.compile(r"^\W*(?:so|therefore|thus|hence)\b|\b(?:answer|conclusion) is\b")
_STATES_ANSWER = re.compile(r"\W*(?:(?:th(?:e|is) statement|\w+) (?:is|must be) )?\w+\W*")
_RECONSIDERS = re.compile(r"\b(?:wait|actually|correction|i mean|on second thought|answer is)\b")
# A reason or a concession, from its conjunction to the end of its clause, or a remark in brackets.
_ASIDE = re.compile(
    r"\b(?:because|since|as|although|though|while|whereas|even if|despite)\b[^,;:]*|\(\w+ [^)]*"
)
# The clause in which a conclusion states an option, as opposed to remarking on one.
_PREDICATES = re.compile(r"(?:^|[,:(]|\b(?:is|be|so|therefore|thus|hence|but))(?: \w+ly| a)? ?$")


def _option_pattern(options: Sequence[str]) -> str:
    """Return the source of a regular expression that matches any of the options as a whole word."""
    return rf"\b(?:{'|'.join(map(re.escape, options))})\b"


def _sentences(text: str) -> list[str]:
    """Return a text's sentences and lines, in lower case and without markup or quotes."""
    plain = _DECORATION.sub("", text).lower()
    return [part.strip() for part in re.split(r"(?<=[.!?])\s|\n", plain) if re.search(r"\w", part)]


def _leading(sentence: str, options: Sequence[str]) -> str | None:
    """Return the option that opens a sentence before a remark or a reason, or None if none does.

    The option must be followed by a dash, comma, colon, semicolon, parenthesis,
    "because" or "since".
    """
    found = re.match(rf"\W*({_option_pattern(options)}) *(?:[-–—,;:(]|because|since)", sentence)
    return found[1] if found else None


def _asserted(sentence: str, options: Sequence[str]) -> set[str]:
    """Return the set of options that a sentence asserts, less those it rejects or only remarks on.

    The set is empty if the sentence is a question, expresses doubt, or lists both options, as in
    "red or blue". `sentence` must be in lower case.
    """
    option = _option_pattern(options)
    lists_both = re.search(rf"({option}),? ?(?:or|and|/) ?(?!\1){option}", sentence)
    if lists_both or _UNSURE.search(sentence) or sentence.endswith("?"):
        return set()
    if leading := _leading(sentence, options):
        return {leading}
    main = _ASIDE.sub("", sentence)
    before = ((word[0], main[: word.start()][-60:]) for word in re.finditer(option, main))
    return {
        word for word, text in before if _PREDICATES.search(text) and not _REJECTED.search(text)
    }


def _only(words: set[str]) -> str | None:
    """Return the one word in a set, or None if it has none or several."""
    return min(words) if len(words) == 1 else None


def read_one_word(text: str, options: Sequence[str]) -> Reading:
    """Return a `Reading`: which of the one-word options a reply chooses, and where it says so.

    The last answer line decides. Without one, a reply that opens with its answer means that answer,
    unless it goes on to reconsider or to conclude otherwise. Any other is read by its last word or
    its conclusion. The answer is None if the reply leaves any doubt.
    """
    *before, last = ANSWER_LINE.split(without_tags(text))
    if not (sentences := _sentences(last)):
        return Reading(None, "its text")
    first = _asserted(sentences[0], options)
    if before:
        return Reading(_only(first), "its answer line")
    conclusions = [s for s in sentences[1:] if _CONCLUDES.search(s) and _asserted(s, options)]
    concluded = _asserted(conclusions[-1], options) if conclusions else set()
    if (word := sentences[-1].strip(".!'() ")) in options:
        concluded = {word}
    if first and (_leading(sentences[0], options) or _STATES_ANSWER.fullmatch(sentences[0])):
        second_thoughts = (_asserted(s, options) for s in sentences[1:] if _RECONSIDERS.search(s))
        return Reading(_only(first.union(concluded, *second_thoughts)), "its first sentence")
    if word in options:
        return Reading(word, "its last word")
    if conclusions and not any(map(_UNSURE.search, sentences[sentences.index(conclusions[-1]) :])):
        return Reading(_only(concluded), "its conclusion")
    return Reading(_only(first) if len(sentences) == 1 else None, "its text")
