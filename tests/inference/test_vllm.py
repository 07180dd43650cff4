"""Our use of vLLM's request interface, against a stand-in that runs a tiny network."""

import os
import sys
from dataclasses import replace
from types import SimpleNamespace as Bag

import pytest
import torch
from transformers import LlamaConfig, Phi3Config

import gpu
from mimicry.core.errors import StudyError
from mimicry.inference.backends import open_backend
from mimicry.inference.batches import to_batch
from mimicry.inference.local.engine_interface import Sampling
from mimicry.inference.local.vllm_backend import VllmEngine
from mimicry.inference.local.vllm_context import needed_context
from mimicry.settings import Model
from support.building import prompt_sets_of
from support.networks import assert_matches_generate, folder_model, random_requests, tiny


class StandIn:
    """Each step gives each request one more token."""

    def __init__(self, network):
        self.network, self.requests, self.most_prefixes = network, {}, 0

    def add_request(self, name, prompt, params):
        self.requests[name] = prompt, params, Bag(token_ids=[], logprobs=[])

    def abort_request(self, names):
        for name in names:
            self.requests.pop(name, None)

    def _advance(self, name):
        prompt, params, reply = self.requests[name]
        rows = self.network(torch.tensor([prompt + reply.token_ids])).logits[0].log_softmax(-1)
        best = rows[-1].argmax().item()
        reply.token_ids.append(best)
        reply.logprobs.append({best: Bag(logprob=rows[-1, best].item())})
        read = [{t: Bag(logprob=rows[i, t].item())} for i, t in enumerate(prompt[1:])]
        if finished := len(reply.token_ids) == params.max_tokens:
            del self.requests[name]
        return Bag(request_id=name, outputs=[reply], prompt_logprobs=read, finished=finished)

    def step(self):
        prefixes = {tuple(prompt[:9]) for prompt, *_ in self.requests.values()}
        self.most_prefixes = max(self.most_prefixes, len(prefixes))
        return [self._advance(name) for name in list(self.requests)]


def engine_for(monkeypatch, stand_in, **keys):
    def started(arguments):
        stand_in.arguments, stand_in.reports = arguments, os.environ["VLLM_NO_USAGE_STATS"] != "1"
        return stand_in

    vllm = Bag(EngineArgs=Bag, SamplingParams=Bag, LLMEngine=Bag(from_engine_args=started))
    monkeypatch.setenv("VLLM_NO_USAGE_STATS", "0")
    monkeypatch.setitem(sys.modules, "vllm", vllm)
    monkeypatch.setitem(sys.modules, "vllm.inputs", Bag(tokens_input=list))
    model = Model.of(name="m", family="F", billions=1, backend="vllm", model="m", **keys)
    return VllmEngine(model, 900, "float32", 1)


def test_many_prompt_sets_are_in_flight_and_each_reply_finds_its_job(monkeypatch):
    engine = engine_for(monkeypatch, stand_in := StandIn(tiny("llama")), batch_size=3)
    groups = [*(random_requests(9, 1, seed) for seed in range(1, 8)), random_requests(9, 5)[2:]]
    assert_matches_generate(engine, stand_in.network, groups)
    assert stand_in.most_prefixes == 6
    assert (stand_in.arguments.max_model_len, stand_in.reports) == (900, False)


def test_the_context_is_what_the_study_needs_and_a_missing_package_is_named(tmp_path, monkeypatch):
    model = folder_model(tmp_path, backend="vllm", gpus=1, context=131_072, committed=True)
    backend = open_backend(model, 1)
    batch = to_batch(prompt_sets_of(conditions=["raw"], items=2)[0], model, 100, True, True)
    backend.check(batch)
    prompt = max(len(request.prompt) for request in backend.codec.requests(batch))
    assert prompt + 100 < needed_context(backend.codec) < prompt + 400
    monkeypatch.setitem(sys.modules, "vllm", None)
    with pytest.raises(StudyError, match=r"pip install '.\[vllm\]'.*`backend: transformers`"):
        list(backend.generate([batch]))


def test_the_gpu_check_holds_vllm_against_generate(monkeypatch):
    engine_for(monkeypatch, stand_in := StandIn(gpu.random_network(128, torch.bfloat16, ["cpu"])))
    assert gpu.check_vllm(128, 1, ["cpu"])
    stand_in.network.model.layers[0].mlp.down_proj.weight.data.zero_()
    assert not gpu.check_vllm(128, 1, ["cpu"])


def test_a_studys_size_does_not_change_the_rotary_embedding():
    rotary = {"rope_type": "longrope", "short_factor": [1.0] * 48, "long_factor": [2.0] * 48}
    config = Phi3Config(original_max_position_embeddings=4096, rope_parameters=rotary)
    assert needed_context(Bag(config=config, context=131_072, longest=900)) == 4097
    dynamic = LlamaConfig(rope_parameters={"rope_type": "dynamic", "factor": 2.0})
    whole = dynamic.max_position_embeddings
    assert needed_context(Bag(config=dynamic, context=whole, longest=900)) == 900


def test_a_reply_is_sampled_from_its_prompts_seed(monkeypatch):
    engine = engine_for(monkeypatch, stand_in := StandIn(None))
    engine._start(request := replace(random_requests(9, 1)[0], sampling=Sampling(0.6, top_k=20)))
    ((_, sent, _),) = stand_in.requests.values()
    assert (sent.temperature, sent.top_k, sent.seed) == (0.6, 20, request.seed)
    assert not hasattr(sent, "top_p")
