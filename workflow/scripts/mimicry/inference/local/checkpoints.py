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
    """Return the model's `revision` setting, to pass to the hub's client, or None if the model is a
    folder on this machine. It looks nothing up.
    """
    return None if is_folder(model) else model.revision


def local_files(model: Model) -> list[Path]:
    """Return the sorted paths of the files in a model's folder, without hidden files or those in
    subfolders. For a model on the hub, the list is empty.
    """
    return sorted(path for path in Path(model.model).glob("[!.]*") if path.is_file())


@contextmanager
def hub_errors(model: Model) -> Iterator[None]:
    """Catch any exception in the `with` block, where the hub's client is called, and raise a
    `StudyError` in its place that says the model is unknown or unreachable.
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
    """Return the local path of the model's file called `name`, or None if it has no such file.

    For a model on the hub, the file is downloaded if need be. A file that is not cached while there
    is no network also gives None. Any other failure of the hub's client, such as an unknown or
    gated model, raises `StudyError`.
    """
    from huggingface_hub import errors, hf_hub_download

    if is_folder(model):
        return path if (path := Path(model.model, name)).is_file() else None
    with hub_errors(model):
        try:
            return Path(hf_hub_download(model.model, name, revision=model.revision))
        except errors.EntryNotFoundError:
            return None


def json_of(model: Model, name: str) -> dict[str, object]:
    """Return the model's JSON file called `name` as a dict, which is empty if it has no such file.

    It raises `StudyError` if the file is damaged, or if the hub's client fails.
    """
    path = file_of(model, name)
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (ValueError, TypeError) as error:
        raise StudyError(f"{model.name}: {path} is damaged ({error}).") from error


def hub_revision(model: Model) -> str:
    """Return the commit hash that the model's name and revision stand for on the Hugging Face Hub.

    It may download the model's config file to find out. It raises `StudyError` if the model is
    unknown, cannot be reached, or has no config file.
    """
    from huggingface_hub import hf_hub_download

    found = file_of(model, "config.json") or file_of(model, _ADAPTER)
    with hub_errors(model):  # With neither, ask again for the client's own account of why.
        return Path(
            found or hf_hub_download(model.model, "config.json", revision=model.revision)
        ).parent.name


def files_folder(model: Model) -> Path:
    """Return the folder that holds the model's files, or as many as have been downloaded.

    It raises `StudyError` if a model on the hub has no config file, or if its client fails.
    """
    if is_folder(model):
        return Path(model.model)
    if (config := file_of(model, "config.json")) is None:
        raise StudyError(f"{model.name}: {model.model} has no config.json.")
    return config.parent


def resolved(model: AnyModel) -> AnyModel:
    """Return a copy of the model's settings whose `revision` is exact: the commit hash on the hub,
    or for a folder a SHA-256 hash of its files' names and contents.

    It raises `StudyError` if a model that is no folder cannot be found on the hub.
    """
    if not is_folder(model):
        return model.model_copy(update={"revision": hub_revision(model)})
    combined = hashlib.sha256()
    for path in local_files(model):
        combined.update(path.name.encode() + bytes.fromhex(sha256(path)))
    return model.model_copy(update={"revision": combined.hexdigest()})


def adapters_base(model: LocalModel) -> LocalModel | None:
    """Return the settings of the base model that this model's LoRA adapter changes, as a
    `LocalModel`, or None if it has no adapter.

    The base is the model's `base_model` if that is set. Failing that, it is the model itself if
    its folder also holds full weights, or else the one that the adapter's config names. If that
    names none, it raises `StudyError`.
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
    """Download a model's weights, config and tokenizer from the hub, and return their folder's path
    as a string. For a model that is a folder already, just return its path.

    Safetensors weights are preferred to PyTorch's. It raises `StudyError` if the model has
    neither, or if the hub's client fails.
    """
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
    """Download the files that running a model needs, and those of its base model if it is a LoRA
    adapter. Return the path of the model's own folder, as a string.

    Nothing is downloaded for a local folder. It raises `StudyError` if a model cannot be reached on
    the hub, or has no weights there.
    """
    if base := adapters_base(model):
        _download(base)
    return _download(model)
