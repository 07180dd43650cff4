"""Record the model, settings and software that produced a set of replies."""

import platform
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

NOT_GIVEN = "not recorded"
_PACKAGES = ("torch", "transformers", "tokenizers", "vllm")
# Some chat templates print today's date, which would change every prompt overnight.
TEMPLATE_DATE = date(2026, 1, 1)


@dataclass(frozen=True)
class Provenance:
    """The record of one model's run: its cache identity, token budgets and software versions."""

    model: str
    identity: dict[str, Any]
    max_new_tokens: dict[str, int]
    software: dict[str, str]  # That which wrote the replies, as far as the cache recorded it.
    budgets: dict[str, dict[str, int]] = field(default_factory=dict)  # Of single conditions.
    template_date: date | None = None
    reported_models: dict[str, int] = field(default_factory=dict)  # A server's ids, by replies.
    served_by: dict[str, int] = field(default_factory=dict)  # Likewise, what it said of itself.
    base_model: str | None = None  # What an adapter was merged into.
    unchecked: dict[str, int] = field(default_factory=dict)  # Checks that could not run, likewise.


def processor() -> str:
    """Return the model name of this machine's CPU, from /proc/cpuinfo or else from `platform`.

    It is recorded because a CPU's rounding can decide a near tie between tokens.
    """
    described = Path("/proc/cpuinfo")
    named = described.exists() and re.search(r"model name\s*: (.+)", described.read_text())
    return named[1] if named else platform.processor()


def versions(packages: tuple[str, ...] = _PACKAGES) -> dict[str, str]:
    """Return a dict with the CPU's name under "processor", the operating system under
    "platform", Python's version under "python", and each package's version under its name. A
    package that is not installed is left out.
    """
    found = {
        "processor": processor(),
        "platform": platform.platform(),
        "python": platform.python_version(),
    }
    for package in packages:
        try:
            found[package] = version(package)
        except PackageNotFoundError:
            continue
    return found


def present_software(backend: str) -> dict[str, str]:
    """Return the versions of what would write a reply now, on the named backend.

    Of a remote model's software we know only our client, and of one behind batch files nothing.
    """
    remote = {"openai": ["openai"], "batch": []}
    if backend in remote:
        return {package: version(package) for package in remote[backend]}
    return versions()


def joined_software(records: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """Return one record of software for replies that several wrote.

    Where their versions differ, all are listed with semicolons between them. A record that lacks a
    version adds "not recorded".
    """
    names = dict.fromkeys(name for record in records for name in record)
    return {
        name: "; ".join(sorted({v for r in records for v in r.get(name, NOT_GIVEN).split("; ")}))
        for name in names
    }
