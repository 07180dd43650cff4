"""Answers at once, against one plain forward pass for each spelling of each option."""

import pytest
import torch
import transformers
from msgspec import structs

from mimicry.inference.backends import open_backend
from mimicry.inference.batches import to_batch
from mimicry.inference.budgets import Budgets
from mimicry.inference.local.at_once import trees
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from mimicry.inference.runner import Run
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.settings.profile import ProfileTask
from support.building import quick_model
from support.running import THREADS


def trie_of(lines):
    return {tuple(line[:end]) for line in lines for end in range(1, len(line) + 1)}


@pytest.mark.parametrize("name", ["smollm2-135m", "pythia-70m"])
def test_a_tree_gives_each_prompts_own_probabilities_for_fewer_tokens(name, tmp_path, caplog):
    whole = next(profile_prompt_sets(ProfileTask(scenes=2)))
    prompt_set, model = (
        structs.replace(whole, items=whole.items[:3] + whole.items[10:13]),
        quick_model(name),
    )
    run = Run(model, open_backend(model, THREADS), tmp_path, Budgets({"profile": 64}))
    run.fill_cache([prompt_set])
    replies = [result.reply for result in run.results([prompt_set])]
    assert run.backend.check(run.batch(prompt_set)) < 0.7 * sum(
        reply.prompt_tokens for reply in replies
    )

    tokenizer = run.backend.codec.tokenizer
    network = transformers.AutoModelForCausalLM.from_pretrained(
        model.model, revision=model.revision, dtype=torch.float32
    )

    @torch.no_grad()
    def probability(opening, word):
        ids = tokenizer(f"{opening} {word}", return_tensors="pt").input_ids
        start = len(tokenizer(opening).input_ids)
        logprobs = network(ids).logits[0, start - 1 : -1].log_softmax(-1)
        return logprobs.gather(1, ids[0, start:, None]).sum().exp()

    for place in (0, 5):
        asked, item = run.batch(prompt_set).prompts[place].content, prompt_set.items[place]
        opening = f"{asked} Answer:"
        if model.chat:
            opening = tokenizer.apply_chat_template(
                asked, tokenize=False, add_generation_prompt=True
            )
            opening += "Answer:"
        expected = [
            (probability(opening, word) + probability(opening, word.title())).log().item()
            for word in item.example.options
        ]
        assert replies[place].option_logprobs == pytest.approx(expected, abs=0.02)
        assert replies[place].text == item.choices[expected.index(max(expected))]

    caplog.set_level("INFO")
    run.fill_cache([prompt_set])
    assert "6 replies cached, 0 to generate" in caplog.text


def test_deep_puzzles_share_their_rules_and_never_a_tree_with_other_rules():
    (prompt_set, *_) = profile_prompt_sets(
        ProfileTask(scenes=2, depth=64, cues=["belief", "chain"])
    )
    model = quick_model("smollm2-135m")
    found = list(trees(Codec(model).encoder, [to_batch(prompt_set, model, 0, True)]))
    assert sum(len(tree.request.continuations) for tree in found) == 10 * 4
    assert len(found) < 10
    for tree in found:
        asked = (line.tokens[: line.measured[0]] for line in tree.request.continuations)
        assert len(trie_of(asked)) <= 600


def test_the_profile_reads_each_shared_token_once_over_all_depths(tmp_path):
    prompt_sets = [
        each
        for each in profile_prompt_sets(ProfileTask(scenes=2))
        if each.request == "loglikelihood"
    ]
    model = quick_model("smollm2-135m")
    backend = open_backend(model, THREADS)
    network = transformers.LlamaForCausalLM(
        transformers.LlamaConfig(
            vocab_size=len(backend.codec.tokenizer),
            hidden_size=16,
            intermediate_size=16,
            num_hidden_layers=1,
            num_attention_heads=1,
        )
    )
    backend.engine, read = SharedPrefixEngine(network, 64), []
    embeddings = network.get_input_embeddings()
    embeddings.register_forward_hook(lambda _, given, __: read.append(given[0].numel()))
    run = Run(model, backend, tmp_path, Budgets({"profile": 64}))
    run.fill_cache(prompt_sets)

    assert len(list(run.results(prompt_sets))) == 120
    found = list(trees(backend.codec.encoder, map(run.batch, prompt_sets)))
    lines = (t.request.prompt + c.tokens[:-1] for t in found for c in t.request.continuations)
    # A trunk's last token is read with its tree, so another tree may have to read it again.
    assert 0 <= sum(read) - len(trie_of(lines)) <= len(found) < 60
