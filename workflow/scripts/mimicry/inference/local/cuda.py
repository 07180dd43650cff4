"""Say so when a GPU's driver is too old for torch, which would otherwise see no GPU."""

import ctypes

import torch

from mimicry.core.errors import StudyError
from mimicry.settings import LocalModel


def driver_version() -> tuple[int, int] | None:
    """Return the newest CUDA version that this machine's NVIDIA driver supports, as a pair of major
    and minor numbers such as (12, 4), or None if there is no driver.
    """
    version = ctypes.c_int()
    try:
        ctypes.CDLL("libcuda.so.1").cuDriverGetVersion(ctypes.byref(version))
    except OSError:
        return None
    return (version.value // 1000, version.value % 1000 // 10) if version.value else None


def check_driver(model: LocalModel) -> None:
    """Raise `StudyError` if the NVIDIA driver supports only an older major version
    of CUDA than torch was built for. It passes if the model's `gpus` is 0, there is
    no driver, or torch has no CUDA.
    """
    built_for, driver = torch.version.cuda, driver_version()
    if model.gpus != 0 and built_for and driver and driver[0] < int(built_for.split(".")[0]):
        raise StudyError(
            f"{model.name}: torch {torch.__version__} needs a driver for CUDA {built_for}, and "
            f"this machine's is for CUDA {driver[0]}.{driver[1]}. Run with --use-conda and `gpus` "
            "set, which picks a build that fits. Or run `pip install --force-reinstall torch "
            "--index-url https://download.pytorch.org/whl/cu126`. To use the CPU, set `gpus: 0`."
        )
