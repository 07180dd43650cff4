"""What every script shares: Snakemake's job object, its log, and errors without a traceback."""

import atexit
import errno
import gc
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from glob import escape
from importlib import import_module
from pathlib import Path
from typing import Any

# Snakemake lends a conda environment the host's packages, which may be built for another Python.
# The job object is loaded by now, so give them back. Its environments stand beside their files.
if Path(f"{sys.prefix}.yaml").exists():
    sys.path[:] = [p for p in sys.path if "site-packages" not in p or p.startswith(sys.prefix)]
# Snakemake puts this folder last on the path, behind any other installed copy of the library.
sys.path.insert(0, str(Path(__file__).parent))
# Every finished reply is on disk already, so Ctrl-C need wait for nothing.
if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, signal.SIG_DFL)

from mimicry.core.errors import StudyError
from mimicry.core.events import Forwarder, is_heard
from mimicry.core.parent import end_with_parent

# None in a worker process that imports the script again.
snakemake: Any = getattr(sys.modules["__main__"], "snakemake", None)
if snakemake:
    end_with_parent()
    gc.set_threshold(100_000)  # Imports make many objects, and searching them slows every job.
    # Python's last search for garbage takes up to a second, when the process is ending anyway.
    atexit.register(gc.freeze)


def _log() -> logging.Logger:
    """Set up and return the job's logger, which writes to its emptied log file and to the user.

    If a progress line is showing, the job's standard output and error go to the log file too.
    """
    path = Path(snakemake.log[0])
    path.write_bytes(b"")
    if is_heard():  # What libraries print would break the progress line.
        with path.open("ab") as file:
            os.dup2(file.fileno(), sys.stdout.fileno())
            os.dup2(file.fileno(), sys.stderr.fileno())
    log = logging.getLogger("mimicry")
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(Forwarder())
    # Importing vLLM closes every handler, and only one that appends will open its file again.
    log.addHandler(logging.FileHandler(path, "a", encoding="utf-8"))
    return log


def _clear_scratch() -> None:
    """Delete the temporary files that a killed job left beside its outputs while writing them."""
    for path in map(Path, snakemake.output):
        for scratch in path.parent.glob(f".[0-9]*.{escape(path.name)}"):
            if scratch.name.split(".", 2)[2] == path.name:
                scratch.unlink(missing_ok=True)


def run_again_next_time() -> None:
    """Void the job's stamp, so that the next run repeats it. Call this before writing outputs."""
    Path(snakemake.input.stamp).write_bytes(b"")


@contextmanager
def logged() -> Iterator[logging.Logger]:
    """Wrap a job's script: set up its log, load the study's plugins, and yield the logger.

    An exception in the block is logged, and the process exits with status 1. The log has a
    traceback unless the error is a `StudyError` or a full disk, which the user can mend.
    """
    log = _log()
    try:
        _clear_scratch()
        # Plugins add kinds, conditions and cues. A model's job has none, nor the packages for them.
        if sys.modules.keys() & {"mimicry.kinds", "mimicry.puzzles.cues"} and snakemake.params.get(
            "plugins", True
        ):
            import_module("mimicry.study.plugins").extend_job(**snakemake.config["extensions"])
        yield log
    except Exception as error:
        disk_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        if disk_full:
            log.error("The disk is full, so %s was not written. Make room.", snakemake.output)
        elif isinstance(error, StudyError):
            log.error("%s", error)
        else:
            log.exception("%s (The log is %s.)", error, snakemake.log[0])
        sys.exit(1)
