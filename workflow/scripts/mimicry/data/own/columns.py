"""Map the fields of a user's records to our field names, as the task's `columns` say."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mimicry.core.errors import StudyError
from mimicry.data.own.paths import (
    ABSENT,
    EACH,
    as_list,
    entries_of,
    expanded,
    field_name,
    legs,
    value_at,
)
from mimicry.kinds.row import Row

# A record keeps its fields as pairs, so that one which is given twice can be seen.
Pairs = tuple[tuple[str, object], ...]
# A row that cannot be read is kept as its error, so that all bad rows can be reported together.
RowOrFault = Row | StudyError


def checked(row: RowOrFault) -> Row:
    """Return `row` if it is a `Row`, and raise it if it is the `StudyError` that stands in for a
    bad row.
    """
    if isinstance(row, StudyError):
        raise row
    return row


def _joined(place: str, name: str, values: list[object]) -> object:
    """Return the value of our field `name`, given those of the user's fields that it is taken from.

    Several fields give one list, with the entries of any lists among them. For a passage, or a
    question of several texts, that list becomes one text with an entry on each line.
    """
    values = [None if value is ABSENT or value == "" else value for value in values]
    if len(values) == 1:
        return values[0]
    if name == "premises":  # Each field is read as it would be if it held all the premises.
        values = [[*dict(entries_of(v)).values()] or as_list(place, name, v) for v in values]
    # An item may have fewer options than columns, but a gap would change their letters.
    while values and values[-1] is None:
        values.pop()
    values = ["" if v is None else v for v in values if v is not None or name == "options"]
    entries = [each for value in values for each in (value if type(value) is list else [value])]
    is_text = name == "passage" or (name == "question" and entries == values)
    if is_text and all(isinstance(entry, str) for entry in entries):
        return "\n".join(map(str, entries))
    return entries


@dataclass(frozen=True)
class Columns:
    """The fields that a kind of task requires, and where in a user's records each of our fields is
    found.
    """

    required: Sequence[str]
    mapped: Mapping[str, Sequence[str]] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)  # The mapped paths that some record has had.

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
            bool(EACH.match(path))
            or not names.isdisjoint(map(field_name, (path, path.split(".")[0])))
            for path in self.sought
        ]

    def check_seen(self, origin: str) -> None:
        """Raise `StudyError` if no record so far has had one of the mapped paths.

        A mistyped name among joined fields would otherwise drop a part of every item. `origin`
        names the files in the message.
        """
        for name, paths in self.mapped.items():
            if unseen := " or ".join(path for path in paths if path not in self.seen):
                raise StudyError(
                    f"`columns` takes `{name}` from {unseen}, which no row of {origin} has. "
                    "Correct that name, or delete it."
                )

    def _row(self, place: str, kept: Mapping[str, object], at: Mapping[str, object]) -> RowOrFault:
        """Return the `Row` with the fields in `kept` and the mapped ones, or the `StudyError` that
        says why there is none. `at` holds the value that each mapped path leads to.
        """
        self.seen.update(path for path, value in at.items() if value is not ABSENT)
        fields = {field_name(name): [at[p] for p in paths] for name, paths in self.mapped.items()}
        try:
            return Row(place, {**kept, **{n: _joined(place, n, v) for n, v in fields.items()}})
        except StudyError as fault:
            return fault

    def rows(self, place: str, record: Pairs) -> Iterator[RowOrFault]:
        """Yield a user's record, a tuple of column names and values, as one `Row` with our field
        names. If a mapped path holds `*`, yield one `Row` for each entry of the list or mapping
        there.

        `place` names the file and row in errors. A record that repeats a field, or whose entries at
        a `*` are missing or do not pair up, yields a `StudyError` in place of a row.
        """
        starts = {path: legs(path)[0] for paths in self.mapped.values() for path in paths}
        taken = {field_name(name) for path in starts for name in (path, path.split(".")[0])}
        taken -= set(self.required)  # One field may hold both the chain and the answer.
        names = Counter(field_name(header) for header, _ in record)
        if twice := [name for name, count in names.items() if name and count > 1]:
            yield StudyError(f"{place}: `{twice[0]}` is given twice.")
            return
        keyed = "" in starts.values()  # Then the record's keys name rows, and not fields.
        kept = {n: v for h, v in record if not keyed and (n := field_name(h)) not in taken}
        values = {path: value_at(record, start, ABSENT) for path, start in starts.items()}
        for each in expanded(place, values):
            yield each if isinstance(each, StudyError) else self._row(each[0], kept, each[1])
