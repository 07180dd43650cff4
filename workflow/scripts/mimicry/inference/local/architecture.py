"""Read facts about a model's architecture from its transformers config."""

from importlib import import_module
from math import inf
from typing import Any

from transformers import (
    MODEL_FOR_CAUSAL_LM_MAPPING,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    PreTrainedConfig,
)

_ATTENTION = {"full_attention", "sliding_attention", "chunked_attention"}


def auto_class(config: PreTrainedConfig) -> Any:
    """Return the transformers class that loads a model with this config.

    It is `AutoModelForCausalLM`, or `AutoModelForImageTextToText` for a text model that loads only
    inside its multimodal wrapper, such as Mistral Small 3.1.
    """
    wrapped = config.get_text_config() is not config
    if wrapped and type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING:
        return AutoModelForImageTextToText
    return AutoModelForCausalLM


def rotary_limit(config: PreTrainedConfig) -> float:
    """Return the number of tokens past which the model rescales its rotary position embedding, as
    the types "longrope" and "dynamic" do. For any other model, return infinity.
    """
    text: Any = config.get_text_config()
    rotary = getattr(text, "rope_parameters", None) or {}
    for settings in (rotary, *(inner for inner in rotary.values() if isinstance(inner, dict))):
        if settings.get("rope_type") == "longrope":
            return int(settings["original_max_position_embeddings"])
        if settings.get("rope_type") == "dynamic":
            return int(text.max_position_embeddings)
    return inf


def sliding_layers(config: PreTrainedConfig) -> int:
    """Return the number of the model's layers that use sliding-window attention."""
    text: Any = config.get_text_config()
    if kinds := getattr(text, "layer_types", None):
        return list(kinds).count("sliding_attention")
    return int(text.num_hidden_layers) if getattr(text, "sliding_window", None) else 0


def why_not_fast(config: PreTrainedConfig, longest: int) -> str | None:
    """Return a phrase that says why the model cannot use the fast engine, which batches requests
    over shared prefixes, or None if its config shows no obstacle.

    The obstacles are layers of a type that it does not know, attention that bypasses transformers'
    interface, and chunked attention or a rescaled rotary embedding that would begin within
    `longest` tokens. A trial on a short text would miss some of these.
    """
    text: Any = config.get_text_config()
    kinds = set(getattr(text, "layer_types", None) or ())
    if others := kinds - _ATTENTION:
        return f"it has layers of the type {min(others)}"
    code = import_module(type(text).__module__.replace(".configuration_", ".modeling_"))
    if not hasattr(code, "ALL_ATTENTION_FUNCTIONS"):
        return "it does not use transformers' attention interface"
    if "chunked_attention" in kinds and longest > text.attention_chunk_size:
        return f"it attends in chunks of {text.attention_chunk_size:,} tokens"
    if longest > (limit := rotary_limit(config)):
        return f"its rotary embedding changes past {limit:,} tokens"
    return None
