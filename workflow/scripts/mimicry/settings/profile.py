"""The keys of the profile."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from mimicry.core.records import PROFILE
from mimicry.settings.base import OPERATIONAL, Settings
from mimicry.settings.tasks import GeneratedTask, Task
from mimicry.settings.values import NUMBER, Budget, Several, Whole

Mode = Literal["at_once", "reasoning"]
CROSSED = 8  # So many scenes have each wording with each order of rules and of options.


class Profile(Settings):
    scenes: Annotated[int, Field(ge=2, le=480), NUMBER] = 56
    """How many choices of names and words to ask about, each in 22 puzzles. A verdict needs a
    multiple of 8. Raising it changes no prompt."""
    depth: Annotated[int, Field(ge=1, le=8), NUMBER] = 1
    """How many steps lie between a puzzle's fact and its answer. Raise it for a model that scores
    100."""
    seed: Whole = 0
    """Another number gives other scenes, as for a pilot."""
    modes: Annotated[Several[Mode] | None, OPERATIONAL] = None
    """at_once, reasoning or both. By default a local model runs at_once, and a served one both."""
    max_new_tokens: Budget = 1536
    """The most tokens that a reply may have."""


class ProfileTask(Profile, GeneratedTask):
    """The profile as a task, whose draws are its scenes and whose conditions are its modes."""

    has_demonstrations = False

    name: Literal["profile"] = "profile"
    kind: Literal["profile"] = "profile"
    source: Literal["builtin"] = "builtin"


def task_from(settings: Mapping[str, Any]) -> Task:
    """Return a validated `Task`, or the profile's `ProfileTask`, from a dict of its settings."""
    return ProfileTask(**settings) if settings["kind"] == PROFILE else Task.of(**settings)
