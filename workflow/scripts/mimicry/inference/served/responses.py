"""Read a server's response, whole or streamed, as a reply."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from mimicry.core.replies import Reply, Stop

_STOPS: dict[Stop, re.Pattern[str]] = {
    "end": re.compile("stop|stop_sequence|eos|eos_token|end_turn"),
    "length": re.compile("length|model_length|max_tokens|model_context_window_exceeded"),
    "filtered": re.compile("content_filter.*|refusal|safety|sensitive"),
}
_SERVER_FAULTS = ("error", "abort", "network_error", "insufficient_system_resource")
_FILTER_ERROR = re.compile(
    r'"(content_filter|content_policy_violation)"'  # Azure and OpenRouter.
    r"|data_?inspection_?failed"  # DashScope.
    r'|"flagged_input"|flagged as potentially violating',  # OpenRouter and OpenAI.
    re.IGNORECASE,
)
# OpenAI's reasoning models can give this error in place of a reply that ran out of tokens.
_SPENT_BUDGET = re.compile(r"could not finish the message because max_", re.IGNORECASE)
# What reading a response of the wrong shape can raise.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


class Completion(NamedTuple):
    """A server's reply, with the details of its response that our checks on the server need."""

    reply: Reply
    fingerprint: str | None = None


def _text(content: Any) -> str:
    """Return a message's `content` as one string. It may be a string, None, which gives "", or a
    list of parts, whose text parts are joined and whose others, such as thinking, are left out.
    """
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type", "text") == "text")
    return "".join([content or ""])


def _stop(reason: str) -> Stop:
    """Return "end", "length" or "filtered" for a server's finish reason, such as "stop" or
    "max_tokens", and "unknown" for one that is not recognised.
    """
    return next((s for s, words in _STOPS.items() if words.fullmatch(reason.lower())), "unknown")


def completion_of(chunks: list[Any], streamed: bool) -> Completion | None:
    """Return a `Completion`, with the reply and its token counts, from a response's parsed JSON.

    `chunks` has the many objects of a stream, whose pieces of text are joined, or the one object
    of a whole response. Thinking that is sent apart is left out of the text, unless the reply
    ended normally with no other text.

    It returns None if the finish reason is a server's fault, or is missing from a stream or from a
    response with no text. Objects of the wrong shape can raise any of the `MALFORMED` errors.
    """
    choices = [c for chunk in chunks for c in chunk.get("choices") or () if not c.get("index")]
    turns = [
        c.get("delta" if streamed else "message") or {"content": c.get("text")} for c in choices
    ]
    text = "".join(_text(turn.get("content")) for turn in turns)
    thought = "".join(_text(t.get("reasoning_content") or t.get("reasoning")) for t in turns)
    reason = next((c["finish_reason"] for c in reversed(choices) if c.get("finish_reason")), "")
    if any(turn.get("refusal") for turn in turns):
        reason = "refusal"
    # Only a stream's finish reason shows that all of it came.
    if reason in _SERVER_FAULTS or not (reason or (text and not streamed)):
        return None
    # A server that waits for a think block which never closes puts the whole reply in one.
    if not text.strip() and _stop(reason) == "end":
        text, thought = thought, ""

    def latest(field: str) -> Any:
        return next((chunk[field] for chunk in reversed(chunks) if chunk.get(field)), None)

    usage = latest("usage") or {}
    counts = (usage.get(f"{name}_tokens") for name in ("prompt", "completion", "total"))
    prompt_tokens, reply_tokens, total = (n if isinstance(n, int) and n else None for n in counts)
    # Some servers leave thinking out of the reply's own count, and have it in the total.
    written = max(reply_tokens or 0, total - prompt_tokens if total and prompt_tokens else 0)
    hidden = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    # No budget is spent by a reply for which the server counted no token.
    unspent = _stop(reason) == "length" and prompt_tokens and not (written or text or thought)
    reply = Reply(
        # A cut can leave half of a surrogate pair, and a stream can part the halves.
        text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
        "unknown" if unspent else _stop(reason),
        prompt_tokens,
        written or None,
        finish_reason=reason,
        reported_model=latest("model") and str(latest("model")),
        served_by=latest("provider") and str(latest("provider")),
        thought=bool(thought.strip() or hidden or written > (reply_tokens or written)),
    )
    return Completion(reply, latest("system_fingerprint"))


def completion_in_error(error: str) -> Completion | None:
    """Return a `Completion` with no text if a server's error is really how a reply ended.

    The reply is "filtered" if a content filter refused the request, and truncated if the model
    spent its budget before it wrote anything. Any other error gives None.
    """
    if _FILTER_ERROR.search(error):
        return Completion(Reply("", "filtered", finish_reason="content_filter"))
    if _SPENT_BUDGET.search(error):
        return Completion(Reply("", "length", finish_reason="max_tokens"))
    return None


def read_response(status: int, body: str) -> Completion | None:
    """Return the `Completion` in an HTTP response that was not streamed, given its status and body.

    An error with a status of 2xx, 400 or 403 is read by `completion_in_error`. Any other error,
    malformed JSON or an unfinished reply gives None.
    """
    if 200 <= status < 300:
        with suppress(*MALFORMED):
            if error := (whole := json.loads(body)).get("error"):
                return completion_in_error(json.dumps(error))
            return completion_of([whole], streamed=False)
    return completion_in_error(body) if status in (400, 403) else None
