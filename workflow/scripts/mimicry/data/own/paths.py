"""Follow a dotted path, such as `questions.*.answer`, into a user's nested record."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from mimicry.core.errors import StudyError
from mimicry.kinds.row import Row

EACH = re.compile(r"(?<![^.])\*(?![^.])")  # A step of a path that is only a star.
# A written list with no quotes in it, as a data frame saves one of booleans, numbers or nothing.
_BARE_LIST = re.compile(r"\[(?:[\s,\d.-]|true|false)*\]", re.IGNORECASE)
ABSENT = object()  # What a path leads to in a record that lacks it.


def field_name(header: object) -> str:
    """Return a column's header in a normal form: in lower case, with spaces in place of
    punctuation, and without "option" or "choice" before a single letter. So `Option A`, `(A)` and
    `a` all become `a`, and `Gold_Label` becomes `gold label`.
    """
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in str(header))
    name = " ".join("".join(letters).split()).casefold()
    return re.sub(r"^(?:option|choice) ?(?=[a-rt-z]$)", "", name)


def entries_of(value: object) -> list[tuple[str, object]]:
    """Return a list of key-value pairs: those of a dict or of a tuple of pairs, or a list's entries
    with their positions, as strings, for keys. Any other value gives an empty list.
    """
    if isinstance(value, list):
        return [(str(number), entry) for number, entry in enumerate(value)]
    return list(value.items() if isinstance(value, dict) else value if type(value) is tuple else ())


def value_at(value: object, path: str, absent: object = None) -> object:
    """Return what a dotted path such as `choices.text` leads to in a nested value, or `absent` if
    nothing is there.

    A list on the way gives a list of results, unless the step is a number.
    """
    if not path:
        return value
    step, _, rest = path.partition(".")
    if isinstance(value, list) and not step.isdigit():
        return [value_at(entry, path) for entry in value]
    named = {field_name(key): entry for key, entry in entries_of(value)}
    if field_name(path) in named:  # A table's heading may hold a dot.
        return named[field_name(path)]
    return value_at(named[field_name(step)], rest, absent) if field_name(step) in named else absent


def legs(path: str) -> list[str]:
    """Return the parts of a path before, between and after its stars. Some may be empty."""
    return [leg.strip(".") for leg in EACH.split(path)]


def as_list(place: str, name: str, value: object) -> object:
    """Return a table's cell as the list that it holds, either written out or with one entry on
    each line. A value that is not text is returned unchanged.
    """
    if not isinstance(value, str):
        return value
    if _BARE_LIST.fullmatch(value.strip()):
        return re.findall(r"[\w.-]+", value)
    return list(Row(place, {name: value}).entries(name)) if value.strip() else []


def _parallel(place: str, values: Mapping[str, object], depth: int) -> dict[str, dict[str, object]]:
    """Return, for each path that has a star after `depth` others, the entries at that star by key.

    `values` holds what each path has led to so far. Raises `StudyError` if no path has entries
    there, or if lists that are to be paired up differ in length.
    """
    entries, lengths = dict[str, dict[str, object]](), dict[str, int]()
    for path, value in values.items():
        if stars := list(EACH.finditer(path))[depth:]:
            name = path[: stars[0].end()]
            listed = as_list(place, name, value)
            entries[path] = dict(entries_of(listed))
            lengths |= {name: len(listed)} if listed and isinstance(listed, list) else {}
    if len(set(lengths.values())) > 1:
        counts = " and ".join(f"`{name}` has {length}" for name, length in lengths.items())
        raise StudyError(f"{place}: lists that are paired up must be of one length, but {counts}.")
    if entries and not any(entries.values()):
        raise StudyError(f"{place}: `{name}` has no entries.")
    return entries


def expanded(
    place: str, values: Mapping[str, object], depth: int = 0
) -> Iterator[tuple[str, Mapping[str, object]] | StudyError]:
    """Yield each row that the paths' stars make of a record, as its place and each path's value.

    `values` holds what each path has led to after `depth` of its stars. The first stars of all
    paths move together, and so do the second ones within them. A `StudyError` is yielded in place
    of rows that cannot be made.
    """
    try:
        entries = _parallel(place, values, depth)
    except StudyError as fault:
        yield fault
        return
    if not entries:
        yield place, values
    for key in next(filter(None, entries.values()), {}):
        inner = {
            p: value_at(each.get(key), legs(p)[depth + 1], ABSENT) for p, each in entries.items()
        }
        named = f"{place}.{key}" if depth else f"{place}, entry {key}"
        yield from expanded(named, {**values, **inner}, depth + 1)
