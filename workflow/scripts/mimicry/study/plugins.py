"""Let a user's Python file add conditions, kinds and sources."""

import re
import runpy
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from mimicry.core.errors import StudyError
from mimicry.core.files import checksums
from mimicry.core.records import Card, Example, Pool
from mimicry.data.catalog import SOURCES, Source
from mimicry.kinds import KINDS, Kind
from mimicry.prompts.conditions import CONDITIONS, Condition
from mimicry.settings.tasks import checked_template
from mimicry.study.plugin_files import watch

Added = TypeVar("Added")


def _add(table: dict[str, Added], sort: str, name: str, added: Added) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
        raise StudyError(f'the {sort} "{name}" needs a name of small letters, digits and _.')
    if table.setdefault(name, added) is not added:
        raise StudyError(f'there is a {sort} "{name}" already. Choose another name.')


def add_condition(name: str, condition: Condition) -> None:
    """It runs where a config's `conditions` names it."""
    _add(CONDITIONS, "condition", name, replace(condition, control=True, from_plugin=True))


def add_kind(kind: Kind) -> None:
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
    """`load` gives the test items and the demonstrations. A change to its `files` reruns it."""

    def pool(_: object) -> Pool:
        test, demonstrations = load()
        card = Card(name, "A plugin", licence, credit, checksums(map(Path, files)))
        return Pool(list(test), list(demonstrations), card)

    _add(SOURCES, "source", name, Source("", (kind,), own_load=pool, files=tuple(map(str, files))))


@cache
def _load(path: Path) -> None:
    try:
        runpy.run_path(str(path), run_name=f"plugin_{path.stem}")
    except Exception as error:  # It is the user's code, which may raise anything.
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f", line {f.lineno}" for f in reversed(frames) if f.filename == str(path)), "")
        cause = error if isinstance(error, StudyError) else f"{type(error).__name__}: {error}"
        raise StudyError(f"Plugin {path}{line}: {cause}") from error


def load_plugins(paths: Iterable[str | Path]) -> None:
    for path in paths:
        _load(Path(path).resolve())


def extend_job(plugins: Sequence[str], notes: str, unknown_conditions: Iterable[str]) -> None:
    """Kept scores may hold the conditions of a plugin that is not here. A name serves for those."""
    if plugins:
        watch(plugins, Path(notes))
        load_plugins(plugins)
    for name in unknown_conditions:
        add_condition(name, Condition())
