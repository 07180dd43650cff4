"""A user's own out-of-domain text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mimicry.core.errors import StudyError
from mimicry.core.files import checksums
from mimicry.core.records import Card, Filler
from mimicry.data.own.columns import Columns, checked
from mimicry.data.own.decoding import read_text
from mimicry.data.own.rows import SUFFIXES, read_rows
from mimicry.data.prose import filler
from mimicry.kinds.row import MAX_ITEM_CHARACTERS, Row
from mimicry.settings.filler import OwnText


def _texts(row: Row) -> Iterator[str]:
    """Yield the paragraph in a row's `text` field, or each of those in its lists.

    Raises `StudyError` if the field is missing, or if a paragraph is empty, too long or not text.
    """
    if isinstance(entries := row.fields.get("text"), list):
        for entry in entries:
            yield from _texts(Row(row.place, {"text": entry}))
    elif "text" not in row.fields:
        raise row.error(
            f"it has the fields {', '.join(row.fields)}, and no `text`. Say where the text is "
            "under `out_of_domain`, as in `columns: {text: data.*.paragraphs.*.context}`"
        )
    else:
        yield row.text("text")


def _table_paragraphs(path: Path, settings: OwnText) -> list[str]:
    """Return the paragraphs in the rows of a table or JSON.

    Raises `StudyError` if the file or any row cannot be read, or if no row has a named column.
    """
    named = (settings.columns or {}).get("text", ())
    columns = Columns(("text",), {"text": named} if named else {})
    rows = list(map(checked, read_rows(path, columns, settings.encoding, settings.sheet)))
    columns.check_seen(str(path))
    paragraphs = [text for row in rows for text in _texts(row)]
    # A dataset that was made for another use may repeat a paragraph with each of its questions.
    return list(dict.fromkeys(paragraphs)) if named else paragraphs


def _plain_paragraphs(path: Path, settings: OwnText) -> list[str]:
    """Return the paragraphs of a plain text.

    Raises `StudyError` if the file cannot be read, if a paragraph is too long, or if the settings
    are those of a table.
    """
    if settings.columns or settings.sheet:
        raise StudyError(
            f"{path} is read as plain text, which has no `columns` or `sheet`. Delete that key "
            f"from `out_of_domain`, or end the file's name in one of {', '.join(SUFFIXES)}."
        )
    text = read_text(path, settings.encoding).strip()
    # Blank lines part paragraphs. A file that has none holds one paragraph on each line.
    parts = re.split(r"\n\s*\n", text)
    paragraphs = parts if len(parts) > 1 else text.splitlines()
    for number, paragraph in enumerate(paragraphs, 1):
        if len(paragraph) > MAX_ITEM_CHARACTERS:
            raise StudyError(
                f"{path}, paragraph {number}: longer than {MAX_ITEM_CHARACTERS:,} characters."
            )
    return paragraphs


def load(settings: OwnText, files: Sequence[Path]) -> Filler:
    """Return a `Filler` with the paragraphs of a user's own out-of-domain text, split into
    sentences, and a data card.

    `files` holds the one file's path. Raises `StudyError` if the file cannot be read as `settings`
    say, or has fewer than 50 sentences.
    """
    (path,) = files
    read = _table_paragraphs if path.suffix.lower() in SUFFIXES else _plain_paragraphs
    paragraphs = read(path, settings)
    card = Card("Your out-of-domain text", path.name, "Not stated", "Not stated", checksums(files))
    return filler(((text, "") for text in paragraphs), card)
