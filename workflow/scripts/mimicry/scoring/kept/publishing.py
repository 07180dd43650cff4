"""Decide which replies may be published with their text. A reply can quote any of its prompt."""

from collections.abc import Mapping
from typing import Any

from mimicry.core.seeding import digest
from mimicry.data.catalog import FILLERS
from mimicry.prompts.conditions import CONDITIONS
from mimicry.settings import Task

HASHED = ("answer", "group", "committed")  # The analysis asks only whether two of these are equal.
_EMPTIED = ("reply", "record", "expected", "reason")


def is_public(out_of_domain: Mapping[str, Any]) -> bool:
    """Whether this out-of-domain text may be quoted. A user's file or `dataset` may be private."""
    return FILLERS[out_of_domain["source"]].quotable and not out_of_domain.get("dataset")


def may_publish(task: Task, condition: str, shared: Mapping[str, Any]) -> bool:
    """Whether a task's prompts under a condition hold nothing of a dataset, user's file or plugin.

    `shared` has the study's `out_of_domain` and `definitions`, where its prompts show those.
    """
    if not task.has_demonstrations:  # Its prompts hold only our own puzzles.
        return True
    known = CONDITIONS.get(condition)
    if task.source != "builtin" or known is None or known.from_plugin:
        return False
    if known.needs_filler:
        return "out_of_domain" in shared and is_public(shared["out_of_domain"])
    return not (known.definitions and shared.get("definitions"))


def hashed(text: str | None) -> str | None:
    """A short digest, which tells two texts apart without quoting either."""
    return text and digest(text)[:16]


def without_text(row: dict[str, Any]) -> dict[str, Any]:
    """A reply's scores alone. Columns that quote the prompt are emptied, or hashed if compared."""
    if row["expected"] is None:  # Its text is gone already.
        return row
    return row | dict.fromkeys(_EMPTIED) | {name: hashed(row[name]) for name in HASHED}
