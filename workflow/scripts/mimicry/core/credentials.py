"""Tell a credential from a setting, and take credentials out of records and messages.

A credential opens a server's door and decides no reply, so no cache key or record holds it. Where
a name leaves doubt, it counts as a setting: that can cost requests, but gives no stale reply.
"""

import re
from collections.abc import Iterable
from typing import Any

from mimicry.core.secrets import VARIABLE

REDACTED = "[key]"
_CREDENTIAL = r"(?:key|token|secret|password|credentials?|auth|authorization)"
# A field has no other words than these, since `eos_token` or `routing_key` may decide a reply.
_FIELD = re.compile(
    rf"(?i)(?:(?:x|api|app|access|auth|bearer|client|secret|session|subscription)[-_]?)*{_CREDENTIAL}"
)
_NAMES_A_SETTING = r"(?:.*_)?(?:model|deploy|lora|adapter|rout|stop|eos|bos)"
_VARIABLE_NAME = re.compile(rf"(?i)(?:.*API_?KEY|(?!{_NAMES_A_SETTING})(?:.*_)?{_CREDENTIAL})_?\d*")
_PIECE = 10  # So many letters and digits of a key, in a row, show that a word holds it.


def without_credentials(value: Any, placeholder: str = "${KEY}") -> Any:
    """Return a copy of nested dicts, lists or a string that is the same for any credentials.

    A text under a name such as `api_key` is left out, and so is a dict that held nothing else. A
    variable with a name such as `${MY_TOKEN}` becomes `placeholder`.
    """
    if isinstance(value, dict):
        kept = {
            name: without_credentials(inner, placeholder)
            for name, inner in value.items()
            if not (isinstance(inner, str) and _FIELD.fullmatch(str(name)))
        }
        return {name: inner for name, inner in kept.items() if inner != {} or value[name] == {}}
    if isinstance(value, list | tuple):
        return [without_credentials(inner, placeholder) for inner in value]
    if isinstance(value, str):
        return VARIABLE.sub(
            lambda v: placeholder if _VARIABLE_NAME.fullmatch(v[1]) else v[0], value
        )
    return value


def without_copies(text: str, keys: Iterable[str]) -> str:
    """Return a text with "[key]" in place of each exact copy of any of the keys."""
    for key in sorted(filter(None, keys), key=len, reverse=True):
        text = text.replace(key, REDACTED)
    return text


def redacted(text: str, keys: Iterable[str]) -> str:
    """Return a server's message with "[key]" in place of every word that shows any of the keys.

    A server may escape a key's punctuation or cut it short. So a word is also replaced if it shares
    a long run of letters and digits with a key.
    """

    def bare(word: str) -> str:
        return re.sub(r"\\u\w{4}|%\w\w|&#?\w+;|[\W_]", "", word)

    keys = list(keys)
    pieces = {
        key[start : start + _PIECE]
        for key in map(bare, keys)
        if len(key) > _PIECE // 2
        for start in range(max(len(key) - _PIECE, 0) + 1)
    }

    def replace(word: re.Match[str]) -> str:
        letters = bare(word[0])
        return REDACTED if any(piece in letters for piece in pieces) else word[0]

    return re.sub(r"""[^\s"',]+""", replace, without_copies(text, keys))
