"""Lay a user's config over a shipped one, without the shipped keys that it has made meaningless.

Snakemake replaces a list and merges a mapping. So a user's `models` would leave behind a `figures`
that names the shipped models, and the run would fail on a key that the user never set.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from mimicry.core.paths import ROOT
from mimicry.core.yaml_files import read_config
from mimicry.study.defaults import Config, named_after, with_name

Place = tuple[str, ...]  # The keys that lead to a value, such as ("figures", "figure2").


def _at(config: Any, place: Place) -> Any:
    """Return the value at a place in a config, or None if it has none."""
    for key in place:
        config = config.get(key) if isinstance(config, Mapping) else None
    return config


def _listed(value: Any) -> list[Any]:
    """Return a list unchanged, None as an empty list, and any other value as a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _gone(shipped: Config, config: Config, key: str) -> set[str]:
    """Return the values of `key`, "name" or "family", that `shipped`'s models have and `config`'s
    lack. There are none if `config` has kept scores, which may bring those models back.
    """
    before, now = (
        {str(_at(with_name(entry), (key,))) for entry in _listed(each.get("models"))}
        for each in (shipped, config)
    )
    return set() if config.get("scores") else before - now


def _outdated(shipped: Config, config: Config) -> Iterator[Place]:
    """Yield each place in `shipped` that is about a model, a family or a source of out-of-domain
    text that `config` has replaced.
    """
    names, families = (_gone(shipped, config, key) for key in ("name", "family"))
    for place in (("figures", "figure2"), ("figures", "figure3")):
        if str(_at(shipped, place)) in families:
            yield place
    compared = (_at(each, ("models",)) for each in _listed(shipped.get("comparisons")))
    if any(str(name) in names for models in compared for name in _listed(models)):
        yield ("comparisons",)
    if any(str(name) in names for name in _listed(_at(shipped, ("claims", "models")))):
        yield ("claims", "models")
    source = ("out_of_domain", "source")
    if _at(shipped, source) not in (None, _at(config, source)):
        yield from (("out_of_domain", key) for key in shipped["out_of_domain"])


def layered(files: Sequence[str | Path], merged: Mapping[str, Any]) -> Config:
    """Return the config that Snakemake `merged` from these files and `--config`, ready to be read.

    It is named after the last file, unless it has a `study`. A key that only a shipped file sets
    goes back to its default, if it is about something that the user has replaced. Raises
    `StudyError` if a file is not a valid config file.
    """
    config = named_after(files) | deepcopy(dict(merged))
    layers = list(map(read_config, files))
    for at, (file, layer) in enumerate(zip(files, layers, strict=True)):
        if Path(file).resolve().parent != ROOT / "config":
            continue
        for place in list(_outdated(layer, config)):
            restated = any(_at(later, place) is not None for later in layers[at + 1 :])
            if not restated and _at(config, place) == _at(layer, place):
                del _at(config, place[:-1])[place[-1]]
    return config
