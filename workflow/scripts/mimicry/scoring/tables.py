"""Read and write tables of replies: Parquet files with a row for each reply, and their origins.

A study's reply logs, its scores, `items.parquet` and kept scores all have this one format.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.dataset as ds
from pyarrow.parquet import ParquetWriter, read_schema

from mimicry.core.files import atomic
from mimicry.core.records import PromptKey
from mimicry.scoring.origin import Origin

TABLE_VERSION = 2
_ROWS_IN_A_GROUP = 10_000

Row = dict[str, Any]


def key_of(row: Row) -> PromptKey:
    """The task, draw, number of shots and condition of a row."""
    return PromptKey(row["task"], row["seed"], row["shots"], row["condition"])


def read_origins(path: str | Path) -> list[Origin]:
    """A table's origins, one for each task and model. Only the file's footer is read."""
    return msgspec.json.decode(read_schema(path).metadata[b"origins"], type=list[Origin])


def read_rows(path: str | Path, of: Origin | None = None) -> Iterator[Row]:
    """A table's rows, a few at a time: all of them, or those of one origin's task and model."""
    wanted = of and (ds.field("task") == of.key[0]) & (ds.field("model") == of.key[1])
    for batch in ds.dataset(path).to_batches(filter=wanted, use_threads=False):
        yield from batch.to_pylist()


def write_batches(
    path: str | Path, schema: pa.Schema, origins: list[Origin], batches: Iterable[pa.RecordBatch]
) -> None:
    """Write a table atomically, with its origins and the format's version in its metadata."""
    about = {"format_version": str(TABLE_VERSION), "origins": msgspec.json.encode(origins)}
    with (
        atomic(path) as scratch,
        ParquetWriter(scratch, schema.with_metadata(about), compression="zstd") as writer,
    ):
        for batch in batches:
            writer.write_batch(batch)


def write_rows(
    path: str | Path, schema: pa.Schema, origins: list[Origin], rows: Iterable[Row]
) -> None:
    """Write rows as a table, a few at a time. A column that a row lacks is left empty."""
    rows = iter(rows)
    groups = iter(lambda: list(islice(rows, _ROWS_IN_A_GROUP)), [])
    write_batches(path, schema, origins, (pa.RecordBatch.from_pylist(g, schema) for g in groups))
