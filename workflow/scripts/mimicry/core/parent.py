"""End a process when the one that started it is killed, so that no job outlives its run."""

import os
import signal
import threading
import time
from contextlib import suppress

import psutil

_PARENT = "MIMICRY_PARENT"


def _watch(pid: int) -> None:
    """Wait until the process with this id has ended, and then kill the current process and all its
    descendants.
    """
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()
    os.kill(os.getpid(), signal.SIGKILL)


def _here() -> str:
    """Return a text that identifies this machine and Slurm job.

    A cluster job inherits the environment variable that names a parent process. It must not watch
    that process, which is on another machine or may rightly end first.
    """
    return f"{os.uname().nodename} {os.environ.get('SLURM_JOB_ID', '')}"


def end_with_parent() -> None:
    """Arrange for this process to be killed when the nearest ancestor that called this function
    ends.

    The ancestor's process id comes from an environment variable. It is then set to our own id, so
    that our children can watch us in turn.
    """
    pid, _, where = os.environ.get(_PARENT, "").partition(" ")
    if pid.isdigit() and int(pid) != os.getpid() and where in ("", _here()):
        threading.Thread(target=_watch, args=(int(pid),), daemon=True).start()
    os.environ[_PARENT] = f"{os.getpid()} {_here()}"
