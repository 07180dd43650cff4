"""Read the rows of a user's file: JSON Lines, JSON, CSV, TSV, Parquet or xlsx."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from mimicry.core.errors import StudyError
from mimicry.core.yaml_files import MOST_DEPTH
from mimicry.data.own.arrow import parquet_records
from mimicry.data.own.columns import Columns, RowOrFault
from mimicry.data.own.decoding import MAX_FILE_BYTES, read_text
from mimicry.data.own.workbooks import sheets

SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".xlsx")

_HEADER_WITHIN = 30
_SPACE = re.compile(r"\s*")


def _is_deeper(value: object, most: int) -> bool:
    """Return whether a JSON value has lists or objects nested more than `most` levels deep. An
    object must be given as a tuple of key-value pairs, and not as a dict.
    """
    if not isinstance(value, list | tuple):
        return False
    entries = value if isinstance(value, list) else (inner for _, inner in value)
    return most == 0 or any(_is_deeper(entry, most - 1) for entry in entries)


def _json_values(path: Path, text: str) -> Iterator[tuple[int, object]]:
    """Yield a pair for each top-level value of a JSON or JSON Lines text: the number of the line on
    which it starts, and the value.

    An object comes as a tuple of key-value pairs, so that a repeated key can be seen. A decimal
    number stays as the text that was written, and NaN and Infinity become None. Raises
    `StudyError`, which names `path`, if the text is not JSON or is nested too deep.
    """
    decoder = json.JSONDecoder(
        object_pairs_hook=tuple, parse_float=str, parse_constant=lambda _: None
    )
    end, line = 0, 1
    while space := _SPACE.match(text, end):
        if space.end() == len(text):
            return
        line += space.group().count("\n")
        try:
            value, end = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise StudyError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from error
        except (RecursionError, ValueError) as error:
            raise StudyError(f"{path}, line {line}: a value is too deep or too long.") from error
        if _is_deeper(value, MOST_DEPTH):
            raise StudyError(
                f"{path}, line {line}: it is nested over {MOST_DEPTH} deep, the limit."
            )
        yield line, value
        line += text.count("\n", space.end(), end)


def _has_columns(value: object, columns: Columns) -> bool:
    """Return whether a JSON value is an object with at least one of the required columns."""
    return isinstance(value, tuple) and any(columns.found_in(key for key, _ in value))


def _records(path: Path, line: int, value: object, columns: Columns) -> list[tuple[str, object]]:
    """Return the records in the top-level JSON value on a `line`, each after its place in the file.

    The value is a record, a list of them, an object that wraps such a list, or an object that has
    each record under its id.
    """
    if isinstance(value, tuple) and not _has_columns(value, columns):
        lists = [inner for _, inner in value if isinstance(inner, list)]
        if len(lists) == 1 and all(isinstance(entry, tuple) for entry in lists[0]):
            value = lists[0]  # As in {"data": [...]}.
        elif value and all(_has_columns(inner, columns) for _, inner in value):
            return [(f"{path}, line {line}, record {key}", inner) for key, inner in value]
    if isinstance(value, list):
        return [(f"{path}, row {number}", entry) for number, entry in enumerate(value, 1)]
    return [(f"{path}, line {line}", value)]


def _json_rows(path: Path, text: str, columns: Columns) -> Iterator[RowOrFault]:
    """Yield a `Row` for each record of a JSON or JSON Lines text.

    For a bad record, such as one that is no object, a `StudyError` is yielded in place of the row.
    One is raised if the text is not JSON. `path` only names the file in errors.
    """
    for line, value in _json_values(path, text):
        for place, entry in _records(path, line, value, columns):
            if isinstance(entry, tuple):
                yield from columns.rows(place, entry)
            else:
                yield StudyError(f"{place}: expected an object with {', '.join(columns.sought)}.")


def _no_header(place: object, columns: Columns) -> StudyError:
    """Return, for the caller to raise, the `StudyError` for a table that has no header with the
    required columns. `place` is the file to name in it.
    """
    return StudyError(
        f"{place}: none of the first {_HEADER_WITHIN} lines is a header with the columns "
        f"{', '.join(columns.sought)}. If yours have other names, set `columns` in the config."
    )


def _table_rows(
    place: object, above: int, lines: Iterable[Sequence[object]], columns: Columns
) -> Iterator[RowOrFault]:
    """Yield a `Row` for each line of a table after the first, which is its header, skipping empty
    lines and repeats of the header. Each of `lines` is a sequence of cells.

    For a bad line, such as one with more cells than the header, a `StudyError` is yielded in place
    of the row. `place` names the file or sheet in errors, and `above` is the number of lines that
    precede the header there, so that errors give the right row number.
    """
    lines = iter(lines)
    header = next(lines)
    width = max(index for index, name in enumerate(header, 1) if str(name).strip())
    for number, cells in enumerate(lines, above + 2):
        filled = [index for index, cell in enumerate(cells) if str(cell).strip()]
        if filled and filled[-1] >= width:  # The row has slipped to the right.
            yield StudyError(
                f"{place}, row {number}: more cells than the header has. In CSV, put quotes around "
                "any cell that holds the separator."
            )
        elif filled and cells != header:
            record = tuple(zip(map(str, header), cells, strict=False))
            yield from columns.rows(f"{place}, row {number}", record)


def _csv_lines(path: Path, text: str, above: int, delimiter: str) -> Iterator[list[str]]:
    """Yield the list of cells in each record of a CSV text, after skipping its first `above` lines.

    Raises `StudyError`, which names `path`, for a stray or unclosed quote.
    """
    csv.field_size_limit(MAX_FILE_BYTES)
    lines, number = islice(io.StringIO(text), above, None), above + 1
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            yield cells
            number += 1
    except csv.Error as error:
        raise StudyError(
            f"{path}, row {number}: a quote is unclosed or stray ({error}). Put quotes "
            "around the cell, and double those inside it."
        ) from error


def _csv_rows(path: Path, text: str, columns: Columns) -> Iterator[RowOrFault]:
    """Return an iterator over the data rows of a CSV or TSV text, each a `Row` or, if it is bad, a
    `StudyError` in its place.

    The header and the delimiter are the first line, and the first of comma, semicolon, tab and bar,
    that give all the required columns. A .tsv `path` has tab tried first. Raises `StudyError` if
    none of the first 30 lines is such a header.
    """
    for above, line in enumerate(islice(io.StringIO(text), _HEADER_WITHIN)):
        for delimiter in "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|":
            if all(columns.found_in(line.split(delimiter))):
                return _table_rows(path, above, _csv_lines(path, text, above, delimiter), columns)
    raise _no_header(path, columns)


def _sheet_rows(path: Path, wanted: str | None, columns: Columns) -> Iterator[RowOrFault]:
    """Return an iterator over the data rows of one sheet of an xlsx workbook, each a `Row` or, if
    it is bad, a `StudyError` in its place.

    The sheet is the one named `wanted`, or else the only one that has a header with the required
    columns in its first 30 rows. Raises `StudyError` if the workbook cannot be read, if `wanted` is
    absent or has no such header, or if no sheet is named and none or several have one.
    """
    book = sheets(path)
    if wanted and wanted not in book:
        raise StudyError(f'{path} has no sheet "{wanted}". It has {", ".join(book)}.')
    headers = {
        name: above
        for name in ([wanted] if wanted else book)
        for above, cells in reversed(list(enumerate(book[name][:_HEADER_WITHIN])))
        if all(columns.found_in(cells))
    }
    if not headers:
        raise _no_header(path, columns)
    if len(headers) > 1:
        raise StudyError(f"{path} has items in {' and '.join(headers)}. Set `sheet` in the config.")
    ((name, above),) = headers.items()
    return _table_rows(f"{path}, sheet {name}", above, book[name][above:], columns)


def _rows(
    path: Path, columns: Columns, encoding: str | None, sheet: str | None
) -> Iterator[RowOrFault]:
    """Return an iterator over the rows of an xlsx, Parquet, JSON, CSV or TSV file, each a `Row` or,
    if it is bad, a `StudyError` in its place.

    The suffix decides the format. With an unknown suffix, a text that begins with { or [ is JSON,
    and any other is CSV. Raises `StudyError` if the file as a whole cannot be read.
    """
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return _sheet_rows(path, sheet, columns)
    if suffix == ".parquet":
        records = enumerate(parquet_records(path), 1)
        return (row for n, record in records for row in columns.rows(f"{path}, row {n}", record))
    text = read_text(path, encoding)
    is_json = "json" in suffix or (suffix not in SUFFIXES and text.lstrip().startswith(("{", "[")))
    return (_json_rows if is_json else _csv_rows)(path, text, columns)


def read_rows(
    path: Path, columns: Columns, encoding: str | None = None, sheet: str | None = None
) -> list[RowOrFault]:
    """Return the rows of a user's JSON, JSON Lines, CSV, TSV, Parquet or xlsx file as a list of
    `Row`s, with their fields renamed as `columns` says.

    A row that cannot be read appears in the list as a `StudyError`. One is raised if the file as a
    whole cannot be read, or has no rows.
    """
    if not (rows := list(_rows(path, columns, encoding, sheet))):
        raise StudyError(f"{path} has no rows.")
    return rows
