"""Lay out requests and read responses, in the JSON Lines of OpenAI's Batch API."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mimicry.core.errors import StudyError

MOST_REQUESTS, MOST_BYTES = 50_000, 200_000_000  # In one file.


class Response(NamedTuple):
    """One line of a responses file: the id of its request, an HTTP status and a body."""

    place: str  # Its file and line.
    custom_id: str
    status: int
    body: str  # The server's JSON, which holds a reply or an error.


def request_files(requests: Iterable[object]) -> Iterator[str]:
    """Yield the text of each batch file that the requests need, with at most 50,000 requests and
    200 MB in one. Nothing is written.
    """
    lines, size = list[str](), 0
    for line in (f"{json.dumps(request)}\n" for request in requests):  # ASCII, so a byte each.
        if lines and (len(lines) == MOST_REQUESTS or size + len(line) > MOST_BYTES):
            yield "".join(lines)
            lines, size = [], 0
        lines.append(line)
        size += len(line)
    if lines:
        yield "".join(lines)


def _response(place: str, line: Any) -> Response:
    """Return the `Response` in one line of a responses file, given as parsed JSON.
    `place` names the file and line.

    A missing status counts as 400 if the line has an error, and otherwise as 200. It raises
    `KeyError` if the line has no `custom_id`, or has neither a `response` nor an `error`.
    """
    if "response" not in line and "error" not in line:
        raise KeyError("response")
    response, error = line.get("response") or {}, line.get("error")
    status = int(response.get("status_code") or (400 if error else 200))
    body = response.get("body") or {"error": error}
    return Response(place, str(line["custom_id"]), status, json.dumps(body))


def _read(path: Path) -> Iterator[Response]:
    """Yield a `Response` for each line of a JSON Lines file, including those that report an error.

    Blank lines and a last line that was cut short are skipped. Any other line that is not JSON, or
    is no batch response, raises a `StudyError` that names it.
    """
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            place = f"{path}, line {number}"
            try:
                yield _response(place, json.loads(line))
            except json.JSONDecodeError as error:
                # A last line with no end is from a file that was cut short, and is asked again.
                if line.strip() and line.endswith("\n"):
                    raise StudyError(
                        f"{place}: it is not JSON ({error.msg}). Each line must be one response."
                    ) from error
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise StudyError(
                    f"{place}: it is no batch response, which has a `custom_id`, and a `response` "
                    "with a `status_code` and a `body`. Is this the file that the service gave?"
                ) from error


def response_files(folder: Path) -> list[Path]:
    """Return the paths of the folder's `responses*.jsonl` files, in the order of their names."""
    return sorted(folder.glob("responses*.jsonl"))


def read_responses(folder: Path) -> Iterator[Response]:
    """Yield a `Response` for each line of the folder's `responses*.jsonl` files, in the order of
    their names, including those that report an error.

    It raises `StudyError` if a file is not UTF-8 or has a malformed line. Blank lines and a last
    line that was cut short are skipped.
    """
    for path in response_files(folder):
        try:
            yield from _read(path)
        except UnicodeDecodeError as error:
            raise StudyError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
