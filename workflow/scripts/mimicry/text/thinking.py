"""A reasoning model's think block, which neither the stop rule nor the scorer may read."""

import re

_NAME = "(?:seed:)?think|thinking|thought|reasoning"
_OPENING = re.compile(
    rf"<(?:{_NAME})>|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>"
    r"|<\|channel\|>analysis<\|message\|>|<\|channel>thought"
    r"|\A\s*(?:\[THINK\]|analysis(?=[A-Z]))"  # Later on, these could be a marker or a word.
)
_CLOSING = re.compile(
    rf"</(?:{_NAME})>|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>|\[/THINK\]|<channel\|>"
    r"|<\|channel\|>final<\|message\|>|assistantfinal"  # With special tokens, and without.
)


def think_block(text: str) -> tuple[int, int | None]:
    """Return the character offsets at which a reply's first think block, such as
    <think>...</think>, begins and ends, with its tags included.

    They are (0, 0) if it has none, and the end is None if the block never closes. A closing tag
    alone ends a block that begins at 0, because a chat template may have opened it in the prompt.
    """
    closing = _CLOSING.search(text)
    opening = _OPENING.search(text, 0, closing.start() if closing else len(text))
    start = opening.start() if opening else 0
    return start, closing.end() if closing else None if opening else 0


def answer_start(text: str) -> int | None:
    """Return the character offset in a reply just after its first think block, such as
    <think>...</think>: 0 if it has none, and None if the block is still open.
    """
    return think_block(text)[1]


def opened_by(prompt: str) -> str:
    """Return the tag that opens a think block, such as <think>, if a prompt ends with one, and
    otherwise an empty text.

    Some chat templates add such a tag.
    """
    end = prompt.rstrip()[-40:]
    tags = (end[start:] for start in range(len(end)))
    return next((tag.strip() for tag in tags if _OPENING.fullmatch(tag)), "")
