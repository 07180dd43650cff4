"""Turn paragraphs into filler, the out-of-domain text that some conditions put in a prompt."""

from collections.abc import Iterable

from mimicry.core.errors import StudyError
from mimicry.core.records import Card, Filler, Paragraph
from mimicry.text.sentences import sentences

MIN_FILLER_SENTENCES = 50


def filler(texts: Iterable[tuple[str, str]], card: Card) -> Filler:
    """Split paragraphs into sentences, and return them with the data card as a `Filler`, a corpus
    of out-of-domain prose.

    Each entry of `texts` is a paragraph and its source, such as a URL. The numbers of paragraphs
    and sentences are recorded on the card. Raises `StudyError` if there are fewer than 50
    sentences.
    """
    return counted([Paragraph(sentences(text), source) for text, source in texts], card)


def counted(paragraphs: list[Paragraph], card: Card) -> Filler:
    """Record the numbers of paragraphs and sentences on the data card, and return the paragraphs
    and the card as a `Filler`, a corpus of out-of-domain prose.

    Raises `StudyError` if there are fewer than 50 sentences.
    """
    count = sum(len(paragraph.sentences) for paragraph in paragraphs)
    if count < MIN_FILLER_SENTENCES:
        raise StudyError(
            f"{card.origin} gives {count} sentences of out-of-domain text, and "
            f"{MIN_FILLER_SENTENCES} are needed."
        )
    card.kept = {"paragraphs": len(paragraphs), "sentences": count}
    return Filler(paragraphs, card)
