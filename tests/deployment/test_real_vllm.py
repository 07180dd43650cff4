"""The real vLLM package, up to the process that would hold the weights. It needs no GPU."""

from dataclasses import replace
from enum import Enum
from importlib import import_module
from inspect import Parameter, signature
from unittest.mock import MagicMock

import pytest

from mimicry.inference.local import cuda
from mimicry.inference.local.engine_interface import Sampling
from mimicry.inference.local.vllm_backend import VllmEngine
from support import vllm_stand_in
from support.networks import folder_model, random_requests

pytestmark = pytest.mark.vllm


@pytest.fixture(autouse=True)
def without_a_gpu(monkeypatch):
    monkeypatch.setenv("VLLM_TARGET_DEVICE", "cpu")
    monkeypatch.setenv("VLLM_DO_NOT_TRACK", "1")


def assert_same_call(ours, real):
    """Any call that ours accepts is accepted by the real one, and means the same there."""
    theirs = signature(real).parameters
    for place, (name, parameter) in enumerate(signature(ours).parameters.items()):
        assert name in theirs, f"{real} has no {name}"
        if parameter.kind != Parameter.KEYWORD_ONLY:
            assert list(theirs)[place] == name
        if parameter.default is not Parameter.empty:
            assert parameter.default == theirs[name].default, name


@pytest.mark.parametrize("module", vllm_stand_in.MODULES)
def test_the_stand_ins_signatures_are_the_real_ones(module):
    for ours in vllm_stand_in.MODULES[module]:
        real = getattr(import_module(module), ours.__name__)
        if ours is vllm_stand_in.LLMEngine:
            for method in ("from_engine_args", "add_request", "abort_request", "step"):
                assert_same_call(getattr(ours, method), getattr(real, method))
        elif isinstance(ours, type(Enum)):
            assert all(real[member.name] == member for member in ours)
        else:
            assert_same_call(ours, real)


def test_vllm_accepts_our_arguments_and_reads_our_settings(tmp_path, monkeypatch):
    from vllm import LLM, envs
    from vllm.platforms import current_platform
    from vllm.v1.engine.core_client import EngineCoreClient
    from vllm.v1.sample.ops import topk_topp_sampler

    core = MagicMock(**{"get_supported_tasks.return_value": ("generate",)})
    monkeypatch.setattr(EngineCoreClient, "make_client", lambda **_: core)
    # PyPI's build lacks the CPU's kernels, which this would look for.
    monkeypatch.setattr(current_platform, "check_and_update_config", lambda config: None)
    vllm_stand_in.unset_variables(monkeypatch)
    assert envs.VLLM_USE_FLASHINFER_SAMPLER and not envs.VLLM_NO_USAGE_STATS
    model = folder_model(tmp_path, backend="vllm", gpus=1)
    engine = VllmEngine(model, 900, "float32", 1)

    greedy = random_requests(9)[2]
    engine._start(greedy)
    engine._start(replace(greedy, sampling=Sampling(0.6, top_p=0.9, top_k=20)))
    sent = [call.args[0].sampling_params for call in core.add_request.call_args_list]
    assert [each.temperature for each in sent] == [0, 0, 0, 0, 0, 0.6]
    assert sent[0].prompt_logprob_start == len(greedy.prompt) - 1
    assert (sent[-1].top_p, sent[-1].top_k, sent[-1].seed) == (0.9, 20, greedy.seed)

    own = LLM(model.model, dtype="float32", max_model_len=900, max_num_seqs=model.batch_size)
    budget, of_llm = (
        each.vllm_config.scheduler_config.max_num_batched_tokens
        for each in (engine._engine, own.llm_engine)
    )
    assert budget == of_llm > 2048

    assert envs.VLLM_NO_USAGE_STATS
    monkeypatch.setattr(current_platform, "is_cuda", lambda: True)
    assert not topk_topp_sampler.flashinfer_sampler_supported()


def test_the_driver_that_we_ask_for_is_the_one_that_vllms_torch_needs():
    assert cuda.vllm_build() == cuda.torch_build()
