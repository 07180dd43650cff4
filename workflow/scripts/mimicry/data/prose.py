"""Turn paragraphs into filler, the out-of-domain text that some conditions put in a prompt."""

from collections.abc import Iterable

from mimicry.core.errors import StudyError
from mimicry.core.records import Card, Filler, Paragraph
from mimicry.text.sentences import sentences

MIN_FILLER_SENTENCES = 50


def filler(texts: Iterable[tuple[str, str]], card: Card) -> Filler:
    """Split paragraphs into sentences, and return them as out-of-domain text.

    Each entry of `texts` is a paragraph and its source, such as a URL.
    """
    return counted([Paragraph(sentences(text), source) for text, source in texts], card)


def counted(paragraphs: list[Paragraph], card: Card) -> Filler:
    """Return the paragraphs as out-of-domain text, with the numbers of paragraphs and sentences
    recorded on the data card.

    Raises `StudyError` if there are too few sentences.
    """
    count = sum(len(paragraph.sentences) for paragraph in paragraphs)
    if count < MIN_FILLER_SENTENCES:
        raise StudyError(
            f"{card.origin} gives {count} sentences of out-of-domain text, and "
            f"{MIN_FILLER_SENTENCES} are needed."
        )
    card.kept = {"paragraphs": len(paragraphs), "sentences": count}
    return Filler(paragraphs, card)
