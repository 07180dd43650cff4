"""Sampled replies follow the model, and nothing else."""

import copy
from collections import Counter
from dataclasses import replace

import pytest
import torch
from msgspec import structs
from scipy.stats import chisquare

from mimicry.inference.local.engine.general import GeneralEngine
from mimicry.inference.local.engine.generate import GenerateEngine
from mimicry.inference.local.engine.sampling import next_tokens
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from mimicry.inference.local.engine_interface import Limits, Request, Sampling
from mimicry.settings import Model
from support.building import prompt_sets_of
from support.faulty_server import choice, faulty_server
from support.networks import LIMITS, folder_model, random_requests, tiny
from support.running import hosted, open_run, run_model

WARM = Sampling(0.7, 0.9, 10)


def replies(engine, requests):
    outcomes = dict(engine.run([requests]))
    return [outcomes[request].tokens for request in requests]


def test_every_engine_and_batch_size_gives_one_reply():
    network, greedy = tiny("llama", initializer_range=0.5), random_requests(20)
    requests = [replace(request, sampling=WARM) for request in greedy]
    expected = replies(GenerateEngine(network), requests)
    assert expected != replies(GenerateEngine(network), greedy)
    general = GeneralEngine(network)
    general.drafts = True
    fast = (SharedPrefixEngine(copy.deepcopy(network), size) for size in (1, 8))
    for engine in (general, *fast):
        assert replies(engine, requests) == expected
    short = [replace(request, limits=LIMITS._replace(max_new_tokens=5)) for request in requests[:4]]
    assert replies(general, short) == [reply[:5] for reply in expected[:4]]


@pytest.mark.parametrize(
    ("sampling", "weights"),
    [
        (Sampling(1), [0.4, 0.3, 0.2, 0.1]),
        (Sampling(0.5), [16, 9, 4, 1]),
        (Sampling(1, top_k=2), [4, 3]),
        (Sampling(1, top_p=0.75), [4, 3, 2]),
    ],
)
@pytest.mark.parametrize("along", ["prompts", "positions"])
def test_tokens_follow_the_distribution(sampling, weights, along):
    logits, count = torch.tensor([[0.4, 0.3, 0.2, 0.1]]).log(), 1500
    prompts, rows = (count, 1) if along == "prompts" else (1, count)
    requests = (Request([n], LIMITS, sampling=sampling) for n in range(prompts))
    found = Counter(t for each in requests for t in next_tokens(logits.expand(rows, 4), each, 0))
    assert set(found) == set(range(len(weights)))
    expected = [count * weight / sum(weights) for weight in weights]
    assert chisquare([found[token] for token in sorted(found)], expected).pvalue > 0.001


def test_first_tokens_follow_the_models_own_distribution():
    network, one = tiny("llama"), Limits(1, lambda _: False)
    prompts = [[3 + a, 3 + b] for a in range(30) for b in range(30)]
    chances = network(torch.tensor(prompts)).logits[:, -1].softmax(-1).detach().double()
    requests = [Request(prompt, one, sampling=Sampling(1)) for prompt in prompts]
    tokens = torch.tensor(replies(SharedPrefixEngine(network, 64), requests))
    ranks = (chances > chances.gather(1, tokens)).sum(1).clamp(max=7).bincount()
    by_rank = chances.sort(descending=True).values.sum(0)[:7].tolist()
    assert chisquare(ranks.tolist(), [*by_rank, len(prompts) - sum(by_rank)]).pvalue > 0.001


def test_a_run_that_was_cut_short_ends_with_the_same_replies(tmp_path):
    model = folder_model(tmp_path / "model", temperature=1, likelihoods=False, committed=False)
    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[1], items=4, difficulty=0)
    whole = run_model(model, prompt_sets, tmp_path / "whole", 6)
    run_model(
        model.model_copy(update={"batch_size": 1}),
        [structs.replace(prompt_sets[0], items=prompt_sets[0].items[2:3])],
        tmp_path,
        6,
    )
    assert run_model(model, prompt_sets, tmp_path, 6) == whole
    other = run_model(model.model_copy(update={"replicate": 1}), prompt_sets, tmp_path, 6)
    assert all(a.reply.text != b.reply.text for a, b in zip(other, whole, strict=True))
    assert (
        run_model(model.model_copy(update={"temperature": None}), prompt_sets, tmp_path, 6) != whole
    )


def test_a_server_is_sent_the_settings_and_all_its_samples_share_one_budget(tmp_path):
    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[1], items=2)
    with faulty_server(lambda _: (200, choice("Answer: no"))) as server:
        model = hosted(server.url, temperature=0.6, top_k=20)
        for budget in (24, 24, 48):
            open_run(model, tmp_path, budget).fill_cache(prompt_sets)
    sent = [(r["temperature"], r["top_p"], r["top_k"], r["max_tokens"]) for r in server.requests]
    assert sent == [(0.6, 1, 20, 24)] * 2 + [(0.6, 1, 20, 48)] * 2


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"top_p": 0.9}, "do nothing without a `temperature`"),
        ({"temperature": 1, "extra_body": {"temperature": 0}}, "Keep one"),
    ],
)
def test_settings_that_would_not_hold_are_refused(keys, said):
    with pytest.raises(ValueError, match=said):
        Model.of(name="m", family="F", backend="batch", model="m", **keys)
