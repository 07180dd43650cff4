"""Run the `preflight` target ahead of the paper's study, so that its size and cost come first."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from snakemake.cli import get_argument_parser

from mimicry.command.narrator import CHECKED, CHECKING, STAGE
from mimicry.command.words import words_of
from mimicry.core.errors import StudyError
from mimicry.core.parent import end_with_parent

# The options that say what the study is, and where its jobs run. Others, such as `--forcerun`,
# could add jobs that ask a model.
_SHARED = {
    *("--configfile", "--config", "-C", "--cores", "--jobs", "-j", "--directory", "-d"),
    *("--profile", "--workflow-profile", "--executor", "-e", "--set-resources"),
    *("--use-conda", "--sdm", "--software-deployment-method", "--conda-prefix"),
}
# The targets, and the attributes of Snakemake's parsed options, with which no model is asked.
_FREE_TARGETS = {"preflight", "prefetch", "plan", "puzzles"}
_RUNS_NO_JOB = ("dag", "rulegraph", "summary", "touch", "unlock")


def _asks_a_model(arguments: list[str]) -> bool:
    """Return whether Snakemake may ask a model for replies when it is given these arguments.

    Raises `StudyError` if it does not know one of them.
    """
    given, unknown = get_argument_parser().parse_known_args(arguments)
    if options := [word.option for word in words_of(unknown) if word.lead]:
        raise StudyError(f"No such option: {options[0]}. `logic-or-mimicry run --help` lists them.")
    if given.dryrun:
        print("For the tokens and cost, put `-- preflight` in place of -n.", flush=True)
    is_free = bool(given.targets) and _FREE_TARGETS.issuperset(given.targets)
    return not (is_free or given.dryrun or any(getattr(given, name) for name in _RUNS_NO_JOB))


def _ways_out(config: str) -> str:
    """Return the lines that tell a user of `run` how to change the key that an error names."""
    return (
        "No model was asked anything. To change a key that an error names:\n"
        "  shots      add --shots 4, which halves the prompts and leaves claim 2 untested\n"
        "  dtype      add --dtype, such as --dtype int8\n"
        "  mirror     add --config mirror=FOLDER\n"
        f"  any other  edit {config}, and run: logic-or-mimicry --configfile {shlex.quote(config)}"
    )


def _passes(check: list[str]) -> bool:
    """Run the command that checks the models, and return whether it succeeds. Exit on Ctrl-C."""
    inherited = dict(os.environ)  # It may name a parent, which the study must watch as well.
    end_with_parent()
    # Ctrl-C can give a traceback in Snakemake, so it is kept from it. No reply is at stake yet.
    process = subprocess.Popen(check, env=os.environ | {STAGE: CHECKING}, start_new_session=True)
    os.environ.update(inherited)
    try:
        return process.wait() == 0
    except KeyboardInterrupt:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        sys.exit("\nStopped. No model was asked anything.")


def check_first(arguments: list[str], command: Callable[[list[str]], list[str]]) -> None:
    """Print what each model will take, and exit if one is not ready or the user presses Ctrl-C.

    `arguments` are those with which Snakemake will run the study, and `command` turns such a list
    into a whole command line. Nothing is checked if they would ask no model, as in a dry run.
    """
    if not _asks_a_model(arguments):
        return
    shared = [word for word in words_of(arguments) if word.option in _SHARED]
    config = next(word.value for word in shared if word.option == "--configfile" and word.value)
    print("Building the prompts, to count and check them before any model is asked.", flush=True)
    if not _passes(command([*map(str, shared), "--logger", "mimicry", "--", "preflight"])):
        sys.exit(_ways_out(config))
    os.environ[STAGE] = CHECKED
    print("Starting. Ctrl-C stops the run, and the same command resumes it.", flush=True)
