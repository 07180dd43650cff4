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
# What reading a response of the wrong shape can raise.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


class Completion(NamedTuple):
    """A server's reply, with the details of its response that our checks on the server need."""

    reply: Reply
    tokens_with_thinking: int = 0  # Some servers leave thinking out of the reply's own count.
    thought_apart: bool = False  # Such thinking may not count against the budget.
    fingerprint: str | None = None


def _text(content: Any) -> str:
    """Return the text of a message's content, leaving out any parts that hold its thinking."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type", "text") == "text")
    return "".join([content or ""])


def _stop(reason: str) -> Stop:
    """Translate a server's finish reason into ours, or into `unknown`."""
    return next((s for s, words in _STOPS.items() if words.fullmatch(reason.lower())), "unknown")


def completion_of(chunks: list[Any], streamed: bool) -> Completion | None:
    """Return the reply in a response's JSON objects, or None if the server did not finish it.

    A stream has many objects, whose pieces of text are joined. A whole response has one.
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
    text = text if text.strip() or _stop(reason) != "end" else thought

    def latest(field: str) -> Any:
        return next((chunk[field] for chunk in reversed(chunks) if chunk.get(field)), None)

    usage = latest("usage") or {}
    counts = (usage.get(f"{name}_tokens") for name in ("prompt", "completion", "total"))
    prompt_tokens, reply_tokens, total = (n if isinstance(n, int) and n else None for n in counts)
    reply = Reply(
        # A cut can leave half of a surrogate pair, and a stream can part the halves.
        text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
        _stop(reason),
        prompt_tokens,
        reply_tokens,
        finish_reason=reason,
        reported_model=latest("model") and str(latest("model")),
        served_by=latest("provider") and str(latest("provider")),
    )
    written = max(reply_tokens or 0, total - prompt_tokens if total and prompt_tokens else 0)
    hidden = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    apart = bool(thought or hidden or written > (reply_tokens or 0))
    return Completion(reply, written, apart, latest("system_fingerprint"))


def filtered(error: str) -> Completion | None:
    """Return an empty reply that is marked `filtered` if the error is a content filter's."""
    withheld = Completion(Reply("", "filtered", finish_reason="content_filter"))
    return withheld if _FILTER_ERROR.search(error) else None


def read_response(status: int, body: str) -> Completion | None:
    """Return the reply in a response that was not streamed, or None if it has no finished one."""
    if 200 <= status < 300:
        with suppress(*MALFORMED):
            if error := (whole := json.loads(body)).get("error"):
                return filtered(json.dumps(error))
            return completion_of([whole], streamed=False)
    return filtered(body) if status in (400, 403) else None
