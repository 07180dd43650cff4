"""What a model replied, as it passes from inference to scoring."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import msgspec

from mimicry.core.records import PromptKey

Stop = Literal["end", "next_question", "loop", "length", "filtered", "unknown"]
_BLANK = re.compile(r"(?:</?think>|\s)*")


@dataclass(frozen=True)
class Reply:
    """What a model wrote for one prompt, why it stopped, and what was measured of it."""

    text: str
    stop: Stop
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    reference_logprob: float | None = None
    option_logprobs: tuple[float, ...] = ()
    finish_reason: str | None = None  # In a server's own words.
    reported_model: str | None = None  # The id that a server gave.
    served_by: str | None = None  # Its provider or software, where that can change a reply.
    thought: bool = False  # Whether a server said that it thought, apart from the text.
    # In the cache, the key of the versions of the software that wrote it.
    software: str | None = field(default=None, compare=False)

    @property
    def is_empty(self) -> bool:
        """Whether the reply has no text or thought, although no budget or filter ended it."""
        return self.stop in ("end", "unknown") and bool(_BLANK.fullmatch(self.text))

    def within(self, budget: int) -> Self:
        """Return the reply, with `stop` set to "length" if it has exactly `budget` tokens.

        Only a `stop` of "end" or "unknown" is changed. Some servers report a normal ending, or
        none, for a reply that they cut off.
        """
        cut = self.reply_tokens == budget and self.stop in ("end", "unknown")
        return replace(self, stop="length") if cut else self


class Result(msgspec.Struct, frozen=True):
    """A reply with the prompt set and item that it answers, and the model's committed answer."""

    key: PromptKey = msgspec.field(name="cell")
    item: str
    reply: Reply
    chosen: int | None = None  # The option that a local model commits to, by its position.
    follow_up: str | None = None  # A served model's second reply. Empty if none was needed.
