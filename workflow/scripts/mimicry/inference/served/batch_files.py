"""Write requests and read responses, in the JSON Lines of OpenAI's Batch API."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mimicry.core.errors import StudyError
from mimicry.core.files import write_text

MOST_REQUESTS, MOST_BYTES = 50_000, 200_000_000  # In one file.


class Response(NamedTuple):
    """One line of a responses file: the id of its request, an HTTP status and a body."""

    place: str  # Its file and line.
    custom_id: str
    status: int
    body: str  # The server's JSON, which holds a reply or an error.


def _files(requests: Iterable[object]) -> Iterator[list[str]]:
    """Yield the requests as JSON lines, in lists that each fit the limits on one batch file."""
    lines, size = list[str](), 0
    for line in (f"{json.dumps(request)}\n" for request in requests):  # ASCII, so a byte each.
        if lines and (len(lines) == MOST_REQUESTS or size + len(line) > MOST_BYTES):
            yield lines
            lines, size = [], 0
        lines.append(line)
        size += len(line)
    if lines:
        yield lines


def write_requests(folder: Path, requests: Iterable[object]) -> list[Path]:
    """Replace the folder's request files with these requests, and return the new files' paths."""
    for old in [*folder.glob("requests.jsonl"), *folder.glob("requests-[0-9]*.jsonl")]:
        old.unlink()
    paths = []
    for number, lines in enumerate(_files(requests), 1):
        paths.append(folder / f"requests{f'-{number}' if number > 1 else ''}.jsonl")
        write_text(paths[-1], "".join(lines))
    return paths


def _response(place: str, line: Any) -> Response:
    """Return the response in one parsed line, or raise `KeyError` if the line is not a response."""
    if "response" not in line and "error" not in line:
        raise KeyError("response")
    response, error = line.get("response") or {}, line.get("error")
    status = int(response.get("status_code") or (400 if error else 200))
    body = response.get("body") or {"error": error}
    return Response(place, str(line["custom_id"]), status, json.dumps(body))


def _read(path: Path) -> Iterator[Response]:
    """Yield the responses in one file, or raise `StudyError` that names a line of
    the wrong form.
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


def read_responses(folder: Path) -> Iterator[Response]:
    """Yield every response in the folder's `responses*.jsonl` files, in the order
    of their names.
    """
    for path in sorted(folder.glob("responses*.jsonl")):
        try:
            yield from _read(path)
        except UnicodeDecodeError as error:
            raise StudyError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
