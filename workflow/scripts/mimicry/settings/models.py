"""The keys that every model has."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from mimicry.settings.base import OPERATIONAL, CacheKey, Choice
from mimicry.settings.profile import Mode
from mimicry.settings.values import (
    NUMBER,
    Budget,
    ConditionName,
    Count,
    Label,
    Location,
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


def _read_boolean(value: object) -> object:
    """Return "true" or "false", in any case, as a boolean, and any other value unchanged.

    Snakemake's `--config` gives nested values as text.
    """
    return {"true": True, "false": False}.get(str(value).lower(), value)


class Model(Choice):
    """The settings that every model has, whichever backend runs it."""

    chosen_by = "backend"

    name: Annotated[Name, CacheKey.NEVER]
    """Its name in paths and tables; by default the last part of `model`, in small letters."""
    family: Annotated[Label, OPERATIONAL]
    """Its group in figures, such as SmolLM2; by default that last part without the size."""
    generation: Annotated[Label | None, OPERATIONAL] = None
    """Its release within the family, such as Llama 3. A caption says if a family spans several."""
    billions: Annotated[Positive | None, OPERATIONAL] = None
    """Its size, in billions of parameters. A local model's is counted from its weights. A served
    one with none counts as neither small nor large."""
    step: Annotated[Whole | None, OPERATIONAL] = None
    """For a checkpoint, its training step. Give a run's checkpoints one `family`."""
    backend: Annotated[str, known("backend")]
    """What runs it: transformers or vllm on your machine, openai for any compatible server, or
    batch for files of requests. By default openai if it has a `base_url`, vllm if it asks for
    `gpus`, and otherwise transformers."""
    model: Location
    """A name on the Hugging Face hub, a folder, or the server's id for it."""
    revision: Annotated[Text | None, CacheKey.ALWAYS] = None
    """A commit on the hub; by default the latest. For a served model, any label: change it when
    the server's weights change, or old replies are reused."""
    chat: Annotated[bool, CacheKey.INDIRECT] = True
    """False for a base model, which gets plain text. A local model that leaves out `family`,
    `billions` or `backend` gets false if it has no chat template."""
    system_prompt: Annotated[Text | None, CacheKey.INDIRECT] = None
    """A system message for all of its prompts, before any of the task's. A base model gets it as
    the prompt's first paragraph."""
    stands_in_for: Annotated[Label | None, OPERATIONAL] = None
    """The model that it replaces, which is printed with the results."""
    tasks: Annotated[Several[TaskName] | None, OPERATIONAL] = None
    """The tasks that it runs, of which `profile` is one; by default all."""
    modes: Annotated[Several[Mode] | None, OPERATIONAL] = None
    """Its modes in the profile, in place of the study's."""
    shots: Annotated[Several[Shots] | None, OPERATIONAL] = None
    """Its numbers of demonstrations, in place of the study's."""
    conditions: Annotated[Several[ConditionName] | None, OPERATIONAL] = None
    """Its conditions, in place of the study's."""
    max_new_tokens: Annotated[Budget | None, CacheKey.INDIRECT] = None
    """Its budget, in place of the task's. Raise it for a model that thinks first."""
    budgets: Annotated[dict[ConditionName, Budget], CacheKey.INDIRECT] = Field(default_factory=dict)
    """Its budget for single conditions. For any other condition, the larger of its
    `max_new_tokens` and the task's `budgets` holds."""
    temperature: Annotated[Annotated[float, Field(ge=0), NUMBER] | None, CacheKey.INDIRECT] = None
    """Above 0, it [samples](../docs/method.md#sampling) its replies. By default it is greedy."""
    top_p: Annotated[Annotated[float, Field(gt=0, le=1), NUMBER] | None, CacheKey.INDIRECT] = None
    """Sample from the likeliest tokens that together have this probability."""
    top_k: Annotated[Count | None, CacheKey.INDIRECT] = None
    """Sample from this many of the likeliest tokens."""
    replicate: Whole = 0
    """For a model that samples, another number gives other samples."""
    chat_template_kwargs: dict[str, Annotated[Any, BeforeValidator(_read_boolean)]] = Field(
        default_factory=dict
    )
    """Arguments for the chat template, such as `{enable_thinking: false}`. A server gets them in
    each request, under that name."""
    shards: Annotated[int, Field(ge=1, le=1000), NUMBER, OPERATIONAL] = 1
    """How many jobs to split its work over."""
    mem_mb: Annotated[Count | None, OPERATIONAL] = None
    """The memory to ask Slurm for. By default 4,000 and 6,000 more for each billion parameters,
    or 2,000 if served."""
    runtime: Annotated[Count, OPERATIONAL] = 240
    """The minutes to ask Slurm for."""
    partition: Annotated[Partition | None, OPERATIONAL] = None
    """Its Slurm partition. By default the study's `gpu_partition` if it asks for `gpus`, and
    otherwise that of every other job."""

    @property
    def sampling(self) -> dict[str, float]:
        """Return a dict of those of `temperature`, `top_p` and `top_k` that are set."""
        return self.model_dump(include={"temperature", "top_p", "top_k"}, exclude_none=True)

    @property
    def samples(self) -> bool:
        """Whether its replies may be random samples, and not the likeliest tokens."""
        return bool(self.temperature)

    def cache_key_fields(self) -> dict[str, Any]:
        """Return a dict of every config key that can change the text of a reply, with its value.

        Two models for which these are equal give the same replies to the same tasks.
        """
        fields = type(self).model_fields
        values = self.result_fields().items()
        return {key: value for key, value in values if CacheKey.NEVER not in fields[key].metadata}

    def identity_fields(self) -> dict[str, Any]:
        """Return a dict of the config keys that enter the reply cache's key under their own names.

        Each backend builds its `identity` on these. A key that is marked `INDIRECT` is left out. So
        is a key at its default, unless it is marked `ALWAYS`, so that adding a key to the config
        invalidates no cached reply.
        """
        found = {}
        for key, value in self.cache_key_fields().items():
            field = type(self).model_fields[key]
            is_set = getattr(self, key) != field.get_default(call_default_factory=True)
            if CacheKey.ALWAYS in field.metadata or (
                is_set and CacheKey.INDIRECT not in field.metadata
            ):
                found[key] = value
        return found

    @model_validator(mode="after")
    def _samples_if_told_how(self) -> Self:
        """Return the settings, or raise `ValueError` if they have `top_p` or `top_k` without a
        `temperature` above 0.
        """
        if (self.top_p or self.top_k) and not self.temperature:
            raise ValueError("`top_p` and `top_k` do nothing without a `temperature` above 0.")
        return self

    @classmethod
    def named(cls, name: str, entries: Iterable[Mapping[str, Any]]) -> Self:
        """Return the validated settings of the model with this name in the config's `models`.

        Raises `StopIteration` if no entry has that name.
        """
        return cls.of(**next(entry for entry in entries if entry["name"] == name))
