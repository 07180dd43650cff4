"""The exception that users see, and helpers that word its messages."""

from collections.abc import Collection
from difflib import get_close_matches


class StudyError(Exception):
    """An error that the user can fix, such as a bad config or data file.

    It is shown without a traceback, so its message names the place, the cause and the way out.
    """


def excerpt(text: str, width: int = 80) -> str:
    """Return a text in double quotes and on one line, for use in an error message.

    A text of over `width` characters is cut there, and "..." is added.
    """
    line = " ".join(text[: 4 * width].split())
    return f'"{line}"' if len(line) <= width else f'"{line[:width]}..."'


def unknown(sort: str, name: object, known: Collection[str]) -> str:
    """Return a message which says that a name is unknown, and suggests the closest known name or
    else lists them all.

    `sort` says what the name is of, such as "condition".
    """
    close = get_close_matches(str(name), list(known), n=1)
    advice = f'Did you mean "{close[0]}"?' if close else f"Choose from {', '.join(known)}."
    return f'unknown {sort} "{name}". {advice}'
