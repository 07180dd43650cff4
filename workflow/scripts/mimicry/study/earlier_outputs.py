"""Record which config each output was made under, and remove those of an earlier config.

Snakemake replaces an output that the new config has too, and leaves any other where it is. Only a
file that is in this record, and is as we made it, is ever removed. So the user's files are safe.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from mimicry.core.files import read_record, write_records
from mimicry.study.fingerprint import contents


@dataclass
class _Record:
    configs: dict[str, str] = field(default_factory=dict)  # For each output, its config's hash.
    hashes: dict[str, str] = field(default_factory=dict)  # Of its contents, once it is made.
    replacing: bool = False  # Whether new tables were begun, and nothing has been removed since.


@dataclass(frozen=True)
class OutputRecord:
    """The record of the outputs in a study's folder."""

    folder: Path
    config: str  # The hash of the present config.

    @contextmanager
    def _editing(self) -> Iterator[_Record]:
        """Yield the record, and then write it back."""
        path = self.folder / ".stamps/outputs.jsonl"
        yield (record := read_record(path, _Record) if path.exists() else _Record())
        write_records(path, [record])

    def _names(self, paths: Iterable[str]) -> list[str]:
        """Return those of the paths that are in the folder, relative to it."""
        inside = (path for path in map(Path, paths) if path.is_relative_to(self.folder))
        return [str(path.relative_to(self.folder)) for path in inside]

    def expect(self, paths: Iterable[str], with_tables: bool) -> None:
        """Record outputs that are about to be made, in case the run is killed.

        One that is recorded already keeps its config, since it may never be made again.
        """
        with self._editing() as record:
            record.replacing |= with_tables
            for name in self._names(paths):
                record.configs.setdefault(name, self.config)
                record.hashes.pop(name, None)

    def confirm(self, paths: Iterable[str]) -> None:
        """Record outputs as up to date under the present config."""
        with self._editing() as record:
            for name in self._names(paths):
                record.configs[name] = self.config
                if name not in record.hashes:
                    record.hashes[name] = contents(self.folder / name)

    def remove_others(self) -> str:
        """If the tables were replaced, remove every output of another config that nobody edited.

        Returns a message that says what was removed and what was kept, which may be empty.
        """
        removed, edited = [], []
        with self._editing() as record:
            earlier = [name for name, config in record.configs.items() if config != self.config]
            for name in earlier if record.replacing else ():
                del record.configs[name]
                made, path = record.hashes.pop(name, None), self.folder / name
                if path.exists() and made not in (None, contents(path)):
                    edited.append(name)
                elif path.exists():
                    removed.append(name)
                    path.unlink()
                    with suppress(OSError):  # Its folder holds something else.
                        os.removedirs(path.parent)
            record.replacing = False
        said = [f"Removed {len(removed)} files of an earlier config from {self.folder}."]
        kept = [
            f"{name} is of an earlier config, and stays since it was edited." for name in edited
        ]
        return " ".join([*(said if removed else ()), *kept])
