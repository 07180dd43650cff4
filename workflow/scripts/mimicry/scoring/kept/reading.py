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
from mimicry.scoring.origin import Origin
from mimicry.scoring.reply_log import draws_held
from mimicry.scoring.tables import TABLE_VERSION, Row, key_of, read_origins, read_rows


class Kept(NamedTuple):
    """One model's kept replies to one task. Its rows are read only when `rows` is called."""

    path: Path
    origin: Origin
    rows: Callable[[], Iterator[Row]]

    def narrowed(self, treatments: Iterable[Treatment], draws: Collection[int]) -> "Kept":
        """Only the replies under these treatments, and in these draws."""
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
    """What a table of any release holds, for each task and model."""
    try:
        version = int((read_schema(path).metadata or {})[b"format_version"])
    except (pa.ArrowException, OSError, KeyError) as error:
        raise StudyError(f"{path} is damaged, or holds no scores of ours.") from error
    if version > TABLE_VERSION:
        raise StudyError(f"{path} is from a later release. Upgrade logic-or-mimicry.")
    origins, rows = (read_origins, read_rows) if version == TABLE_VERSION else version1.READER
    return [Kept(path, origin, partial(rows, path, origin)) for origin in origins(path)]


def folder_named(name: object) -> Path:
    """The folder that an entry of `scores` names. `reference` is ours, unless it is a folder."""
    path = Path(str(name)).expanduser()
    return ROOT / "docs/reference/scores" if name == "reference" and not path.exists() else path


def read_folders(names: Iterable[object]) -> Folder:
    """All that some folders hold. Each is a folder of kept scores, or a study's results."""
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
    """Refuse two models' replies to one task, unless they answer the same prompts."""
    described = [(each, each.origin.experiment.digests()) for each in kept]
    for (first, ours), (second, theirs) in combinations(described, 2):
        (task, model), (other_task, other_model) = first.origin.key, second.origin.key
        if task == other_task and (what := first_difference(ours, theirs)):
            raise StudyError(
                f"The scores of {model} and {other_model} on {task} differ in {what}, so they "
                f"cannot stand in one table. Move {first.path} away, and run that model again."
            )
