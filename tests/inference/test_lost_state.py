"""An engine that loses a model's state is refused, however little that costs in its trial."""

import pytest
import torch

from mimicry.inference.backends import open_backend
from mimicry.inference.local.engine.choice import choose_engine
from mimicry.inference.local.engine.general import GeneralEngine
from mimicry.inference.local.engine.generate import GenerateEngine
from mimicry.inference.local.engine.int8 import quantise
from mimicry.inference.local.engine.machine import has_int8
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from mimicry.inference.local.engine_interface import Continuation, Request
from support.building import quick_model
from support.networks import LIMITS, bytewise_tokenizer, tiny

TEXT = list(range(3, 40))
JAMBA = {"attn_layer_period": 2, "attn_layer_offset": 1, "num_experts": 1}
BAMBA = {"attn_layer_indices": [1], "mamba_n_heads": 4, "mamba_d_state": 8, "mamba_chunk_size": 16}
PRECISIONS = ["float32", "bfloat16", "float16", *["int8"] * has_int8()]


def rounded(network, precision):
    if precision != "int8":
        return network.to(getattr(torch, precision))
    assert quantise(network, TEXT, torch.float32)
    return network


@pytest.mark.parametrize(
    ("architecture", "changes", "precision"),
    [
        ("jamba", JAMBA | {"initializer_range": 0.2}, "bfloat16"),
        ("falcon_mamba", {}, "float16"),
        ("mamba", {"initializer_range": 0.2}, "bfloat16"),
        ("jamba", JAMBA | {"initializer_range": 0.15}, PRECISIONS[-1]),
    ],
)
def test_a_recurrent_model_scores_as_in_a_plain_forward_pass(architecture, changes, precision):
    network, prompt, line = rounded(tiny(architecture, **changes), precision), TEXT[::-1], TEXT[:9]
    request = Request(prompt, LIMITS._replace(max_new_tokens=0), [Continuation(line, [*range(9)])])
    ((_, outcome),) = choose_engine(network, "m", 4, TEXT).run([[request]])
    with torch.no_grad():
        rows = network(torch.tensor([prompt + line[:-1]])).logits[0, -9:].float().log_softmax(-1)
    assert outcome.logprobs[0] == pytest.approx(rows[range(9), line].tolist(), abs=0.02)


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_faint_state_is_told_from_rounding(precision):
    def engine(network):
        return type(choose_engine(rounded(network, precision), "m", 4, TEXT))

    def forget(_, arguments, options):
        cache = options.get("cache") or options.get("past_key_values")
        if cache and arguments[0].shape[1] > 1:
            cache.layers[0].recurrent_states[0].zero_()

    assert engine(tiny("bamba", **BAMBA)) is GeneralEngine
    forgetful = tiny("bamba", **BAMBA, initializer_range=0.02)
    forgetful.register_forward_pre_hook(forget, with_kwargs=True)
    assert engine(forgetful) is GenerateEngine

    mixing = tiny("llama", initializer_range=0.02)
    mixing.model.layers[0].mlp.register_forward_hook(lambda _, __, y: y + y.cumsum(1) / 50)
    assert engine(mixing) is not SharedPrefixEngine


def test_a_state_outside_the_cache_is_not_shared_between_items():
    network, kept = tiny("bloom", initializer_range=0.02).bfloat16(), {}

    def recur(_, __, y):
        y, kept["last"] = y + kept.get("last", 0) / 20, y[:, -1:]
        return y

    network.get_input_embeddings().register_forward_hook(recur)
    assert isinstance(choose_engine(network, "m", 4, TEXT), GenerateEngine)


def test_only_models_that_could_lose_their_state_get_a_new_cache_key(tmp_path):
    def renewed(**settings):
        return "state" in open_backend(model.model_copy(update=settings), 1).identity

    model = quick_model("pythia-70m", model=str(tmp_path), revision=None, dtype="bfloat16")
    bytewise_tokenizer().save_pretrained(tmp_path)
    tiny("bamba", **BAMBA).save_pretrained(tmp_path)
    assert not renewed()
    tiny("jamba", **JAMBA).save_pretrained(tmp_path)
    assert renewed()
    assert not renewed(dtype="float32")
    assert not renewed(backend="vllm", gpus=1)
