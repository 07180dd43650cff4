"""Describe where a model's job will run: on this machine, or on a node of a cluster."""

import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from math import inf
from pathlib import Path

from mimicry.inference.local import cuda
from mimicry.inference.local.allowance import memory_limit
from mimicry.settings import LocalModel


@dataclass(frozen=True)
class Place:
    """What a job has to run on, as far as that can be known."""

    memory: float  # In bytes.
    limited_by: str  # Such as "this machine has".
    driver: cuda.Driver | None = None  # This machine's, which a cluster's nodes may not share.
    processor: frozenset[str] = frozenset()  # The names of its CPU's extensions, if known.
    on_cluster: bool = False
    in_conda: bool = False  # Whether the job will have an environment from envs/, and not ours.

    @property
    def has_bfloat16(self) -> bool:
        """Whether the CPU has instructions for bfloat16. A cluster's is taken to have them."""
        return self.on_cluster or bool(self.processor & {"avx512_bf16", "amx_tile"})

    @property
    def has_int8(self) -> bool:
        """Whether the CPU can run our int8 layers. A cluster's is taken to."""
        return self.on_cluster or "avx2" in self.processor

    @property
    def carrier(self) -> str:
        """The dtype in which an int8 model holds all but its linear layers."""
        return "bfloat16" if self.has_bfloat16 else "float32"

    def build(self, model: LocalModel) -> cuda.Build | None:
        """Return what the model's backend is built for there, or None if it is not installed."""
        if model.backend == "vllm":
            return cuda.vllm_build(from_pypi=self.in_conda)
        return cuda.Build() if self.in_conda else cuda.torch_build()  # Conda suits the driver.

    def gpus_for(self, model: LocalModel) -> int | None:
        """Return the number of GPUs that the model will use there, where 0 means the CPU, or None
        if that is not known. With no `gpus`, it uses all that torch sees, and Slurm gives it none.
        """
        if model.gpus is not None or self.on_cluster:
            return model.gpus or 0
        build = self.build(model) or cuda.Build()
        if not build.nvidia:
            return None
        return len(self.driver.gpus) if self.driver and build.cuda else 0


def _processor() -> frozenset[str]:
    """Return the names of this machine's x86 extensions, or none where Linux does not list them."""
    with suppress(OSError):
        if flags := re.search(r"^flags\s*:(.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return frozenset(flags[1].split())
    return frozenset()


def this_machine(in_conda: bool = False) -> Place:
    """Return the `Place` of a job that runs here."""
    return Place(*memory_limit(), cuda.driver(), _processor(), in_conda=in_conda)


@cache
def can_submit() -> bool:
    """Return whether a Slurm cluster takes jobs from this machine. A slow one is taken to."""
    try:
        return subprocess.run(["scontrol", "ping"], capture_output=True, timeout=20).returncode == 0
    except subprocess.TimeoutExpired:
        return True
    except OSError:
        return False


def cluster_node(mem_mb: int | None, in_conda: bool = False) -> Place:
    """Return the `Place` of a job that asks Slurm for so many megabytes, if known."""
    memory, limited_by = mem_mb << 20 if mem_mb else inf, "its job asks Slurm for"
    return Place(memory, limited_by, cuda.driver(), on_cluster=True, in_conda=in_conda)
