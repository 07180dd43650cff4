"""Gather the files that a source needs, and load it."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from mimicry.core.errors import StudyError
from mimicry.core.files import sha256
from mimicry.core.paths import RESOURCES
from mimicry.core.records import Filler, Pool
from mimicry.data.catalog import DOWNLOADED, DOWNLOADS, FILLERS, SOURCES, Request, Source
from mimicry.data.filler.cleaning import cleaned
from mimicry.data.pools import load_pool
from mimicry.settings import OutOfDomain, Task


def _files(source: Source, own: Sequence[str]) -> list[Path]:
    """Return the paths of a source's input files: its downloads, the user's own files, and then its
    shipped resources.

    Raises `StudyError` if a download no longer has its pinned checksum.
    """
    for name in source.downloads:
        if sha256(DOWNLOADED / name) != DOWNLOADS[name].sha256:
            raise StudyError(f"{DOWNLOADED / name} was changed. Delete it, and run again.")
    downloaded = (DOWNLOADED / name for name in source.downloads)
    return [*downloaded, *map(Path, own), *(RESOURCES / name for name in source.resources)]


def load_task(task: Task, draws: int) -> Pool:
    """Return a task's test items and demonstrations, loaded from its source.

    `draws` is the number of draws for which a generated task makes test items.
    """
    return load_pool(Request(task, _files(SOURCES[task.source], task.files), draws))


def load_filler(settings: OutOfDomain) -> Filler:
    """Return the out-of-domain text that the settings name, cleaned if it comes from Wikipedia."""
    source = FILLERS[settings.source]
    filler: Filler = import_module(source.module).load(settings, _files(source, settings.files))
    return cleaned(filler) if source.unvetted else filler
