"""Remember which of a folder's request files are ours, and which responses have been read.

The folder may also hold the user's own files, or those of another model. Only a file that we wrote
for this model, and that nobody has changed since, is ever deleted.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from mimicry.core.files import read_record, sha256, write_records
from mimicry.core.seeding import digest
from mimicry.inference.served.batch_files import request_files
from mimicry.settings import Model


@dataclass
class _Entries:
    files: dict[str, str] = field(default_factory=dict)  # Each request file's name and hash.
    replies: dict[str, str] = field(default_factory=dict)  # Each request's id and its reply's hash.
    waiting: list[str] = field(default_factory=list)  # The ids in its request files.


class Ledger:
    """One model's record of its work in a folder of batch files. It is a hidden file there."""

    def __init__(self, folder: Path, model: Model):
        self._folder = folder
        self._path = folder / f".ledger-{digest(model.name, model.model)[:16]}"
        self._own = read_record(self._path, _Entries) if self._path.exists() else _Entries()
        self.replies = self._own.replies

    def accounted_for(self) -> set[str]:
        """Return the ids whose responses have been read, or that another model is waiting for."""
        paths = (path for path in self._folder.glob(".ledger-*") if path != self._path)
        others = [read_record(path, _Entries) for path in paths]
        return {*self.replies, *(name for o in others for name in (*o.replies, *o.waiting))}

    def save(self) -> None:
        """Write the ledger to its folder."""
        write_records(self._path, [self._own])

    def _create(self, text: str) -> Path:
        """Write a text to the first of requests.jsonl, requests-2.jsonl and so on that is free."""
        self._folder.mkdir(parents=True, exist_ok=True)
        numbers = count(1)
        while True:
            path = self._folder / f"requests{f'-{n}' if (n := next(numbers)) > 1 else ''}.jsonl"
            with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
                file.write(text)
                return path

    def replace_requests(self, requests: Mapping[str, object]) -> list[Path]:
        """Replace this model's request files, and return the paths of the new ones.

        `requests` holds each request under its id.
        """
        for name, written in self._own.files.items():
            if (path := self._folder / name).is_file() and sha256(path) == written:
                path.unlink()
        paths = list(map(self._create, request_files(requests.values())))
        self._own.files = {path.name: sha256(path) for path in paths}
        self._own.waiting = list(requests)
        return paths
