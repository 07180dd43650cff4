"""Find how much of this machine's memory and how many of its cores this process may use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path

import psutil

from mimicry.inference.backends import MEMORY_LIMIT

_MEMBERSHIP, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def _cgroup_numbers(controller: str, *names: str) -> Iterator[list[int]]:
    """Yield the numbers in the named files, for each control group above this process that has
    them all. Containers and Slurm set their limits there. A group with no limit yields nothing.

    `controller` is such as "memory" for the first version of control groups, and "" for the second.
    """
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            for folder in (_CGROUPS / controller / group for group in (own, *own.parents)):
                with suppress(OSError, ValueError):  # "max" means no limit, and so does -1.
                    words = " ".join((folder / name).read_text() for name in names).split()
                    if min(numbers := list(map(int, words))) > 0:
                        yield numbers


def usable_cores() -> int:
    """Return the number of CPU cores that this process may run on, within any container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [
        *_cgroup_numbers("", "cpu.max"),
        *_cgroup_numbers("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ]
    return min([cores or 1, *(ceil(quota / period) for quota, period in quotas)])


def memory_limit() -> tuple[int, str]:
    """Return the most bytes of main memory that this process could have, and a phrase for what sets
    that limit: the machine, its container or Slurm. Swap space is too slow to count.
    """
    limits = [(psutil.virtual_memory().total, "this machine has")]
    if granted := int(os.environ.get(MEMORY_LIMIT) or os.environ.get("SLURM_MEM_PER_NODE") or 0):
        limits.append((granted << 20, "Slurm gave this job"))
    groups = *_cgroup_numbers("", "memory.max"), *_cgroup_numbers("memory", "memory.limit_in_bytes")
    limits += [(size, "this container or job may use") for (size,) in groups]
    return min(limits, key=lambda limit: limit[0])


def free_memory() -> int:
    """Return the bytes of main memory that this process could take now, within its limit."""
    left = memory_limit()[0] - psutil.Process().memory_info().rss
    return int(min(psutil.virtual_memory().available, left))
