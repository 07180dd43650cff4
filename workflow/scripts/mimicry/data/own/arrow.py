"""Read the records of a Parquet file, or of the Arrow table of a Hugging Face dataset."""

import json
from pathlib import Path
from typing import Any

from mimicry.core.errors import StudyError
from mimicry.data.own.columns import Pairs
from mimicry.data.own.decoding import MAX_FILE_BYTES, check_size, opening
from mimicry.kinds.row import Label

_MOST_VALUES = 5_000_000


def records_of(table: Any, schema: Any) -> list[Pairs]:
    """Return a list with each row of an Arrow table as a tuple of (column name, value) pairs.

    NaN becomes None. A value in a Hugging Face `ClassLabel` column becomes a `Label`, an int that
    carries the class names stored in `schema`, or None if it is no class's number.
    """
    stored = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    features = stored.get("info", {}).get("features", {})
    classes = {
        k: v["names"]
        for k, v in features.items()
        if isinstance(v, dict) and v.get("_type") == "ClassLabel"
    }

    def read(name: str, value: Any) -> object:
        """Return a value as a `Label` if its column has class names, and None for NaN or an unknown
        class.
        """
        if name in classes and value is not None:
            return Label.of(value, classes[name]) if value in range(len(classes[name])) else None
        return value if value == value else None  # A data frame writes NaN in an empty cell.

    return [tuple((name, read(name, v)) for name, v in row.items()) for row in table.to_pylist()]


def _bytes(array: Any) -> int:
    """Return the size in bytes that an Arrow array would have with its dictionary encoding
    expanded.
    """
    import pyarrow.compute as pc
    from pyarrow import types

    if types.is_dictionary(array.type):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if types.is_struct(array.type):
        return sum(map(_bytes, array.flatten()))
    return _bytes(array.values) if types.is_nested(array.type) else int(array.nbytes)


def parquet_records(path: Path) -> list[Pairs]:
    """Return each row of a Parquet file as pairs of a column's name and its value.

    A small file can unpack to gigabytes, so its size is first measured a few rows at a time. Raises
    `StudyError` if it is damaged or over a limit.
    """
    from pyarrow.parquet import ParquetFile

    with opening(path, "Parquet"), ParquetFile(path) as file:
        groups = list(map(file.metadata.row_group, range(file.num_row_groups)))
        chunks = [group.column(n) for group in groups for n in range(group.num_columns)]
        check_size(path, size := sum(group.total_byte_size for group in groups))
        if sum(chunk.num_values for chunk in chunks) > _MOST_VALUES:
            raise StudyError(f"{path} has over {_MOST_VALUES:,} values, the limit.")
        texts = (chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY")
        packed = {chunk.path_in_schema for chunk in texts if chunk.has_dictionary_page}
        rows, unpacked = min(MAX_FILE_BYTES // max(size, 1), 10_000), 0
        for batch in ParquetFile(path, read_dictionary=list(packed)).iter_batches(rows):
            check_size(path, unpacked := unpacked + sum(map(_bytes, batch.columns)))
        return records_of(file.read(), file.schema_arrow)
