"""A model that was trained with a BOS token gets exactly one, and no other model gets any."""

import json

import pytest

from mimicry.core.errors import StudyError
from mimicry.inference.batches import to_batch
from mimicry.inference.local.at_once import trees
from mimicry.inference.local.codec import Codec
from support.building import prompt_sets_of, quick_model
from support.networks import bytewise_tokenizer, tiny

(PROMPT_SET,) = prompt_sets_of(conditions=["raw"], shots=[1], items=1)
TURNS = "{% for turn in messages %}{{ turn.content }}\n{% endfor %}"
WITH_BOS = "{{ bos_token }}" + TURNS
CHAT = {"chat": True}


def codec_of(folder, architecture, bos, stated, settings):
    """`stated` goes into the tokenizer's config file alone."""
    bytewise_tokenizer(bos, add_bos_token=stated == "adds it").save_pretrained(folder)
    if isinstance(stated, dict):
        path = folder / "tokenizer_config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | stated))
    tiny(architecture).save_pretrained(folder)
    return Codec(quick_model("pythia-70m", model=str(folder), revision=None, **settings))


@pytest.mark.parametrize(
    ("architecture", "bos", "stated", "settings", "count", "new_key"),
    [
        ("gemma2", "<bos>", {}, {}, 1, True),
        ("gemma", "<bos>", {"add_bos_token": False}, {}, 1, True),
        ("gemma2", "<bos>", {"chat_template": TURNS}, CHAT, 1, True),
        ("gpt_neox", "<|endoftext|>", {"add_bos_token": True}, {}, 1, True),
        ("llama", "<|begin_of_text|>", {}, {}, 1, True),
        ("mistral", "<s>", {}, {}, 1, True),
        ("gpt2", "<start>", {"chat_template": WITH_BOS}, {}, 1, True),
        ("gpt2", "<start>", "adds it", CHAT | {"chat_template": TURNS}, 1, True),
        ("gemma2", "<bos>", "adds it", {}, 1, False),
        ("gemma2", "<bos>", "adds it", CHAT | {"chat_template": WITH_BOS}, 1, False),
        ("llama", "<s>", {"add_bos_token": False}, {}, 0, False),
        ("llama", "<s>", {"chat_template": TURNS}, CHAT, 0, False),
        ("llama", "<|endoftext|>", {}, {}, 0, False),  # SmolLM2.
        ("olmo2", "<|endoftext|>", {"chat_template": WITH_BOS}, {}, 0, False),
        ("qwen3", None, {"add_bos_token": False}, {}, 0, False),
        ("bloom", "<s>", {}, {}, 0, False),
    ],
)
def test_a_prompt_begins_as_the_model_s_training_texts_did(
    tmp_path, architecture, bos, stated, settings, count, new_key
):
    codec = codec_of(tmp_path, architecture, bos, stated, settings)
    batch = to_batch(PROMPT_SET, codec.model, 8, likelihoods=True)
    for request in (codec.requests(batch)[0], next(trees(codec.encoder, [batch])).request):
        assert request.prompt.count(0) == request.prompt[:1].count(0) == count
    assert ("bos" in codec.adjustments) == new_key


def test_a_model_that_needs_a_bos_and_names_none_is_stopped(tmp_path):
    with pytest.raises(StudyError, match=r"needs a BOS token.*`bos_token`.*tokenizer_config"):
        codec_of(tmp_path, "gemma2", None, {}, {})
