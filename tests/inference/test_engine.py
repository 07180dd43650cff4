"""The fast path against transformers' own `generate`, one item at a time."""

import copy
import logging
import subprocess
import sys
from dataclasses import replace
from itertools import chain

import pytest
import torch

from mimicry.inference.local.engine import machine
from mimicry.inference.local.engine.choice import choose_engine
from mimicry.inference.local.engine.general import GeneralEngine
from mimicry.inference.local.engine.generate import GenerateEngine
from mimicry.inference.local.engine.int8 import Int8Linear, Quantiser, quantise
from mimicry.inference.local.engine.int8_products import FbgemmProduct, OneDnnProduct
from mimicry.inference.local.engine.kernels import pack
from mimicry.inference.local.engine.machine import has_int8
from mimicry.inference.local.engine.scheduler import CPU, GPU, Scheduler
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from mimicry.inference.local.engine_interface import Continuation, Request
from support.networks import LIMITS, assert_matches_generate, random_requests, tiny

DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]
TEXT = list(range(3, 40))
TUNINGS = {"cpu": replace(CPU, pass_tokens=128), "gpu": replace(GPU, pass_tokens=256, slots=3)}
needs_int8 = pytest.mark.skipif(not has_int8(), reason="this processor has no int8 routine")


def mixed_groups():
    """The prefix grows, shrinks, vanishes, and then is all of a lone item."""
    return [random_requests(*sizes) for sizes in ((40, 5), (300, 4), (20, 7), (0, 3), (9, 1))]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("architecture", "tuning"),
    [
        *[(name, "cpu") for name in ("llama", "gpt_neox", "qwen3", "smollm3", "olmo2")],
        *[(name, "gpu") for name in ("llama", "qwen2", "mistral", "gpt2")],
    ],
)
def test_architectures(architecture, tuning, device):
    reference = tiny(architecture).to(device)
    engine = choose_engine(copy.deepcopy(reference), "m", 8, TEXT)
    assert isinstance(engine, SharedPrefixEngine)
    engine.tuning = TUNINGS[tuning]
    if device == "cpu" and tuning == "cpu" and has_int8():
        pack(engine.network)
    assert_matches_generate(engine, reference, mixed_groups())


WINDOWED = {"sliding_window": 12, "layer_types": ["sliding_attention", "full_attention"]}
EXPERTS = {"num_local_experts": 4, "num_experts_per_tok": 2}
LONG_ROPE = {
    "original_max_position_embeddings": 60,
    "rope_parameters": {
        "rope_type": "longrope",
        "short_factor": [1.0] * 4,
        "long_factor": [3.0] * 4,
    },
}
LINEAR = {
    "layer_types": ["linear_attention", "full_attention"],
    **dict.fromkeys(("linear_key_head_dim", "linear_value_head_dim"), 8),
    **dict.fromkeys(("linear_num_key_heads", "linear_num_value_heads"), 2),
}
MAMBA = {"layer_types": ["mamba", "attention"], "mamba_n_heads": 4, "mamba_d_state": 8} | EXPERTS


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("architecture", "tuning", "changes"),
    [
        ("gemma3_text", "cpu", WINDOWED),
        ("olmo3", "gpu", WINDOWED | {"sliding_window": 100}),
        ("gpt_oss", "cpu", WINDOWED | EXPERTS),
        ("gemma2", "gpu", WINDOWED | {"attn_logit_softcapping": 0.5, "query_pre_attn_scalar": 1}),
        ("mistral", "cpu", {"sliding_window": 25}),
    ],
)
def test_windows_caps_and_sinks_take_the_fast_path(architecture, tuning, changes, device):
    reference = tiny(architecture, attn_implementation="eager", **changes).to(device)
    engine = choose_engine(copy.deepcopy(reference), "m", 8, TEXT)
    assert isinstance(engine, SharedPrefixEngine)
    engine.tuning = TUNINGS[tuning]
    assert_matches_generate(engine, reference, mixed_groups())


@pytest.mark.parametrize(
    ("architecture", "changes", "reason"),
    [
        ("lfm2", {"layer_types": ["conv", "full_attention"]}, "layers of the type conv"),
        ("qwen3_5_text", LINEAR, "layers of the type linear_attention"),
        ("granitemoehybrid", MAMBA | {"mamba_chunk_size": 16}, "layers of the type"),
        ("bloom", {}, "attention interface"),
    ],
)
def test_any_other_architecture_is_exact_on_the_general_path(architecture, changes, reason, caplog):
    reference = tiny(architecture, **changes)
    network = copy.deepcopy(reference)
    network.generation_config.update(do_sample=True, repetition_penalty=5.0)
    with caplog.at_level(logging.INFO):
        engine = choose_engine(network, "m", 4, TEXT)
    assert isinstance(engine, GeneralEngine)
    assert reason in caplog.text.partition("general path")[2]
    engine.drafts = True
    assert_matches_generate(engine, reference, [random_requests(40, 5), random_requests(0, 1)])


