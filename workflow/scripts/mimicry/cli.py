"""The `logic-or-mimicry` command."""

import os
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from mimicry.command.words import words_of
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.yaml_files import read_config

USAGE = """\
usage: logic-or-mimicry run MODEL [--help]               ask whether a model reasons or mimics
       logic-or-mimicry run MODEL --paper                run the paper's study on a model
       logic-or-mimicry [SNAKEMAKE OPTIONS] [TARGETS]    run a study
       logic-or-mimicry reference [OPTIONS] [TARGETS]    rebuild our results, with no model
       logic-or-mimicry prompt CONDITION|CUE [--help]    print a prompt or a puzzle
       logic-or-mimicry init [FILE]                      write a config (default: study.yaml)

Ask whether a language model understands logic or mimics its context.

A study runs in the current folder and writes to results/. Every Snakemake option works, such as:

  --cores N          how many cores to use (default: all)
  --configfile FILE  your study (default: the quick study). Of several files, the last wins.
                     quick, open, paper and paper-tasks name shipped ones. paper-tasks has no
                     models, so name a file with yours after it
  --use-conda        run each job in its own conda environment
  --profile DIR      a Snakemake profile. slurm names the shipped one
  -n                 show what would run
  -p                 show Snakemake's own output, in place of the progress line

Targets: all (default), preflight, prefetch, tables, keep, puzzles, figure2, figure3, figure4, or
any output's path.
"""

_CONFIG_OPTIONS = ("--configfile", "--configfiles")
_CONFIGS = {
    "quick": "config/config.yaml",
    "open": "config/open.yaml",
    "paper": "config/paper.yaml",
    "paper-tasks": "config/paper-tasks.yaml",
}
_PROFILES = {"slurm": "profiles/slurm"}
# With any other option, Snakemake's output may be what is wanted, so it is left alone.
_RUN_OPTIONS = {
    *("--cores", "-c", "--jobs", "-j", "--configfile", "--configfiles", "--config", "-C", "--"),
    *("--use-conda", "--sdm", "--keep-going", "-k", "--forceall", "-F", "--force", "-f"),
    *("--forcerun", "-R", "--resources", "--set-threads", "--rerun-incomplete"),
}


def _with_shipped(option: str, value: str) -> str:
    """Return a command-line option's value, with a short name replaced by the shipped file's path.

    An example is `paper` after `--configfile`. Any other value is returned unchanged, and so is a
    short name that is also the name of the user's own file or profile.
    """
    if option in _CONFIG_OPTIONS and value in _CONFIGS and not Path(value).is_file():
        return str(ROOT / _CONFIGS[value])
    if option == "--profile" and value in _PROFILES and not Path(value).exists():
        return str(ROOT / _PROFILES[value])
    return value


def _snakemake(arguments: list[str], *settings: str) -> list[str]:
    """Return the command line that runs our Snakefile with the user's arguments.

    `settings` are "key=value" texts. They are added to any `--config` of the user's,
    since Snakemake takes that option only once. Raises `StudyError` first if a config
    file cannot be read.
    """
    words = [w._replace(value=_with_shipped(w.option, w.value)) for w in words_of(arguments)]
    for word in words:  # Snakemake would give a traceback for a bad file.
        if word.option in _CONFIG_OPTIONS and word.value:
            read_config(word.value)
    arguments = list(map(str, words))
    if settings:
        at = next((i for i, word in enumerate(arguments) if word in ("--config", "-C")), None)
        before, after = ([], arguments) if at is None else (arguments[:at], arguments[at + 1 :])
        ending = ["--rerun-incomplete"] if at is None else []  # An option ends the settings.
        arguments = [*before, "--config", *settings, *ending, *after]
    options = {word.partition("=")[0].rstrip("0123456789") for word in arguments if word[:1] == "-"}
    cores = [] if "--profile" in options else ["--cores", "all"]
    narrated = ["--logger", "mimicry"] if options <= _RUN_OPTIONS else []
    ours = [*narrated, *cores, "--snakefile", str(ROOT / "Snakefile")]
    return [sys.executable, "-m", "snakemake", *ours, *arguments]


def _run(arguments: list[str], *settings: str) -> None:
    """Replace this process by Snakemake. The parameters are those of `_snakemake`."""
    os.execv(sys.executable, _snakemake(arguments, *settings))


def _prefer_this_checkout() -> None:
    """If the current folder is another clone of the project, start again with that clone's code."""
    scripts = Path.cwd() / "workflow/scripts"
    if (scripts / "mimicry/cli.py").is_file() and scripts.resolve().parents[1] != ROOT:
        code = (
            f"import sys; sys.path.insert(0, {str(scripts)!r}); import mimicry.cli as c; c.main()"
        )
        os.execv(sys.executable, [sys.executable, "-c", code, *sys.argv[1:]])


def main() -> None:
    """Run the subcommand that the command line names, or else pass the arguments to Snakemake.

    A `StudyError` is printed without a traceback, and the process exits with status 1.
    """
    _prefer_this_checkout()
    try:
        match arguments := sys.argv[1:]:
            case ["--help" | "-h"] | ["init" | "reference", "--help" | "-h"]:
                print(USAGE, end="")
            case ["--version"]:
                print(f"logic-or-mimicry {version('logic-or-mimicry')}")
            case ["init", *names] if len(names) < 2:
                from mimicry.command import configs  # It imports every stage, which takes a second.

                configs.init(Path(names[0] if names else "study.yaml"))
            case ["run", *rest]:
                from mimicry.command import configs, preflight

                arguments = configs.config_to_run(rest)
                if "--paper" in rest:
                    preflight.check_first(arguments, _snakemake)
                _run(arguments)
            case ["prompt", *rest]:
                from mimicry.command import prompt

                prompt.main(rest, partial(_with_shipped, "--configfile"))
            case ["reference", *rest]:
                config = ["--configfile", str(ROOT / "config/reference.yaml"), "--rerun-incomplete"]
                _run([*config, *rest], f"scores={ROOT / 'docs/reference/scores'}", "only_kept=true")
            case _:
                _run(arguments)
    except StudyError as error:
        sys.exit(f"Error: {error}")
