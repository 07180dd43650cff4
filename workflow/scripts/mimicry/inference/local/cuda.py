"""Ask NVIDIA's driver about its GPUs, and the installed packages what driver they need.

Nothing here imports torch, so Snakemake can ask before any job starts.
"""

import ctypes
import json
import os
import re
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, distribution, version
from runpy import run_path
from typing import NamedTuple

_VLLM_CUDA = 13  # What the vLLM on PyPI is built for. Its other builds say so in their version.


class Driver(NamedTuple):
    """What NVIDIA's driver offers this process."""

    cuda: tuple[int, int]  # The newest CUDA that it supports, such as (12, 4).
    gpus: list[int]  # The bytes of memory of each visible GPU.


class Build(NamedTuple):
    """What a backend's package is built to run on."""

    cuda: int | None = None  # The major version of CUDA that the driver must support, if known.
    nvidia: bool = True  # False for a build whose devices NVIDIA's driver does not list, as AMD's.


def _ask_driver() -> Driver:
    """Return what the driver says. It starts CUDA, and raises `OSError` if there is no driver."""
    library = ctypes.CDLL("libcuda.so.1")
    newest, count, device, size = ctypes.c_int(), ctypes.c_int(), ctypes.c_int(), ctypes.c_size_t()
    library.cuDriverGetVersion(ctypes.byref(newest))
    if library.cuInit(0) == 0:
        library.cuDeviceGetCount(ctypes.byref(count))
    gpus = []
    for number in range(count.value):
        library.cuDeviceGet(ctypes.byref(device), number)
        library.cuDeviceTotalMem_v2(ctypes.byref(size), device)
        gpus.append(size.value)
    return Driver((newest.value // 1000, newest.value % 1000 // 10), gpus)


def driver() -> Driver | None:
    """Return what this machine's NVIDIA driver offers, or None if it has none.

    Another process asks it, since vLLM cannot fork its workers from one that has started CUDA.
    """
    asked = subprocess.run([sys.executable, "-I", "-S", __file__], capture_output=True)
    if asked.returncode:
        return None
    (major, minor), gpus = json.loads(asked.stdout)
    return Driver((major, minor), gpus) if major else None


def torch_build() -> Build:
    """Return what the installed torch is built for. A build for the CPU has no `cuda`."""
    try:
        stated = run_path(str(distribution("torch").locate_file("torch/version.py")))
    except (PackageNotFoundError, OSError):
        return Build()
    cuda = int(stated["cuda"].split(".")[0]) if stated["cuda"] else None
    return Build(cuda, nvidia=not stated.get("hip"))


def vllm_build(from_pypi: bool = False) -> Build | None:
    """Return what the installed vLLM is built for, or None if it is not installed. With
    `from_pypi`, answer for the one that envs/vllm.yaml installs.
    """
    try:
        variant = "" if from_pypi else version("vllm").partition("+")[2]
    except PackageNotFoundError:
        return None
    cuda = re.search(r"cu(\d\d)\d", variant)
    if variant and not cuda:
        return Build(nvidia=False)
    # vLLM then loads NVIDIA's compatibility libraries, which let an older driver serve.
    if os.environ.get("VLLM_ENABLE_CUDA_COMPATIBILITY", "").lower() in ("1", "true"):
        return Build()
    return Build(int(cuda[1]) if cuda else _VLLM_CUDA)


if __name__ == "__main__":
    print(json.dumps(_ask_driver()))
