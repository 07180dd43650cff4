"""Let Snakemake's jobs start from any path, and run this checkout's code."""

import os
import shlex
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from mimicry.core.parent import end_with_parent
from mimicry.study.fingerprint import SCRIPTS


def _prepend(variable: str, folder: Path) -> None:
    """Put a folder at the front of an environment variable that lists paths, such as PATH."""
    os.environ[variable] = os.pathsep.join(filter(None, (str(folder), os.environ.get(variable))))


def prepare_jobs() -> None:
    """Set up this process's environment so that its jobs end with it and import this checkout's
    code.
    """
    end_with_parent()
    # Snakemake does not quote Python's path, so a space in it would fail every job.
    if shlex.quote(sys.executable) != sys.executable:
        _prepend("PATH", Path(sys.executable).parent)
        sys.executable = Path(sys.executable).name
    # It puts a script's folder last on the path, behind any other checkout that is installed.
    others = [folder for folder in sys.path if Path(folder).resolve() != SCRIPTS]
    if PathFinder.find_spec("job", others):
        _prepend("PYTHONPATH", SCRIPTS)
