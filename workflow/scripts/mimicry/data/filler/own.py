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
    """Return the paragraphs of a user's file: the `text` field of each row of a table or JSON, or
    else the paragraphs of plain text.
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
    """Return the out-of-domain text in a user's own file, split into sentences."""
    (path,) = files
    paragraphs = _paragraphs(path)
    card = Card("Your out-of-domain text", path.name, "Not stated", "Not stated", checksums(files))
    return filler(((text, "") for text in paragraphs), card)
