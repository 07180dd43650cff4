"""The keys of a model whose weights are on this machine."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from mimicry.settings.base import OPERATIONAL, CacheKey
from mimicry.settings.models import Model
from mimicry.settings.values import (
    Count,
    Location,
    Positive,
    Text,
    Whole,
    shaped,
)
from mimicry.text.thinking import opened_by

GpuModel = Annotated[str, shaped(r"^[A-Za-z0-9_.]+$", "letters, digits, dots and underscores")]


def _opens_think_block(tag: str) -> str:
    """Return the tag, or raise `ValueError` if it is not one that opens a think block."""
    if opened_by(tag) != tag:
        raise ValueError("must be a tag that opens a think block, such as <think>.")
    return tag


class LocalModel(Model):
    """The settings of a model that transformers or vLLM runs on this machine."""

    backend: Literal["transformers", "vllm"]
    billions: Annotated[Positive, OPERATIONAL]
    gpus: Annotated[Whole | None, CacheKey.NEVER] = None
    """By default, those that torch sees; 0 forces the CPU. A number is asked of Slurm, selects the
    CUDA environment under `--use-conda`, and fails if they are not there. vllm needs it."""
    gpu_model: Annotated[GpuModel | None, OPERATIONAL] = None
    """The type of GPU to ask Slurm for, by the cluster's name for it, such as a100."""
    dtype: Annotated[Literal["float32", "bfloat16", "float16", "int8"] | None, CacheKey.ALWAYS] = (
        None
    )
    """By default bfloat16 on a GPU, and float32 on a CPU. Or float16, or int8 with transformers on
    a CPU. [Check a lower precision](../docs/performance.md#lower-precision) before you trust it."""
    batch_size: Annotated[Count, OPERATIONAL] = 64
    """The most items in flight. Fewer are run if memory is short."""
    context: Annotated[Count | None, CacheKey.INDIRECT] = None
    """The most tokens that it can read, where its own files do not say or are wrong."""
    base_model: Annotated[Location | None, CacheKey.INDIRECT] = None
    """For a LoRA adapter, the hub name or folder of the model that it changes. By default that is
    the weights beside it, or else the model that its own files name."""
    chat_template: Annotated[Text | None, CacheKey.ALWAYS] = None
    """A Jinja template, as text, in place of the tokenizer's."""
    think_tag: Annotated[
        Annotated[Text, AfterValidator(_opens_think_block)] | None, CacheKey.INDIRECT
    ] = None
    """A tag such as `<think>`, which we write at the start of each reply so that the model has to
    think. Otherwise it may copy the demonstrations, which have no think block."""
    likelihoods: Annotated[bool, CacheKey.NEVER] = True
    """Record the two log-probability measures."""
    committed: Annotated[bool, CacheKey.NEVER] = True
    """Record [the committed answer](../docs/method.md#the-committed-answer)."""

    @model_validator(mode="after")
    def _says_how_many(self) -> Self:
        """Return the settings, or raise `ValueError` if they have a `gpu_model` and no `gpus`."""
        if self.gpu_model and not self.gpus:
            raise ValueError("it has a `gpu_model`, so give it `gpus` of 1 or more.")
        return self
