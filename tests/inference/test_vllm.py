"""Our use of vLLM's request interface, against a stand-in that runs a tiny network."""

from dataclasses import replace
from types import SimpleNamespace as Bag

import pytest
import torch
from transformers import LlamaConfig, Phi3Config

import gpu
from mimicry.core.errors import StudyError
from mimicry.inference.backends import open_backend
from mimicry.inference.batches import to_batch
from mimicry.inference.local import cuda
from mimicry.inference.local.engine_interface import Sampling
from mimicry.inference.local.vllm_backend import VllmEngine
from mimicry.inference.local.vllm_context import needed_context
from mimicry.settings import Model
from support import vllm_stand_in
from support.building import prompt_sets_of
from support.networks import assert_matches_generate, folder_model, random_requests, tiny


def engine_for(monkeypatch, network, **keys):
    """Return our engine, and the stand-in that it drives."""
    vllm_stand_in.install(monkeypatch, network)
    model = Model.of(name="m", family="F", billions=1, backend="vllm", model="m", **keys)
    engine = VllmEngine(model, 900, "float32", 1)
    return engine, engine._engine


def test_many_prompt_sets_are_in_flight_and_each_reply_finds_its_job(monkeypatch):
    engine, stand_in = engine_for(monkeypatch, tiny("llama"), batch_size=3)
    groups = [*(random_requests(9, 1, seed) for seed in range(1, 8)), random_requests(9, 5)[2:]]
    assert_matches_generate(engine, stand_in.network, groups)
    assert stand_in.most_prefixes == 6


def test_vllm_starts_with_our_context_its_own_budget_and_no_compiling_or_reports(monkeypatch):
    _, stand_in = engine_for(monkeypatch, None)
    assert (stand_in.arguments.max_model_len, stand_in.usage_context) == (900, "LLM_CLASS")
    assert stand_in.variables == {"VLLM_NO_USAGE_STATS": "1", "VLLM_USE_FLASHINFER_SAMPLER": "0"}


def test_a_keyword_that_vllm_lacks_is_refused(monkeypatch):
    engine, _ = engine_for(monkeypatch, None)
    with pytest.raises(TypeError, match="prompt_logprobs_start"):
        engine._send([1], prompt_logprobs_start=1)


def test_the_context_is_what_the_study_needs_and_a_missing_package_is_named(tmp_path, monkeypatch):
    model = folder_model(tmp_path, backend="vllm", gpus=1, context=131_072, committed=True)
    backend = open_backend(model, 1)
    batch = to_batch(prompt_sets_of(conditions=["raw"], items=2)[0], model, 100, True, True)
    backend.check(batch)
    prompt = max(len(request.prompt) for request in backend.codec.requests(batch))
    assert prompt + 100 < needed_context(backend.codec) < prompt + 400
    monkeypatch.setattr(cuda, "driver", lambda: cuda.Driver((13, 0), [80 << 30]))
    monkeypatch.setattr(cuda, "vllm_build", lambda from_pypi: None)
    with pytest.raises(StudyError, match=r"pip install '.\[vllm\]'.*`backend: transformers`"):
        list(backend.generate([batch]))


def test_the_gpu_check_holds_vllm_against_generate(monkeypatch, capsys):
    vllm_stand_in.install(monkeypatch, network := gpu.random_network(128, torch.bfloat16, ["cpu"]))
    assert gpu.check_vllm(128, 1, ["cpu"])
    network.lm_head.weight.data *= 2  # This changes no greedy reply.
    assert not gpu.check_vllm(128, 1, ["cpu"])
    assert "FAILED: vLLM on cpu. 4 of 4 replies are equal" in capsys.readouterr().out
    network.lm_head.weight.data /= 2
    network.model.layers[0].mlp.down_proj.weight.data.zero_()
    assert not gpu.check_vllm(128, 1, ["cpu"])


def test_a_studys_size_does_not_change_the_rotary_embedding():
    rotary = {"rope_type": "longrope", "short_factor": [1.0] * 48, "long_factor": [2.0] * 48}
    config = Phi3Config(original_max_position_embeddings=4096, rope_parameters=rotary)
    assert needed_context(Bag(config=config, context=131_072, longest=900)) == 4097
    dynamic = LlamaConfig(rope_parameters={"rope_type": "dynamic", "factor": 2.0})
    whole = dynamic.max_position_embeddings
    assert needed_context(Bag(config=dynamic, context=whole, longest=900)) == 900


def test_a_reply_is_sampled_from_its_prompts_seed(monkeypatch):
    engine, stand_in = engine_for(monkeypatch, None)
    engine._start(request := replace(random_requests(9, 1)[0], sampling=Sampling(0.6, top_k=20)))
    ((_, sent, _),) = stand_in.requests.values()
    assert (sent.temperature, sent.top_k, sent.seed) == (0.6, 20, request.seed)
    assert sent.top_p == 1
