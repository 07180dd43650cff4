"""Tell a credential from a setting, and take credentials out of records and messages.

A credential opens a server's door and decides no reply, so no cache key or record holds it. Where
a name leaves doubt, it counts as a setting: that can cost requests, but gives no stale reply.
"""

import re
from collections.abc import Iterable
from typing import Any

from mimicry.core.secrets import VARIABLE

REDACTED = "[key]"
# Names that can only be those of a credential.
_SURE = re.compile(
    r"api[-_]?key|secret|password|credential|authorization|access[-_]?(?:key|token)"
    r"|(?:hf|auth|bearer|session)[-_]?token",
    re.IGNORECASE,
)
_BARE = ("key", "token", "auth")
# Names that may be, although `routing_key` or `eos_token` would decide a reply.
_LIKELY = re.compile(
    r"(?!.*(?:model|deploy|checkpoint|lora|adapter|rout|stop|eos|bos))(?:.*[-_])?(?:key|token|auth)",
    re.IGNORECASE,
)
_HOLDS_CREDENTIALS = re.compile(r"|decoding|auth\w*|\w*headers", re.IGNORECASE)
_PIECE = 10  # So many letters and digits of a key, in a row, show that a word holds it.


def _names_a_credential(variable: str, text: str, field: str) -> bool:
    """Return whether a variable holds a credential, given the text and the field that it is in."""
    fitting_place = text.startswith(("http:", "https:", "Bearer ")) or _LIKELY.fullmatch(field)
    likely = fitting_place and _LIKELY.fullmatch(variable)
    return bool(likely or _SURE.search(variable) or variable.lower() in _BARE)


def without_credentials(value: Any, placeholder: str = "${KEY}", field: str = "") -> Any:
    """Return a copy of nested dicts, lists or a string that is the same for any credentials.

    A text under a name such as `api_key` is left out, and so is a dict that held nothing else. A
    variable that holds a credential becomes `placeholder`. `field` is the name that `value` is
    under: a bare `key` or `token` counts only at the top of a request, or under one like `auth`.
    """
    if isinstance(value, dict):
        bare = _BARE if _HOLDS_CREDENTIALS.fullmatch(field) else ()
        kept = {
            name: without_credentials(inner, placeholder, str(name))
            for name, inner in value.items()
            if not (isinstance(inner, str) and (_SURE.search(str(name)) or name in bare))
        }
        return {name: inner for name, inner in kept.items() if inner != {} or value[name] == {}}
    if isinstance(value, list | tuple):
        return [without_credentials(inner, placeholder, field) for inner in value]
    if isinstance(value, str):
        return VARIABLE.sub(
            lambda found: placeholder if _names_a_credential(found[1], value, field) else found[0],
            value,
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
