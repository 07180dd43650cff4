"""The table of backends, which run models, and the interface that each must offer."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from mimicry.core.errors import StudyError
from mimicry.inference.batches import Answer, Batch
from mimicry.settings import Model

# Holds the megabytes that Slurm gave the job. Snakemake removes Slurm's own variable for that.
MEMORY_LIMIT = "MIMICRY_MEM_MB"


class Backend(Protocol):
    """A way to run a model. It loads no weights and calls no server until `generate`."""

    identity: dict[str, object]  # The model's part of the cache key. See `Model.identity_fields`.
    hardware: str  # What a run's speed was measured on.
    base_model: str | None  # The hub name or folder of the model that an adapter is merged into.

    def check(self, batch: Batch) -> int:
        """Return how many prompt tokens the batch needs computed, which is an estimate for a remote
        model. Raise `StudyError` if it cannot run, as when a prompt exceeds the context.
        """

    def generate(self, batches: Iterable[Batch]) -> Generator[Answer, None, None]:
        """Run the batches' prompts, and yield an `Answer` for each in the order that they finish.

        Batches are taken in order, as there is room. It raises `StudyError` if the model fails.
        """

    def can_measure(self, batch: Batch) -> bool:
        """Return whether the options' log-probabilities can be measured straight after the batch's
        prompts. They cannot for a remote model, or where the prompts end by opening a think block.
        """


@dataclass(frozen=True)
class BackendModule:
    """The module that implements a backend, and the conda environments that it runs in."""

    module: str  # Has `open_backend(model, threads)`.
    environment: str  # Its file in envs/.
    gpu_environment: str | None = None


BACKENDS = {
    "transformers": BackendModule(
        "mimicry.inference.local.transformers_backend",
        "transformers",
        gpu_environment="transformers-cuda",
    ),
    "vllm": BackendModule("mimicry.inference.local.vllm_backend", "vllm"),
    "openai": BackendModule("mimicry.inference.served.openai_backend", "openai"),
    "batch": BackendModule("mimicry.inference.served.batch_backend", "openai"),
}


def open_backend(model: Model, threads: int) -> Backend:
    """Import the backend that the model's config names, and return a `Backend` for that model.

    No weights are loaded yet. `threads` is the most CPU threads that the transformers backend may
    use. It raises `StudyError` if a package that the backend needs is not installed, or if the
    backend refuses the model's settings or files.
    """
    try:
        module = import_module(BACKENDS[model.backend].module)
    except ModuleNotFoundError as error:
        raise StudyError(
            f"{model.name}: the {model.backend} backend needs the package {error.name}. "
            "Install it, or run with --use-conda."
        ) from error
    backend: Backend = module.open_backend(model, threads)
    return backend