def test_a_rotary_embedding_that_changes_with_length_is_fast_only_below_that_length():
    reference = tiny("phi3", **LONG_ROPE)
    short, long = (choose_engine(copy.deepcopy(reference), "m", 4, TEXT, n) for n in (60, 61))
    assert (type(short), type(long)) == (SharedPrefixEngine, GeneralEngine)
    assert_matches_generate(short, reference, [random_requests(3, 1)])
    crossing = [Request(TEXT + TEXT[:size], LIMITS) for size in (15, 20, 30)]
    for request, outcome in long.run([crossing]):
        whole = list(request.prompt)
        for token in outcome.tokens:
            assert reference(torch.tensor([whole])).logits[0, -1].argmax() == token
            whole.append(token)


def test_the_general_path_reads_a_prefix_once_and_an_item_once():
    network, read = tiny("lfm2", layer_types=["conv", "full_attention"]), []
    engine, lines = GeneralEngine(network), [Continuation([5, 6, n], [0, 1, 2]) for n in (7, 8)]
    network.model.embed_tokens.register_forward_pre_hook(lambda _, ids: read.append(ids[0].numel()))
    silent = LIMITS._replace(max_new_tokens=0)
    list(engine.run([[Request([3] * 100 + [n] * 20, silent, lines) for n in (4, 5, 6)]]))
    assert sum(read) == 100 + 3 * (20 + 2)


def test_a_familiar_name_does_not_hide_a_model_that_mixes_its_tokens(caplog):
    network = tiny("llama")
    network.model.layers[0].mlp.register_forward_hook(lambda _, __, y: y.cumsum(1))
    assert isinstance(choose_engine(network, "m", 4, TEXT), GenerateEngine)
    assert "in a short trial" in caplog.text


def test_a_window_that_only_the_mask_knows_of_is_not_ignored():
    network = tiny("mistral", sliding_window=200)

    def unsaid(module, arguments, options):
        module.config = copy.copy(module.config)
        module.config.sliding_window = None
        module.config._attn_implementation = network.config._attn_implementation

    network.model.layers[0].self_attn.register_forward_pre_hook(unsaid, with_kwargs=True)
    assert isinstance(choose_engine(network, "m", 4, TEXT), GeneralEngine)


def watched(engine, monkeypatch):
    """Gives a list that gets the slots and chunks of every pass."""
    passes, forward = [], engine._forward
    monkeypatch.setattr(engine, "_forward", lambda e: passes.append(e) or forward(e))
    return passes


def test_groups_share_passes_and_each_prefix_is_read_and_held_once(monkeypatch):
    engine = SharedPrefixEngine(tiny("llama"), batch_size=16)
    passes = watched(engine, monkeypatch)
    groups = [random_requests(50, 2, seed) for seed in range(6)]
    assert len(list(engine.run(groups))) == 12
    prefixes = [{slot.prefix for slot, _ in entries} - {None} for entries in passes]
    assert max(map(len, prefixes)) >= 3
    assert len(set().union(*prefixes)) == 6
    read = sum(len(chunk.tokens) for slot, chunk in chain(*passes) if not slot.prefix)
    assert read <= sum(prefix.length for prefix in set().union(*prefixes))


@pytest.mark.parametrize(("cached_tokens", "at_once"), [(100, 1), (1700, 1), (1900, 2)])
def test_a_prefix_waits_if_it_would_take_the_cache_past_its_limit(
    cached_tokens, at_once, monkeypatch
):
    engine = SharedPrefixEngine(tiny("llama"), 16, replace(CPU, cached_tokens=cached_tokens))
    passes = watched(engine, monkeypatch)
    groups = [[Request([token] * 850, LIMITS)] for token in (3, 4, 5)]
    assert len(list(engine.run(groups))) == 3
    held = ({slot.prefix.cache if slot.prefix else slot.cache for slot, _ in e} for e in passes)
    assert max(map(len, held)) == at_once


def test_prompts_that_wait_for_their_first_pass_count_in_the_cache():
    groups = [[Request([first, own, *[5] * 100], LIMITS) for own in (3, 4)] for first in (6, 7)]
    scheduler = Scheduler(groups, 16, replace(CPU, cached_tokens=150), kv_tokens=10_000)
    (prefix,) = scheduler.schedule()[:1]
    scheduler.running.remove(prefix)
    assert [each.request for each in scheduler.schedule()] == groups[0]


def test_groups_are_taken_only_as_there_is_room():
    engine, taken = SharedPrefixEngine(tiny("llama"), batch_size=4), []
    groups = (taken.append(seed) or random_requests(9, 1, seed) for seed in range(30))
    assert max(len(taken) - done for done, _ in enumerate(engine.run(groups))) <= 5


