"""Open the folders that a config's `scores` names."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from msgspec.structs import replace
from pyarrow.parquet import read_schema

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.records import PromptKey, Treatment
from mimicry.scoring.experiment import first_difference
from mimicry.scoring.kept import version1
from mimicry.scoring.kept.first_design import set_apart
from mimicry.scoring.origin import Origin
from mimicry.scoring.reply_log import draws_held
from mimicry.scoring.tables import TABLE_VERSION, Row, key_of, read_origins, read_rows


class Kept(NamedTuple):
    """One model's kept replies to one task. Its rows are read only when `rows` is called."""

    path: Path
    origin: Origin
    rows: Callable[[], Iterator[Row]]

    def narrowed(self, treatments: Iterable[Treatment], draws: Collection[int]) -> "Kept":
        """Return a `Kept` with only the replies in these draws and (shots, condition) pairs."""
        task, chosen = self.origin.key[0], set(map(tuple, treatments))
        keys = dict.fromkeys(
            PromptKey(task, draw, *treatment)
            for treatment, held in self.origin.held
            for draw in held
            if treatment in chosen and draw in draws
        )
        origin = replace(self.origin, held=draws_held(keys, task))
        return Kept(self.path, origin, lambda: (row for row in self.rows() if key_of(row) in keys))


Folder = Mapping[tuple[str, str], Kept]  # By task and model.


def read_file(path: Path) -> list[Kept]:
    """Return a `Kept` for each pair of a task and a model in a Parquet file of scores.

    Files of earlier releases are converted, and the rows are loaded only on demand. Raises
    `StudyError` if the file is damaged, is not ours, or comes from a later release.
    """
    try:
        version = int((read_schema(path).metadata or {})[b"format_version"])
    except (pa.ArrowException, OSError, KeyError) as error:
        raise StudyError(f"{path} is damaged, or holds no scores of ours.") from error
    if version > TABLE_VERSION:
        raise StudyError(f"{path} is from a later release. Upgrade logic-or-mimicry.")
    origins, rows = (read_origins, read_rows) if version == TABLE_VERSION else version1.READER
    return [Kept(path, *set_apart(origin, partial(rows, path, origin))) for origin in origins(path)]


def folder_named(name: object) -> Path:
    """Return the path of the folder that an entry of the config's `scores` names, with ~ expanded.

    "reference" means the scores that we ship, unless a path of that name exists.
    """
    path = Path(str(name)).expanduser()
    return ROOT / "docs/reference/scores" if name == "reference" and not path.exists() else path


def read_folders(names: Iterable[object]) -> Folder:
    """Return the kept scores in the named folders, as a dict from (task, model) to `Kept`.

    Each folder holds kept scores or a finished study's results. Raises `StudyError` if one holds
    neither, if a file cannot be read, or if two files have the same task and model.
    """
    found: dict[tuple[str, str], Kept] = {}
    for folder in dict.fromkeys(map(folder_named, names)):
        paths = [*folder.glob("tables/items.parquet")] or sorted(folder.glob("[!.]*.parquet"))
        if not paths:
            raise StudyError(
                f"config.scores: {folder} has no kept scores, and is no finished study."
            )
        for kept in (kept for path in paths for kept in read_file(path)):
            if (first := found.setdefault(kept.origin.key, kept)) is not kept:
                raise StudyError(
                    f"{first.path} and {kept.path} are of one model and task. Keep one."
                )
    return found


def check_same_experiment(kept: Iterable[Kept]) -> None:
    """Raise `StudyError` if two models' kept scores on one task come from different experiments.

    They do if any hash that both recorded differs: of the settings, the data, the
    items or the prompts.
    """
    described = [(each, each.origin.experiment.digests()) for each in kept]
    for (first, ours), (second, theirs) in combinations(described, 2):
        (task, model), (other_task, other_model) = first.origin.key, second.origin.key
        if task == other_task and (what := first_difference(ours, theirs)):
            raise StudyError(
                f"The scores of {model} and {other_model} on {task} differ in {what}, so they "
                f"cannot stand in one table. Move {first.path} away, and run that model again."
            )
