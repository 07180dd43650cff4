"""The filler that ships with the workflow, so that a first study downloads only models."""

from collections.abc import Sequence
from pathlib import Path

from mimicry.core.files import sha256
from mimicry.core.records import Card, Filler
from mimicry.data.prose import filler
from mimicry.settings import OutOfDomain


def load(settings: OutOfDomain, files: Sequence[Path]) -> Filler:
    """Return a `Filler` with the model-written out-of-domain paragraphs that ship with the project,
    split into sentences, and a data card.

    `files` holds the path of the one file, which has a paragraph on each line. Empty lines and
    those that begin with # are skipped. `settings` is unused.
    """
    (path,) = files
    card = Card(
        title="Shipped filler",
        origin="resources/filler.txt",
        licence="MIT",
        credit="Model-written for this project",
        checksums={path.name: sha256(path)},
    )
    lines = path.read_text(encoding="utf-8").splitlines()
    return filler(((line, "") for line in lines if line and not line.startswith("#")), card)
