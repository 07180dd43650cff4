import json
import os
import re
import shutil
import subprocess

import pytest

from mimicry.core.paths import ROOT
from support.building import HOSTED, QUICK_MODELS
from support.faulty_server import faulty_server
from support.workflow import copy_workflow, snakemake


@pytest.mark.conda
def test_a_study_runs_in_the_environments_that_snakemake_builds(tmp_path):
    assert shutil.which("conda"), "Put conda 24.7.1 or later on PATH; environment.yaml has one."
    with faulty_server() as server:
        copy_workflow(
            tmp_path,
            study="conda",
            draws=2,
            shots=[2],
            conditions=["none", "raw", "text_out", "chain_reversed", "define_swapped"],
            profile={"scenes": 2},
            plugins=["examples/reversed_chain.py"],
            tasks=[{"name": "t", "kind": "entailment", "source": "builtin", "items": 1}],
            models=[
                QUICK_MODELS["smollm2-135m"] | {"tasks": ["t"]},
                QUICK_MODELS["pythia-70m"],
                HOSTED | {"base_url": server.url, "follow_up": True, "tasks": ["t"]},
            ],
        )
        output = snakemake(tmp_path, "--use-conda")
    assert output.count("Creating conda environment") == 5
    record = json.loads((tmp_path / "results/conda/provenance.json").read_text())
    *local, served = (model["software"] for model in record["models"])
    assert {software["python"][:4] for software in local} == {"3.12"} and "openai" in served
    assert (tmp_path / "results/conda/figures/figure3.pdf").exists()
    shutil.rmtree(tmp_path / ".snakemake/conda")


@pytest.mark.conda
@pytest.mark.parametrize("cuda", ["12.9", "13.0"])
def test_the_cuda_environment_solves_to_a_cuda_build(cuda):
    file = ROOT / "envs/transformers-cuda.yaml"
    solved = subprocess.run(
        ["conda", "env", "create", "--dry-run", "--name", "unused", "--file", file],
        env=os.environ | {"CONDA_OVERRIDE_CUDA": cuda},
        capture_output=True,
        text=True,
    )
    build = re.search(r"::pytorch==[\d.]+=cuda(\d\d)", solved.stdout)
    assert build, solved.stderr
    assert int(build[1]) <= float(cuda)  # A driver also runs builds for an older CUDA.
