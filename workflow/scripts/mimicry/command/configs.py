"""Write a config for the user's own models, for the `init` and `run` commands."""

import argparse
import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

from snakemake.cli import get_argument_parser

from mimicry.command.config_file import KEYS, ConfigFile, create
from mimicry.command.words import words_of
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.secrets import hide_url
from mimicry.core.yaml_files import read_config
from mimicry.inference.served.addresses import LOOPBACK
from mimicry.study.defaults import Config
from mimicry.study.scheduling import schedule_of

_STARTER = """\
# Run it with: logic-or-mimicry --configfile {name}
models:
  - HuggingFaceTB/SmolLM2-360M-Instruct # Put yours here: a name on the hub, or a folder.
  # - {{model: some-id, base_url: "http://127.0.0.1:8000/v1"}} # Or one behind a server.

profile: true # Does each model reason, or mimic?

# To add the paper's study, which takes hours or days:
#   logic-or-mimicry --configfile paper-tasks {name}
"""
PAPER_TASKS = ROOT / "config/paper-tasks.yaml"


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
        description="Ask whether each model reasons or mimics, or run the paper's study on it. Any "
        "other option goes to Snakemake.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="a name on the hub, a folder, or a server's id")
    add("--base-url", help="the server's address, such as http://127.0.0.1:8000/v1")
    add("--api-key-env", metavar="NAME", help="the environment variable that holds its key")
    add("--dtype", help="a local model's precision, such as int8")
    add("--system-prompt", metavar="TEXT", help="a system message for every prompt")
    add("--cores", default="all", help="default: all")

    about = "Give each once for each model, in order. One --family or --revision serves for all."
    add = partial(parser.add_argument_group("about a model", about).add_argument, action="append")
    add("--name", help="its name in paths and tables; default: the last part of MODEL")
    add("--billions", "--size", type=float, help="its parameters; a local model's are counted")
    add("--family", help="its group in figures, such as Llama")
    add("--revision", help="a commit on the hub, or your label for a server's weights")
    add(
        "--price", nargs=2, type=float, metavar=("IN", "OUT"), help="a server's, per million tokens"
    )

    add = parser.add_argument_group("the paper's study").add_argument
    add("--paper", action="store_true", help="run it on EntailmentBank, FOLIO and LSAT-LR")
    add("--draws", type=int, help="sets of demonstrations; default: 80, and 2 make a trial")
    add("--shots", help="demonstrations in a prompt, besides none; default: 4 8")

    about = "It is what runs by default. With --paper, it runs only if you give one of these."
    add = parser.add_argument_group("the profile", about).add_argument
    add("--reasoning", action="store_true", help="let a local model reason first, too")
    add("--scenes", type=int, help="more give narrower intervals; default: 32")
    add("--depth", help="rules from the fact to the answer, up to 64; default: 1 2 4")
    add("--cues", nargs="+", metavar="CUE", help="default: belief examples chain definitions")
    return parser


def _entries(words: Sequence[str]) -> list[str]:
    """Return the entries of a list on the command line, such as `1 2 4`, `1,2,4` or `[1, 2, 4]`."""
    return re.findall(r"[^\s,\[\]]+", " ".join(words))


def _numbers(text: str) -> list[int | str]:
    """Return the entries of such a list as integers. Any other is left for the config to refuse."""
    return [int(entry) if entry.isdecimal() else entry for entry in _entries([text])]


def _with_numbers_joined(words: Iterable[str]) -> list[str]:
    """Return a command's words with the numbers after `--depth` or `--shots` as one word, so that a
    model may follow them.
    """
    joined: list[str] = []
    for word in words:
        if joined[-2:-1] in (["--depth"], ["--shots"]) and re.fullmatch(r"[\d,\]]+", word):
            joined[-1] += f",{word}"
        else:
            joined.append(word)
    return joined


