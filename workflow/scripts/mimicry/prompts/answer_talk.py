"""Recognise a sentence of a chain that announces the answer, or judges an option by its label."""

import re

from mimicry.core.records import LETTERS, Example

_DECORATION = re.compile(r"[*_`${}]|\\boxed")
_BEST = "(?:correct|right|best|final)"
_IS = "(?:is|was|(?:must|would|should|will|has to) be)"
_SO = r"(?i:so|thus|hence|therefore|only|but|it is|it must be|leaves|leaving|go with)\W+"

_ANNOUNCEMENTS = (
    rf"(?:^|\b(?:the|my|our|so|{_BEST})\W+)answer"
    rf"(?: here| to th\w+ question|, \w+,)? ?(?::|{_IS}\b)",
    rf"\b{_IS} the (?:{_BEST} )?answer\W*$",
    r"\b(?:answer|ans)\b ?[:=-]|^\W*(?:answer|ans)\b\W*(?:is\W*)?\w{1,9}\W*$|^#{4}|\bans\.? is\b",
    r"\bcorrect (?:answer|option|choice)\b",
    r"\b(?:first|second|third|fourth|fifth|last) (?:answer|option)\b",
    r"\b(?:answer|option|choice)s? [(#]?\d\b",
)
# In these, @ stands for an option's letter.
_LABELS = (
    rf"\b(?i:answer|option|choice|choose|select|pick)s?(?::| {_IS})? @\b",
    r"\b(?i:answer|ans|option)\W{0,3}(?i:is\W{1,3})?@\W*$",
    rf"\b@ is (?:not |the )?(?:incorrect|wrong|{_BEST}(?: answer| option| choice|\W*$| because))",
    r"(?:^|\s)[(\[](?i:@)[)\]]|^@\)",
)
_BARE_LETTERS = (
    rf"(?:^|\b{_SO})@\W*$",
    rf"^(?:{_SO})*(?:(?!A )@ |A (?:is|does|follows|fails|must|can|would)\b)",
)
_CAPITAL = re.compile(r"(?<=[^.?!] )A\b|\bA(?= is\b)|\b[B-Z]\b")  # Not the article "A".


def talks_of_the_answer(sentence: str, example: Example) -> bool:
    """Return whether a sentence of an example's chain announces the answer, or refers to an option
    by its label.

    Examples are "So the answer is (C)" and "Option B goes too far". A bare letter counts as a label
    only if the example's premises do not use it as a name, as in "team B".
    """
    sentence = _DECORATION.sub("", sentence).strip()
    letter = f"[{LETTERS[: max(len(example.options), 1)]}]"
    names = {"I", *_CAPITAL.findall(" ".join(example.given))}
    patterns = _LABELS + (_BARE_LETTERS if names.isdisjoint(re.findall(r"\w+", sentence)) else ())
    return any(re.search(pattern, sentence, re.IGNORECASE) for pattern in _ANNOUNCEMENTS) or any(
        re.search(pattern.replace("@", letter), sentence) for pattern in patterns
    )