def test_batches_fit_the_memory_that_slurm_allows(monkeypatch):
    engine = SharedPrefixEngine(tiny("llama"), batch_size=8)
    passes = watched(engine, monkeypatch)
    monkeypatch.setenv("MIMICRY_MEM_MB", "1")
    assert len(list(engine.run([random_requests(9, 3)]))) == 3
    assert max(map(len, passes)) == 1


def test_running_out_of_memory_halves_the_batch(monkeypatch):
    reference = tiny("llama")
    engine = SharedPrefixEngine(copy.deepcopy(reference), batch_size=8)
    forward = engine._forward

    def cramped(entries):
        if len(entries) > 2:
            raise torch.OutOfMemoryError
        return forward(entries)

    monkeypatch.setattr(engine, "_forward", cramped)
    assert_matches_generate(engine, reference, mixed_groups())
    assert engine.batch_size <= 2


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("tuning", TUNINGS)
def test_bfloat16_stays_near_float32_and_is_held_as_such(device, tuning):
    network, requests = tiny("qwen2", initializer_range=0.1).to(device), random_requests(40)
    exact = GenerateEngine(copy.deepcopy(network))
    rounded = SharedPrefixEngine(network.bfloat16(), 4, TUNINGS[tuning])
    found, expected = (dict(e.run([requests]))[requests[2]].logprobs[1] for e in (rounded, exact))
    assert found == pytest.approx(expected, abs=0.05)
    assert rounded._token_bytes == 2 * 2 * 2 * 8 * torch.bfloat16.itemsize


@pytest.mark.parametrize(
    "build", [GenerateEngine, GeneralEngine, lambda network: SharedPrefixEngine(network, 4)]
)
def test_non_finite_logits_stop_the_job(build):
    network = tiny("llama")
    network.lm_head.weight.data[5] = torch.nan
    with pytest.raises(FloatingPointError):
        list(build(network).run([[Request([3, 4, 5], LIMITS)]]))


def test_free_memory_counts_what_torch_keeps_for_reuse(monkeypatch):
    free = [100]
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: free.append(700))
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (sum(free), 1000))
    assert machine.free_bytes(["cuda:0"]) == 800


@needs_int8
def test_int8_survives_an_outlier_channel_and_ignores_the_rest_of_its_batch():
    torch.manual_seed(0)
    exact = torch.nn.Linear(1024, 96).requires_grad_(False)
    sample, x = torch.randn(2, 1, 40, 1024)
    exact.weight[:, 7], sample[..., 7], x[..., 7] = 0, 600, 600
    x[0, 8, 100:] *= 1000
    layer = Int8Linear(exact, Quantiser(sample))
    assert ((layer(x) - exact(x)).norm(dim=-1) / exact(x).norm(dim=-1)).max() < 0.03
    torch.testing.assert_close(layer(x[:, :3]), layer(x)[:, :3], atol=1e-4, rtol=0)


@needs_int8
def test_both_int8_routines_give_the_same_numbers():
    torch.manual_seed(0)
    weights, scales = (torch.randn(96, 256) * 20).clamp(-63, 63).to(torch.int8), torch.rand(96)
    x = torch.empty(1, 7, 256).uniform_(-127, 127)
    expected = x.round() @ weights.float().T * scales
    for routine in (OneDnnProduct, FbgemmProduct):
        found = routine(weights, scales)(routine.operand(x.clone()), torch.float32)
        torch.testing.assert_close(found, expected)


@needs_int8
@pytest.mark.parametrize(("error", "fast"), [(0, True), (0.2, False)])
def test_int8_excuses_no_more_than_its_rounding(error, fast, monkeypatch):
    def run(engine, groups, true_run=SharedPrefixEngine.run):
        for request, outcome in true_run(engine, groups):
            off = [[value - error for value in line] for line in outcome.logprobs]
            yield request, outcome._replace(logprobs=off)

    monkeypatch.setattr(SharedPrefixEngine, "run", run)
    assert quantise(network := tiny("llama"), TEXT, torch.float32)
    assert isinstance(choose_engine(network, "m", 4, TEXT), SharedPrefixEngine) == fast


@needs_int8
def test_memory_does_not_grow_with_the_sizes_of_batch_that_were_seen():
    code = """
import psutil, torch
from mimicry.inference.local.engine.kernels import PackedLinear
layer, held = PackedLinear(torch.ones(512, 512)), []
for rows in range(1, 300):
    layer(torch.ones(rows, 512))
    held.append(psutil.Process().memory_info().rss >> 20)
assert held[-1] - held[99] < 40, (held[99], held[-1])
"""
    subprocess.run([sys.executable, "-c", code], check=True)
