"""The Wikipedia paragraphs of XQuAD."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from mimicry.core.files import checksums
from mimicry.core.records import Card, Filler
from mimicry.data.prose import filler
from mimicry.settings import OutOfDomain

# "[citation needed]" would look like a marker in a chain.
_EDITORS_NOTE = re.compile(r"\[[^\]]*\]")


def load(settings: OutOfDomain, files: Sequence[Path]) -> Filler:
    """Return a `Filler` with XQuAD's Wikipedia paragraphs, split into sentences and less any notes
    in square brackets, and a data card.

    `files` holds the path of XQuAD's JSON file, and `settings` is unused.
    """
    card = Card(
        title="Wikipedia paragraphs from XQuAD",
        origin="github.com/google-deepmind/xquad, xquad.en.json",
        licence="CC-BY-SA-4.0",
        credit="Artetxe, Ruder and Yogatama 2019; from SQuAD v1.1 (Rajpurkar et al. 2016); "
        "text by Wikipedia contributors",
        checksums=checksums(files),
    )
    paragraphs = (
        (
            _EDITORS_NOTE.sub(" ", paragraph["context"]),
            f"https://en.wikipedia.org/wiki/{article['title']}",
        )
        for article in json.loads(files[0].read_bytes())["data"]
        for paragraph in article["paragraphs"]
    )
    return filler(paragraphs, card)
