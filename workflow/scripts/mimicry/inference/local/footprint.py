"""Find how much memory a model takes, from its weights' headers or the hub's account of them."""

from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Any

from mimicry.core.errors import StudyError
from mimicry.inference.local.checkpoints import (
    WEIGHTS,
    adapters_base,
    files_folder,
    hub_errors,
    is_folder,
    json_of,
)
from mimicry.inference.local.model_facts import stored_parameters
from mimicry.settings import LocalModel

_BYTES = {"float32": 4, "bfloat16": 2, "float16": 2}
_EXPERTS = {"num_local_experts", "num_experts", "n_routed_experts"}
# A text model may leave out the parts for other senses, and a head that only drafts tokens.
_SPARE_PARTS = {
    "vision_config",
    "audio_config",
    "num_nextn_predict_layers",
    "mtp_num_hidden_layers",
}
_LEAST_SHARE = 0.8  # Of the stored weights, what is surely needed where some may not be.
# With these, the estimate just covers the peaks that were measured for models of 2 to 8 billion.
_LOADING, _WORKING_BYTES = 1.1, 3e9


def _stored_dtype(config: dict[str, Any]) -> str:
    """Return the name of the dtype that a config.json gives for its weights, or "" for none."""
    return str(config.get("dtype") or config.get("torch_dtype") or "")


@dataclass(frozen=True)
class Footprint:
    """What decides the memory that a model takes."""

    parameters: float  # For a quantised model, the bytes of its files.
    config: dict[str, Any]  # Its config.json, with the keys of its text model at the top.
    has_adapter: bool = False

    @property
    def quantised(self) -> bool:
        """Whether its weights are stored quantised, so that no `dtype` changes their size."""
        return bool(self.config.get("quantization_config"))

    @property
    def _has_experts(self) -> bool:
        """Whether it is a mixture of experts, whose experts int8 leaves as they are."""
        return any((self.config.get(key) or 0) > 1 for key in _EXPERTS)

    def weights(self, dtype: str, carrier: str) -> float:
        """Return the most bytes that its weights take at once in this precision.

        In int8, all but the linear layers is held in the dtype `carrier`. So is the whole model
        while an adapter is merged into it, or if it has to be converted to bfloat16 as it loads.
        """
        if self.quantised:
            return self.parameters
        if dtype != "int8":
            return self.parameters * _BYTES[dtype]
        converted = carrier == "bfloat16" and _stored_dtype(self.config) in ("float16", "float32")
        if self.has_adapter or self._has_experts or converted:
            return self.parameters * _BYTES[carrier]
        tables = 1 if self.config.get("tie_word_embeddings", True) else 2
        embeddings: int = self.config.get("vocab_size", 0) * self.config.get("hidden_size", 0)
        return self.parameters + tables * embeddings * (_BYTES[carrier] - 1)

    def least(self, dtype: str, carrier: str) -> float:
        """Return the bytes of memory without which it certainly cannot run."""
        unsure = any(map(self.config.get, _SPARE_PARTS)) or (dtype == "int8" and self._has_experts)
        return self.weights(dtype, carrier) * (_LEAST_SHARE if unsure else 1)

    def peak(self, dtype: str, carrier: str, devices: int = 1) -> float:
        """Return an estimate of the bytes that are enough to load and run it, over all devices."""
        return _LOADING * self.weights(dtype, carrier) + _WORKING_BYTES * devices

    def splits_over(self, gpus: int) -> bool:
        """Return whether vLLM can share its attention heads equally among so many GPUs."""
        heads = self.config.get("num_attention_heads")
        if not isinstance(heads, int):
            return True
        key_heads = self.config.get("num_key_value_heads")
        key_heads = key_heads if isinstance(key_heads, int) else heads
        return heads % gpus == 0 and max(key_heads, gpus) % min(key_heads, gpus) == 0


def _file_bytes(model: LocalModel) -> int:
    """Return the size of the model's weight files, from the hub if it says and else from disk."""
    from huggingface_hub import model_info

    sizes = {path.name: path.stat().st_size for path in files_folder(model).glob("*")}
    if not is_folder(model):
        with suppress(StudyError), hub_errors(model):
            listed = model_info(model.model, revision=model.revision, files_metadata=True).siblings
            sizes |= {file.rfilename: file.size for file in listed or () if file.size}
    totals = (sum(sizes[name] for name in sizes if fnmatch(name, kind)) for kind in WEIGHTS)
    return next(filter(None, totals), 0)


def _parameters(model: LocalModel, config: dict[str, Any]) -> float:
    """Return the model's number of parameters, or its bytes if it is quantised, or 0 if unknown."""
    if config.get("quantization_config"):  # One stored value may hold several parameters.
        return _file_bytes(model)
    with suppress(StudyError):  # The hub cannot be reached.
        if count := stored_parameters(model):
            return count
    # PyTorch's own files have no header that counts their values.
    return _file_bytes(model) / _BYTES.get(_stored_dtype(config), 4)


def footprint(model: LocalModel) -> Footprint | None:
    """Return the `Footprint` of the model, or of its base if it is an adapter, and download no
    weights. It is None if neither the files on this machine nor the hub tell its size.
    """
    try:
        base = adapters_base(model)
        stored = base or model
        whole: dict[str, Any] = json_of(stored, "config.json")
        config = whole | (whole.get("text_config") or {})
        count = _parameters(stored, config)
    except (OSError, StudyError):  # Loading the model will say what is wrong with it.
        return None
    return Footprint(count, config, has_adapter=base is not None) if count else None
