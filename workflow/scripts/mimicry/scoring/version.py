"""Name the version of the scorer, so that scores of two versions are never mixed.

It matters where scores are kept without their text, and so cannot be scored again.
"""

from functools import cache
from pathlib import Path

from mimicry.core.seeding import digest

# Raise VERSION with any change that can give a reply to one of the paper's tasks other scores.
# Then, as after any other edit to the scorer's files, set SOURCE to what `source_digest` gives.
VERSION = "4"
SOURCE = "2325e61b"

PLUGIN_SCORERS: dict[str, str] = {}  # For a plugin's kind with `matches`, a digest of its file.
_LIBRARY = Path(__file__).parents[1]
_PACKAGES = ("kinds", "logic", "scoring", "text")
_SCORE_NOTHING = ("experiment", "follow_up", "origin", "reply_log", "tables", "version")


@cache
def source_digest() -> str:
    """Return an 8-character hash of the source files that decide a reply's scores.

    It covers their whole text, so an edit to a comment or a docstring changes it too.
    """
    paths = (path for name in _PACKAGES for path in sorted((_LIBRARY / name).glob("*.py")))
    return digest([path.read_text("utf-8") for path in paths if path.stem not in _SCORE_NOTHING])[
        :8
    ]


def scorer_version(kind: str) -> str:
    """Return the scorer's version for the named kind of task, as a string such as "3".

    "+" and a hash are added if the scorer's files were edited without updating `SOURCE`, and again
    if a plugin compares this kind's answers. Such a scorer thus counts as a version of its own.
    """
    edited = source_digest() if source_digest() != SOURCE else None
    return "+".join(filter(None, [VERSION, edited, PLUGIN_SCORERS.get(kind)]))
