"""The part of a reply that is scored, and the line on which it states its answer."""

import re
from typing import NamedTuple

from mimicry.text.thinking import think_block

ANSWER_LINE = re.compile(
    r"(?<![a-z])(?<!wrong )(?<!incorrect )(?<!other )(?<!tempting )"
    r"answer[ *_\"']{0,6}[:：]"
    r"|\"(?:choice|formula)\":"  # Keys in JSON.
    r"|^[ #*_]{0,9}(?:(?:the |my )?(?:final|correct) )?answer[ *_]{0,6}(?:$|[-–—=→]>? )",
    re.IGNORECASE | re.MULTILINE,
)
_SPECIAL_TOKEN = re.compile(r"<[|｜][\w▁]{1,30}[|｜]>|</s>|<(?:end_of_turn|eos)>")
_ANSWER_TAG = re.compile(r"<(/?)(?:final_)?answer>", re.IGNORECASE)


class Reading(NamedTuple):
    """The answer that the scorer read in a reply, or None if it found none, with a phrase that says
    where it looked.
    """

    answer: str | None
    where: str


def visible(text: str) -> str:
    """Return a reply without its think block, or an empty text if that block never closes."""
    start, end = think_block(text)
    return "" if end is None else f"{text[:start]}\n{text[end:]}".strip()


def without_tags(text: str) -> str:
    """Return a reply without the special tokens that some servers show, and with an <answer> tag
    rewritten as an "Answer:" line.
    """
    text = _ANSWER_TAG.sub(lambda tag: "\n" if tag[1] else "\nAnswer: ", text)
    return _SPECIAL_TOKEN.sub("\n", text).strip()


def before_answer_line(text: str) -> str:
    """Return the part of a reply before its first answer cue, such as "Answer:", or all of it if it
    has none.
    """
    return ANSWER_LINE.split(text, maxsplit=1)[0]
