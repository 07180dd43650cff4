"""Remember which of a folder's request files are ours, and which responses have been read.

The folder may also hold the user's own files, or those of another model. Only a file that we wrote
for this model, and that nobody has changed since, is ever deleted.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from mimicry.core.files import read_record, sha256, write_records


@dataclass
class _Entries:
    files: dict[str, str] = field(default_factory=dict)  # Each request file's name and hash.
    replies: dict[str, str] = field(default_factory=dict)  # Each request's id and its reply's hash.


class Ledger:
    """One model's record of its work in a folder of batch files. It is a hidden file there."""

    def __init__(self, folder: Path, model: str):
        self._folder, self._path = folder, folder / f".{model}.ledger"
        entries = read_record(self._path, _Entries) if self._path.exists() else _Entries()
        self._files, self.replies = entries.files, entries.replies

    def save(self) -> None:
        """Write the ledger to its folder."""
        write_records(self._path, [_Entries(self._files, self.replies)])

    def _create(self, text: str) -> Path:
        """Write a text to the first of requests.jsonl, requests-2.jsonl and so on that is free."""
        self._folder.mkdir(parents=True, exist_ok=True)
        numbers = count(1)
        while True:
            path = self._folder / f"requests{f'-{n}' if (n := next(numbers)) > 1 else ''}.jsonl"
            with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
                file.write(text)
                return path

    def replace_requests(self, texts: Iterable[str]) -> list[Path]:
        """Replace this model's request files by one for each text, and return their paths."""
        for name, written in self._files.items():
            if (path := self._folder / name).is_file() and sha256(path) == written:
                path.unlink()
        paths = list(map(self._create, texts))
        self._files = {path.name: sha256(path) for path in paths}
        return paths
