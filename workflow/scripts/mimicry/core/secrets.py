"""Keep keys, and the folders of a user's files, out of all that is printed or stored.

A config names a secret as `${VARIABLE}`. Any other text that could be one is moved to a variable
as the config is read. Jobs inherit that, and only a request and the cache's hash see its value.
"""

import os
import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from mimicry.core.errors import StudyError
from mimicry.core.seeding import digest

_PREFIX = "MIMICRY_HIDDEN_"
VARIABLE = re.compile(r"\$\{(\w+)\}")
# The fields of a request whose text says how a model is run, and so is recorded.
_OPEN_FIELDS = {
    "model",
    "token_parameter",
    "chat_template_kwargs",
    "reasoning_effort",
    "effort",
    "type",
    "verbosity",
    "service_tier",
    "order",
    "only",
    "ignore",
    "quantizations",
    "sort",
    "stop",
}
_OPEN_SEGMENT = re.compile(
    r"|v\d(beta|alpha)?\d?|api|openai|deployments|compatible-mode|chat|completions"
)
# Many keys are valid names for a variable, but none is issued in this form.
_WORD = r"(?:[A-Z]{1,14}|[a-z]{1,14}|\d)\d{0,2}"
_SURELY_A_NAME = re.compile(rf"{_WORD}(?:_{_WORD})*")


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    """Return a copy of nested dicts and lists with `change` applied to every string value.

    Keys and other values stay as they are, and tuples become lists.
    """
    if isinstance(value, dict):
        return {name: _each_text(inner, change) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value


def _hide(text: str) -> str:
    """Move a text into an environment variable, and return the `${VARIABLE}` that stands for it.

    A text that already holds a `${VARIABLE}` is returned unchanged.
    """
    if VARIABLE.search(text):
        return text
    name = _PREFIX + digest(text)[:8].upper()  # It changes with the value, so that jobs rerun.
    os.environ[name] = text
    return f"${{{name}}}"


def hide_name(name: str) -> str:
    """Return an environment variable's name unchanged if it surely is one, as OPENAI_API_KEY is.

    Any other text may be an API key pasted by mistake. It is moved into a new environment variable,
    and a `${VARIABLE}` placeholder is returned.
    """
    return name if _SURELY_A_NAME.fullmatch(name) else _hide(name)


def hide_texts(fields: Any) -> Any:
    """Return a copy of an API request's fields, with possible secrets replaced by placeholders.

    Each non-empty string is moved into an environment variable and replaced by `${VARIABLE}`,
    unless it holds one already or is under a key that is known to be harmless, such as `model`.
    """
    if isinstance(fields, dict):
        return {k: inner if k in _OPEN_FIELDS else hide_texts(inner) for k, inner in fields.items()}
    if isinstance(fields, list):
        return list(map(hide_texts, fields))
    return _hide(fields) if isinstance(fields, str) and fields else fields


def hide_url(url: str) -> str:
    """Return the URL with a `${VARIABLE}` for each unfamiliar segment of its path.

    Such a segment may be an API key, so it is moved into that environment variable. The host, the
    query and usual segments such as "v1" stay.
    """
    parts = urlsplit(url)
    segments = (s if _OPEN_SEGMENT.fullmatch(s) else _hide(s) for s in parts.path.split("/"))
    return parts._replace(path="/".join(segments)).geturl()


def _value(variable: re.Match[str]) -> str:
    """Return the value of a matched `${VARIABLE}`, or raise `StudyError` if it is not set."""
    if (name := variable[1]) not in os.environ:
        withheld = "stands for a text that could be a key. Set it to that text"
        what = withheld if name.startswith(_PREFIX) else "is not set"
        raise StudyError(f"The config names the environment variable {name}, which {what}.")
    return os.environ[name]


def revealed(value: Any) -> Any:
    """Return nested dicts, lists or a string with each `${VARIABLE}` replaced by its value.

    Raises `StudyError` if one of those environment variables is not set.
    """
    return _each_text(value, lambda text: VARIABLE.sub(_value, text))


def pinned(value: Any) -> Any:
    """Return nested dicts, lists or a string with each `${VARIABLE}` named after its value's hash.

    The result changes when a variable's value does, and shows no value. An unset variable stays.
    """

    def rename(variable: re.Match[str]) -> str:
        return _hide(os.environ.get(variable[1], variable[0]))

    return _each_text(value, lambda text: VARIABLE.sub(rename, text))


def secrets_in(value: object) -> list[str]:
    """Return the values of all `${VARIABLE}`s in a structure, so that messages can omit them.

    A leading "Bearer " is removed from each. Raises `StudyError` if a variable is not set.
    """
    return [_value(found).removeprefix("Bearer ") for found in VARIABLE.finditer(str(value))]


def without_folders(value: Any) -> Any:
    """Return a copy of nested dicts, lists or a string, with absolute paths cut to their last part.

    A string counts as one if it starts with a slash and has another. Relative paths and keys stay.
    """
    return _each_text(
        value, lambda text: PurePosixPath(text).name if re.match("/.*/", text) else text
    )
