"""A folder of append-only files, from keys to values.

Each writer appends to a file of its own, so nothing is locked, which is safe on NFS. A line is
a checksum, a space and a JSON object.
"""

import logging
import os
import time
import uuid
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from mimicry.core.errors import StudyError

log = logging.getLogger(__name__)

Value = TypeVar("Value")


class _Line(msgspec.Struct):
    key: str
    value: msgspec.Raw = msgspec.field(name="reply")


def _checksum(payload: bytes) -> bytes:
    """Return the payload's CRC-32 as eight hexadecimal digits, in bytes."""
    return b"%08x" % zlib.crc32(payload)


def new_writer() -> str:
    """Return a new unique name for a writer's cache files: the time in nanoseconds and a random
    suffix, so that names sort by when they were made.
    """
    return f"{time.time_ns()}-{uuid.uuid4().hex[:12]}"


class Log(Generic[Value]):
    """A key-value store in one folder, to which each writer appends in a file of its own."""

    def __init__(self, folder: Path, holds: type[Value], writer: str):
        self.folder, self._holds = folder, holds
        self._own = folder / f"{writer}.log"

    def read(self, counts: Callable[[Value], bool] = lambda _: True) -> dict[str, Value]:
        """Return a dict of the keys and decoded values in all of the folder's log files, which is
        empty if the folder does not exist. A value for which `counts` is false is passed over.

        A line with a wrong checksum is skipped with a warning, and an unfinished last line without
        one. If a key recurs, its first value from the writer that began first wins.
        """
        values: dict[str, Value] = {}
        for path in sorted(self.folder.glob("*.log")):
            # What follows the last line break is nothing, or a write that was cut short.
            for number, line in enumerate(path.read_bytes().split(b"\n")[:-1], 1):
                checksum, _, payload = line.partition(b" ")
                if checksum != _checksum(payload):
                    log.warning("%s, line %d is damaged, and is ignored.", path, number)
                    continue
                entry = msgspec.json.decode(payload, type=_Line)
                if counts(value := msgspec.json.decode(entry.value, type=self._holds)):
                    values.setdefault(entry.key, value)
        return values

    def add(self, key: str, value: Value) -> None:
        """Append one entry to this writer's file, making the folder if need be, and wait until it
        is on disk. Raise `StudyError` if it cannot be written.
        """
        payload = msgspec.json.encode(_Line(key, msgspec.Raw(msgspec.json.encode(value))))
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._own.open("ab") as file:
                file.write(b"%s %s\n" % (_checksum(payload), payload))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StudyError(
                f"Cannot write to the reply cache at {self.folder}: {error.strerror}. "
                "Earlier replies are kept. Mend that, or move `cache`, and run again."
            ) from error
