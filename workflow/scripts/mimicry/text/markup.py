"""Escape users' text, so that it stays text in Markdown and LaTeX."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
} | {character: "\\" + character for character in "&%$#_{}"}


def markdown(text: str) -> str:
    """Return a text on one line, with the characters that are special in Markdown escaped."""
    return re.sub(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def markdown_grid(rows: Iterable[Sequence[str]], numeric: int = 0) -> str:
    """Return a Markdown table of entries that are already Markdown, and so are not escaped.

    The first row is the header, and the last `numeric` columns are aligned right.
    """
    header, *body = rows
    rule = ["---"] * (len(header) - numeric) + ["---:"] * numeric
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *body))


def markdown_table(rows: Iterable[Sequence[str]], numeric: int = 0) -> str:
    """Return a Markdown table of plain-text entries, which are escaped.

    The first row is the header, and the last `numeric` columns are aligned right.
    """
    return markdown_grid(([markdown(text) for text in row] for row in rows), numeric)


def latex(text: str) -> str:
    """Return a text on one line, with the characters that are special in LaTeX escaped."""
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def latex_label(path: Path) -> str:
    """Return the LaTeX label for the figure or table at a path, such as `mine-swap` for
    `results/mine/figures/swap.tex`.

    It includes the study's name, so that two studies can share a paper. For a figure in
    `figures/tasks/<task>/`, the task's name stands between the study's and the file's.
    """
    own = path.with_suffix("").parts[-5 if path.parts[-4:-2] == ("figures", "tasks") else -3 :]
    return "-".join((own[0], *own[3:])) if own[3:] else f"{own[0]}-{own[-1]}"
