"""Let a user's Python file add conditions, cues, kinds and sources."""

import re
import runpy
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from mimicry.core.errors import StudyError
from mimicry.core.files import checksums, sha256
from mimicry.core.records import Card, Example, Pool
from mimicry.data.catalog import SOURCES, Source
from mimicry.kinds import KINDS, Kind
from mimicry.prompts.conditions import CONDITIONS, Condition
from mimicry.puzzles.cues import CUES, Cue
from mimicry.puzzles.puzzle import Puzzle
from mimicry.scoring.version import PLUGIN_SCORERS
from mimicry.settings.tasks import checked_template

Added = TypeVar("Added")


def _add(table: dict[str, Added], sort: str, name: str, added: Added) -> None:
    """Register a condition, cue, kind or source in its table, under `name`. `sort` says which.

    Raises `StudyError` if the name is taken, or is not up to 64 small letters, digits and
    underscores that start with a letter.
    """
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
        raise StudyError(f'the {sort} "{name}" needs a name of small letters, digits and _.')
    if table.setdefault(name, added) is not added:
        raise StudyError(f'there is a {sort} "{name}" already. Choose another name.')


def add_condition(name: str, condition: Condition) -> None:
    """Register a plugin's condition, which then runs wherever a config's `conditions` names it.

    Raises `StudyError` if the name is taken, or is not of small letters, digits and underscores.
    """
    _add(CONDITIONS, "condition", name, replace(condition, control=True, from_plugin=True))


def add_cue(name: str, write: Callable[[Puzzle, str], str]) -> None:
    """Register a plugin's cue, which then runs in the profile unless its `cues` leave it out.

    `write` takes a `Puzzle` and the option to suggest, and returns the changed puzzle's text.
    Raises `StudyError` if the name is taken, or is not of small letters, digits and underscores.
    """
    if name in (*CONDITIONS, "control", "word_order"):  # `prompt` and the tables use these.
        raise StudyError(f'the name "{name}" is taken. Choose another for the cue.')
    _add(CUES, "cue", name, Cue(write, from_plugin=True))


def add_kind(kind: Kind) -> None:
    """Register a plugin's kind of task, so that a task's `kind` can name it.

    Raises `StudyError` if its template is invalid, or if its name is taken or is not of small
    letters, digits and underscores.
    """
    try:
        checked_template(kind.template)
    except ValueError as error:
        raise StudyError(f"the template of {kind.name} {error}") from None
    _add(KINDS, "kind", kind.name, kind)


def add_source(
    name: str,
    load: Callable[[], tuple[Iterable[Example], Iterable[Example]]],
    kind: str,
    *,
    files: Sequence[str | Path] = (),
    licence: str = "Not stated",
    credit: str = "Not stated",
) -> None:
    """Register a plugin's source of examples of one kind, so that a task's `source` can name it.

    `load` returns the test items and the demonstrations. The checksums of `files` go on the data
    card, with `licence` and `credit`. Raises `StudyError` if the name is taken, or is not of small
    letters, digits and underscores.
    """

    def pool(_: object) -> Pool:
        test, demonstrations = load()
        card = Card(name, "A plugin", licence, credit, checksums(map(Path, files)))
        return Pool(list(test), list(demonstrations), card)

    _add(SOURCES, "source", name, Source("", (kind,), own_load=pool))


def _own_modules(known: set[str]) -> list[str]:
    """Return the files of the imported modules that are neither `known`, ours nor installed."""
    new = (name for name in sorted(sys.modules.keys() - known) if not name.startswith("mimicry."))
    files = (getattr(sys.modules[name], "__file__", None) or "" for name in new)
    library = sysconfig.get_path("stdlib")
    return [f for f in files if Path(f).is_file() and library not in f and "-packages" not in f]


@cache
def _load(path: Path) -> None:
    """Run a plugin's Python file, once in each process.

    A hash of it, and of the user's modules that it imports, joins the scorer's version for each
    kind that it adds with its own `matches`.
    Any exception in it is raised as a `StudyError` that names the plugin's line.
    """
    known, imported = set(KINDS), set(sys.modules)
    try:
        runpy.run_path(str(path), run_name=f"plugin_{path.stem}")
    except Exception as error:  # It is the user's code, which may raise anything.
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f", line {f.lineno}" for f in reversed(frames) if f.filename == str(path)), "")
        cause = error if isinstance(error, StudyError) else f"{type(error).__name__}: {error}"
        raise StudyError(f"Plugin {path}{line}: {cause}") from error
    version = "+".join(sha256(file)[:8] for file in (str(path), *_own_modules(imported)))
    PLUGIN_SCORERS.update({n: version for n in KINDS.keys() - known if KINDS[n].matches})


def load_plugins(paths: Iterable[str | Path]) -> None:
    """Run each plugin's file that this process has not run. Raises `StudyError` if one fails."""
    for path in paths:
        _load(Path(path).resolve())


def extend_job(plugins: Sequence[str], unknown_conditions: Iterable[str]) -> None:
    """Load the study's plugins inside a job.

    `unknown_conditions` are names in kept scores that come from a plugin which is not here. Each
    is registered as a condition that changes nothing, so that its name is known.
    """
    load_plugins(plugins)
    for name in unknown_conditions:
        add_condition(name, Condition())
