"""Ask the machine about its instructions and free memory, and give unused memory back to it."""

import ctypes
import mmap
import platform
from collections.abc import Collection

import torch

from mimicry.inference.local.allowance import free_memory

_PAGEOUT = 21  # Only advice: it changes no value.


def has_bfloat16() -> bool:
    """Return whether the CPU has bfloat16 instructions, without which that type is very slow."""
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def has_int8() -> bool:
    """Return whether torch has oneDNN and the CPU has AVX2, as int8 and packed layers need."""
    return torch.backends.mkldnn.is_available() and torch.cpu._is_avx2_supported()


def return_freed_memory() -> None:
    """Make glibc give freed memory back to the system, after a model's layers were replaced."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def page_out(tensor: torch.Tensor) -> None:
    """Advise Linux to drop a tensor's pages from memory, which changes none of its values.

    Weights are mapped from their file, and what was read would stay until all are freed.
    """
    if platform.system() == "Linux":
        start = tensor.data_ptr() // mmap.PAGESIZE * mmap.PAGESIZE
        ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(tensor.nbytes), _PAGEOUT)


def free_bytes(gpus: Collection[torch.device]) -> int:
    """Return the bytes of free memory on these GPUs, or in main memory if `gpus` is empty.

    For GPUs it empties torch's cache, and gives the least that any has free times their number. For
    main memory it gives no more than what this process has left under Slurm or in a container.
    """
    if gpus:
        torch.cuda.empty_cache()  # What torch keeps for reuse is free, and CUDA counts it as used.
        return len(gpus) * min(torch.cuda.mem_get_info(gpu)[0] for gpu in gpus)
    return free_memory()


def out_of_memory(error: RuntimeError) -> bool:
    """Return whether an error from torch means that GPU or main memory ran out."""
    return isinstance(error, torch.OutOfMemoryError) or "allocate memory" in str(error)
