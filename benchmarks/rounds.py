"""Time several engines in turn, round after round, so that a slow spell of the host hits all."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from sys import executable
from typing import Any, NamedTuple

import pandas as pd
import psutil
import torch

from mimicry.core.errors import StudyError
from mimicry.inference.local.engine.machine import has_bfloat16
from mimicry.inference.provenance import processor

HERE = Path(__file__).parent
ROUNDS = 3
# The floating-point precisions that this processor has instructions for.
NATIVE = ["float32", *["bfloat16"] * has_bfloat16()]


class Run(NamedTuple):
    """The measurements of one engine's run on one job."""

    engine: str
    setting: str
    seconds: float
    peak_bytes: int
    replies: list[str]


def measure(engine: str, setting: str, job: dict[str, Any], folder: Path) -> Run:
    """Run a job in an engine's own process, and return its time, memory and replies.

    The memory is the most that the process and its children held, from loading to the end.
    """
    job_file, result_file = folder / "job.json", folder / "run.json"
    job_file.write_text(json.dumps(job))
    ours = [executable, HERE / "ours.py"]
    peers = [Path(job["peers"]) / "venv/bin/python", HERE / "peers.py"]
    command = [*(ours if engine.startswith("ours") else peers), engine, setting]
    peak = 0
    with psutil.Popen([*command, job_file, result_file]) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.25)
        if process.wait():
            raise StudyError(f"{engine} ({setting}) failed; see above.")
    result = json.loads(result_file.read_text())
    print(f"{engine} ({setting}): {result['seconds']:.1f} s", flush=True)
    return Run(engine, setting, result["seconds"], peak, result["replies"])


def table(runs: Sequence[Run], items: int) -> pd.DataFrame:
    """Return a row for each engine and setting, with the median and range of its runs' times.

    The time of an engine that answered only some of the `items` is scaled up to all of them. The
    replies are compared with those of the first run.
    """
    rows = []
    for engine, setting in dict.fromkeys(run[:2] for run in runs):
        own = [run for run in runs if run[:2] == (engine, setting)]
        seconds = [run.seconds * items / len(run.replies) for run in own]
        equal = [a == b for a, b in zip(own[0].replies, runs[0].replies, strict=False)]
        rows.append(
            {
                "engine": engine,
                "setting": setting,
                "items": items,
                "items_run": len(equal),
                "runs": len(own),
                "seconds": round(median(seconds), 1),
                "fastest": round(min(seconds), 1),
                "slowest": round(max(seconds), 1),
                "peak_gb": round(max(run.peak_bytes for run in own) / 1e9, 2),
                "equal_to_first": round(100 * sum(equal) / len(equal)),
                "processor": processor(),
                "instructions": torch.backends.cpu.get_cpu_capability(),
            }
        )
    return pd.DataFrame(rows)
