"""Which config keys reach the cache key, and that the keys of stored caches never change."""

import json
import shutil
from pathlib import Path

import pytest
import transformers
from msgspec import structs
from peft import LoraConfig, get_peft_model

from mimicry.core.errors import StudyError
from mimicry.core.replies import Reply
from mimicry.core.seeding import digest
from mimicry.inference.cache.opening import open_remote_cache
from mimicry.inference.cache.store import prompt_key
from mimicry.inference.local import transformers_backend
from mimicry.inference.local.checkpoints import resolved
from mimicry.settings import Model
from mimicry.settings.base import CacheKey
from support.building import prompt_sets_of, quick_model
from support.networks import folder_model, tiny
from support.running import hosted, open_run, run_model

# Users' caches are stored under these. Change the code, never this file.
PINNED = json.loads(Path(__file__).with_name("cache_keys.json").read_text())

URL = "http://127.0.0.1:8000/v1"
TURNS = "{% for turn in messages %}{{ turn.content }}\n{% endfor %}"
THINKS = TURNS + "{% if enable_thinking is not defined or enable_thinking %}<think>\n{% endif %}"
NO_SEPARATOR = "{% for turn in messages %}{{ turn.content }}<|im_start|>{% endfor %}"
LOCAL = {
    "plain": {},
    "committed": {"committed": True},
    "no likelihoods": {"likelihoods": False},
    "operational": {"batch_size": 2, "shards": 3, "context": 999, "billions": 5},
    "budgets": {"max_new_tokens": 33, "budgets": {"raw": 44}},
    "not chat": {"chat": False},
    "bfloat16": {"dtype": "bfloat16"},
    "float32": {"dtype": "float32"},
    "int8": {"dtype": "int8"},
    "gpus": {"gpus": 2},
    "temperature 0": {"temperature": 0},
    "temperature": {"temperature": 1},
    "sampling": {"temperature": 0.6, "top_p": 0.9, "top_k": 20},
    "template": {"chat_template": TURNS},
    "template arguments": {
        "chat_template": THINKS,
        "chat_template_kwargs": {"enable_thinking": False},
    },
    "think tag": {"chat_template": TURNS, "think_tag": "<think>"},
    "think tag that the template writes": {"chat_template": THINKS, "think_tag": "<think>"},
    "no separator": {"chat_template": NO_SEPARATOR, "committed": True},
    "vllm": {"backend": "vllm", "gpus": 1},
    "vllm sampling": {"backend": "vllm", "gpus": 4, "dtype": "float16", "temperature": 0.7},
}
REMOTE = {
    "plain": {},
    "revision": {"revision": "2"},
    "not chat": {"chat": False},
    "omit": {"omit": ["temperature", "top_p"]},
    "token parameter": {"token_parameter": "max_completion_tokens"},
    "extra body": {"extra_body": {"seed": 3, "reasoning_effort": "low", "temperature": 0.5}},
    "temperature 0": {"temperature": 0},
    "sampling": {"temperature": 0.6, "top_p": 0.9, "top_k": 20},
    "template arguments": {"chat_template_kwargs": {"enable_thinking": False}},
    "operational": {"follow_up": True, "check_usage": False, "reported_as": "x"},
    "budgets": {"max_new_tokens": 33, "budgets": {"raw": 44}},
}
SERVED = REMOTE | {
    "moved": {"moved_from": "http://127.0.0.1:9000/v1"},
    "transport": {"stream": True, "retries": 1, "timeout": 5, "api_key_env": "MY_KEY"},
    "azure": {"url": "http://127.0.0.1/openai/deployments/mine?api-version=2024-10-21"},
    "whole address": {"url": f"{URL}/chat/completions/"},
}


def batch_model(**keys):
    return Model.of(name="m", family="F", backend="batch", model="some-id", **keys)


MODELS = {
    **{f"local, {name}": quick_model("smollm2-135m", **keys) for name, keys in LOCAL.items()},
    "local, base model": quick_model("pythia-70m"),
    **{f"served, {name}": hosted(**{"url": URL} | keys) for name, keys in SERVED.items()},
    **{f"batch, {name}": batch_model(**keys) for name, keys in REMOTE.items()},
}


def cache_addresses(model, cache=None):
    """The model's identity, and the folders and keys under which three requests are cached."""
    run = open_run(model, Path("cache"))
    run.cache = cache or run.cache
    (written,) = prompt_sets_of(conditions=["raw"], shots=[1], items=1)
    unmeasured = structs.replace(written, likelihoods=False)
    scored = structs.replace(unmeasured, request="loglikelihood")
    places = [str(run.cache.speeds().folder)]
    for batch in map(run.batch, (written, unmeasured, scored)):
        places.append(str(run.cache.replies(batch).folder))
        places.append(str(run.cache.commitments(batch).folder))
        places.append(run.cache.key(batch, batch.prompts[0]))
    return {"identity": run.provenance().identity, "places": digest(places)}


@pytest.fixture(autouse=True)
def one_kind_of_processor(monkeypatch):
    monkeypatch.setattr(transformers_backend, "has_int8", lambda: True)
    monkeypatch.setattr(transformers_backend, "has_bfloat16", lambda: False)
    monkeypatch.setattr(transformers_backend, "weight_levels", lambda: 90)


@pytest.mark.parametrize("name", MODELS)
def test_identities_and_cache_keys_are_those_of_stored_caches(name):
    assert cache_addresses(MODELS[name]) == PINNED[name]


