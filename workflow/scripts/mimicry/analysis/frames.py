"""Read and write the table of scores and the CSV files."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile, read_schema, read_table

from mimicry.analysis.display import OTHER_SCORER
from mimicry.core.files import atomic
from mimicry.scoring.kept.publishing import HASHED, hashed
from mimicry.scoring.tables import read_origins, write_batches
from mimicry.scoring.version import scorer_version
from mimicry.wording import DECIMALS

log = logging.getLogger(__name__)

CELL = ["task", "model", "shots", "condition"]
UNIT = ["seed", "group", "item"]
_TEXT = (
    *("task", "kind", "model", "minus_model", "models", "family", "condition", "measure"),
    *("name", "note", "caveats", "scope", "to_settle", "precision_check"),
    *("why", "each_model", "design_fault", "verdict", "cue", "minus_condition"),
    *("both_contrasts", "controlled_verdict", "paper_model", "paper_task", "model_caveats"),
    *("cells", "minus_cells", "score", "worse", "minus_models"),
)
_BULKY = (
    "reply",
    "record",
    "prompt_digest",
    "expected",
    "reason",
    "demonstration_ids",
    "donor_ids",
    "option_logprobs",
)

TableRow = dict[str, Any]


def _labelled(batch: pa.RecordBatch, models: Mapping[str, Mapping[str, Any]]) -> pa.RecordBatch:
    """Return the batch with its `family` and `billions` columns set from each row's model.

    `models` maps each model's name to a dict with those two keys.
    """
    names = batch["model"].to_pylist()
    for field in map(batch.schema.field, ("family", "billions")):
        values = pa.array([models[name][field.name] for name in names], field.type)
        batch = batch.set_column(batch.schema.get_field_index(field.name), field, values)
    return batch


def join_scores(paths: Sequence[str], models: Mapping[str, Mapping[str, Any]], target: str) -> None:
    """Concatenate the Parquet files of scores at `paths`, and write them to the file `target`.

    `models` maps each model's name to its `family` and `billions`, which replace the values in its
    rows. The files' records of where their replies came from are carried over.
    """
    origins = [origin for path in paths for origin in read_origins(path)]
    batches = (batch for path in paths for batch in ParquetFile(path).iter_batches(10_000))
    write_batches(target, read_schema(paths[0]), origins, (_labelled(b, models) for b in batches))


def _hashed_alike(table: pa.Table) -> pa.Table:
    """Return the table with `answer`, `group` and `committed` hashed in any task that is mixed.

    A task is mixed if some of its rows were saved without their text, and so have only hashes in
    those columns. Hashing its other rows too lets all of them be compared for equality.
    """
    has_text = table["expected"].is_valid()
    mixed = pc.and_(has_text, pc.is_in(table["task"], table["task"].filter(pc.invert(has_text))))
    for name in HASHED if pc.any(mixed).as_py() else ():
        hashes = pa.array(map(hashed, table[name].to_pylist()), pa.string())
        column = pc.if_else(mixed, hashes, table[name])
        table = table.set_column(table.column_names.index(name), name, column)
    return table


def apart_by_scorer(
    items: pd.DataFrame, notes: Mapping[str, str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Rename the task of any rows that another version of the scoring code scored.

    A task keeps the rows of the current version, or else those of its version whose name sorts
    last. The others move to a task named "<task> (scorer <version>)", so that no table pools or
    compares two versions. Returns the new data frame, and `notes` with a sentence added for each
    task that was split and each new one.
    """
    is_current = items.scorer == items.kind.map(scorer_version)
    ranked = items[["task", "scorer"]].assign(now=is_current).sort_values(["now", "scorer"])
    other = items.scorer != items.task.map(ranked.groupby("task").scorer.last())
    renamed = items.task.mask(other, items.task + OTHER_SCORER + items.scorer + ")")
    notes = dict(notes)
    for task, rows in items[other].groupby("task"):
        models = ", ".join(rows.model.unique())
        note = (
            f"Scores of {models} on {task} are from another version of the scorer, and cannot be "
            "scored again. They stand as a task of their own, and are not pooled or compared with "
            "the others."
        )
        log.warning("%s", note)
        notes |= dict.fromkeys(
            {task, *renamed[rows.index]}, f"{notes.get(task, '')} {note}".strip()
        )
    return items.assign(task=renamed), notes


def as_frame(table: pa.Table) -> pd.DataFrame:
    """Convert an Arrow table of scores to a data frame, without bulky columns such as `reply`.

    True and false become 1 and 0, and a missing flag NaN, so that a column's mean is a share of the
    rows where it is defined. In a task where some answers are kept only as hashes, all are hashed.
    The conversion frees the table's memory, so do not use `table` afterwards.
    """
    table = _hashed_alike(table) if "expected" in table.column_names else table
    table = table.drop_columns([name for name in _BULKY if name in table.column_names])
    flags = [field.name for field in table.schema if field.type == pa.bool_()]
    items = table.to_pandas(self_destruct=True, split_blocks=True)
    return items.astype(dict.fromkeys(flags, float))


def read_items(path: str | Path) -> pd.DataFrame:
    """Read items.parquet as a data frame with a row of scores for each reply.

    Bulky columns such as `reply` are left out, and flags become 1, 0 or NaN.
    """
    names = [name for name in read_schema(path).names if name not in _BULKY or name == "expected"]
    return as_frame(read_table(path, columns=names))


def cells(items: pd.DataFrame) -> Iterator[tuple[TableRow, pd.DataFrame]]:
    """Yield a pair for each combination of task, model, shots and condition in the scores.

    It holds a dict of those four labels, and a data frame of the rows from all draws, indexed by
    `seed`, `group` and `item`.
    """
    for key, rows in items.groupby(CELL, sort=False):
        yield dict(zip(CELL, key, strict=True)), rows.set_index(UNIT)


def write_csv(table: pd.DataFrame, path: str | Path) -> None:
    """Write a CSV file atomically, without the index and with numbers rounded to four decimals.

    Columns whose names start with `p_` are p-values, and get three significant digits instead.
    """
    # Rounding to decimals would turn a small p-value into 0.
    p_values = table.filter(regex="^p_").map("{:.3g}".format, na_action="ignore")
    with atomic(path) as scratch:
        table.assign(**p_values).round(DECIMALS).to_csv(scratch, index=False, lineterminator="\n")


def read_csv(path: str | Path) -> pd.DataFrame:
    """Read one of the study's CSV tables as a data frame, keeping names such as `NA` or `007`.

    The known columns of text are read as strings, with "" for an empty field. In any other column,
    an empty field is NaN.
    """
    table = pd.read_csv(path, dtype=dict.fromkeys(_TEXT, str), keep_default_na=False, na_values="")
    return table.fillna({name: "" for name in _TEXT if name in table})


def read_if_written(path: Path) -> pd.DataFrame:
    """Read a CSV table as `read_csv` does, or give no rows if the study ran nothing for it.

    The empty data frame has only the columns by which rows are chosen.
    """
    labels = [*CELL, "mode", "cue", "design"]
    return read_csv(path) if path.exists() else pd.DataFrame(columns=labels)
