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


PapersModel = Literal[
    "LLaMA2-7B-Chat", "LLaMA2-13B-Chat", "LLaMA2-70B-Chat",
    "Qwen-7B-Chat", "Qwen-14B-Chat", "Qwen-72B-Chat", "Qwen-200B-Chat",
]  # fmt: skip


class FigureSettings(Settings):
    task: TaskName | None = None
    """The task that Figures 2-4 and `figures/likelihood` show. The default is all entailment tasks,
    or the first task if there is none. Every task also has its own figures, in `figures/tasks/`."""
    paper_models: Several[PapersModel] | None = None
    """The paper's models to draw beside yours in Figures 2-4, from its Table 2. They are
    LLaMA2-7B-Chat, LLaMA2-13B-Chat, LLaMA2-70B-Chat, Qwen-7B-Chat, Qwen-14B-Chat, Qwen-72B-Chat and
    Qwen-200B-Chat."""
    figure2: Annotated[str, known("family")] | None = None
    """The model family that Figure 2 shows; by default the study's first."""
    figure3: Annotated[str, known("family")] | None = None
    """The model family that Figure 3 shows; by default the study's second."""
    axis: Literal["size", "step", "name"] | None = None
    """The x-axis of Figure 4 and of `figures/profile_sizes`: size, step or name. The default is the
    first of those on which no two models of a family have the same value."""
    share_axes: bool = False
    """If true, Figure 4 draws all families of a task in one row of panels, on the same axes."""
    column_width: Positive = 3.03
    """The width of one column of your paper, in inches. Narrow figures are drawn at this width."""
    page_width: Positive = 6.3
    """The width of your paper's text across both columns, in inches. All other figures are drawn at
    this width."""
    font: Text = "DejaVu Sans"
    """The name of an installed font. DejaVu Sans, DejaVu Serif and STIXGeneral, which looks like
    Times, are always available."""
    font_size: Annotated[float, Field(ge=5, le=14), NUMBER] = 8
    """The font size, in points."""


class Study(Settings):
    study: Name = "study"
    """The study's name. Its outputs go to `results/<study>/`. The default is the config file's
    name, without its extension."""
    draws: Draws = DEFAULT_DRAWS
    """The number of draws. Each draw is a random sample of demonstrations, with test items of its
    own. Verdicts need [enough draws](../docs/statistics.md). If `items` is set, raising `draws`
    leaves the earlier draws unchanged, and their replies are reused."""
    shots: Several[Shots] = (4, 8)
    """The numbers of demonstrations in a prompt. The study is run with each of them."""
    conditions: Several[ConditionName] | None = None
    """[The conditions](../docs/method.md#conditions) to run. The default is the paper's conditions,
    and the controls that are needed to judge its claims. Each runs only on the tasks that it
    applies to."""
    profile: Profile | None = None
    """Runs [the profile](../docs/profile.md), which asks whether each model reasons or mimics. Give
    `true` for the defaults, or [its keys](#the-profile)."""
    tasks: list[Annotated[Task, Task.union()]]
    """[The tasks](#a-task) on which to run the paper's experiments. The default is one generated
    entailment task, or no task if the config has a `profile`."""
    models: Annotated[list[Annotated[Model, Model.union()]], Field(min_length=1)]
    """[The models](#a-model). Each entry is a hub name, a folder, or a mapping of keys. The default
    is the quick study's models."""
    out_of_domain: Annotated[OutOfDomain, OutOfDomain.union()] = Field(
        default_factory=lambda: OutOfDomain(source="builtin")
    )
    """The source of [the unrelated text](#out-of-domain-text) that some conditions use; by default
    `{source: builtin}`."""
    claims: ClaimSettings = Field(default_factory=ClaimSettings)
    """How [the paper's claims](#claims) are judged."""
    comparisons: list[Comparison] = Field(default_factory=list)
    """[Hypotheses of your own](#a-comparison) about the effects of conditions."""
    figures: FigureSettings = Field(default_factory=FigureSettings)
    """What [the figures](#figures) show, and their size and font."""
    names: dict[str, Text] = Field(default_factory=dict)
    """Display names for tasks, conditions, models or families, which tables, figures and the report
    use. An example is `{smol: SmolLM2 360M}`."""
    plugins: Several[File] | None = None
    """[Python files of your own](../docs/extending.md), which add conditions, cues, kinds or
    sources."""
    definitions: File | None = None
    """A file to use in place of [our definitions of AND and OR](../resources/definitions.yaml),
    with the same keys. `original_closing` and `swapped_closing` are the sentences that end the
    definitions, and you may leave out both."""
    items: Items | None = None
    """Overrides the `items` of every task. It is useful for a trial: `--config items=16`."""
    only_models: Several[ModelName] | None = None
    """Run and show only these models: `--config only_models=smollm2-135m`."""
    only_tasks: Several[TaskName] | None = None
    """Run and show only these tasks."""
    only_draws: tuple[Whole, Whole] | None = None
    """Run and show only this range of draws. Draws are numbered from 0, so `[0, 9]` is the first
    ten."""
    scores: Several[Location] | None = None
    """Folders of [kept scores](../docs/outputs.md#keeping-scores), which are the saved results of
    earlier runs, or `reference` for those of our reference study. A model that has kept scores is
    not run again. Any other model is run on the same items."""
    only_kept: bool = False
    """If true, models that have no kept scores are left out, so no model is run."""
    mirror: Location | None = None
    """A local folder from which to copy [the datasets](../docs/data.md#downloads-and-mirrors), on a
    machine that cannot download them."""
    gpu_partition: Partition | None = None
    """The Slurm partition for every model that asks for `gpus`. No other job uses it."""
    cache: Location = "results/cache"
    """The folder of cached replies. Studies that use the same folder reuse each other's replies."""

    @field_validator("study")
    @classmethod
    def _has_a_folder_of_its_own(cls, name: str) -> str:
        """Return the study's name, or raise `ValueError` if a shared folder has that name."""
        if name in _SHARED_FOLDERS:
            raise ValueError(f"must be a name other than {', '.join(_SHARED_FOLDERS)}.")
        return name
