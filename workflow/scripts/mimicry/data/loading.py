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
    """Return the paths of a source's input files: its downloads, the user's own files (`own`), and
    then its shipped resources. It downloads nothing.

    Raises `StudyError` if a download no longer has its pinned checksum.
    """
    for name in source.downloads:
        if sha256(DOWNLOADED / name) != DOWNLOADS[name].sha256:
            raise StudyError(f"{DOWNLOADED / name} was changed. Delete it, and run again.")
    downloaded = (DOWNLOADED / name for name in source.downloads)
    return [*downloaded, *map(Path, own), *(RESOURCES / name for name in source.resources)]


def load_task(task: Task, draws: int) -> Pool:
    """Return a `Pool` with a task's test items, demonstrations and data card, loaded from its
    source and less any examples that are too long or repeated.

    `draws` is the number of repetitions of the experiment, for each of which a generated task makes
    its own test items. Raises `StudyError` if the data cannot be read, or no test item is left.
    """
    return load_pool(Request(task, _files(SOURCES[task.source], task.files), draws))


def load_filler(settings: OutOfDomain) -> Filler:
    """Return a `Filler` with the out-of-domain paragraphs that the settings name, split into
    sentences, and their data card.

    Text from Wikipedia or XQuAD is cleaned of sensitive paragraphs and ill-formed sentences. Raises
    `StudyError` if the text cannot be read, or has fewer than 50 sentences.
    """
    source = FILLERS[settings.source]
    filler: Filler = import_module(source.module).load(settings, _files(source, settings.files))
    return cleaned(filler) if source.unvetted else filler
