"""Table 2 for a two-column paper: 8 points, and as many tables as it takes to fit the page.

This module splits the table into pages. Their layout is in `wording/templates/table2.tex`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from mimicry.analysis.display import Display
from mimicry.report.latex import typeset
from mimicry.report.table2 import Block, Table2

_MOST_COLUMNS, _MOST_ROWS = 8, 26
_CAPTION_PER_ROW = 120  # So many characters of a caption are as high as a row.


def _column_groups(columns: Sequence[tuple[int, str]]) -> Iterator[list[int]]:
    """Yield lists of indices into `columns`, each of at most 8, so as to fit a page's width.

    `columns` are pairs of a number of shots and a condition. Up to 8 stay together. More are first
    split by number of shots, with the zero-shot ones joining the lowest other number.
    """
    fewest = min((shots for shots, _ in columns if shots), default=0)
    split = len(columns) > _MOST_COLUMNS
    for _, alike in groupby(range(len(columns)), lambda i: split and max(columns[i][0], fewest)):
        group = list(alike)
        yield from (group[i : i + _MOST_COLUMNS] for i in range(0, len(group), _MOST_COLUMNS))


def _pages(blocks: Sequence[Block], columns: Sequence[int], most: int) -> Iterator[list[Block]]:
    """Yield the tasks' blocks of Table 2 page by page, cut down to the indices in `columns`.

    A page is a list of blocks with at most `most` rows, in which each heading after the first
    counts as a row. A longer block is split, and one with no number in these columns is left out.
    """
    page: list[Block] = []
    for block in blocks:
        rows = [(model, [entries[i] for i in columns]) for model, entries in block.rows.items()]
        if any(entry.accuracy[:1].isdigit() for _, entries in rows for entry in entries):
            for start in range(0, len(rows), most):
                piece = block._replace(rows=dict(rows[start : start + most]))
                if sum(len(each.rows) + 1 for each in (*page, piece)) > most + 1:
                    yield page
                    page = []
                page.append(piece)
    if page:
        yield page


def _spans(columns: Sequence[tuple[int, str]]) -> dict[int, list[int]]:
    """Map each number of shots to the positions of its columns in the LaTeX table.

    `columns` are pairs of a number of shots and a condition. Positions start at 2, because the
    models' names are in column 1.
    """
    spans = defaultdict(list)
    for place, (shots, _) in enumerate(columns, 2):
        spans[shots].append(place)
    return spans


def as_latex(table: Table2, display: Display, label: str) -> str:
    """Give Table 2 as LaTeX source, split into as many tables as it takes to fit the page.

    The first table gets `label` as its LaTeX label.
    """
    caption = " ".join(table.notes)
    most_rows = max(_MOST_ROWS - len(caption) // _CAPTION_PER_ROW, 1)
    tables = [
        ([table.columns[i] for i in group], blocks)
        for group in _column_groups(table.columns)
        for blocks in _pages(table.blocks, group, most_rows)
    ]
    return typeset(
        "table2.tex",
        tables=tables,
        caption=caption,
        label=label,
        name=display.name,
        spans_of=_spans,
    )
