"""A user's own out-of-domain text."""

import re
from collections.abc import Sequence
from pathlib import Path

from mimicry.core.errors import StudyError
from mimicry.core.files import checksums
from mimicry.core.records import Card, Filler
from mimicry.data.own.columns import Columns, checked
from mimicry.data.own.decoding import read_text
from mimicry.data.own.rows import SUFFIXES, read_rows
from mimicry.data.prose import filler
from mimicry.kinds.row import MAX_ITEM_CHARACTERS
from mimicry.settings import OutOfDomain


def _paragraphs(path: Path) -> list[str]:
    """Return the paragraphs of a user's file as strings: the `text` field of each row of a table or
    JSON, or else the parts of a plain text between blank lines. A plain text with no blank line has
    one paragraph on each line.

    Raises `StudyError` if the file or any row cannot be read, or if a paragraph is too long.
    """
    if path.suffix.lower() in SUFFIXES:
        return [checked(row).text("text") for row in read_rows(path, Columns(("text",)))]
    text = read_text(path).strip()
    # Blank lines part paragraphs. A file that has none holds one paragraph on each line.
    parts = re.split(r"\n\s*\n", text)
    paragraphs = parts if len(parts) > 1 else text.splitlines()
    for number, paragraph in enumerate(paragraphs, 1):
        if len(paragraph) > MAX_ITEM_CHARACTERS:
            raise StudyError(
                f"{path}, paragraph {number}: longer than {MAX_ITEM_CHARACTERS:,} characters."
            )
    return paragraphs


def load(settings: OutOfDomain, files: Sequence[Path]) -> Filler:
    """Return a `Filler` with the paragraphs of a user's own out-of-domain text, split into
    sentences, and a data card.

    `files` holds the one file's path, and `settings` is unused. Raises `StudyError` if the file
    cannot be read, or has fewer than 50 sentences.
    """
    (path,) = files
    paragraphs = _paragraphs(path)
    card = Card("Your out-of-domain text", path.name, "Not stated", "Not stated", checksums(files))
    return filler(((text, "") for text in paragraphs), card)
