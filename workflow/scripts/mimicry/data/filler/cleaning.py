"""Keep only the sentences of Wikipedia that are fit to stand in a prompt."""

import re
from dataclasses import replace

from mimicry.core.paths import RESOURCES
from mimicry.core.records import Filler, Paragraph
from mimicry.data.prose import counted

_ABBREVIATION = r"\b(?:[A-Za-z]|ca|cf|etc|pp|vs|Mr|Mrs|Dr|St|No|Rev)\.$"

# The reasons to drop a sentence. The data card counts it under the first one that it matches.
_DEBRIS = {
    "a citation": re.compile(r"\bet al\b|\b(?:pp?|[Vv]ol)\. ?\d|\D: ?\d|\(\D+ \d{4}\)|ISBN|http"),
    "a quotation, or a gap where markup was": re.compile(
        r'["\u201c\u201d]|\.\.\.|\u2026|\s[,.;:)]|\([\s,;)]|^[^(]*\)|\([^)]*$'
    ),
    "symbols or another script": re.compile(r"[^A-Za-z0-9À-ÖØ-öø-ž ,.;:'\u2019()%$£&/\u2013—-]"),
    "a fragment": re.compile(rf"^(?![A-Z])|[^.]$|{_ABBREVIATION}|^(?:\S+ ){{0,3}}\S+$"),
}


def _sensitive() -> re.Pattern[str]:
    """Return a pattern that matches any of the listed words on sex, violence or hatred."""
    lines = (RESOURCES / "sensitive_words.txt").read_text(encoding="utf-8").splitlines()
    words = [word for line in lines if not line.startswith("#") for word in line.split()]
    return re.compile(rf"\b(?:{'|'.join(words).replace('*', '[a-z]*')})\b", re.IGNORECASE)


def cleaned(filler: Filler) -> Filler:
    """Return a copy of a `Filler`, a corpus of out-of-domain prose, without its paragraphs that
    have a listed word on sex, violence or hatred, and without sentences that are fragments or hold
    citations, quotations, symbols or another script.

    The returned data card counts what was dropped. Raises `StudyError` if fewer than 50 sentences
    are left.
    """
    card, sensitive = replace(filler.card, dropped=dict(filler.card.dropped)), _sensitive()
    paragraphs = []
    for sentences, source in filler.paragraphs:
        # The whole paragraph goes, because its other sentences are on the same subject.
        if any(map(sensitive.search, sentences)):
            card.drop("sentences: in a paragraph on sex, violence or hatred", len(sentences))
            continue
        kept = []
        for sentence in sentences:
            if fault := next((name for name, sign in _DEBRIS.items() if sign.search(sentence)), ""):
                card.drop(f"sentences: {fault}")
            else:
                kept.append(sentence)
        if kept:
            paragraphs.append(Paragraph(tuple(kept), source))
    return counted(paragraphs, card)
