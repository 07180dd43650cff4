"""Tiny random networks, and requests that try an engine's corners."""

from random import Random

import pytest
import tokenizers
import torch
import transformers

from mimicry.inference.local.engine_interface import Continuation, Limits, Request
from support.building import quick_model

LIMITS = Limits(24, lambda tokens: tokens[-1] in (1, 2))


def tiny(architecture, attn_implementation=None, **changes):
    torch.manual_seed(0)
    sizes = {"vocab_size": 40, "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2}
    sizes |= {"num_attention_heads": 4, "initializer_range": 0.3, "eos_token_id": [1, 2]}
    sizes |= {"pad_token_id": 0, "bos_token_id": 0}
    if architecture not in ("gpt_neox", "gpt2", "bloom"):
        sizes |= {"num_key_value_heads": 2, "head_dim": 8, "sliding_window": None}
    config = transformers.AutoConfig.for_model(architecture, **sizes | changes)
    build = transformers.AutoModelForCausalLM.from_config
    return build(config, attn_implementation=attn_implementation).eval()


def bytewise_tokenizer(bos=None, **settings):
    """It loads quickly. Its tokens are `bos` as 0, the bytes, two line breaks, and " A"."""
    letters, merges = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet()), ["ĊĊ", "ĠA"]
    pieces = {piece: i for i, piece in enumerate([bos or "<unused>", "<eos>", *letters, *merges])}
    bytewise = tokenizers.Tokenizer(tokenizers.models.BPE(pieces, list(map(tuple, merges))))
    bytewise.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    bytewise.decoder = tokenizers.decoders.ByteLevel()
    eos = bos if bos == "<|endoftext|>" else "<eos>"
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=bytewise, bos_token=bos, eos_token=eos, **settings
    )


def folder_model(folder, **settings):
    """A random network with a real tokenizer."""
    source = quick_model("smollm2-135m")
    tokenizer = transformers.AutoTokenizer.from_pretrained(source.model, revision=source.revision)
    tokenizer.save_pretrained(folder)
    tiny("llama", vocab_size=len(tokenizer)).save_pretrained(folder)
    settings |= {"model": str(folder), "revision": None, "max_new_tokens": None}
    return quick_model("smollm2-135m", **settings)


def _afterwards(reply):
    """One line follows the whole reply, and two part from it halfway."""
    lines = [[*reply, 5, 6], [*reply[: len(reply) // 2], 7, 8], [*reply[: len(reply) // 2], 7, 9]]
    return [Continuation(line, [len(line) - 2, len(line) - 1]) for line in lines]


def random_requests(prefix_length, count=9, seed=0):
    def tokens(length):
        return random.choices(range(3, 40), k=length)

    random = Random(seed)
    prefix = tokens(prefix_length)
    return [
        Request(
            prefix + tokens(300 if index == 1 else random.randint(1, 30)),
            LIMITS._replace(max_new_tokens=0) if index == 4 else LIMITS,
            [Continuation(tokens(n), list(range(n))[::2]) for n in (1, 5, 270)[: index % 4]],
            _afterwards if index % 2 == 0 else lambda reply: (),
        )
        for index in range(count)
    ]


@torch.no_grad()
def assert_matches_generate(engine, reference, groups):
    finished = list(engine.run(groups))
    assert len(finished) == sum(map(len, groups)) == len(dict(finished))
    for request, outcome in finished:
        ids, reply = torch.tensor([request.prompt], device=reference.device), []
        if budget := request.limits.max_new_tokens:
            whole = reference.generate(ids, do_sample=False, max_new_tokens=budget)
            reply = whole[0, len(request.prompt) :].tolist()
        assert outcome.tokens == reply
        for (tokens, measured), found in zip(
            [*request.continuations, *request.afterwards(reply)],
            outcome.logprobs + outcome.afterwards,
            strict=True,
        ):
            whole = torch.tensor([request.prompt + tokens], device=reference.device)
            rows = reference(whole).logits[0, len(request.prompt) - 1 :].log_softmax(-1)
            assert found == pytest.approx([rows[i, tokens[i]].item() for i in measured], abs=2e-3)
