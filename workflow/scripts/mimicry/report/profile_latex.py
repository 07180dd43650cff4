"""The profile as LaTeX tables for a two-column paper. Their layout is in profile.tex."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from mimicry.analysis.display import Display
from mimicry.report.cards import Card
from mimicry.report.latex import typeset
from mimicry.wording import say

_MOST_ROWS = 44  # On one page, with each card's heading counted as two.


def _pages(cards: Sequence[Card]) -> Iterator[list[Card]]:
    """Yield the cards table by table. A long card is split, and two designs never share a table."""
    most = _MOST_ROWS - 2
    for _, alike in groupby(cards, lambda card: card.first_design):
        page: list[Card] = []
        for card in alike:
            for start in range(0, len(card.rows), most):
                piece = card._replace(rows=card.rows[start : start + most])
                if sum(len(each.rows) + 2 for each in (*page, piece)) > _MOST_ROWS:
                    yield page
                    page = []
                page.append(piece)
        yield page


def _caption(cards: Sequence[Card]) -> str:
    """Give the caption of a table of some cards, which are of one design."""
    return say(
        "captions.profile_table",
        card=cards[0],
        depths=sorted({int(r["depth"]) for c in cards for r in c.rows}),
    )


def as_latex(cards: Sequence[Card], display: Display, label: str) -> str:
    """Give the cards' scores as LaTeX source. The first table gets `label` as its LaTeX label."""
    return typeset(
        "profile.tex", pages=_pages(cards), caption=_caption, label=label, name=display.name
    )
