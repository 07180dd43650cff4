"""Complete what a config leaves out: its name, its tasks, and what a model's own files tell."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from mimicry.core.paths import ROOT
from mimicry.core.yaml_files import read_config
from mimicry.inference.local.model_facts import model_facts
from mimicry.settings import LocalModel

QUICK_CONFIG = ROOT / "config/config.yaml"
_DEFAULT_TASK = {"name": "entailment", "kind": "entailment", "source": "builtin"}
_SIZE = re.compile(r"(?:^|[-_])(?:\d+x|[ae])?\d+(?:[._]\d+)?[kmb](?=$|[-_.])", re.IGNORECASE)
_STATED_IN_FULL = {"family", "billions", "backend"}

Config = dict[str, Any]


def as_name(text: str) -> str:
    """Return a text as a name that is safe in a path, of at most 64 characters.

    Each run of anything but ASCII letters, digits, dots, dashes and underscores becomes one dash,
    and punctuation is stripped from both ends before the name is cut to length.
    """
    return re.sub(r"[^A-Za-z0-9._-]+", "-", text).strip("._-")[:64]


def named_after(files: Sequence[str | Path]) -> Config:
    """Return `{"study": name}`, with the last config file's stem as the name, or {} if none.

    Raises `StudyError` if any of the files is not valid YAML with keys and values. They are checked
    here since Snakemake would drop a repeated key in silence.
    """
    for file in files:
        read_config(file)
    return {"study": as_name(Path(files[-1]).stem) or "study"} if files else {}


def with_default_study(given: Mapping[str, Any]) -> Config:
    """Return a copy of a config, with default tasks and models where it lists none.

    With neither tasks nor models, it is laid over the quick study's config. With only one of them,
    it gets the quick study's models, or generated entailment unless it has a profile. A config with
    `scores` gets no defaults. In every case `profile: true` becomes {}, and false becomes None.
    """
    quick: Config = yaml.safe_load(QUICK_CONFIG.read_bytes())
    if isinstance(given.get("profile"), bool) or given.get("profile", {}) is None:
        given = {**given, "profile": None if given["profile"] is False else {}}
    if given.get("scores"):
        return dict(given)
    if given.keys().isdisjoint({"tasks", "models"}):
        return quick | dict(given)
    tasks = [_DEFAULT_TASK] if given.get("profile") is None else []
    return {"tasks": tasks, "models": quick["models"]} | dict(given)


def _title(model: object) -> str:
    """Return the last part of a model's hub name or folder, such as "gpt2" for "openai/gpt2"."""
    return Path(os.path.abspath(str(model))).name


def with_name(entry: Any) -> Any:
    """Return an entry of the config's `models` as a dict, with a default `name` if it has none.

    A bare string is taken as its `model`, whose last part in lower case gives the name. A malformed
    entry is returned unchanged.
    """
    entry = {"model": entry} if isinstance(entry, str) else entry
    if isinstance(entry, dict) and "model" in entry:
        return {"name": as_name(_title(entry["model"]).lower())} | entry
    return entry


def _backend(entry: Config) -> str:
    """Return the default backend for an entry of the config's `models`.

    It is "openai" if the entry has a `base_url`, "vllm" if it asks for `gpus`, and
    otherwise "transformers".
    """
    if "base_url" in entry:
        return "openai"
    return "transformers" if str(entry.get("gpus")) in ("None", "0") else "vllm"


def with_facts(entry: Any) -> Any:
    """Return an entry of the config's `models`, with defaults for its `family` and `backend`.

    A local model also gets `billions` and `chat` from its own files, which may be on the hub,
    unless the entry states its family, size and backend. Such an entry therefore needs no network.
    Stated keys always win, and a malformed entry is returned unchanged.
    """
    if not (isinstance(entry, dict) and isinstance(entry.get("model"), str)):
        return entry
    family = re.sub(r"[-_]+", " ", _SIZE.sub("", _title(entry["model"]))).strip(" .")
    found: Config = {"family": family[:80] or entry["name"], "backend": _backend(entry)} | entry
    if entry.keys() >= _STATED_IN_FULL or found["backend"] not in ("transformers", "vllm"):
        return found
    keys: Config = {
        key: entry[key] and str(entry[key]) for key in ("revision", "base_model") if key in entry
    }
    location = str(Path(entry["model"]).expanduser())
    model = LocalModel.model_construct(name=entry["name"], model=location, **keys)
    billions, has_template = model_facts(model)
    size = {"billions": billions} if billions else {}
    return size | {"chat": has_template or "chat_template" in entry} | found
