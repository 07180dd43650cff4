"""Find a model's size and whether it has a chat template, without loading its weights."""

import json
from collections import Counter
from math import prod
from pathlib import Path
from typing import NamedTuple

from mimicry.core.errors import StudyError
from mimicry.core.files import write_text
from mimicry.core.seeding import digest
from mimicry.inference.local.checkpoints import (
    adapters_base,
    file_of,
    hub_errors,
    hub_revision,
    is_folder,
    local_files,
)
from mimicry.settings import LocalModel

_REMEMBERED = Path("results/downloads/models")  # For a cluster's nodes, which may have no network.


class Facts(NamedTuple):
    """A model's number of parameters in billions, and whether it has a chat template."""

    billions: float | None  # None if its files do not show it.
    has_template: bool


def _json(model: LocalModel, name: str) -> dict[str, object]:
    """Return the contents of one of the model's JSON files, or an empty dict if it has none."""
    path = file_of(model, name)
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (ValueError, TypeError) as error:
        raise StudyError(f"{model.name}: {path} is damaged ({error}).") from error


def _values_by_dtype(model: LocalModel) -> Counter[str]:
    """Return the number of values of each dtype in the model's safetensors files."""
    from huggingface_hub import model_info, parse_local_safetensors_file_metadata

    if not is_folder(model):
        with hub_errors(model):
            stored = model_info(model.model, revision=model.revision).safetensors
        return Counter(stored.parameters if stored else {})
    found: Counter[str] = Counter()
    for path in (path for path in local_files(model) if path.match("model*.safetensors")):
        for tensor in parse_local_safetensors_file_metadata(path).tensors.values():
            found[tensor.dtype] += prod(tensor.shape)
    return found


def _billions(model: LocalModel) -> float | None:
    """Return the model's floating-point parameters in billions, or None if they cannot be counted.

    Quantised weights cannot, since they may pack several parameters in a value.
    """
    if "quantization_config" in _json(model, "config.json"):
        return None
    count = sum(n for dtype, n in _values_by_dtype(model).items() if dtype.startswith(("F", "BF")))
    return float(f"{count / 1e9:.3g}") or None


def _has_template(model: LocalModel) -> bool:
    """Return whether the model's files include a chat template."""
    own_file = file_of(model, "chat_template.jinja") or file_of(model, "chat_template.json")
    return bool(own_file or _json(model, "tokenizer_config.json").get("chat_template"))


def _read(model: LocalModel) -> Facts:
    """Read a model's facts from its files, or from its base model's where it is an adapter."""
    base = adapters_base(model) or model
    return Facts(_billions(base), _has_template(model) or _has_template(base))


def model_facts(model: LocalModel) -> Facts:
    """Return the model's size and whether it has a chat template, kept on disk for offline use."""
    if is_folder(model):
        return _read(model)
    remembered = _REMEMBERED / digest(model.model, hub_revision(model), model.base_model)
    if not remembered.is_file():
        write_text(remembered, json.dumps(_read(model)))
    return Facts(*json.loads(remembered.read_bytes()))
