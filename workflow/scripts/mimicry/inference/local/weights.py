"""Load a model's weights with transformers, with any adapter merged into them."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import PreTrainedModel

from mimicry.core.errors import StudyError
from mimicry.inference.local.architecture import auto_class
from mimicry.inference.local.checkpoints import local_files, pinned
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.fit import GPU_SHARE

log = logging.getLogger(__name__)

# Parts of a checkpoint that writing text does without: other senses, a head that only drafts
# tokens, and masks that older versions of transformers saved.
_SPARE = re.compile(
    r"(^|\.)(vis(ion|ual)|audio|embed_(vision|audio)|multi_modal_projector|mtp)[._]"
    r"|\.(attn|attention)\.(masked_)?bias$"
)


@contextmanager
def _base_alone(codec: Codec) -> Iterator[str]:
    """Give a `with` block the hub name or folder from which the base model loads with no adapter.

    If the adapter lies beside the weights, transformers would attach it and not merge it. The
    folder is then a temporary one, with links to all files but the adapter's.
    """
    if not (codec.has_adapter and codec.base.model == codec.model.model):
        yield codec.base.model
        return
    with TemporaryDirectory() as folder:
        for path in local_files(codec.base):
            if not path.name.startswith("adapter_"):
                (Path(folder) / path.name).symlink_to(path.resolve())
        yield folder


def _merged(network: PreTrainedModel, codec: Codec) -> Any:
    """Return the network with the LoRA adapter of the codec's model merged into its weights.

    It raises `StudyError` if the adapter cannot be loaded, lacks weights or does not fit them.
    """
    from peft import PeftModel

    model = codec.model
    log.info("%s: merging its adapter into %s.", model.name, codec.base.model)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Found missing adapter keys")
        try:
            adapted = PeftModel.from_pretrained(network, model.model, revision=pinned(model))
            return adapted.merge_and_unload(safe_merge=True)
        except (AttributeError, OSError, RuntimeError, ValueError, Warning) as error:
            raise StudyError(
                f"{model.name}: its adapter cannot be merged into {codec.base.model}. Check its "
                f"`base_model`. peft said: {str(error)[:300]}"
            ) from error


def load_weights(codec: Codec, dtype: str, gpus: int) -> PreTrainedModel:
    """Load the codec's model, with any LoRA adapter merged, and return the transformers network.

    `gpus` is the number of GPUs to spread it over, and 0 means the CPU. It raises `StudyError` if
    torch sees too few GPUs, or if the weights cannot be loaded or merged, are incomplete,
    have tensors that would go unread, or do not fit on the GPUs.
    """
    model, base, visible = codec.model, codec.base, torch.cuda.device_count()
    if visible < gpus:
        raise StudyError(
            f"{model.name} asks for {gpus} GPU(s), and torch {torch.__version__} sees {visible}. "
            "Run it where they are, with a CUDA build of torch, or set its `gpus` to 0."
        )
    where = f"{gpus} GPU(s)" if gpus else "the CPU"
    log.info("%s: loading weights in %s on %s.", model.name, model.dtype or dtype, where)
    # With no room given to the CPU, what does not fit is refused, not slowly offloaded.
    room = {gpu: int(GPU_SHARE * torch.cuda.mem_get_info(gpu)[0]) for gpu in range(gpus)}
    try:
        with _base_alone(codec) as source:
            loaded: Any = auto_class(codec.config).from_pretrained(
                source,
                revision=pinned(base),
                dtype=dtype,
                trust_remote_code=False,
                output_loading_info=True,
                **({"device_map": "auto", "max_memory": room} if gpus else {}),
            )
    except ImportError as error:
        raise StudyError(
            f"{model.name}: {base.model} needs a package that is not installed. {error}"
        ) from error
    except (OSError, RuntimeError, SafetensorError, ValueError) as error:
        raise StudyError(f"{model.name}: cannot load {base.model}: {error}") from error
    network, report = loaded
    if missing := sorted(report["missing_keys"]):
        raise StudyError(f"{model.name}: {base.model} lacks weights, such as {missing[0]}.")
    if unused := sorted(key for key in report["unexpected_keys"] if not _SPARE.search(key)):
        raise StudyError(
            f"{model.name}: {base.model} has {len(unused)} tensor(s) that would go unread, such as "
            f"{unused[0]}. Check that its config.json is its own, that it is not quantised, and "
            "that any adapter was merged or saved with `save_pretrained`."
        )
    if gpus and any(weight.device.type != "cuda" for weight in network.parameters()):
        raise StudyError(f"{model.name} does not fit in {gpus} GPU(s). Raise its `gpus`.")
    network = _merged(network, codec) if codec.has_adapter else network
    assert isinstance(network, PreTrainedModel)
    return network
