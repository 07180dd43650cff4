"""Fetch a pinned file, from the network or a mirror."""

import shutil
from pathlib import Path

import pooch

from mimicry.core.errors import StudyError
from mimicry.data.catalog import Download


def fetch(name: str, download: Download, target: Path, mirror: str | None) -> None:
    """Download a data file to `target`, or copy it from the `mirror` folder if one is given, and
    verify its checksum. A `target` that already has the right checksum is left alone.

    `name` is the file's path within a mirror, and `download` holds its URL and SHA-256. Raises
    `StudyError` if the file cannot be had, or has another checksum.
    """
    origin = download.url if mirror is None else str(Path(mirror).expanduser() / name)
    if mirror is not None and not Path(origin).is_file():
        raise StudyError(f"`mirror` has no {name}. Save {download.url} as {origin}.")
    files = pooch.Pooch(
        target.parent, "", {target.name: download.sha256}, {target.name: origin}, retry_if_failed=2
    )
    try:
        files.fetch(target.name, downloader=None if mirror is None else _copy)
    except OSError as error:
        raise StudyError(
            f"Cannot download {name} from {origin}: {error}. Without a network, set `mirror` to a "
            f"folder that holds {name}."
        ) from error
    except ValueError as error:
        raise StudyError(
            f"{name} from {origin} has the wrong checksum: its sha256 is not {download.sha256}. "
            f"Set `mirror` to a folder with an exact copy of {download.url}."
        ) from error


def _copy(origin: str, target: str, _: object) -> None:
    """Copy a local file. This has the signature of a pooch downloader, and serves as one for a
    mirror.
    """
    shutil.copyfile(origin, target)
