"""The `logic-or-mimicry` command."""

import os
import sys
from functools import partial
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.yaml_files import read_config

USAGE = """\
usage: logic-or-mimicry run MODEL [--help]               ask whether a model reasons or mimics
       logic-or-mimicry [SNAKEMAKE OPTIONS] [TARGETS]    run a study
       logic-or-mimicry reference [OPTIONS] [TARGETS]    rebuild our results, with no model
       logic-or-mimicry prompt CONDITION|CUE [--help]    print a prompt or a puzzle
       logic-or-mimicry init [FILE]                      write a config (default: study.yaml)

Ask whether a language model understands logic or mimics its context.

A study runs in the current folder and writes to results/. Every Snakemake option works, such as:

  --cores N          how many cores to use (default: all)
  --configfile FILE  your study (default: the quick study). quick, open and paper name shipped ones
  --use-conda        run each job in its own conda environment
  --profile DIR      a Snakemake profile. slurm names the shipped one
  -n                 show what would run
  -p                 show Snakemake's own output, in place of the progress line

Targets: all (default), preflight, prefetch, tables, keep, puzzles, figure2, figure3, figure4, or
any output's path.
"""

_SHIPPED = {
    "--configfile": {
        "quick": "config/config.yaml",
        "open": "config/open.yaml",
        "paper": "config/paper.yaml",
    },
    "--profile": {"slurm": "profiles/slurm"},
}
# With any other option, Snakemake's output may be what is wanted, so it is left alone.
_RUN_OPTIONS = {
    *("--cores", "-c", "--jobs", "-j", "--configfile", "--configfiles", "--config", "-C", "--"),
    *("--use-conda", "--sdm", "--keep-going", "-k", "--forceall", "-F", "--force", "-f"),
    *("--forcerun", "-R", "--resources", "--set-threads", "--rerun-incomplete"),
}


def _with_shipped(option: str, value: str) -> str:
    """Return a command-line option's value, with a short name replaced by the shipped file's path.

    An example is `paper` after `--configfile`. Any other value is returned unchanged, and so is a
    short name that is also an existing path.
    """
    shipped = _SHIPPED.get(option, {}).get(value)
    return str(ROOT / shipped) if shipped and not Path(value).exists() else value


def _run(arguments: list[str], *settings: str) -> None:
    """Replace this process by Snakemake, running our Snakefile with the user's arguments.

    `settings` are "key=value" texts. They are added to any `--config` of the user's,
    since Snakemake takes that option only once. Raises `StudyError` first if a config
    file cannot be read.
    """
    arguments = list(map(_with_shipped, ["", *arguments], arguments))
    if settings:
        at = next((i for i, word in enumerate(arguments) if word in ("--config", "-C")), None)
        before, after = ([], arguments) if at is None else (arguments[:at], arguments[at + 1 :])
        ending = ["--rerun-incomplete"] if at is None else []  # An option ends the settings.
        arguments = [*before, "--config", *settings, *ending, *after]
    options = {word.partition("=")[0].rstrip("0123456789") for word in arguments if word[:1] == "-"}
    cores = [] if "--profile" in options else ["--cores", "all"]
    narrated = ["--logger", "mimicry"] if options <= _RUN_OPTIONS else []
    for at, word in enumerate(arguments):  # Snakemake would give a traceback for a bad file.
        if word in ("--configfile", "--configfiles"):
            for file in takewhile(lambda name: not name.startswith("-"), arguments[at + 1 :]):
                read_config(file)
    ours = [*narrated, *cores, "--snakefile", str(ROOT / "Snakefile")]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ours, *arguments])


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
                from mimicry.command import configs

                _run(configs.config_to_run(rest))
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
