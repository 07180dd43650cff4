"""A real one-node Slurm on loopback. Needs root, and Debian's slurm-wlm and munge."""

import os
import re
import shutil
import stat
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

from support.building import QUICK_MODELS
from support.faulty_server import free_port
from support.workflow import configure, copy_workflow, snakemake

SETTINGS = """\
ClusterName=check
SlurmctldHost=localhost
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
ReturnToService=2
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=20000 Gres=gpu:1
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
"""
ON_SLURM = [
    *("--profile", "profiles/slurm", "--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", "5"),
]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def cluster(monkeypatch):
    assert os.geteuid() == 0, "Run as root."
    assert shutil.which("slurmctld"), "Install slurm-wlm and munge."
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        (home / "slurm.conf").write_text(
            SETTINGS.format(home=home, ports=(free_port(), free_port()))
        )
        os.mknod(home / "gpu0", stat.S_IFCHR | 0o666, os.makedev(1, 3))
        (home / "gres.conf").write_text(f"Name=gpu File={home}/gpu0\n")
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
        start("slurmd", "-D", "-N", "localhost")
        wait_for(lambda: "idle\n" in output_of("sinfo", "--noheader", "--format=%T"))
        stack.callback(output_of, "scancel", "--partition=main")
        yield


@pytest.mark.slurm
def test_a_cancelled_job_resumes_and_the_tables_equal_a_local_runs(cluster, tmp_path):
    config = {
        "shots": [4],
        "tasks": [{"name": "t", "kind": "entailment", "source": "builtin", "items": 4}],
        "models": [QUICK_MODELS["smollm2-135m"] | {"max_new_tokens": 40}],
    }
    copy_workflow(tmp_path, study="local", cache="local-cache", **config)
    snakemake(tmp_path, "tables", "prefetch")
    config["models"][0]["shards"] = 2
    configure(tmp_path, study="slurm", cache="slurm-cache", **config)

    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(snakemake, tmp_path, *ON_SLURM, HF_HUB_OFFLINE="1")
        wait_for(lambda: run.done() or len(list(tmp_path.glob("slurm-cache/**/*.log"))) >= 3)
        cancelled = output_of("squeue", "--noheader", "--states=R", "--format=%i").split()
        output_of("scancel", *cancelled)
        output = run.result()

    assert len(cancelled) == 1
    assert output.count("has been submitted with SLURM jobid") == 3
    assert re.search(r"resources:.*runtime=480", output)
    logs = "".join(path.read_text() for path in tmp_path.glob("results/slurm/logs/infer/*/*.log"))
    assert re.search(r": [1-9]\d* replies cached, [1-9]\d* to generate", logs)
    local, slurm = (tmp_path / "results" / study / "tables" for study in ("local", "slurm"))
    for path in local.glob("*.csv"):
        # Log-probabilities differ in their last bits with the order of summation.
        pd.testing.assert_frame_equal(
            pd.read_csv(path), pd.read_csv(slurm / path.name), rtol=0, atol=1e-3
        )
