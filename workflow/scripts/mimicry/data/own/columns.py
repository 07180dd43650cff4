"""Map the fields of a user's records to our field names, as the task's `columns` say."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mimicry.core.errors import StudyError
from mimicry.kinds.row import Row

# A record keeps its fields as pairs, so that one which is given twice can be seen.
Pairs = tuple[tuple[str, object], ...]
# A row that cannot be read is kept as its error, so that all bad rows can be reported together.
RowOrFault = Row | StudyError

_EACH = "*"


def field_name(header: object) -> str:
    """Return a column's header in a normal form: in lower case, with spaces in place of
    punctuation, and without "option" or "choice" before a single letter. So `Option A`, `(A)` and
    `a` all become `a`, and `Gold_Label` becomes `gold label`.
    """
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in str(header))
    name = " ".join("".join(letters).split()).casefold()
    return re.sub(r"^(?:option|choice) ?(?=[a-rt-z]$)", "", name)


def checked(row: RowOrFault) -> Row:
    """Return `row` if it is a `Row`, and raise it if it is the `StudyError` that stands in for a
    bad row.
    """
    if isinstance(row, StudyError):
        raise row
    return row


def _entries(value: object) -> list[tuple[str, object]]:
    """Return a list of key-value pairs: those of a dict or of a tuple of pairs, or a list's entries
    with their positions, as strings, for keys. Any other value gives an empty list.
    """
    if isinstance(value, list):
        return [(str(number), entry) for number, entry in enumerate(value)]
    return list(value.items() if isinstance(value, dict) else value if type(value) is tuple else ())


def _at(value: object, path: str, each: str = "") -> object:
    """Return what a dotted path such as `choices.text` leads to in a nested value, or None if
    nothing is there.

    A list on the way gives a list of results, unless the step is a number. A `*` in the path stands
    for the key `each`.
    """
    if not path:
        return value
    step, _, rest = path.partition(".")
    entries = _entries(value)
    if step == _EACH:
        return _at(dict(entries).get(each), rest)
    if isinstance(value, list) and not step.isdigit():
        return [_at(entry, path, each) for entry in value]
    named = {field_name(key): entry for key, entry in entries}
    if _EACH not in path and field_name(path) in named:  # A table's heading may hold a dot.
        return named[field_name(path)]
    return _at(named[field_name(step)], rest, each) if field_name(step) in named else None


@dataclass(frozen=True)
class Columns:
    """The fields that a kind of task requires, and where in a user's records each of our fields is
    found.
    """

    required: Sequence[str]
    mapped: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def sought(self) -> list[str]:
        """The list of the user's column names, or dotted paths, for the fields that every record
        must have.
        """
        return [path for name in self.required for path in self.mapped.get(name, [name])]

    def found_in(self, headers: Iterable[object]) -> list[bool]:
        """Return a list with one boolean for each required column name or path in `sought`: whether
        one of these headers matches it or its first step, ignoring case and punctuation. A path
        that begins with `*` always counts as found.
        """
        names = set(map(field_name, headers))
        return [
            path.startswith(_EACH)
            or not names.isdisjoint(map(field_name, (path, path.split(".")[0])))
            for path in self.sought
        ]

    def _value(self, record: Pairs, paths: Sequence[str], each: str) -> object:
        """Return the value at one dotted path in a record, or None if it is missing or an empty
        string. For several paths, return a list of their values, less any empty ones at its end.

        `each` is the key that a `*` in a path stands for.
        """
        values = [_at(record, path, each) for path in paths]
        while values and values[-1] in (None, ""):  # An item may have fewer options than columns.
            values.pop()
        return values if len(paths) > 1 else values[0] if values else None

    def rows(self, place: str, record: Pairs) -> Iterator[RowOrFault]:
        """Yield a user's record, a tuple of column names and values, as one `Row` with our field
        names. If a mapped path holds `*`, yield one `Row` for each entry of the list or mapping
        there.

        `place` names the file and row in errors. A record that repeats a field, or has no entries
        at the `*`, yields a `StudyError` in place of a row.
        """
        paths = [path for paths in self.mapped.values() for path in paths]
        taken = {field_name(name) for path in paths for name in (path, path.split(".")[0])}
        taken -= set(self.required)  # One field may hold both the chain and the answer.
        names = Counter(field_name(header) for header, _ in record)
        if twice := [name for name, count in names.items() if name and count > 1]:
            yield StudyError(f"{place}: `{twice[0]}` is given twice.")
            return
        starred = next((path.partition(_EACH)[0] for path in paths if _EACH in path), None)
        kept = {n: v for h, v in record if starred != "" and (n := field_name(h)) not in taken}
        entries = [("", None)] if starred is None else _entries(_at(record, starred.rstrip(".")))
        if not entries:
            yield StudyError(f"{place}: `{starred}*` has no entries.")
        for each, _ in entries:
            mapped = {field_name(n): self._value(record, p, each) for n, p in self.mapped.items()}
            yield Row(f"{place}, entry {each}" if each else place, kept | mapped)
