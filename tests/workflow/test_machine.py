"""What a run does with the cores and the memory that it is given."""

import os
import re
import subprocess
import sys

import pytest

from mimicry.inference.backends import MEMORY_LIMIT
from support.building import QUICK_MODELS
from support.workflow import copy_workflow, jobs, snakemake

pytestmark = pytest.mark.stress
STUDY = {
    "study": "s",
    "draws": 1,
    "conditions": ["none"],
    "tasks": [{"name": "t", "kind": "entailment", "source": "builtin", "items": 1}],
}
SMALL = QUICK_MODELS["pythia-70m"] | {"gpus": 0, "max_new_tokens": 2}
LARGER = QUICK_MODELS["smollm2-135m"] | {"gpus": 0, "billions": 0.001}  # A wrong size.


@pytest.mark.parametrize(("options", "threads"), [([], 48), (["--set-threads", "infer=5"], 5)])
def test_a_model_takes_the_cores_that_it_is_given(tmp_path, options, threads):
    options = [*options, "--cores", "48"]
    copy_workflow(tmp_path, **STUDY, models=[SMALL])
    plan = [sys.executable, "-m", "snakemake", "-n", *options, "--configfile", "study.yaml"]
    planned = subprocess.run(plan, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert re.search(r"(?s)rule infer:.*?threads: (\d+)", planned)[1] == str(threads)


def test_a_model_that_cannot_fit_stops_the_run_before_any_job(tmp_path):
    copy_workflow(tmp_path, **STUDY, models=[SMALL, LARGER])
    cramped = {MEMORY_LIMIT: "400"}
    output = snakemake(tmp_path, succeeds=False, **cramped)
    assert "smollm2-135m cannot fit: its weights take 0.5 GB in float32" in output
    assert "pythia-70m cannot" not in output and "Traceback" not in output and not jobs(output)

    (scontrol := tmp_path / "bin/scontrol").parent.mkdir()
    cramped["PATH"] = f"{scontrol.parent}:{os.environ['PATH']}"
    scontrol.touch(0o755)
    scontrol.write_text("#!/bin/sh\nexit 1")  # Slurm is installed, and there is no cluster.
    output = snakemake(tmp_path, "preflight", succeeds=False, **cramped)
    assert "smollm2-135m: NOT READY" in output and "pythia-70m: ready" in output
    scontrol.write_text("#!/bin/sh\nexit 0")
    output = snakemake(tmp_path, "preflight", **cramped)
    assert "smollm2-135m: ready" in output and "only for the cluster" in output
