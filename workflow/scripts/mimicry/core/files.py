"""Atomic writes, and the versioned JSON Lines files that pass between stages."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from mimicry.core.errors import StudyError

FORMAT_VERSION = 1

Record = TypeVar("Record")


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` if the block raises nothing.

    Otherwise the temporary file is deleted and `path` is untouched. Missing folders are created.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def sha256(path: str | Path) -> str:
    """Return the SHA-256 hash of a file's contents, in hexadecimal."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(paths: Iterable[Path]) -> dict[str, str]:
    """Return a dict from each file's name to the SHA-256 hash of its contents.

    If any two names are equal, every key is "folder/name", with the file's parent folder.
    """
    paths = list(paths)
    parts = 1 if len({path.name for path in paths}) == len(paths) else 2
    return {"/".join(path.parts[-parts:]): sha256(path) for path in paths}


def write_text(path: str | Path, text: str) -> None:
    """Write a UTF-8 file atomically."""
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_records(path: str | Path, records: Iterable[object]) -> None:
    """Write records atomically as JSON Lines, after a first line with the format's version."""
    with atomic(path) as scratch, scratch.open("wb") as file:
        file.write(msgspec.json.encode({"format_version": FORMAT_VERSION}) + b"\n")
        for record in records:
            file.write(msgspec.json.encode(record) + b"\n")


def read_records(path: str | Path, record: type[Record]) -> Iterator[Record]:
    """Yield each line of a file that `write_records` wrote, decoded as the type `record`.

    Raises `StudyError` if the file is damaged or has another format version.
    """
    decoder = msgspec.json.Decoder(record)
    with open(path, "rb") as file:
        try:
            version = msgspec.json.decode(file.readline(), type=dict[str, int]).get(
                "format_version"
            )
            if version != FORMAT_VERSION:
                raise StudyError(
                    f"{path} has format version {version}, and this release reads version "
                    f"{FORMAT_VERSION}. Upgrade logic-or-mimicry."
                )
            yield from map(decoder.decode, file)
        except msgspec.DecodeError as error:
            raise StudyError(f"{path} is damaged ({error}). Delete it and run again.") from error


def read_record(path: str | Path, record: type[Record]) -> Record:
    """Return the only record of a file that `write_records` wrote, decoded as the type `record`.

    Raises `StudyError` if the file is damaged or has another format version, and `ValueError` if it
    does not hold exactly one record.
    """
    (only,) = read_records(path, record)
    return only
