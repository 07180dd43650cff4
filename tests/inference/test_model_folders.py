"""Model folders that are not what they seem."""

import io
import json
import shutil
from pathlib import Path

import pytest
import sentencepiece
import torch
import transformers
from msgspec import structs
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file

from mimicry.core.errors import StudyError
from mimicry.core.paths import RESOURCES
from mimicry.inference.batches import texts
from mimicry.inference.local.checkpoints import prefetch
from mimicry.inference.preflight.forecast import forecasts
from support.building import prompt_sets_of, quick_model
from support.networks import folder_model, tiny
from support.running import budgets, open_run, run_model

PROMPT_SETS = prompt_sets_of(conditions=["raw"], shots=[2], items=1)
RELEASED_KEY = {"backend", "model", "revision", "dtype", "chat_template", "decoding"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return folder_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original.model, tmp_path / "model")


def first_prompt(model, cache):
    """Its token ids, the prompt, and what its cache key has that release 0.1.0's had not."""
    run = open_run(model, cache)
    batch, added = run.batch(PROMPT_SETS[0]), run.backend.identity.keys() - RELEASED_KEY
    return run.backend.codec.requests(batch)[0].prompt, batch.prompts[0].content, added


def problems(model, cache, prompt_sets=PROMPT_SETS):
    (found,) = forecasts(prompt_sets, [(model, {("entailment", 2, "raw")}, budgets(8))], cache)
    return " ".join(found.problems)


def test_an_appended_end_token_is_dropped(original, folder, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_eos_token = True
    tokenizer.save_pretrained(folder)
    assert transformers.AutoTokenizer.from_pretrained(folder)("a").input_ids[-1] == 2
    ids, prompt, added = first_prompt(original.model_copy(update={"chat": False}), tmp_path)
    assert not added
    trained = original.model_copy(update={"model": str(folder), "chat": False})
    assert first_prompt(trained, tmp_path) == (ids, prompt, {"end_tokens_dropped"})


@pytest.mark.parametrize("beside_the_weights", [True, False])
def test_an_adapter_is_applied(original, folder, tmp_path, beside_the_weights):
    def measured(path):
        return run_model(
            original.model_copy(update={"model": str(path)}), PROMPT_SETS, tmp_path, 2
        )[0].reply.option_logprobs

    network = transformers.AutoModelForCausalLM.from_pretrained(original.model)
    adapted = get_peft_model(network, LoraConfig(r=2, init_lora_weights=False))
    tuned = folder if beside_the_weights else tmp_path / "adapter"
    adapted.save_pretrained(tuned)
    merged = shutil.copytree(original.model, tmp_path / "merged")
    adapted.merge_and_unload().save_pretrained(merged)
    assert measured(tuned) == pytest.approx(measured(merged), abs=1e-3)
    assert measured(tuned) != pytest.approx(measured(original.model), abs=0.1)
    assert first_prompt(original.model_copy(update={"model": str(tuned)}), tmp_path)[2] == {
        "adapter_merged_into"
    }


def test_a_template_gets_the_shape_that_it_reads_or_is_refused(original, tmp_path):
    each = "{%% for m in messages %%}%s{%% endfor %%}"
    parts = original.model_copy(
        update={"chat_template": each % "{% for p in m.content %}{{ p.text }}{% endfor %}"}
    )
    ids, prompt, added = first_prompt(parts, tmp_path)
    tokenizer = transformers.AutoTokenizer.from_pretrained(original.model)
    assert (tokenizer.decode(ids), added) == ("".join(texts(prompt)), {"messages", "gap"})
    for lossy in ("{{ m.value }}", "{{ m.content if m.role == 'user' }}"):
        assert "drops the text" in problems(
            original.model_copy(update={"chat_template": each % lossy}), tmp_path
        )
    deaf = original.model_copy(
        update={"chat_template": each % "{{ m.content if m.role != 'system' }}"}
    )
    prompt_sets = prompt_sets_of(
        conditions=["raw"], shots=[2], items=1, system_prompt="Zebras first."
    )
    assert "drops the `system_prompt`" in problems(deaf, tmp_path, prompt_sets)


def test_a_template_that_does_not_open_the_models_turn_is_mended(original, tmp_path):
    turns = (
        "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    )
    opening = "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    ids, prompt, added = first_prompt(
        original.model_copy(update={"chat_template": turns + opening}), tmp_path
    )
    assert not added
    assert first_prompt(original.model_copy(update={"chat_template": turns}), tmp_path) == (
        ids,
        prompt,
        {"opening"},
    )


def test_a_reply_ends_where_the_template_ends_a_turn(folder, tmp_path):
    """A real model, whose files are made to forget its end token."""
    model = quick_model("smollm2-135m", likelihoods=False, max_new_tokens=None)
    for path in Path(prefetch(model)).iterdir():
        (folder / path.name).unlink(missing_ok=True)
        text = path.read_text() if path.name.endswith(("config.json", "map.json")) else None
        if text is None:
            (folder / path.name).symlink_to(path)
        else:
            forgetful = {"eos_token": "<|endoftext|>", "eos_token_id": 0}
            (folder / path.name).write_text(json.dumps(json.loads(text) | forgetful))
    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[2], items=1, difficulty=0)
    forgetful = model.model_copy(update={"model": str(folder), "revision": None})
    (whole,), (found,) = (run_model(each, prompt_sets, tmp_path, 64) for each in (model, forgetful))
    assert found == whole and whole.reply.stop == "end"
    assert first_prompt(forgetful, tmp_path)[2] == {"end_of_turn"}


