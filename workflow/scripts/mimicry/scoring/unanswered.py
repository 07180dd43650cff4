"""Say why a reply is unanswered: it may hold a wrong sort of answer, or none that we can see."""

import re
from typing import Literal

from mimicry.core.replies import Reply
from mimicry.scoring.answer_line import ANSWER_LINE, without_tags
from mimicry.text.chains import read_chain

Cause = Literal["loop", "empty", "refused", "off_list", "unreadable"]

_REFUSES = re.compile(
    r"\bI(?:['’]m| am)? (?:can(?:not| not|['’]t)|won['’]t|will not|(?:not |un)able to"
    r"|(?:must|have to) (?:decline|refuse)|(?:decline|refuse))\b"
)
_OPENING = 200  # A refusal comes within so many characters, or on the last line.
_STATES = re.compile(r"\b(?:answer|conclusion) is\b|\\boxed", re.IGNORECASE)
_FORMULA = re.compile(r"[∀∃¬∧∨→↔⊕]|\b[A-Z]\w*\(\w")


def cause(reply: Reply, text: str, of_formula: bool) -> Cause:
    """Return why the scorer read no answer in a reply. `text` is what the scorer saw of it.

    It is "off_list" if the reply states an answer that is no single option: on an answer line, in
    a sentence such as "the answer is", or as the last step of a chain. Where the task asks for a
    formula, as `of_formula` says, so is one that does not parse.
    """
    text = without_tags(text)
    if reply.stop == "loop":
        return "loop"
    if reply.stop == "filtered" or any(
        map(_REFUSES.search, (text[:_OPENING], text.rpartition("\n")[2]))
    ):
        return "refused"
    if not text:
        return "empty"
    stated = (
        re.search(r"\w", rest) for cue in (ANSWER_LINE, _STATES) for rest in cue.split(text)[1:]
    )
    markers = [step.marker for step in read_chain(text)]
    concludes = len(markers) > 1 or markers == ["INFER"]
    if any(stated) or concludes or (of_formula and _FORMULA.search(text)):
        return "off_list"
    return "unreadable"
