"""Read an answer that is a few words of the model's own, and compare it with the right one."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal

from mimicry.core.records import Example
from mimicry.scoring.answer_line import ANSWER_LINE, Reading, without_tags
from mimicry.text.words import as_copied

_WRAPPED = re.compile(r"""[*_`$"“]++ ?(.+?)[*_`$"”]+\.?|\\boxed\{(.+)\}\.?|\((\w)\)\.?""")

_STATED = re.compile(r"\banswer is:?\s+", re.IGNORECASE)
_CURRENCY = r"(?:\\?[$€£] ?)?"
# With a leading zero it is a code, such as 007.
_NUMBER = re.compile(
    rf"([-+]?){_CURRENCY}(-?(?:[1-9]\d{{0,2}}(?:,\d{{3}})+|[1-9]\d*|0|(?=\.))(?:\.\d+)?){_CURRENCY}"
)


def _number(text: str) -> Decimal | None:
    """Return the number that a whole text spells, ignoring a currency sign and thousands
    separators, or None if it is no number.
    """
    found = _NUMBER.fullmatch(text.replace("−", "-").replace("{,}", ","))
    digits = (found[1].strip("+") + found[2]).replace(",", "") if found else ""
    return Decimal(digits) if re.fullmatch(r"-?[\d.]*\d", digits) else None


def _bare(answer: str) -> str:
    """Return an answer without the quotes, emphasis or LaTeX box around it, or the parentheses
    around a single character.
    """
    while wrapped := _WRAPPED.fullmatch(answer):
        answer = next(filter(None, wrapped.groups()))
    return answer


def read_short_answer(text: str, example: Example, symbols: Mapping[str, str]) -> Reading:
    """Return a `Reading`: the short free-text answer that a reply gives, and where.

    The answer is the line after the last answer cue, or what follows "answer is" on that line or,
    with no cue, on the last line. Failing those it is the whole of a one-line reply, and otherwise
    None. `example` and `symbols` are not used.
    """
    *before, last = ANSWER_LINE.split(without_tags(text))
    lines = re.sub(r"\A[*_]{1,6}\s", "", last).strip().split("\n")
    line = lines[0 if before else -1].strip()
    if (stated := _STATED.split(line))[1:]:
        return Reading(stated[-1] or None, "its stated answer")
    if before:
        return Reading(line or None, "its answer line")
    return Reading(line if len(lines) == 1 else None, "its text")


def same_answer(answer: str, expected: str) -> bool:
    """Return whether a short answer matches the expected one.

    Case, spacing, closing punctuation, quotes and emphasis may differ, and so may the way that a
    number is written. An answer of over 1,000 characters must match exactly.
    """
    if answer == expected or len(answer) > 1000:
        return answer == expected
    first, second = (as_copied(unicodedata.normalize("NFC", _bare(t))) for t in (answer, expected))
    return first == second or (_number(first) is not None and _number(first) == _number(second))
