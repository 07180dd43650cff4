"""Table 2 for a two-column paper: 8 points, and as many tables as it takes to fit the page."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from mimicry.analysis.display import Display
from mimicry.report.table2 import Block, Entry, Table2
from mimicry.text.markup import latex

_MOST_COLUMNS, _MOST_ROWS = 8, 26
_CAPTION_PER_ROW = 120  # So many characters of a caption are as high as a row.
_CENTRED = r">{\centering\arraybackslash\hspace{0pt}}X"
_RAGGED = r">{\raggedright\arraybackslash}p"


def _breakable(name: str) -> str:
    """Escape a name for LaTeX, and mark the places where a line may break inside its long words."""
    return " ".join(
        r"\allowbreak{}".join(map(latex, re.findall(r".{0,8}?(?:[-_/]|$)|.{7}", word)[:-1]))
        for word in name.split()
    )


def _column_groups(columns: Sequence[tuple[int, str]]) -> Iterator[list[int]]:
    """Split the columns' indices into groups that fit a page's width, by number of shots if need
    be.
    """
    fewest = min((shots for shots, _ in columns if shots), default=0)
    split = len(columns) > _MOST_COLUMNS
    for _, alike in groupby(range(len(columns)), lambda i: split and max(columns[i][0], fewest)):
        group = list(alike)
        yield from (group[i : i + _MOST_COLUMNS] for i in range(0, len(group), _MOST_COLUMNS))


def _pages(blocks: Sequence[Block], columns: Sequence[int], most: int) -> Iterator[list[Block]]:
    """Split the tasks' blocks, cut down to some `columns`, into pages of about `most` rows each."""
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


def _entry(entry: Entry) -> str:
    """Write one cell for LaTeX, with its interval on a line of its own."""
    first = " ".join(filter(None, (entry.accuracy, entry.unanswered)))
    return rf"{first}\par {latex(entry.interval)}" if entry.interval else first


def _tabular(
    columns: Sequence[tuple[int, str]], blocks: Sequence[Block], display: Display
) -> Iterator[str]:
    """Give the lines of one `tabularx` environment, with its headings and its tasks' rows."""
    spans, rules, start = [], [], 2
    for shots, alike in groupby(shots for shots, _ in columns):
        count = len(list(alike))
        heading = f"{shots} demonstration{'s' * (shots > 1)}" if shots else ""
        spans.append(rf"\multicolumn{{{count}}}{{c}}{{{heading if count > 1 else ''}}}")
        rules.append(rf"\cmidrule(lr){{{start}-{start + count - 1}}}" if count > 1 else "")
        start += count
    alone = {shots for shots, _ in columns if [s for s, _ in columns].count(shots) == 1} - {0}
    names = [
        display.name(name) + (f", {shots}-shot" if shots in alone else "")
        for shots, name in columns
    ]
    layout = rf"@{{}}{_RAGGED}{{0.165\linewidth}}*{{{len(columns)}}}{{{_CENTRED}}}@{{}}"
    yield from (rf"\begin{{tabularx}}{{\linewidth}}{{{layout}}}", r"\toprule")
    if any(rules):
        yield rf" & {' & '.join(spans)} \\ {''.join(rules)}"
    yield " & ".join(["Model", *map(_breakable, names)]) + r" \\"
    for block in blocks:
        title = rf"\textit{{{_breakable(display.name(block.task))}}} ({latex(block.facts)})"
        yield rf"\midrule\multicolumn{{{start - 1}}}{{@{{}}p{{\linewidth}}@{{}}}}{{{title}}} \\"
        for model, entries in block.rows.items():
            yield r"\addlinespace[2pt]"
            yield " & ".join([_breakable(display.name(model)), *map(_entry, entries)]) + r" \\"
    yield from (r"\bottomrule", r"\end{tabularx}")


def as_latex(table: Table2, display: Display, label: str) -> str:
    """Write Table 2 as LaTeX, in as many tables as it needs. The first one gets `label`."""
    lines, number = [r"% Needs \usepackage{booktabs,tabularx}."], 0
    caption = " ".join(table.notes)
    most_rows = max(_MOST_ROWS - len(caption) // _CAPTION_PER_ROW, 1)
    for group in _column_groups(table.columns):
        for blocks in _pages(table.blocks, group, most_rows):
            number += 1
            continued = rf"Accuracy in percent, continued from Table~\ref{{tab:{label}}}."
            lines += [
                r"\begin{table*}[tp]",
                r"{\fontsize{8}{9.5}\selectfont\setlength{\tabcolsep}{2pt}%",
                *_tabular([table.columns[i] for i in group], blocks, display),
                r"\par}",
                rf"\caption{{{continued if number > 1 else latex(caption)}}}",
                rf"\label{{tab:{label}{f'-{number}' * (number > 1)}}}",
                r"\end{table*}",
            ]
    if not number:
        lines.append("% This study ran none of the conditions of Table 2.")
    return "\n".join([*lines, ""])
