"""Find weights that are missing, damaged or unreadable, from the files' headers alone."""

import json
import re
import zipfile
from pathlib import Path

from safetensors import SafetensorError, safe_open

from mimicry.core.errors import StudyError
from mimicry.inference.local.checkpoints import WEIGHTS, is_folder, local_files
from mimicry.settings import Model

ADAPTER_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")
_SCALE = re.compile(r"\.weight_scale\w*$")
_PICKLE = b"\x80"  # How the oldest of PyTorch's files begin.


def _check_whole(path: Path) -> None:
    """Read the header of a safetensors file, or the zip directory of a PyTorch one, and let the
    reader's own error rise if the file is missing, truncated or damaged.

    A file in PyTorch's old pickle format passes unchecked.
    """
    if path.suffix == ".safetensors":
        with safe_open(path, "numpy"):
            return
    with path.open("rb") as file:
        if file.read(1) != _PICKLE:
            zipfile.ZipFile(file)


def check_weight_files(model: Model, patterns: tuple[str, ...] = WEIGHTS) -> None:
    """Raise `StudyError` if a model's folder has no weight files, or if one is damaged or is listed
    in their index but missing. Only the files' headers are read.

    `patterns` are globs for the weight files, and the first that matches any is used. A model on
    the hub is skipped, since the hub's client checks what it downloads.
    """
    if not is_folder(model):
        return
    folder = Path(model.model)
    if not (paths := next(filter(None, (sorted(folder.glob(each)) for each in patterns)), [])):
        raise StudyError(f"{model.name}: {folder} has no weights, such as {patterns[0]}.")
    path = folder / f"{paths[0].stem.split('-')[0]}{paths[0].suffix}.index.json"
    try:
        if path.is_file():
            paths = [
                folder / name for name in {*json.loads(path.read_bytes())["weight_map"].values()}
            ]
        for path in paths:
            _check_whole(path)
    except (KeyError, OSError, SafetensorError, ValueError, zipfile.BadZipFile) as error:
        raise StudyError(
            f"{model.name}: {path} is missing or damaged ({error}). Copy it again."
        ) from error


def check_quantisation(model: Model, config: object) -> None:
    """Raise `StudyError` if a model's weights are quantised in a way
    that would not be read rightly.

    That is so if `config`, its transformers config, names a method that transformers does not know
    and the model uses that backend. It is also so if `config` states no quantisation, yet the
    safetensors files in the model's folder hold weight scales.
    """
    from transformers.quantizers.auto import AUTO_QUANTIZER_MAPPING

    if stated := getattr(config, "quantization_config", None):
        method = dict(stated).get("quant_method", "bitsandbytes")
        known = any(name.startswith(method) for name in AUTO_QUANTIZER_MAPPING)
        if not known and model.backend == "transformers":
            raise StudyError(
                f"{model.name}: transformers cannot read the `quant_method` {method} of "
                f"{model.model}. Use the vllm backend, or the weights from before they were "
                "quantised."
            )
        return
    for path in (path for path in local_files(model) if path.match(WEIGHTS[0])):
        with safe_open(path, "numpy") as tensors:
            if scale := next((name for name in tensors.keys() if _SCALE.search(name)), None):  # noqa: SIM118
                raise StudyError(
                    f"{model.name}: {path} has scales, such as {scale}, that would go unread, as "
                    "its config.json has no `quantization_config`."
                )
