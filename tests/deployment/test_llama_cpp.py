"""The `openai` backend against llama.cpp's own server: no false alarm, and no missed one."""

import subprocess

import pytest

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.inference.local.checkpoints import prefetch
from mimicry.settings import Model
from support.building import prompt_sets_of, quick_model
from support.real_servers import serving
from support.running import open_run, run_model

pytestmark = pytest.mark.llama

PEERS = ROOT / ".peers"
PROMPT_SETS = prompt_sets_of(conditions=["none", "raw"], shots=[2], items=4, difficulty=0)
ID = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def llama_server(tmp_path_factory):
    gguf = tmp_path_factory.mktemp("gguf") / "SmolLM2-135M-Instruct-F32.gguf"
    (converter,) = PEERS.glob("llama_cpp_python-*/vendor/llama.cpp/convert_hf_to_gguf.py")
    options = [prefetch(quick_model("smollm2-135m")), "--outtype", "f32", "--outfile", gguf]
    subprocess.run([PEERS / "venv/bin/python", converter, *options], check=True)
    return [PEERS / "llama/bin/llama-server", "--model", gguf, "--threads", 1]


@pytest.fixture(scope="module")
def url(llama_server):
    with serving(*llama_server) as address:
        yield address


def served(url, **keys):
    return Model.of(name="m", family="F", backend="openai", base_url=url, **{"model": ID} | keys)


@pytest.mark.parametrize("keys", [{}, {"stream": True}, {"chat": False}])
def test_every_check_runs_and_none_raises_an_alarm(url, tmp_path, keys):
    model = served(url, **keys)
    run = open_run(model, tmp_path)
    run.fill_cache(PROMPT_SETS)
    found = [result.reply for result in run.results(PROMPT_SETS)]
    assert run.provenance().unchecked == {}
    assert not any(reply.thought for reply in found)
    local = quick_model("smollm2-135m", chat=model.chat, max_new_tokens=None, likelihoods=False)
    expected = [result.reply for result in run_model(local, PROMPT_SETS, tmp_path)]
    assert [r.prompt_tokens for r in found] == [r.prompt_tokens for r in expected]
    assert [(r.text, r.stop) for r in found] == [(r.text, r.stop) for r in expected]


def test_the_base_model_is_not_taken_for_its_instruct_model(url, tmp_path):
    with pytest.raises(StudyError, match="answered as"):
        run_model(served(url, model=ID.removesuffix("-Instruct")), PROMPT_SETS, tmp_path)


def test_a_context_that_is_too_small_stops_the_run(llama_server, tmp_path):
    small = serving(*llama_server, "--ctx-size", 256, "--parallel", 1)
    with small as address, pytest.raises(StudyError, match="--ctx-size"):
        run_model(served(address), PROMPT_SETS, tmp_path)
