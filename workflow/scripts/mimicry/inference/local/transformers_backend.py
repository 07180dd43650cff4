"""Run a model with transformers, on the CPU or on CUDA."""

from functools import partial

import torch

from mimicry.core.errors import StudyError
from mimicry.inference.local.allowance import usable_cores
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.engine.choice import choose_engine
from mimicry.inference.local.engine.int8 import quantise
from mimicry.inference.local.engine.int8_products import weight_levels
from mimicry.inference.local.engine.kernels import can_pack, pack
from mimicry.inference.local.engine.machine import (
    has_bfloat16,
    has_int8,
    return_freed_memory,
)
from mimicry.inference.local.engine.scheduler import INT8
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from mimicry.inference.local.engine_interface import Engine
from mimicry.inference.local.fit import default_dtype
from mimicry.inference.local.local_backend import LocalBackend
from mimicry.inference.local.weights import load_weights
from mimicry.inference.provenance import processor
from mimicry.settings import LocalModel

_INT8_CACHE_SHARE = 0.7  # Of the weights' bytes. A larger KV cache would undo int8's saving.
# A recurrent layer may read the weights of its other projections, which packing would slow.
_CALLED_AS_LAYERS = ("lm_head", *(f".{n}_proj" for n in ("q", "k", "v", "o", "gate", "up", "down")))
# Below float32, older caches may hold what these computed after their state was lost. The list only
# renews their cache keys. Each model's engine is chosen by a trial.
_LOST_THEIR_STATE = ("mamba", "falcon_mamba", "jamba", "zamba", "minimax")
_TRIAL_TEXT = (
    "The ferry leaves at six, unless the wind is strong. Today the sea is calm and the harbour "
    "is full of small boats. Most of them will be back before dark, with fish for the market."
)


def _gpus_for(model: LocalModel) -> int:
    """Return the number of GPUs that the model will use, where 0 means the CPU. It is the model's
    `gpus` if that is set, and otherwise all that torch sees.
    """
    return torch.cuda.device_count() if model.gpus is None else model.gpus


def _int8_carrier() -> str:
    """Return the name of the dtype that an int8 model uses outside its linear layers: "bfloat16" if
    this CPU has instructions for it, and otherwise "float32".
    """
    return "bfloat16" if has_bfloat16() else "float32"


def _load(codec: Codec, dtype: str, gpus: int) -> Engine:
    """Load the codec's model, and return the fastest `Engine` that runs it correctly.

    With the `dtype` "int8" its linear layers are quantised. With 0 `gpus`, floating-point ones are
    packed for oneDNN where the CPU allows. It raises `StudyError` if the weights cannot be loaded,
    or if int8 finds no layer to replace.
    """
    model, trial = codec.model, codec.encoder.started(codec.tokenizer(_TRIAL_TEXT).input_ids)
    if dtype == "int8":
        carrier = _int8_carrier()
        as_stored = carrier == "float32" and not codec.has_adapter  # Merging needs the precision.
        network = load_weights(codec, "auto" if as_stored else carrier, gpus)
        weights = network.num_parameters()
        if not quantise(network, trial[:-1], getattr(torch, carrier)):
            raise StudyError(f"{model.name} has no linear layers for `dtype: int8` to replace.")
    else:
        network = load_weights(codec, dtype, gpus)
    engine = choose_engine(network, model.name, model.batch_size, trial, codec.longest)
    fast = isinstance(engine, SharedPrefixEngine)
    if not gpus and can_pack(network.dtype):
        pack(network, ("",) if fast else _CALLED_AS_LAYERS)
    if isinstance(engine, SharedPrefixEngine) and dtype == "int8":
        engine.tuning = INT8
        engine.cached_bytes = max(_INT8_CACHE_SHARE * weights, 1e9)
    return_freed_memory()
    return engine


def open_backend(model: LocalModel, threads: int) -> LocalBackend:
    """Return the `LocalBackend` that runs a model with transformers.
    Its weights are not loaded yet.

    It sets torch's CPU threads to `threads`, or to the usable cores if those are fewer. It raises
    `StudyError` if the model's files cannot be used, or if its `dtype` is int8 and it would run on
    a GPU or on a CPU without oneDNN and AVX2.
    """
    torch.set_num_threads(min(threads, usable_cores()))
    gpus = _gpus_for(model)
    dtype = default_dtype(model, gpus)
    if dtype == "int8" and (gpus or not has_int8()):
        raise StudyError(
            f"{model.name}: `dtype: int8` runs on an x86 CPU only. Set `gpus: 0` on such a "
            "machine, or choose another `dtype`."
        )
    hardware = f"{gpus} GPU(s)" if gpus else f"{torch.get_num_threads()} thread(s) of {processor()}"
    backend = LocalBackend(model, dtype, hardware, partial(_load, dtype=dtype, gpus=gpus))
    if dtype == "int8":  # These follow the processor, and change replies.
        backend.identity["int8"] = {"weight_levels": weight_levels(), "rest": _int8_carrier()}
    if (
        dtype != "float32"
        and backend.codec.config.get_text_config().model_type in _LOST_THEIR_STATE
    ):
        backend.identity["state"] = "kept"
    return backend
