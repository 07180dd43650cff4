"""Find which git commit of this project is running.

The package's build runs this file too, so it imports no other module of the project.
"""

import shutil
import subprocess
from pathlib import Path

STAMP = "COMMIT"  # A built package has no repository, so it holds its commit in this file.


def commit(root: Path) -> str | None:
    """Return the hash of the git commit that the project at `root` is at, or None if it is unknown.

    The hash ends in `-dirty` if tracked files were edited. A built package gives the hash that its
    build recorded.
    """
    if (root / ".git").exists() and shutil.which("git"):
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        found = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    else:
        found = (root / STAMP).read_text("utf-8") if (root / STAMP).is_file() else ""
    return found.strip() or None
