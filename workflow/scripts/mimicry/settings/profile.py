"""The keys of the profile."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from mimicry.core.records import PROFILE
from mimicry.settings.base import OPERATIONAL, Settings
from mimicry.settings.tasks import GeneratedTask, Task
from mimicry.settings.values import NUMBER, Budget, Several, Whole, known

Mode = Literal["at_once", "reasoning"]
CROSSED = 8  # So many scenes have each wording with each order of options and of definitions.
MOST_DEPTH = 64

Depth = Annotated[int, Field(ge=1, le=MOST_DEPTH), NUMBER]


class Profile(Settings):
    scenes: Annotated[int, Field(ge=2, le=480), NUMBER] = 32
    """How many choices of names and words to ask about, each in 20 puzzles at each depth. A verdict
    needs a multiple of 8. Raising it changes no prompt."""
    depth: Annotated[Several[Depth], AfterValidator(lambda each: tuple(sorted(each)))] = (1, 2, 4)
    """The numbers of rules between a puzzle's fact and its answer, each up to 64. Adding one
    changes no other prompt."""
    cues: Several[Annotated[str, known("cue")]] | None = None
    """The cues to run: belief, examples, chain, definitions, or
    [one of your own](../docs/extending.md#add-a-cue). By default all, with those of plugins."""
    seed: Whole = 0
    """Another number gives other scenes, as for a pilot."""
    modes: Annotated[Several[Mode] | None, OPERATIONAL] = None
    """at_once, reasoning or both. By default a local model runs at_once, and a served one both."""
    max_new_tokens: Budget = 1536
    """The most tokens that a reply may have at depth 1."""
    tokens_per_step: Annotated[int, Field(ge=0, le=4096), NUMBER] = 64
    """The tokens that each further step of depth adds to that budget, or to a model's own."""


class ProfileTask(Profile, GeneratedTask):
    """The profile as a task, whose draws are its scenes and whose conditions are its modes."""

    has_demonstrations = False

    name: Literal["profile", "profile_first_design"] = "profile"
    kind: Literal["profile"] = "profile"
    source: Literal["builtin"] = "builtin"

    @property
    def listed_as(self) -> str:
        """Return "profile", which in a config also stands for kept scores of the first design."""
        return PROFILE


def task_from(settings: Mapping[str, Any]) -> Task:
    """Return a validated `Task`, or the profile's `ProfileTask`, from a dict of its settings."""
    return ProfileTask(**settings) if settings["kind"] == PROFILE else Task.of(**settings)