def test_replies_that_were_cached_under_a_credential_are_adopted(tmp_path):
    def keyed(url, key):
        return hosted(url, extra_body={"auth": {"key": key}})

    def released(model, folder):
        return open_remote_cache(folder, open_run(model, folder).backend.identity)[1]

    model = keyed(URL, "sk-secret")
    assert cache_addresses(model) == PINNED["served, plain"]
    earlier = cache_addresses(model, released(model, Path("cache")))
    assert earlier["places"] == PINNED["served, secret"]["places"]

    (prompt_set,) = prompt_sets_of(conditions=["raw"], shots=[1], items=1)
    batch, paid = open_run(model, tmp_path).batch(prompt_set), Reply("Paid for.", "end", 900, 3)
    released(model, tmp_path).replies(batch).add(prompt_key(batch.prompts[0]), paid)
    for key, budget in (("sk-secret", 48), ("sk-rotated", 24)):  # No server runs at that address.
        assert run_model(keyed(URL, key), [prompt_set], tmp_path, budget)[0].reply == paid


def test_folders_and_adapters_are_known_by_their_contents(tmp_path):
    def identity(folder, **keys):
        model = base.model_copy(update={"model": str(folder), **keys})
        found = open_run(model, tmp_path).backend.identity
        assert found.pop("revision") == resolved(model).revision
        return found

    base = folder_model(tmp_path / "base")
    plain = PINNED["local, plain"]["identity"] | {"model": None}
    del plain["revision"]
    assert identity(base.model) == plain

    network = transformers.AutoModelForCausalLM.from_pretrained(base.model)
    get_peft_model(network, LoraConfig(r=2)).save_pretrained(tmp_path / "adapter")
    merged = plain | {"adapter_merged_into": resolved(base).revision}
    moved = shutil.copytree(base.model, tmp_path / "moved")
    assert identity(tmp_path / "adapter") == merged
    assert identity(tmp_path / "adapter", base_model=str(moved)) == merged

    rotary = {"rope_type": "dynamic", "factor": 2.0}
    tiny("llama", vocab_size=49152, rope_parameters=rotary).save_pretrained(moved)
    on_vllm = plain | {"backend": "vllm", "dtype": "bfloat16", "rotary": "for short texts"}
    assert identity(moved, backend="vllm", gpus=1, context=512) == on_vllm


def with_new_key(model, **value):
    """The same model, in a later release whose config has one more key that nobody marked."""

    class Later(type(model)):
        min_p: float = 0

    return Later(**model.model_dump(), **value)


@pytest.mark.parametrize("name", ["local, plain", "local, vllm", "served, plain", "batch, plain"])
def test_a_new_key_changes_the_cache_key_once_it_is_set(name):
    model = MODELS[name]
    assert cache_addresses(with_new_key(model)) == PINNED[name]
    changed = cache_addresses(with_new_key(model, min_p=0.1))
    assert changed["identity"] == PINNED[name]["identity"] | {"min_p": 0.1}
    assert changed["places"] != PINNED[name]["places"]


def test_a_batch_request_keeps_its_id_unless_a_new_key_is_set(tmp_path):
    def request_id(model):
        with pytest.raises(StudyError, match="waits for 1 responses"):
            run_model(model, prompt_sets_of(conditions=["raw"], items=1), tmp_path)
        request = json.loads((tmp_path / "requests.jsonl").read_text())
        return request["custom_id"], digest(model.revision, request["body"])[:40]

    model = batch_model(folder=str(tmp_path), chat_template_kwargs={"enable_thinking": False})
    found, released = request_id(with_new_key(model))
    assert found == released != request_id(with_new_key(model, min_p=0.1))[0]


def test_each_key_that_is_marked_indirect_is_seen_to_reach_the_cache_key():
    """A key with that mark is left to its backend, which could forget it."""
    indirect = {
        key
        for variant in Model.variants().values()
        for key, field in variant.model_fields.items()
        if CacheKey.INDIRECT in field.metadata
    }
    warm = {"temperature": 1}
    changes = {
        "chat": ({}, False),
        "system_prompt": ({}, "Be brief."),
        "max_new_tokens": ({}, 7),
        "budgets": ({}, {"raw": 7}),
        "temperature": ({}, 0.5),
        "top_p": (warm, 0.5),
        "top_k": (warm, 5),
        "think_tag": ({"chat_template": TURNS}, "<think>"),
        "token_parameter": ({}, "max_completion_tokens"),
        "omit": ({}, ("top_p",)),
        "extra_body": ({}, {"seed": 1}),
        "base_url": ({}, "http://127.0.0.1:9000/v1"),
        "moved_from": ({}, "http://127.0.0.1:9000/v1"),
    }
    assert indirect == {*changes, "base_model", "context"}  # The test of folders has these two.
    for model in (MODELS[f"{name}, plain"] for name in ("local", "served", "batch")):
        for key in changes.keys() & type(model).model_fields.keys():
            others, value = changes[key]
            before = model.model_copy(update=others)
            after = before.model_copy(update={key: value})
            assert cache_addresses(before)["places"] != cache_addresses(after)["places"], key


def test_two_precisions_of_one_model_differ_in_dtype_alone():
    exact = quick_model("smollm2-135m")
    unrelated = {"name": "other", "gpus": 1, "likelihoods": False, "batch_size": 2}
    rounded = exact.model_copy(update=unrelated | {"dtype": "bfloat16"})
    assert rounded.cache_key_fields() == exact.cache_key_fields() | {"dtype": "bfloat16"}
    assert {"model", "revision", "base_model", "chat", "budgets"} <= exact.cache_key_fields().keys()
