"""Read a workbook's cells as a spreadsheet shows them."""

import re
import zipfile
from pathlib import Path
from typing import Any

from mimicry.data.own.decoding import check_size, opening
from mimicry.kinds.row import Unreadable

# The spreadsheet number formats that Python's own formatting can reproduce exactly.
_NUMBER_FORMAT = re.compile(r"(#,##)?(0+)(?:\.(0+))?(%?)")


def _as_shown(cell: Any) -> object:
    """Return an openpyxl cell's text or number as the string that the spreadsheet displays, such as
    "12.5%" for 0.125.

    An empty cell gives an empty string, and a date or a boolean comes back unchanged. A cell that
    holds an error, or has a number format that we cannot reproduce, gives an `Unreadable`
    placeholder with the reason.
    """
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "e":
        return Unreadable(f"cell {cell.coordinate} has the spreadsheet's error {value}")
    if isinstance(value, str):
        return re.sub(r"\r\n?", "\n", unescape(value))
    if type(value) not in (int, float):
        return "" if value is None else value
    if cell.number_format.lower() in ("general", "@"):
        return f"{value:.15g}"
    if not (form := _NUMBER_FORMAT.fullmatch(cell.number_format)):
        return Unreadable(
            f"cell {cell.coordinate} holds {value:.15g} and shows it in the format "
            f"{cell.number_format}. Save the sheet as CSV, which keeps what is shown"
        )
    grouped, whole, decimals, percent = form.groups("")
    width = f"0{len(whole) + len(decimals) + bool(decimals)}{',' if grouped else ''}"
    return f"{value * (100 if percent else 1):{width}.{len(decimals)}f}{percent}"


def sheets(path: Path) -> dict[str, list[list[object]]]:
    """Return a dict from the name of each sheet of an xlsx workbook to its rows, each a list of
    cell values. A sheet with no rows is left out.

    Numbers come as the strings that the spreadsheet displays, and a cell that cannot be read as an
    `Unreadable` placeholder. Raises `StudyError` if the file is missing, damaged or too large.
    """
    from openpyxl import load_workbook

    with opening(path, "a workbook"), path.open("rb") as file:
        check_size(path, sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        found, size = dict[str, list[list[object]]](), 0
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs record a sheet's size wrongly.
            for row in sheet.iter_rows():  # Shared strings can unpack to far more than the file.
                check_size(path, size := size + sum(len(str(cell.value)) for cell in row))
                found.setdefault(sheet.title, []).append(list(map(_as_shown, row)))
        return found
