"""Write a config for the user's own models, for the `init` and `run` commands."""

import argparse
import os
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mimicry.command.config_file import KEYS, ConfigFile, create
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.secrets import hide_url
from mimicry.inference.served.addresses import LOOPBACK
from mimicry.study.scheduling import schedule_of

_STARTER = """\
# Run it with: logic-or-mimicry --configfile {name}
models:
  - HuggingFaceTB/SmolLM2-360M-Instruct # Put yours here: a name on the hub, or a folder.
  # - {{model: some-id, base_url: "http://127.0.0.1:8000/v1"}} # Or one behind a server.

profile: true # Does each model reason, or mimic?

# To add the paper's experiments, which take hours:
# tasks:
#   - {{name: entailment_bank, kind: entailment, source: entailment_bank}}
"""
_PAPER_TASKS = [
    {"name": kind, "kind": kind, "source": "builtin"} for kind in ("entailment", "connectives")
]


def init(path: Path) -> None:
    """Write a starter config for the user to edit, and print where its keys are explained.

    Raises `StudyError` if the file exists already or cannot be written.
    """
    create(path, _STARTER.format(name=path.name))
    print(f"Wrote {path}. Every key is explained in {ROOT / KEYS}")


def _parser() -> argparse.ArgumentParser:
    """Return the parser of the options of `logic-or-mimicry run`."""
    parser = argparse.ArgumentParser(
        "logic-or-mimicry run",
        description="Ask whether each model reasons or mimics. Any other option goes to Snakemake.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="a name on the hub, a folder, or a server's id")
    add("--base-url", help="the server's address, such as http://127.0.0.1:8000/v1")
    add("--api-key-env", metavar="NAME", help="the environment variable that holds its key")
    add("--revision", help="a commit on the hub, or your label for a server's weights")
    add("--dtype", help="a local model's precision, such as int8")
    add("--reasoning", action="store_true", help="let a local model reason first, too")
    add("--scenes", type=int, help="more give narrower intervals; default: 32")
    add("--depth", help="rules from the fact to the answer, up to 64; default: 1 2 4")
    add("--cues", nargs="+", metavar="CUE", help="default: belief examples chain definitions")
    add("--system-prompt", metavar="TEXT", help="a system message for every prompt")
    add("--cores", default="all", help="default: all")
    add("--paper", action="store_true", help="add the paper's experiments, which take hours")
    return parser


def _entries(words: Sequence[str]) -> list[str]:
    """Return the entries of a list on the command line, such as `1 2 4`, `1,2,4` or `[1, 2, 4]`."""
    return re.findall(r"[^\s,\[\]]+", " ".join(words))


def _with_depths_joined(words: Iterable[str]) -> list[str]:
    """Return a command's words with the numbers after `--depth` as one, so a model may follow."""
    joined: list[str] = []
    for word in words:
        if joined[-2:-1] == ["--depth"] and re.fullmatch(r"[\d,\]]+", word):
            joined[-1] += f",{word}"
        else:
            joined.append(word)
    return joined


def _config(given: argparse.Namespace) -> dict[str, Any]:
    """Return the config dict that the parsed options of `logic-or-mimicry run` describe.

    It has the models and the profile, and with `--paper` the generated entailment and
    connectives tasks as well.
    """

    def stated(*keys: str) -> dict[str, object]:
        """Return a dict of those of the named options that have a value, with their values."""
        return {key: value for key in keys if (value := getattr(given, key)) is not None}

    models = [
        {"model": m} | stated("base_url", "api_key_env", "revision", "dtype", "system_prompt")
        for m in given.models
    ]
    profile = stated("scenes")
    if given.depth:
        profile["depth"] = [int(d) if d.isdecimal() else d for d in _entries([given.depth])]
    if given.cues:
        profile["cues"] = _entries(given.cues)
    if given.reasoning:
        profile["modes"] = ["at_once", "reasoning"]
    config = {"models": models, "profile": profile or True}
    return config | {"tasks": _PAPER_TASKS} if given.paper else config


def _is_own(base_url: str) -> bool:
    """Return whether a server seems to be the user's own. Every hosted service uses HTTPS."""
    url = urlsplit(base_url)
    return url.scheme == "http" or bool(LOOPBACK.fullmatch(url.hostname or ""))


def config_to_run(arguments: Sequence[str]) -> list[str]:
    """Write the config that the arguments of `logic-or-mimicry run` describe, and return the
    arguments with which Snakemake runs it.

    Raises `StudyError`, and writes nothing, if the config is invalid or `--api-key-env` names a
    variable that is not set.
    """
    options = list(takewhile(lambda word: word != "--", arguments))  # Targets follow "--".
    given, others = _parser().parse_known_args(_with_depths_joined(options))
    schedule = schedule_of(_config(given))  # So that a mistake leaves no file behind.
    if given.api_key_env and given.api_key_env not in os.environ:  # It may be the key itself.
        raise StudyError("--api-key-env must name an environment variable that is set.")
    is_own_server = given.base_url and not given.revision and _is_own(given.base_url)
    given.base_url = given.base_url and hide_url(given.base_url)
    file = ConfigFile(_config(given), list(schedule.models), others)
    path = file.write_for_own_server() if is_own_server else file.write()
    print(f"The config is in {path}.", flush=True)
    return ["--configfile", str(path), "--cores", given.cores, *others, *arguments[len(options) :]]
