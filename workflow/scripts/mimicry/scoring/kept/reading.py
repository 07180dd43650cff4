"""The one reader of kept scores, whichever release kept them."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from mimicry.core.errors import StudyError
from mimicry.core.files import FORMAT_VERSION
from mimicry.core.paths import ROOT
from mimicry.core.records import PROFILE, Treatment
from mimicry.core.secrets import without_folders
from mimicry.scoring.kept.migration import (
    Record,
    card_of,
    lacks_decoys,
    model_of,
    rows_of,
    run_of,
    task_of,
)
from mimicry.settings import Model, Task

FILLER = "out-of-domain text"  # Its card's name, beside those of the tasks.
SHARED = ("out_of_domain", "definitions")  # The study's own keys that can change a score.
_ADDRESSES = ("base_url", "moved_from")  # A server may move.


def column_values(scores: pa.Table, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(scores[name].to_pylist() for name in columns), strict=True)


def cells_of(scores: pa.Table) -> Iterator[tuple[int, int, str]]:
    return column_values(scores, "seed", "shots", "condition")


@dataclass(frozen=True)
class Kept:
    """One model's scores on one task."""

    path: Path
    rows: pa.Table  # With the columns that were kept.
    task: Task
    model: Model
    design: Record  # As it was recorded. The first release recorded none.
    stages: list[dict[str, Any]]  # Each run's `date`, `commit`, `draws` and `provenance`.
    data: dict[str, Any]  # The data cards.
    instructions: dict[str, str]

    @classmethod
    def of(cls, path: Path, rows: pa.Table, about: Record) -> "Kept":
        first = rows.slice(0, 1).to_pylist()[0]
        design = without_folders(about.get("design", {}))
        stages = [stage | {"provenance": run_of(stage["provenance"])} for stage in about["stages"]]
        return cls(
            *(path, rows, task_of(design.get("tasks"), first)),
            model_of(design.get("models"), first, stages[-1]["provenance"]["identity"]),
            *(design, stages),
            {name: card_of(card) for name, card in about.get("data", {}).items()},
            about.get("instructions", {}),
        )

    @property
    def has_settings(self) -> bool:
        return bool(self.design)

    @property
    def is_profile(self) -> bool:
        return self.task.kind == PROFILE

    @property
    def has_draws(self) -> bool:
        """False for a study with `seeds`, whose prompts can no longer be built."""
        return self.has_settings and not self.design.get("seeds")

    @property
    def can_be_asked_again(self) -> bool:
        return self.has_draws and not lacks_decoys(self.task, self.rows)

    @property
    def shared(self) -> dict[str, Any]:
        return {} if self.is_profile else {key: self.design.get(key) for key in SHARED}

    @cached_property
    def draws_of(self) -> dict[Treatment, set[int]]:
        found = defaultdict(set)
        for draw, shots, condition in cells_of(self.rows):
            found[shots, condition].add(draw)
        return dict(found)

    @cached_property
    def items_of(self) -> dict[int, set[str]]:
        """Each draw's items. An item's id is a hash of its text and its answer."""
        found = defaultdict(set)
        for draw, item in column_values(self.rows, "seed", "item"):
            found[draw].add(item)
        return dict(found)

    def other_data(self, checksums: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
        """Takes the checksums of the files behind each data card."""
        for name in sorted(self.data.keys() & checksums.keys()):
            if set((own := self.data[name]["checksums"]).values()) != set(checksums[name].values()):
                yield f"the data ({' and '.join(own)})"

    def check_draws(self, treatments: Iterable[Treatment], draws: Collection[int]) -> None:
        for shots, condition in treatments:
            if missing := set(draws) - self.draws_of[shots, condition]:
                raise StudyError(
                    f"{self.path} lacks {condition} at {shots} shots in draw {min(missing)}. Leave "
                    "it out with `only_draws` or `conditions`, or run it."
                )

    def select(self, treatments: Iterable[Iterable[object]], draws: Iterable[int]) -> pa.Table:
        """Some of the scores, with every column that fresh scores have."""
        draws = self.items_of if self.is_profile else draws
        wanted = {(draw, *pair) for draw in draws for pair in treatments}
        rows = self.rows.filter([prompt_set in wanted for prompt_set in cells_of(self.rows)])
        identity = self.stages[-1]["provenance"]["identity"]
        return rows_of(rows, self.task, self.data.get(self.task.name, {}), identity)


Folder = Mapping[tuple[str, str], Kept]  # By task and model.


def _table(path: Path) -> pa.Table:
    try:
        rows = ParquetFile(path).read()
        version = int((rows.schema.metadata or {})[b"format_version"])
    except (pa.ArrowException, OSError, KeyError) as error:
        raise StudyError(f"{path} is damaged, or holds no scores of ours.") from error
    if version > FORMAT_VERSION:
        raise StudyError(f"{path} is from a later release. Upgrade logic-or-mimicry.")
    return rows


def read_file(path: Path) -> Kept:
    rows = _table(path)
    if b"provenance" not in (stored := rows.schema.metadata):
        raise StudyError(f"{path} is no file of kept scores. Name a study's folder, or its kept/.")
    about = json.loads(stored.get(b"run", "{}"))
    stage = {key: about.get(key) for key in ("date", "commit", "draws")}
    stage["provenance"] = json.loads(stored[b"provenance"])
    return Kept.of(path, rows, {"stages": [stage]} | about)


def _read_results(folder: Path) -> Iterator[Kept]:
    provenance = json.loads((folder / "provenance.json").read_bytes())
    config, items = provenance["config"], _table(path := folder / "tables/items.parquet")
    for task, model in dict.fromkeys(column_values(items, "task", "model")):
        rows = items.filter((pc.field("task") == task) & (pc.field("model") == model))
        design = {key: config.get(key) for key in SHARED}
        design["models"] = next(entry for entry in config["models"] if entry["name"] == model)
        if own := next((entry for entry in config["tasks"] if entry["name"] == task), None):
            design["tasks"] = own | {"items": config.get("items") or own.get("items")}
        else:
            design["tasks"] = config["profile"]
        when = {key: provenance.get(key) for key in ("date", "commit")}
        when["draws"] = sorted(set(rows["seed"].to_pylist()))
        runs = (
            r for r in provenance["models"] if r["model"] == model and task in r["max_new_tokens"]
        )
        about = {
            "design": design | {"seeds": None if "draws" in config else when["draws"]},
            "stages": [when | {"provenance": run} for run in runs],
            "data": {
                name: card for name, card in provenance["data"].items() if name in (task, FILLER)
            },
            "instructions": {
                k: v for k, v in provenance.get("instructions", {}).items() if k == task
            },
        }
        yield Kept.of(path, rows, about)


def _by_task_and_model(found: Iterable[Kept]) -> Folder:
    kept: dict[tuple[str, str], Kept] = {}
    for scores in found:
        if (first := kept.setdefault((scores.task.name, scores.model.name), scores)) is not scores:
            raise StudyError(f"{first.path} and {scores.path} are of one model and task. Keep one.")
    return kept


def read_folder(folder: Path) -> Folder:
    """A folder of kept scores, or a finished study's folder of results."""
    finished = all(
        (folder / name).is_file() for name in ("provenance.json", "tables/items.parquet")
    )
    found = (
        _read_results(folder) if finished else map(read_file, sorted(folder.glob("[!.]*.parquet")))
    )
    if not (kept := _by_task_and_model(found)):
        raise StudyError(f"config.scores: {folder} has no kept scores, and is no finished study.")
    return kept


def folder_named(name: object) -> Path:
    """`reference` names the scores that we ship, unless there is a folder of that name."""
    path = Path(str(name)).expanduser()
    return ROOT / "docs/reference/scores" if name == "reference" and not path.exists() else path


def read_folders(names: Iterable[object]) -> Folder:
    folders = dict.fromkeys(map(folder_named, names))
    return _by_task_and_model(kept for folder in folders for kept in read_folder(folder).values())


def differences(first: Record, second: Record) -> Iterator[str]:
    """The keys whose values differ."""
    first, second = without_folders(first), without_folders(second)
    for key in {**first, **second}:
        one, other = first.get(key), second.get(key)
        if isinstance(one, dict) and isinstance(other, dict) and key in SHARED:
            yield from differences(one, other)
        elif one != other and key not in _ADDRESSES:
            yield key


def task_differences(first: Kept, second: Kept) -> Iterator[str]:
    """Whatever shows that two sets of scores on one task are not from the same prompts."""
    if first.has_settings and second.has_settings:
        keys = differences(
            first.task.result_fields() | first.shared, second.task.result_fields() | second.shared
        )
        yield from (f"`{key}`" for key in keys)
    yield from first.other_data({name: card["checksums"] for name, card in second.data.items()})
    if first.instructions and second.instructions and first.instructions != second.instructions:
        yield "the instruction"
    for draw in sorted(first.items_of.keys() & second.items_of.keys()):
        if first.items_of[draw] != second.items_of[draw]:
            yield f"the items of draw {draw}, or their answers"


def check_alike(kept: Iterable[Kept]) -> None:
    for first, second in combinations(kept, 2):
        if first.task.name == second.task.name and (
            what := next(task_differences(first, second), "")
        ):
            raise StudyError(
                f"The scores of {first.model.name} and {second.model.name} on {first.task.name} "
                f"differ in {what}, so they cannot stand in one table. Move {first.path} away, and "
                "run that model again."
            )
