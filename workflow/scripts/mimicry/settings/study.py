"""The config's top-level keys."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from mimicry.settings.base import Settings
from mimicry.settings.design import DEFAULT_DRAWS
from mimicry.settings.filler import OutOfDomain
from mimicry.settings.models import Model
from mimicry.settings.profile import Profile
from mimicry.settings.questions import ClaimSettings, Comparison
from mimicry.settings.tasks import Task
from mimicry.settings.values import (
    NUMBER,
    ConditionName,
    Draws,
    File,
    Items,
    Location,
    ModelName,
    Name,
    Partition,
    Positive,
    Several,
    Shots,
    TaskName,
    Text,
    Whole,
    known,
)

_SHARED_FOLDERS = ("published", "cache", "downloads", "logs", "bench")


class FigureSettings(Settings):
    figure2: Annotated[str, known("family")] | None = None
    """The family of models that Figure 2 shows; by default the first."""
    figure3: Annotated[str, known("family")] | None = None
    """The family that Figure 3 shows; by default the second."""
    axis: Literal["size", "step", "name"] | None = None
    """What Figure 4 and the profile's curves are drawn over. By default the first of these that
    tells a family's models apart."""
    share_axes: bool = False
    """Draw all families of Figure 4 on one pair of axes."""
    column_width: Positive = 3.03
    """The width of one column of your paper, in inches. A narrow figure is drawn at that."""
    page_width: Positive = 6.3
    """The width of its text across both columns. Any other figure is drawn at that."""
    font: Text = "DejaVu Sans"
    """An installed font. DejaVu Sans, DejaVu Serif and STIXGeneral (like Times) always are."""
    font_size: Annotated[float, Field(ge=5, le=14), NUMBER] = 8
    """In points."""


class Study(Settings):
    study: Name = "study"
    """The study's name; by default that of its config file, without the ending. Its outputs
    go to `results/<study>/`."""
    draws: Draws = DEFAULT_DRAWS
    """How many sets of demonstrations to sample. Each gets test items of its own. Verdicts need
    [enough of them](../docs/statistics.md). Where `items` is set, raising it changes no prompt."""
    shots: Several[Shots] = (4, 8)
    """The numbers of demonstrations that a prompt has."""
    conditions: Several[ConditionName] | None = None
    """[The conditions](../docs/method.md#conditions) to run; by default the paper's, and those
    that its claims need. Each runs on the tasks that it applies to."""
    profile: Profile | None = None
    """Ask [whether each model reasons or mimics](../docs/profile.md): `true`, or
    [its keys](#the-profile)."""
    tasks: list[Annotated[Task, Task.union()]]
    """[The tasks](#a-task) of the paper's experiments. By default generated entailment, or none
    with a `profile`."""
    models: Annotated[list[Annotated[Model, Model.union()]], Field(min_length=1)]
    """[The models](#a-model), each with its keys or as a bare name; by default the quick
    study's."""
    out_of_domain: Annotated[OutOfDomain, OutOfDomain.union()] = Field(
        default_factory=lambda: OutOfDomain(source="builtin")
    )
    """Where [unrelated text](#out-of-domain-text) comes from; by default `{source: builtin}`."""
    claims: ClaimSettings = Field(default_factory=ClaimSettings)
    """How [the paper's claims](#claims) are judged."""
    comparisons: list[Comparison] = Field(default_factory=list)
    """[Questions of your own](#a-comparison)."""
    figures: FigureSettings = Field(default_factory=FigureSettings)
    """What [the figures](#figures) show."""
    names: dict[str, Text] = Field(default_factory=dict)
    """What tables, figures and the report call a task, condition, model or family, such as
    `{smol: SmolLM2 360M}`."""
    plugins: Several[File] | None = None
    """[Python files of your own](../docs/extending.md), which add conditions, cues, kinds or
    sources."""
    definitions: File | None = None
    """A file to use in place of [the shipped definitions](../resources/definitions.yaml). Its
    `original_closing` or `swapped_closing` comes last. It may leave out both."""
    items: Items | None = None
    """Overrides every task's `items`, for a trial: `--config items=16`."""
    only_models: Several[ModelName] | None = None
    """Run and show only these models: `--config only_models=smollm2-135m`."""
    only_tasks: Several[TaskName] | None = None
    """Run and show only these tasks."""
    only_draws: tuple[Whole, Whole] | None = None
    """Run and show only the draws from the first number to the second. They are numbered from 0."""
    scores: Several[Location] | None = None
    """Folders of [kept scores](../docs/outputs.md#keeping-scores), or `reference` for ours. They
    stand in for their models. Any other model runs, on the same items."""
    only_kept: bool = False
    """Leave out a model that has no kept scores, and run nothing."""
    mirror: Location | None = None
    """A folder to use in place of [downloads](../docs/data.md#downloads-and-mirrors)."""
    gpu_partition: Partition | None = None
    """The Slurm partition of every model that asks for `gpus`, and of no other job."""
    cache: Location = "results/cache"
    """The folder that keeps replies, which all studies share."""

    @field_validator("study")
    @classmethod
    def _has_a_folder_of_its_own(cls, name: str) -> str:
        """Return the study's name, or raise `ValueError` if a shared folder has that name."""
        if name in _SHARED_FOLDERS:
            raise ValueError(f"must be a name other than {', '.join(_SHARED_FOLDERS)}.")
        return name
