"""Choose the file for the config of a `run`, so that no config or result of the user's is lost."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from mimicry.core.errors import StudyError
from mimicry.core.files import write_text

KEYS = "config/README.md"


def create(path: Path, text: str) -> None:
    """Write a new file, and raise `StudyError` if it exists already or cannot be written."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise StudyError(f"Cannot create {path}: {error.strerror}.") from None


@dataclass(frozen=True)
class ConfigFile:
    """The config of a `run`, which is named after its first model."""

    config: dict[str, Any]
    models: Sequence[str]  # Their names.
    options: Sequence[str]  # Those that go to Snakemake.
    suffix: str = ""  # The end of its name, before any number.

    def _paths(self) -> Iterator[Path]:
        """Yield the names that the file could have: the plain one, and then numbered ones."""
        first, *more = self.models
        stem = f"{first[:48]}-and-{len(more)}-more" if more else first[:56]
        if self.suffix:  # A study's name has at most 64 characters, with any number.
            stem = stem[: 60 - len(self.suffix)] + self.suffix
        return (Path(f"{stem}-{n}.yaml" if n > 1 else f"{stem}.yaml") for n in count(1))

    def _text(self, revision: str | None = None) -> str:
        """Return the file's text, with a `revision` added to each model if one is given."""
        label = {"revision": revision} if revision else {}
        config = self.config | {"models": [model | label for model in self.config["models"]]}
        text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
        if "${" in str(self.config["models"][0].get("base_url")):
            text = f"# A part of base_url could be a key. Set its variable, or put it back.\n{text}"
        return f"# Edit it, and run it with --configfile. {KEYS} explains every key.\n{text}"

    def write(self) -> Path:
        """Return the first file that holds this config, or else write it under a free name."""
        text = self._text()
        path = next(p for p in self._paths() if not p.exists() or p.read_bytes() == text.encode())
        if not path.exists():
            create(path, text)
        return path

    def _results(self, path: Path) -> Path:
        """Return the folder for the results of the config file at `path`."""
        named = (word.removeprefix("study=") for word in self.options if word.startswith("study="))
        return Path("results", next(named, path.stem))

    def write_for_own_server(self) -> Path:
        """Return a config file whose models have a `revision` that no finished run has had.

        A user's own server may hold retrained weights under an old id, and nothing that it reports
        shows that. So only a run that was interrupted keeps its revision, and with it its replies.
        """
        for path in self._paths():
            if not path.exists():
                break
            text, results = path.read_text("utf-8", "replace"), self._results(path)
            found = re.search(r"revision: '(.*)'", text)
            if text != self._text(found[1] if found else None):
                continue
            if not results.exists():  # It is as we wrote it, and no results rest on it.
                break
            if not all((results / f"replies/{name}.parquet").exists() for name in self.models):
                print("Resuming an unfinished run. If the weights have changed, give a --revision.")
                return path
        revision = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
        write_text(path, self._text(revision))
        print(
            "Your server's weights may have changed, so no earlier reply is reused. To reuse this "
            f"run's replies later, add --revision {revision}"
        )
        return path
