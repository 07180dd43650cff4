"""Check that a user's file is within the size limit, and decode its text."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from mimicry.core.errors import StudyError

MAX_FILE_BYTES = 200_000_000
# Given every encoding to choose from, chardet misreads many short Windows-1252 files.
_UTF_8 = ("ascii", "utf-8", "utf-8-sig")
_ENCODINGS = (*_UTF_8, "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

log = logging.getLogger(__name__)


def check_size(path: Path, size: int | None = None) -> None:
    """Raise `StudyError` if a file is missing or is over the size limit.

    For a compressed file, pass its unpacked `size`, which is then checked in place of its size on
    disk.
    """
    if not path.is_file():
        raise StudyError(f"{path}: no such file.")
    if (size := size or path.stat().st_size) > MAX_FILE_BYTES:
        raise StudyError(f"{path}: {size:,} bytes or more is over the limit of {MAX_FILE_BYTES:,}.")


@contextmanager
def opening(path: Path, form: str) -> Iterator[None]:
    """Wrap the reading of a file, as a context manager that does not open it. An exception in the
    block that is not already a `StudyError` becomes one, which says that the file cannot be read as
    `form`, such as "Parquet".

    Raises `StudyError` on entry if the file is missing or over the size limit.
    """
    check_size(path)
    try:
        yield
    except StudyError:
        raise
    except Exception as error:  # Neither pyarrow nor openpyxl has one class for a damaged file.
        raise StudyError(f"{path} cannot be read as {form}: {error}. Save it again.") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return a file's text in Unicode's NFC form, with its line breaks turned into newlines and
    without byte-order marks.

    The encoding is the one given, or else the one that chardet detects. A detected encoding other
    than UTF-8 is named in a warning, because any 8-bit encoding can pass for Windows-1252. Raises
    `StudyError` if the file is missing, over the size limit or not text in that encoding, or if the
    encoding is unknown.
    """
    check_size(path)
    data = path.read_bytes()
    codec = (
        encoding
        or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_FILE_BYTES)["encoding"]
    )
    if codec is None:
        raise StudyError(f"{path} is not text. Save it as CSV, JSON Lines, Parquet or xlsx.")
    try:
        text = data.decode(codec)
    except LookupError:
        raise StudyError(f'{path}: "{codec}" is no known `encoding`.') from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise StudyError(f"{path}, line {line}: not valid {codec}. Save it as UTF-8.") from error
    if not encoding and codec.lower() not in _UTF_8:
        log.warning(
            "%s is not UTF-8, so it was read as %s. If it is not that either, save it as UTF-8, "
            "or set `encoding` in the config.",
            path,
            codec,
        )
    # Joined files have a byte-order mark at each join, and DOS programs end a file with Ctrl-Z.
    text = text.replace("\ufeff", "").rstrip("\x1a")
    # Python's csv module writes CR CR LF on Windows, unless it is told otherwise.
    return unicodedata.normalize("NFC", re.sub(r"\r\r\n|\r\n?", "\n", text))
