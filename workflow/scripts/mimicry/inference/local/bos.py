"""Decide whether a model must read a BOS token first, the token that began its training texts.

The tokenizer cannot be trusted with this. transformers 5 ignores `add_bos_token` in
tokenizer_config.json if there is a tokenizer.json, and leaves it out of the files that it saves.
Nor is it enough that a model names a BOS token: Pythia, SmolLM2, Granite and OLMo do, and were
trained without.
"""

from typing import Any

from mimicry.core.errors import StudyError
from mimicry.inference.local.checkpoints import json_of
from mimicry.settings import LocalModel

# Other models borrow these architectures, and have tokens of their own.
_FAMILIES = ("llama", "mllama", "mistral", "ministral", "mixtral", "cohere")
_THEIR_TOKENS = ("<s>", "<|begin_of_text|>", "<BOS_TOKEN>")


def _expects_bos(model: LocalModel, base: LocalModel, model_type: str, tokenizer: Any) -> bool:
    """Return whether the model's files show that its prompts should begin with a BOS token.

    Gemma's always should. For any other chat model, its own chat template decides. Otherwise we ask
    its tokenizer, then `add_bos_token`, and then its chat template or its family.
    """
    if "gemma" in model_type:
        return True
    if model.chat and not model.chat_template:
        return False
    if tokenizer("a").input_ids[:1] == [tokenizer.bos_token_id]:
        return True
    for source in (model, base):
        if (stated := json_of(source, "tokenizer_config.json").get("add_bos_token")) is not None:
            return bool(stated)
    if tokenizer.bos_token in (None, tokenizer.eos_token):
        return False
    return "bos_token" in str(tokenizer.chat_template) or (
        model_type.startswith(_FAMILIES) and tokenizer.bos_token in _THEIR_TOKENS
    )


def needed_bos(model: LocalModel, base: LocalModel, config: Any, tokenizer: Any) -> int | None:
    """Return the id of the BOS token that must begin the model's prompts, or None if none must.

    `base` is the model that its adapter changes, or else the model itself. It raises `StudyError`
    if the model needs such a token and its tokenizer names none.
    """
    if not _expects_bos(model, base, config.get_text_config().model_type, tokenizer):
        return None
    if tokenizer.bos_token_id is None:
        raise StudyError(
            f"{model.name} needs a BOS token at the start of each prompt, and its tokenizer names "
            f"none. Set `bos_token` in the tokenizer_config.json of {model.model}."
        )
    return int(tokenizer.bos_token_id)
