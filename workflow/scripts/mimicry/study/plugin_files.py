"""Notice which files a plugin opens, so that an edit to one of them reruns its jobs."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from inspect import currentframe
from pathlib import Path
from traceback import walk_stack
from typing import Any

from mimicry.core.files import write_text
from mimicry.core.seeding import digest
from mimicry.study.fingerprint import contents


def watch(plugins: Iterable[str], notes: Path) -> None:
    """Install an audit hook that records each file which a plugin's code opens for reading.

    `plugins` are paths of Python files. Each file that they read gets a note in the folder `notes`,
    with its path and its hash when it was first read. Python's and the system's files are ignored.
    """
    code, seen = {str(Path(plugin).resolve()) for plugin in plugins}, set[str]()
    not_data = (sys.prefix, sys.base_prefix, "/proc", "/sys", "/dev", "/etc", "/usr")

    def hear(event: str, arguments: Sequence[Any]) -> None:
        """Write a note if an audit event is a plugin's first opening of a data file for reading."""
        if event != "open" or isinstance(arguments[0], int) or arguments[2] & os.O_ACCMODE:
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if path in seen or path.startswith(not_data) or not os.path.isfile(path):
            return
        if any(frame.f_code.co_filename in code for frame, _ in walk_stack(currentframe())):
            seen.add(path)  # First, since hashing the file opens it again.
            name = os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else path
            if not (note := notes / digest(name)).exists() and not name.endswith(".pyc"):
                write_text(note, json.dumps([name, contents(name)]))

    sys.addaudithook(hear)


def edited(notes: Path) -> dict[str, str]:
    """Return a dict from path to present hash, of files changed since a plugin first read them.

    `notes` is the folder in which `watch` recorded those files.
    """
    noted = (json.loads(note.read_bytes()) for note in sorted(notes.glob("[!.]*")))
    return {name: now for name, first in noted if (now := contents(name)) != first}
