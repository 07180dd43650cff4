"""Find a model's files, on the hub or in a folder, and name their exact version."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from mimicry.core.errors import StudyError
from mimicry.core.files import sha256
from mimicry.settings import LocalModel, Model

_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "*.tiktoken"]
_ADAPTER = "adapter_config.json"
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")

AnyModel = TypeVar("AnyModel", bound=Model)


def is_folder(model: Model) -> bool:
    """Return whether the model is a folder on this machine, and not a name on the hub."""
    return Path(model.model).is_dir()


def pinned(model: Model) -> str | None:
    """Return the revision to ask the hub's client for, which is None for a folder."""
    return None if is_folder(model) else model.revision


def local_files(model: Model) -> list[Path]:
    """Return the files of a model that is a folder, or an empty list for a model on the hub."""
    return sorted(path for path in Path(model.model).glob("[!.]*") if path.is_file())


@contextmanager
def hub_errors(model: Model) -> Iterator[None]:
    """Turn any error from the hub's client in the block into a `StudyError` that
    names the model.
    """
    try:
        yield
    except Exception as error:  # The hub's client passes on its HTTP library's errors.
        cause = " ".join(str(error).split())[:300]
        raise StudyError(
            f'{model.name}: unknown or unreachable model "{model.model}". Check `model` and '
            f"`revision`. If it is gated, accept its terms at https://huggingface.co/{model.model} "
            "and set HF_TOKEN. For a machine with no network, run the `prefetch` target first. "
            f"The hub's client said: {cause}"
        ) from error


def file_of(model: Model, name: str) -> Path | None:
    """Return the local path of one of the model's files, downloaded if need be, or
    None if absent.
    """
    from huggingface_hub import errors, hf_hub_download

    if is_folder(model):
        return path if (path := Path(model.model, name)).is_file() else None
    with hub_errors(model):
        try:
            return Path(hf_hub_download(model.model, name, revision=model.revision))
        except errors.EntryNotFoundError:
            return None


def hub_revision(model: Model) -> str:
    """Return the commit hash that the model's name and revision stand for on the hub."""
    from huggingface_hub import hf_hub_download

    found = file_of(model, "config.json") or file_of(model, _ADAPTER)
    with hub_errors(model):  # With neither, ask again for the client's own account of why.
        return Path(
            found or hf_hub_download(model.model, "config.json", revision=model.revision)
        ).parent.name


def resolved(model: AnyModel) -> AnyModel:
    """Return the model with an exact revision: the hub's commit, or a hash of its
    folder's files.
    """
    if not is_folder(model):
        return model.model_copy(update={"revision": hub_revision(model)})
    combined = hashlib.sha256()
    for path in local_files(model):
        combined.update(path.name.encode() + bytes.fromhex(sha256(path)))
    return model.model_copy(update={"revision": combined.hexdigest()})


def adapters_base(model: LocalModel) -> LocalModel | None:
    """Return the base model that this model's LoRA adapter changes, or None if it
    has no adapter.
    """
    if (path := file_of(model, _ADAPTER)) is None:
        return None
    if not model.base_model and any(
        path.match(name) for path in local_files(model) for name in WEIGHTS
    ):
        return model
    try:
        base = model.base_model or str(
            json.loads(path.read_bytes())["base_model_name_or_path"] or ""
        )
    except (ValueError, LookupError, TypeError):
        base = ""
    if not base:
        raise StudyError(f"{model.name}: {path} names no base model. Give it a `base_model`.")
    name = f"{model.name}'s `base_model`"
    return model.model_copy(
        update={"name": name, "model": base, "revision": None, "base_model": None}
    )


def _download(model: Model) -> str:
    """Download a model's weights and small files unless it is a folder, and return their folder."""
    from huggingface_hub import snapshot_download

    if is_folder(model):
        return model.model
    with hub_errors(model):
        for weights in ("*.safetensors", "*_model*.bin"):
            folder = snapshot_download(
                model.model,
                revision=model.revision,
                allow_patterns=[*_SMALL_FILES, weights],
                ignore_patterns=["*/*"],
            )
            if any(Path(folder).glob(weights)):
                return str(folder)
    raise StudyError(f"{model.name}: {model.model} has no safetensors or PyTorch weights.")


def prefetch(model: LocalModel) -> str:
    """Download all that inference needs, an adapter's base included, and return the
    model's folder.
    """
    if base := adapters_base(model):
        _download(base)
    return _download(model)