@pytest.mark.parametrize(
    ("tensor", "method", "cause"),
    [
        ("mlp.up_proj.weight_scale", None, "has scales, such as .* that would go unread"),
        ("mlp.up_proj.weight_scale", "modelopt", "cannot read the `quant_method` modelopt"),
        ("mlp.up_proj.weight_scale", "compressed-tensors", "needs a package"),
        ("self_attn.q_norm.weight", None, "1 tensor.* would go unread, such as .*q_norm"),
    ],
)
def test_a_checkpoint_is_read_whole_or_refused(original, folder, tmp_path, tensor, method, cause):
    weights, config = folder / "model.safetensors", folder / "config.json"
    save_file(load_file(weights) | {f"model.layers.0.{tensor}": torch.ones(1)}, weights)
    stated = {"quantization_config": {"quant_method": method}} if method else {}
    config.write_text(json.dumps(json.loads(config.read_text()) | stated))
    with pytest.raises(StudyError, match=cause):
        run_model(original.model_copy(update={"model": str(folder)}), PROMPT_SETS, tmp_path)


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: [path.unlink() for path in folder.glob("tokenizer*")], "tokenizer"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer"),
        (lambda folder: halve(folder / "tokenizer.json"), "cannot open the tokenizer"),
        (lambda folder: halve(folder / "model.safetensors"), "safetensors is missing or damaged"),
        (lambda folder: (folder / "model.safetensors").unlink(), "has no weights"),
        (lambda folder: tiny("llama").save_pretrained(folder), "tokens that its weights lack"),
    ],
)
def test_a_damaged_folder_fails_preflight_and_the_run(original, folder, tmp_path, damage, cause):
    assert not problems(original, tmp_path)
    damage(folder)
    model = original.model_copy(update={"model": str(folder), "chat": False})
    assert cause in problems(model, tmp_path)
    with pytest.raises(StudyError, match=cause):
        run_model(model, PROMPT_SETS, tmp_path)


def test_llama_2_s_turns_are_encoded_as_sentencepiece_encodes_them(original, tmp_path):
    trained, lines = io.BytesIO(), (RESOURCES / "filler.txt").read_text().splitlines()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*lines, *["[INST] a [/INST]"] * 50]),
        model_writer=trained,
        model_type="bpe",
        vocab_size=500,
        byte_fallback=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        minloglevel=2,
    )
    (tmp_path / "tokenizer.model").write_bytes(trained.getvalue())
    template = (
        "{% for m in messages %}{{ bos_token + '[INST] ' + m.content + ' [/INST]' "
        "if m.role == 'user' else ' ' + m.content + ' ' + eos_token }}{% endfor %}"
    )
    settings = {"tokenizer_class": "LlamaTokenizer", "legacy": False, "chat_template": template}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    tiny("llama", vocab_size=500).save_pretrained(tmp_path)

    ids, prompt, added = first_prompt(
        original.model_copy(update={"model": str(tmp_path)}), tmp_path / "cache"
    )
    encode = sentencepiece.SentencePieceProcessor(model_proto=trained.getvalue()).encode
    *shown, asked = texts(prompt)
    expected = []
    for question, answer in zip(shown[::2], shown[1::2], strict=True):
        expected += encode(f"[INST] {question} [/INST] {answer} ", add_bos=True, add_eos=True)
    assert (ids, added) == (expected + encode(f"[INST] {asked} [/INST]", add_bos=True), {"turns"})


def test_a_sampled_preflight_is_near_and_finds_the_one_prompt_that_is_too_long(
    original, tmp_path, monkeypatch
):
    def forecast(model):
        return forecasts(prompt_sets, [(model, {("entailment", 2, "raw")}, budgets(8))], tmp_path)[
            0
        ]

    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[2], items=2, draws=12)
    exact = forecast(original)
    monkeypatch.setattr("mimicry.inference.preflight.prompt_lengths._EXACT_PROMPTS", 0)
    rough = forecast(original)
    assert rough.sampled and not exact.sampled
    assert rough.left.prompt_tokens == pytest.approx(exact.left.prompt_tokens, rel=0.1)
    prompt_sets[7] = structs.replace(prompt_sets[7], instruction="word " * 3000)
    assert "cannot fit entailment/raw/2 shots/draw 7" in " ".join(forecast(original).problems)