def _stated(given: argparse.Namespace, *keys: str) -> Config:
    """Return a dict of those of the named options that have a value, with their values."""
    return {key: value for key in keys if (value := getattr(given, key)) is not None}


def _models(given: argparse.Namespace) -> list[Config]:
    """Return the config's `models`, from the parsed options of `logic-or-mimicry run`.

    Raises `StudyError` if an option about one model is not given once for each.
    """
    shared = _stated(given, "base_url", "api_key_env", "revision", "dtype", "system_prompt")
    models = [{"model": model} | shared for model in given.models]
    for key, values in _stated(given, "name", "billions", "family", "revision", "price").items():
        if len(values) == 1 and key in ("family", "revision"):
            values = values * len(models)
        if len(values) != len(models):
            raise StudyError(
                f"--{key} is given {len(values)} time(s), for {len(models)} model(s). Give it once "
                f"for each, in their order, as in `run A B --{key} ... --{key} ...`."
            )
        for model, value in zip(models, values, strict=True):
            model[key] = (
                dict(zip(("input", "output"), value, strict=True)) if key == "price" else value
            )
    return models


def _profile(given: argparse.Namespace) -> Config:
    """Return the keys of the config's `profile` that the parsed options set, which may be none."""
    profile = _stated(given, "scenes")
    if given.depth:
        profile["depth"] = _numbers(given.depth)
    if given.cues:
        profile["cues"] = _entries(given.cues)
    if given.reasoning:
        profile["modes"] = ["at_once", "reasoning"]
    return profile


def _config(given: argparse.Namespace) -> Config:
    """Return the config dict that the parsed options of `logic-or-mimicry run` describe.

    It has the models and the profile. With `--paper` it is the shipped config of the paper's study
    with those models, and has the profile only if an option sets one of its keys.
    """
    models, profile, design = _models(given), _profile(given), _stated(given, "draws", "shots")
    if not given.paper:
        if design:
            raise StudyError(f"--{min(design)} is an option of the paper's study. Add --paper.")
        return {"models": models, "profile": profile or True}
    if "shots" in design:
        design["shots"] = _numbers(given.shots)
    config = read_config(PAPER_TASKS) | {"models": models} | design
    return config | {"profile": profile} if profile else config


def _suffix(given: argparse.Namespace) -> str:
    """Return the end of the config's name, which tells the paper's study from the profile, and a
    trial from the whole study.
    """
    if not given.paper:
        return ""
    return f"-paper-{given.draws}-draws" if given.draws else "-paper"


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
    given, others = _parser().parse_known_args(_with_numbers_joined(options))
    snakemakes = {word.option for word in words_of(others)}
    in_order = [str(word) for word in words_of(options) if word.option in snakemakes] == others
    parsed, unknown = get_argument_parser().parse_known_args(others)
    if not in_order or (parsed.targets and not unknown):  # An unknown option is refused later.
        raise StudyError(  # A model would become a target, or a setting a model.
            "Name all the models first, then the options, and put any target after `--`, as in "
            "`run A B --paper --config KEY=VALUE -- preflight`."
        )
    if snakemakes & {"--configfile", "--configfiles"}:
        raise StudyError(  # Snakemake would read that file in place of ours.
            "`run` writes its own config, so it takes no --configfile. Edit the file that it "
            "writes, or set a key with --config KEY=VALUE."
        )
    schedule = schedule_of(_config(given))  # So that a mistake leaves no file behind.
    if given.api_key_env and given.api_key_env not in os.environ:  # It may be the key itself.
        raise StudyError("--api-key-env must name an environment variable that is set.")
    is_own_server = given.base_url and not given.revision and _is_own(given.base_url)
    given.base_url = given.base_url and hide_url(given.base_url)
    file = ConfigFile(_config(given), list(schedule.models), others, _suffix(given))
    path = file.write_for_own_server() if is_own_server else file.write()
    print(f"The config is in {path}.", flush=True)
    return ["--configfile", str(path), "--cores", given.cores, *others, *arguments[len(options) :]]
