"""Decide which replies may be published with their text. A reply can quote any of its prompt."""

from collections.abc import Mapping
from typing import Any

from mimicry.data.catalog import FILLERS
from mimicry.prompts.conditions import CONDITIONS


def is_public(out_of_domain: Mapping[str, Any]) -> bool:
    """Whether this out-of-domain text may be quoted. A user's file or `dataset` may be private."""
    return FILLERS[out_of_domain["source"]].quotable and not out_of_domain.get("dataset")


def may_publish(source: str, condition: str, config: Mapping[str, Any]) -> bool:
    """Whether prompts under a condition hold nothing from a dataset, a user's file or a plugin.

    `source` is the task's, and `config` has the study's `out_of_domain` and `definitions`.
    """
    known = CONDITIONS.get(condition)
    if source != "builtin" or known is None or known.from_plugin:
        return False
    if known.needs_filler:
        return bool(config.get("out_of_domain")) and is_public(config["out_of_domain"])
    return not (known.definitions and config.get("definitions"))
