"""Find a model's size and whether it has a chat template, without loading its weights."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from mimicry.core.errors import StudyError
from mimicry.core.files import write_text
from mimicry.core.seeding import digest
from mimicry.inference.local.checkpoints import (
    adapters_base,
    file_of,
    files_folder,
    hub_errors,
    hub_revision,
    is_folder,
    json_of,
)
from mimicry.settings import LocalModel

_REMEMBERED = Path("results/downloads/models")  # For a cluster's nodes, which may have no network.


class Facts(NamedTuple):
    """A model's number of parameters in billions, and whether it has a chat template."""

    billions: float | None  # None if its files do not show it.
    has_template: bool


def stored_parameters(model: LocalModel) -> int:
    """Return the number of floating-point values in the model's safetensors files, or 0 if it has
    no such files.

    It reads the files' headers if they are all here, and otherwise asks the hub. It raises
    `StudyError` if the hub fails.
    """
    from huggingface_hub import errors, get_local_safetensors_metadata, model_info

    by_dtype: Counter[str] = Counter()
    try:
        for file in get_local_safetensors_metadata(files_folder(model)).files_metadata.values():
            by_dtype.update(file.parameter_count)
    except (
        errors.NotASafetensorsRepoError,
        errors.SafetensorsParsingError,
        OSError,
        ValueError,
        StudyError,
    ):
        if not is_folder(model):
            with hub_errors(model):
                stored = model_info(model.model, revision=model.revision).safetensors
            by_dtype.update(stored.parameters if stored else {})
    return sum(count for dtype, count in by_dtype.items() if dtype.startswith(("F", "BF")))


def _billions(model: LocalModel) -> float | None:
    """Return the model's number of floating-point parameters in
    billions, to three significant digits.

    It is None if the model has no safetensors files to count, or if it is quantised, since one
    value may then pack several parameters.
    """
    if "quantization_config" in json_of(model, "config.json"):
        return None
    return float(f"{stored_parameters(model) / 1e9:.3g}") or None


def _has_template(model: LocalModel) -> bool:
    """Return whether the model's files include a chat template."""
    own_file = file_of(model, "chat_template.jinja") or file_of(model, "chat_template.json")
    return bool(own_file or json_of(model, "tokenizer_config.json").get("chat_template"))


def _read(model: LocalModel) -> Facts:
    """Return the model's `Facts` from its files: its parameters in billions, and whether it has a
    chat template. For a LoRA adapter the size is its base model's, and a template in either counts.
    """
    base = adapters_base(model) or model
    return Facts(_billions(base), _has_template(model) or _has_template(base))


def model_facts(model: LocalModel) -> Facts:
    """Return the model's `Facts`: its parameters in billions, or None if they cannot be counted,
    and whether it has a chat template. No weights are loaded.

    Those of a model on the hub are saved on disk for offline use, and a folder is read every time.
    It raises `StudyError` if the model cannot be found or one of its JSON files is damaged.
    """
    if is_folder(model):
        return _read(model)
    remembered = _REMEMBERED / digest(model.model, hub_revision(model), model.base_model)
    if not remembered.is_file():
        write_text(remembered, json.dumps(_read(model)))
    return Facts(*json.loads(remembered.read_bytes()))
