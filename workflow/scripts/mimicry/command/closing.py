"""The words that close a run: what it found, and the command that goes deeper."""

import json
import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mimicry.analysis.display import Display
from mimicry.study import presentation
from mimicry.study.schedule import Schedule
from mimicry.study.summary import summary


def _command(workflow: Any, depths: list[int]) -> str:
    """Return the command that runs the study of Snakemake's `workflow` again, at these depths."""
    files, settings = map(os.path.relpath, workflow.configfiles), workflow.config_settings.config
    stated = settings["profile"] if isinstance(settings.get("profile"), dict) else {}
    changed = {**settings, "profile": stated | {"depth": depths}}
    pairs = (f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in changed.items())
    options = ["--configfile", *files] if workflow.configfiles else []
    return shlex.join(["logic-or-mimicry", *options, "--config", *pairs])


def summary_of(schedule: Schedule, workflow: Any, warnings: Sequence[str] = ()) -> str:
    """Return the `summary` of a study that Snakemake's `workflow` has just finished."""
    depths = presentation.deeper_depths(schedule)
    display = Display(**presentation.display(schedule.study))
    deeper = _command(workflow, depths) if depths else ""
    return summary(Path(schedule.folder), display, warnings, deeper)
