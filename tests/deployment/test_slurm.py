"""A real two-node Slurm on loopback. Needs root, and Debian's slurm-wlm and munge."""

import os
import re
import shutil
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

from mimicry.inference.backends import MEMORY_LIMIT
from support.building import QUICK_MODELS
from support.faulty_server import faulty_server, free_port
from support.workflow import configure, copy_workflow, served_study, snakemake, wait_for

SETTINGS = """\
ClusterName=check
SlurmctldHost=localhost
SlurmctldPort={ports[0]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool-%n
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MinJobAge=3600
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
ReturnToService=2
GresTypes=gpu
NodeName=DEFAULT CPUs=8 RealMemory=9000 Gres=gpu:a100:1
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[1]}
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[2]}
PartitionName=main Nodes=one,two Default=YES MaxTime=INFINITE State=UP
PartitionName=cards Nodes=one,two MaxTime=INFINITE State=UP
"""
ON_SLURM = [
    *("--profile", "profiles/slurm", "--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "5"),
]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


@pytest.fixture
def cluster(monkeypatch):
    assert os.geteuid() == 0, "Run as root."
    assert shutil.which("slurmctld"), "Install slurm-wlm and munge."
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        (home / "slurm.conf").write_text(
            SETTINGS.format(home=home, ports=[free_port() for _ in range(3)])
        )
        os.mknod(home / "gpu0", stat.S_IFCHR | 0o666, os.makedev(1, 3))
        (home / "gres.conf").write_text(f"Name=gpu Type=a100 File={home}/gpu0\n")
        # Snakemake's job-step plugin drops SLURM_CONF before it calls srun.
        srun = f'#!/bin/sh\nSLURM_CONF={home}/slurm.conf exec {shutil.which("srun")} "$@"\n'
        (home / "srun").write_text(srun)
        (home / "srun").chmod(0o755)
        monkeypatch.setenv("SLURM_CONF", str(home / "slurm.conf"))
        monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)

        def start(*command):
            daemon = stack.enter_context(subprocess.Popen(command))
            stack.callback(daemon.terminate)

        subprocess.run(["mungekey", "--create", "--keyfile", home / "key"], check=True)
        files = {
            "key-file": "key",
            "socket": "munge.socket",
            "pid-file": "munge.pid",
            "seed-file": "seed",
        }
        start(
            "munged", "--foreground", *(f"--{flag}={home / name}" for flag, name in files.items())
        )
        wait_for((home / "munge.socket").exists)
        start("slurmctld", "-D")
        for node in ("one", "two"):
            start("slurmd", "-D", "-N", node)
        wait_for(lambda: "2 idle\n" in output_of("sinfo", "--noheader", "--format=%D %T", "-pmain"))
        stack.callback(output_of, "scancel", "--user=root")
        yield


@pytest.mark.slurm
def test_a_cancelled_job_resumes_and_the_tables_equal_a_local_runs(cluster, tmp_path):
    tmp_path = tmp_path / "My Project"
    config = {
        "draws": 2,
        "shots": [2],
        "conditions": ["none", "raw", "text_in", "chain_out"],
        "tasks": [{"name": "t", "kind": "entailment", "source": "builtin", "items": 2}],
        "models": [QUICK_MODELS["smollm2-135m"] | {"max_new_tokens": 40}],
    }
    copy_workflow(tmp_path, study="local", cache="local-cache", **config)
    snakemake(tmp_path, "tables", "prefetch")
    config["models"][0]["shards"] = 2
    configure(tmp_path, study="slurm", cache="slurm-cache", **config)

    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(snakemake, tmp_path, *ON_SLURM, HF_HUB_OFFLINE="1")
        wait_for(lambda: run.done() or len(list(tmp_path.glob("slurm-cache/**/*.log"))) >= 3, 900)
        cancelled = output_of("squeue", "--noheader", "--states=R", "--format=%i").split()
        output_of("scancel", *cancelled)
        output = run.result()

    assert cancelled
    # There are two shards, the log of replies, the scores and the tables.
    assert output.count("has been submitted with SLURM jobid") == 5 + len(cancelled)
    # A job's second attempt gets twice the time.
    limits = output_of("squeue", "--noheader", "--states=all", "--format=%l").split()
    assert limits.count("8:00:00") == len(cancelled)
    logs = "".join(path.read_text() for path in tmp_path.glob("results/slurm/logs/infer/*/*.log"))
    assert re.search(r": [1-9]\d* replies cached, [1-9]\d* to generate", logs)
    local, slurm = (tmp_path / "results" / study / "tables" for study in ("local", "slurm"))
    for path in local.glob("*.csv"):
        # Log-probabilities differ in their last bits with the order of summation.
        pd.testing.assert_frame_equal(
            pd.read_csv(path), pd.read_csv(slurm / path.name), rtol=0, atol=1e-3
        )


