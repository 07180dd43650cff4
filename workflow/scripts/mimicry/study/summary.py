"""What a study found, for the terminal: the report's first page, in one screen."""

import re
import shutil
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from mimicry.analysis.display import Display
from mimicry.report.cards import read_cards
from mimicry.report.findings import read_findings, read_rows
from mimicry.settings.design import DESIGN_REMEDY
from mimicry.wording import lay_out

SCREEN = 48  # Lines.
_DETAILS = ("scores", "sentences", "examples")  # Those that do not fit go, the last one first.


def wrapped(text: str, indent: str = "") -> str:
    """Return a text wrapped to the terminal's width, or to 100 columns if that is less.

    Every line begins with `indent`, and long words are not broken.
    """
    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.fill(
        text, width, initial_indent=indent, subsequent_indent=indent, break_long_words=False
    )


def _paragraph(caller: Callable[[], str], indent: int = 0) -> str:
    """Return the body of a Jinja `call` block, wrapped to the terminal and ending in a newline.

    `caller` renders that body, and `indent` is a number of spaces.
    """
    return wrapped(" ".join(caller().split()), " " * indent) + "\n"


def summary(folder: Path, display: Display, warnings: Sequence[str] = ()) -> str:
    """Return the findings of the finished study in `folder`, as text for the terminal.

    Examples, then sentences, then scores are left out until it has under 48 lines, or none
    of those is left.
    """
    tables = folder / "tables"
    faults = (row["design_fault"] for row in read_rows(tables / "claim_parts.csv"))
    facts = {
        **read_findings(tables, display)._asdict(),
        "cards": list(read_cards(tables)),
        "fault": next(filter(None, faults), ""),
        "remedy": DESIGN_REMEDY,
        "warnings": warnings,
        "folder": folder,
    }
    for count in range(len(_DETAILS), -1, -1):
        text = lay_out(
            "terminal.txt", **facts, details=_DETAILS[:count], name=display.name, text=_paragraph
        )
        text = re.sub(r"\n{3,}", "\n\n", text)  # An empty section leaves no hole.
        if text.count("\n") < SCREEN:
            break
    return text
