"""Sentinel files that change only when a rule's settings, code or data do.

Each job has one, its stamp, among its inputs. The stamp holds a hash, and is rewritten only when
that changes. Snakemake then sees a newer input, so no result is stale even if `.snakemake/` is
deleted.
"""

import os
import uuid
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from mimicry.core.files import write_text

_LOCKS = Path(".snakemake/studies")
_RUN = "MIMICRY_RUN"


def run_id(is_main_process: bool) -> str:
    """Return a text that is new for each run, and that the run's jobs on a cluster inherit."""
    if is_main_process:
        os.environ[_RUN] = uuid.uuid4().hex
    return os.environ.get(_RUN, "")


@cache  # A lock lasts as long as the object that holds it, and the system frees a dead run's.
def lock(folder: str) -> FileLock | None:
    """Lock a study's folder for as long as this process lives, and return the `FileLock`.

    It does not wait: the result is None if another run holds the lock.
    """
    taken = FileLock(_LOCKS / f"{Path(folder).name}.lock", thread_local=False)
    try:
        taken.acquire(blocking=False)
    except Timeout:
        return None
    return taken


@cache
def _scratch() -> TemporaryDirectory[str]:
    """Return this process's temporary folder, for stamps that a dry run may not write in place."""
    return TemporaryDirectory(prefix="changed-")


def stamp_file(path: Path, digest: str, may_write: bool) -> str:
    """Return the path of a sentinel file that holds the hash `digest`, for a job to take as input.

    The file at `path` is written only if it is missing or holds another hash, so that its date
    changes only then. Without `may_write`, as in a dry run, it is written to a temporary folder
    instead, and that path is returned.
    """
    if not (path.is_file() and path.read_text("utf-8") == digest):
        path = path if may_write else Path(_scratch().name, path)
        write_text(path, digest)
    return str(path)
