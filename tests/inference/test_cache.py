"""Kills, full disks, torn lines and rival writers lose no finished reply."""

import resource
import subprocess
import sys
import time
from random import Random

import pytest

from mimicry.core.files import read_records, write_records
from mimicry.core.records import PromptKey
from mimicry.core.replies import Reply, Result
from mimicry.inference.batches import Batch, Prompt
from mimicry.inference.cache.store import Cache, prompt_key
from mimicry.inference.stopping import StopRule
from support.building import prompt_sets_of
from support.faulty_server import faulty_server

JOB = """
import sys
from pathlib import Path
from mimicry.core.files import read_records, write_records
from mimicry.inference.backends import open_backend
from mimicry.inference.budgets import Budgets
from mimicry.inference.runner import Run
from mimicry.core.records import PromptSet
from mimicry.settings import Model

served = {"backend": "openai", "base_url": sys.argv[1], "concurrency": 2}
model = Model.of(name="m", family="F", billions=1, model="m", **served)
run = Run(model, open_backend(model, 1), Path(sys.argv[2]), Budgets({"entailment": 32}))
prompt_sets = list(read_records("prompt_sets", PromptSet))
run.fill_cache(prompt_sets)
write_records(sys.argv[3], run.results(prompt_sets))
"""
TOTAL = 8 * 30


@pytest.fixture
def study(tmp_path):
    class Study:
        def start(self, cache="cache", output="replies", **options):
            command = [sys.executable, "-c", JOB, self.server.url, cache, output]
            return subprocess.Popen(
                command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, **options
            )

        def finish(self, output="replies", cache="cache"):
            job = self.start(cache, output)
            _, errors = job.communicate()
            assert job.returncode == 0, errors
            return (tmp_path / output).read_bytes()

    write_records(
        tmp_path / "prompt_sets",
        prompt_sets_of(conditions=["raw", "text_in"], shots=[1, 2], draws=2, items=30),
    )
    with faulty_server() as Study.server:
        Study.clean = Study().finish("clean", "clean-cache")
        Study.server.requests.clear()
        yield Study()


@pytest.mark.parametrize("kills", [6, pytest.param(20, marks=pytest.mark.stress)])
def test_kills(study, kills):
    random = Random(0)
    study.server.fault = lambda _: time.sleep(0.01)
    for _ in range(kills):
        before = len(study.server.requests)
        with study.start() as job:
            while len(study.server.requests) == before:
                assert job.poll() is None
                time.sleep(0.001)
            time.sleep(random.uniform(0, 0.04))
            job.kill()
    assert study.finish() == study.clean
    assert len(study.server.requests) <= TOTAL + kills * 2


def test_a_write_that_runs_out_of_room(study, tmp_path):
    job = study.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert "Cannot write to the reply cache" in job.communicate()[1]
    assert not (tmp_path / "replies").exists()
    assert study.finish() == study.clean
    assert len(study.server.requests) <= TOTAL + 2


def test_a_torn_line_and_a_flipped_byte(study, tmp_path):
    study.finish()
    first, second, *others = sorted((tmp_path / "cache/v1").rglob("*.log"))
    assert len(others) == 6  # A file for each prompt set.
    first.write_bytes(first.read_bytes()[:-20])
    second.write_bytes(second.read_bytes().replace(b"Answer", b"Answes", 1))
    assert study.finish() == study.clean
    assert len(study.server.requests) == TOTAL + 2


def test_two_jobs_at_once(study, tmp_path):
    for job in [study.start(output=name) for name in "ab"]:
        job.communicate()
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == study.clean
    sent = len(study.server.requests)
    assert study.finish() == study.clean
    assert len(study.server.requests) == sent


def test_version_1_of_the_cache_and_of_replies_still_opens(tmp_path):
    """These bytes are what users have stored. Change the code, never them."""
    prompt = Prompt([{"role": "user", "content": "Q"}])
    batch = Batch(PromptKey("t", 0, 4, "raw"), "prefix", [prompt], StopRule(("Header:",), True), 8)
    stored = (
        tmp_path / "v1/6b/381bfc9bf4af6b361f086425ac410383025661c99f4c03514b02ec02efb8d0/1-a.log"
    )
    stored.parent.mkdir(parents=True)
    stored.write_text(
        '7bf9c107 {"key":"0b4ce1a654020f8eac2a9d99ce0358aff9354aaec1b4533f25a8f22c7bb86619","'
        'reply":{"text":"A","stop":"end","prompt_tokens":3,"reply_tokens":1,"reference_logpro'
        'b":-0.5,"option_logprobs":[-1.0,-2.0]}}\n'
    )
    reply = Reply("A", "end", 3, 1, -0.5, (-1.0, -2.0))
    assert Cache(tmp_path, {"model": "m"}).replies(batch).read() == {prompt_key(prompt): reply}

    (tmp_path / "replies").write_text(
        '{"format_version":1}\n{"cell":["t",0,4,"raw"],"item":"i","reply":{"text":"A","stop":"end"}}\n'
    )
    assert list(read_records(tmp_path / "replies", Result)) == [
        Result(batch.key, "i", Reply("A", "end"))
    ]