@pytest.mark.slurm
def test_a_models_gpus_are_never_split_across_nodes(cluster, tmp_path):
    """Each node has one GPU. Slurm would give two by taking both nodes, and must refuse."""
    spread = ["sbatch", "--test-only", "--gpus=2", "--wrap=true"]
    assert "on nodes one,two" in subprocess.run(spread, capture_output=True, text=True).stderr
    model = QUICK_MODELS["pythia-70m"] | {"gpus": 2}
    task = {"name": "t", "kind": "entailment", "source": "builtin", "items": 2}
    copy_workflow(tmp_path, study="s", conditions=["raw"], tasks=[task], models=[model])
    output = snakemake(tmp_path, "tables", *ON_SLURM, "--retries", "0", succeeds=False)
    assert "Requested node configuration is not available" in output


@pytest.mark.slurm
def test_only_a_model_with_gpus_goes_to_their_partition(cluster, tmp_path):
    with faulty_server() as server:
        study = served_study(server.url)
        study["models"].append(QUICK_MODELS["pythia-70m"] | {"gpus": 1, "gpu_model": "a100"})
        copy_workflow(tmp_path, **study, gpu_partition="cards", plugins="examples/sums.py")
        targets = [
            f"results/s/{path}" for path in ("scores/m.parquet", "replies/pythia-70m/0.jsonl")
        ]
        output = snakemake(tmp_path, *targets, *ON_SLURM, "--retries", "0", succeeds=False)
    assert "pythia-70m asks for 1 GPU(s)" in "".join(
        path.read_text() for path in tmp_path.glob("results/s/logs/infer/*/*.log")
    ), output
    fields = "--Format=Comment:40,Partition,tres-per-job"
    placed = sorted(map(str.split, output_of("squeue", "-h", "-tall", fields).splitlines()))
    assert placed == [
        ["rule_infer_wildcards_m_0", "main", "N/A"],
        ["rule_infer_wildcards_pythia-70m_0", "cards", "gres:gpu:a100:1"],
        ["rule_log_replies_wildcards_m", "main", "N/A"],
        ["rule_score_wildcards_m", "main", "N/A"],
    ]


@pytest.mark.slurm
def test_a_model_is_judged_by_what_its_job_asks_for_and_not_by_the_login_node(cluster, tmp_path):
    model = QUICK_MODELS["pythia-70m"] | {"max_new_tokens": 2}
    task = {"name": "t", "kind": "entailment", "source": "builtin", "items": 1}
    study = {"study": "s", "draws": 1, "conditions": ["none"], "tasks": [task]}
    copy_workflow(tmp_path, **study, models=[model | {"mem_mb": 100}])
    output = snakemake(tmp_path, *ON_SLURM, succeeds=False)
    assert "pythia-70m cannot fit" in output and "has been submitted" not in output

    configure(tmp_path, **study, models=[model])
    assert "only for the cluster" in snakemake(tmp_path, "preflight", **{MEMORY_LIMIT: "100"})
    submit = [sys.executable, "-m", "snakemake", "results/s/replies/pythia-70m/0.jsonl", *ON_SLURM]
    subprocess.run([*submit, "--configfile", "study.yaml"], cwd=tmp_path, check=True)
    assert output_of("squeue", "-h", "-tall", "--format=%C").split() == ["8"]

    cramped = ["--set-resources", "infer:mem_mb=100", "--retries", "0", "--config", "cache=empty"]
    snakemake(tmp_path, "tables", *ON_SLURM, *cramped, succeeds=False)
    log = (tmp_path / "results/s/logs/infer/pythia-70m/0.log").read_text()
    assert "cannot fit" in log and "Slurm gave this job 0.1 GB" in log
