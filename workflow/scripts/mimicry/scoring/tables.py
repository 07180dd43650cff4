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
    """Return a row's task, draw, number of shots and condition, as a `PromptKey`."""
    return PromptKey(row["task"], row["seed"], row["shots"], row["condition"])


def read_origins(path: str | Path) -> list[Origin]:
    """Return the `Origin` of each task and model in a Parquet file, from its metadata alone.

    An origin records the settings, data and runs that produced one model's replies to one task.
    """
    return msgspec.json.decode(read_schema(path).metadata[b"origins"], type=list[Origin])


def read_rows(path: str | Path, of: Origin | None = None) -> Iterator[Row]:
    """Yield each row of a Parquet file as a dict. With `of`, only that origin's task and model."""
    wanted = of and (ds.field("task") == of.key[0]) & (ds.field("model") == of.key[1])
    for batch in ds.dataset(path).to_batches(filter=wanted, use_threads=False):
        yield from batch.to_pylist()


def write_batches(
    path: str | Path, schema: pa.Schema, origins: list[Origin], batches: Iterable[pa.RecordBatch]
) -> None:
    """Write batches of rows to a Parquet file atomically.

    Its metadata holds the format's version and `origins`, which record what produced the rows.
    """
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
    """Write rows, given as dicts, to a Parquet file atomically, with `origins` in its metadata.

    A column that a row lacks is null, and a key that `schema` lacks is dropped.
    """
    rows = iter(rows)
    groups = iter(lambda: list(islice(rows, _ROWS_IN_A_GROUP)), [])
    write_batches(path, schema, origins, (pa.RecordBatch.from_pylist(g, schema) for g in groups))
