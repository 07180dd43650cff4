"""Record which config each output was made under, and remove those of an earlier config.

Snakemake replaces an output that the new config has too, and leaves any other where it is. Only a
file in this record is ever removed, so the user's own files in a study's folder are safe.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mimicry.core.files import write_text


@dataclass(frozen=True)
class OutputRecord:
    """The record of a study's outputs. It maps each path in `folder` to a config's hash."""

    folder: Path
    config: str  # The hash of the present config.

    @property
    def _path(self) -> Path:
        return self.folder / ".stamps/outputs.json"

    def _read(self) -> dict[str, str]:
        return dict(json.loads(self._path.read_bytes())) if self._path.exists() else {}

    def _present(self, paths: Iterable[str]) -> dict[str, str]:
        """Return entries of the present config for those of the paths that are in the folder."""
        inside = (path for path in map(Path, paths) if path.is_relative_to(self.folder))
        return {str(path.relative_to(self.folder)): self.config for path in inside}

    def expect(self, paths: Iterable[str]) -> None:
        """Record outputs that are about to be made, in case the run is killed.

        One that is recorded already keeps its config, since it may never be made again.
        """
        write_text(self._path, json.dumps(self._present(paths) | self._read()))

    def confirm(self, paths: Iterable[str]) -> None:
        """Record outputs as up to date under the present config."""
        write_text(self._path, json.dumps(self._read() | self._present(paths)))

    def remove_others(self) -> None:
        """Remove every output of another config, and each folder that this leaves empty."""
        record = self._read()
        for name in [name for name, config in record.items() if config != self.config]:
            del record[name]
            (self.folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # The folder holds something else.
                os.removedirs((self.folder / name).parent)
        write_text(self._path, json.dumps(record))
