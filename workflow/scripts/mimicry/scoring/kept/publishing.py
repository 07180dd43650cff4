"""Decide which replies may be published with their text. A reply can quote any of its prompt."""

from collections.abc import Mapping
from typing import Any

from mimicry.core.records import NO_CUE, PROFILE
from mimicry.core.seeding import digest
from mimicry.data.catalog import FILLERS
from mimicry.prompts.conditions import CONDITIONS
from mimicry.puzzles.cues import CUES
from mimicry.settings import Task

HASHED = ("answer", "group", "committed")  # The analysis asks only whether two of these are equal.
_EMPTIED = ("reply", "record", "expected", "reason")


def is_public(out_of_domain: Mapping[str, Any]) -> bool:
    """Return whether the out-of-domain text that a config chooses may be quoted in published files.

    `out_of_domain` is that section of the config, as a dict. The result is False if its `source` is
    not marked quotable, as a user's file is not, or if its `dataset` key names a dataset in place
    of the default one. Either may be private.
    """
    return FILLERS[out_of_domain["source"]].quotable and not out_of_domain.get("dataset")


def may_publish(task: Task, condition: str, shared: Mapping[str, Any]) -> bool:
    """Return whether replies to a task under a condition may be published with their text.

    Replies to the profile's puzzles may, but see `without_plugins_cue`. Otherwise the task must be
    generated, the condition must be one of ours, and the prompts must show no private out-of-domain
    text and no definitions from a user's file. `shared` has the config's `out_of_domain` and
    `definitions`, where the task's prompts show those.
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
    """Return a 16-character hash of a text, to compare it without quoting it. None and "" stay."""
    return text and digest(text)[:16]


def without_text(row: dict[str, Any]) -> dict[str, Any]:
    """Return a row of scores without any text that could quote its prompt.

    `reply`, `record`, `expected` and `reason` become None. `answer`, `group` and `committed` become
    hashes, so that they can still be compared. A row that was stripped before is returned as it is.
    """
    if row["expected"] is None:  # Its text is gone already.
        return row
    return row | dict.fromkeys(_EMPTIED) | {name: hashed(row[name]) for name in HASHED}


def without_plugins_cue(row: dict[str, Any]) -> dict[str, Any]:
    """Return a row of the profile's scores, without its puzzle and reply if a plugin wrote its cue.

    Its answers stay, since they are our own words. Any other row is returned as it is.
    """
    cue = CUES.get(row["cue"])
    if row["task"] != PROFILE or row["cue"] == NO_CUE or (cue and not cue.from_plugin):
        return row
    return row | dict.fromkeys(("puzzle", "reply", "record"))
