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
    """The job's logger, which writes to its log file and to the user's terminal."""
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
    """Remove what a killed job left of its outputs."""
    for path in map(Path, snakemake.output):
        for scratch in path.parent.glob(f".[0-9]*.{escape(path.name)}"):
            if scratch.name.split(".", 2)[2] == path.name:
                scratch.unlink(missing_ok=True)


@contextmanager
def logged() -> Iterator[logging.Logger]:
    """Run a job's script with its log and the study's plugins.

    Any error is logged, without a traceback if the user can mend it, and ends the job.
    """
    log = _log()
    try:
        _clear_scratch()
        # Plugins add kinds and conditions. A model's job has neither, nor the packages for them.
        if "mimicry.kinds" in sys.modules and snakemake.params.get("plugins", True):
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
