"""Make test items and demonstrations of a user's rows, from files or from the hub."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mimicry.core.errors import StudyError, excerpt
from mimicry.core.files import checksums
from mimicry.core.records import Card, Example, Pool
from mimicry.data.catalog import Request
from mimicry.data.own.columns import Columns, RowOrFault, checked
from mimicry.data.own.paths import field_name
from mimicry.data.own.rows import read_rows
from mimicry.data.own.splitting import split
from mimicry.kinds import Kind, kind_named
from mimicry.kinds.options import may_be_names, without_labels
from mimicry.kinds.row import AnswerError, Row
from mimicry.settings.layout import Layout
from mimicry.settings.tasks import FileTask

log = logging.getLogger(__name__)

_MOST_LISTED = 200  # The most bad rows that one message lists.
# So many bad rows, or so many rows with no answer 0, are no accident. At most this share of a
# file's rows may be skipped.
_MANY_FAULTS, _MANY_ROWS, _MOST_SKIPPED = 5, 100, 0.1
# Names of columns that are likely to hold a passage.
_LIKE_A_PASSAGE = {
    "article",
    "context",
    "facts",
    "paragraph",
    "premises",
    "story",
    "text",
    "theory",
}


def _labels_in_use(rows: Sequence[RowOrFault]) -> bool:
    """Return whether letters before a file's options are labels to strip, judging from all its rows
    that can be read.

    The letter in "A. Paris" is a label, and that in "A. Smith" may be an initial. Such letters are
    taken for labels if some labelled options cannot be names, or if the file has over two different
    sets of options and all are labelled.
    """
    written = set()
    for row in rows:
        with suppress(StudyError):
            written.add(replace(checked(row), asked=set()).options_as_written())
    labelled = set(filter(without_labels, written))
    return not all(map(may_be_names, labelled)) or len(labelled) == len(written) > 2


def _misfits(read: Sequence[tuple[str, Example]], demonstrate: bool) -> Iterator[tuple[int, str]]:
    """Yield the position in `read` of each example that is inconsistent with the rest of its file,
    with the reason in words.

    `read` holds pairs of a place, such as "items.csv, row 3", and the example read there. An
    example is inconsistent if it repeats a question with another answer, which a translation may
    do, or if it lacks the passage, the reasoning chain or the markers such as [BECAUSE] that other
    rows have. A chain is required only if the examples are demonstrations (`demonstrate`).
    """
    chains = [example.chain for _, example in read if example.chain]
    marked = any(chain[0].marker for chain in chains)
    passages = any(example.given for _, example in read)
    first: dict[tuple[str, str], tuple[str, Example]] = {}
    for index, (place, example) in enumerate(read):
        earlier, same = first.setdefault((example.text, example.vocabulary), (place, example))
        if same.answer != example.answer and not example.vocabulary:
            yield index, f"it repeats the question of {earlier} with another answer"
        elif passages and not example.given:
            yield index, "`passage` is missing, and other rows have one"
        elif demonstrate and chains and not example.chain:
            yield index, "`chain` is empty, and other demonstrations have one"
        elif marked and example.chain and not example.chain[0].marker:
            yield index, "`chain` must begin with [BECAUSE], as other rows' do"


def _rewritten(row: Row, layout: Layout) -> Iterator[tuple[str, str]]:
    """Yield the name and the new text of each field of a row that one of the regular expressions in
    `layout.rewrite` matches in full. The first one that matches applies, and a missing field counts
    as empty.

    Raises `StudyError` if the field is not text, or if the replacement is invalid, as when it names
    a group that the expression lacks.
    """
    for name, rules in layout.rewrite.items():
        text = row.text(name) if row.has(name := field_name(name)) else ""
        matches = ((re.fullmatch(pattern, text, re.DOTALL), new) for pattern, new in rules.items())
        if match := next(((found, new) for found, new in matches if found), None):
            try:
                yield name, match[0].expand(match[1])
            except (re.error, IndexError) as error:
                raise row.error(f"`rewrite` cannot make {match[1]} of `{name}`: {error}") from error


def _fault_of_the_file(
    rows: Sequence[RowOrFault], faults: Sequence[StudyError], layout: Layout
) -> str:
    """Return a message of advice if a file's rows and their errors, `faults`, point to a mistake in
    the whole file, and otherwise an empty string.

    The mistakes are a wrong `first_index` (answers that count from 0 and not 1, or the reverse), a
    recurring answer that is no option, and at least five bad rows that make up over 10% of the
    file. Skipping rows would hide such a mistake, and leave the other rows misread or a biased
    sample.
    """
    strays = Counter(fault.answer for fault in faults if isinstance(fault, AnswerError))
    answers = {
        str(row.fields.get("answer")).removesuffix(".0") for row in rows if isinstance(row, Row)
    }
    if layout.first_index == 1 and "0" in strays and strays["0"] > 1:
        return "Its answers count from 0. Give the task `first_index: 0`."
    if layout.first_index == 0 and "0" not in answers and (strays or len(rows) >= _MANY_ROWS):
        return "No answer is 0, so they count from 1. Give the task `first_index: 1`."
    for answer, count in strays.most_common(1):
        if count >= _MANY_FAULTS and not answer.startswith("-"):  # Datasets mark no label with -1.
            return (
                f"{count:,} rows have the answer {excerpt(answer)}. Add it to the `options`, or "
                f"map it with `rewrite: {{answer: {{{answer}: ...}}}}`."
            )
    if len(faults) >= _MANY_FAULTS and len(faults) > _MOST_SKIPPED * len(rows):
        return f"That is over {_MOST_SKIPPED:.0%} of them, which is too many to skip. Mend them."
    return ""


class _Reader:
    """A reader that turns the rows of a task's files into examples, and collects their errors so
    that `finish` can report them together.
    """

    def __init__(self, kind: Kind, layout: Layout, card: Card):
        if kind.from_row is None:
            raise StudyError(f"Items of kind {kind.name} cannot come from a file.")
        self._kind, self._from_row, self._layout, self._card = kind, kind.from_row, layout, card
        self._faults: list[str] = []
        self._file_fault = self._list_advice = ""
        self._filled: dict[str, None] = {}  # The fields that some row fills, in their order.
        self._asked: set[str] = set()  # The fields that the kind looked for in a good row.

    def _example(self, row: Row, labels_in_use: bool) -> Example:
        """Return the `Example` that one row holds, after the task's fixed `options` and `rewrite`
        rules are applied, and record which fields were filled and which were read.

        `labels_in_use` says that letters before this file's options are labels and not initials.
        Raises `StudyError` if the row is malformed, or has `options` when the task fixes them too.
        """
        self._filled |= {name: None for name in row.fields if name and row.has(name)}
        for name in ("answer", "question"):
            if isinstance(row.fields.get(name), list):
                path = self._layout.columns.get(name, [name])[0]
                self._list_advice = f" To make a row of each entry in a list, write `{path}.*`."
        fixed = {"options": list(self._layout.options)} if self._layout.options else {}
        if fixed and row.has("options"):
            raise row.error("it has `options`, and so has the task's config. Keep one")
        fields = row.fields | fixed | dict(_rewritten(row, self._layout))
        row = Row(row.place, fields, self._layout.first_index, labels_in_use)
        example = replace(self._from_row(row), kind=self._kind.name)
        example = replace(example, group=row.line("group")) if row.has("group") else example
        self._asked |= row.asked
        return example

    def examples(self, rows: Sequence[RowOrFault], demonstrate: bool = False) -> list[Example]:
        """Return the `Example`s of one file's good rows. The errors of rows that are malformed, or
        inconsistent with the others, are not raised but kept for `finish` to report.

        `demonstrate` says that the file holds demonstrations, of which all or none must have
        reasoning.
        """
        labels_in_use = _labels_in_use(rows)
        read, faults = list[tuple[str, Example]](), list[StudyError]()
        for row in rows:
            try:
                read.append((checked(row).place, self._example(checked(row), labels_in_use)))
            except StudyError as fault:
                faults.append(fault)
        misfits = dict(_misfits(read, demonstrate))
        faults += [StudyError(f"{read[index][0]}: {cause}.") for index, cause in misfits.items()]
        self._faults += map(str, faults)
        self._file_fault = self._file_fault or _fault_of_the_file(rows, faults, self._layout)
        return [example for index, (_, example) in enumerate(read) if index not in misfits]

    def finish(self, origin: str, columns: Columns) -> None:
        """Raise one `StudyError` that lists the bad rows read so far, if there are any. `origin`
        names the files in messages, and `columns` is what read their rows.

        If the task has `skip_bad_rows`, they are only logged and counted on the data card, unless
        no row was good or a whole file is at fault. It also raises if `columns` or `rewrite` names
        a field that was not read, if `columns` names a column that no row fills, or if the passage
        is missing and an unused column looks like one. Other unused columns get a warning and a
        note on the card.
        """
        faults, card = self._faults, self._card
        if self._file_fault or (faults and not (self._layout.skip_bad_rows and self._asked)):
            advice = self._file_fault or "Mend them, or give the task `skip_bad_rows: true`."
            if not self._asked:
                fields = ", ".join(self._filled)
                advice = f"The rows have the fields {fields}. " * bool(fields)
                advice += f"See the task's `columns`.{self._list_advice}"
            count = f"{len(faults):,} row(s) cannot be read." if faults else f"{origin}:"
            more = ["..."] if len(faults) > _MOST_LISTED else []
            raise StudyError("\n".join([*faults[:_MOST_LISTED], *more, f"{count} {advice}"]))
        card.drop("rows that cannot be read", len(faults))
        for fault in faults[:_MOST_LISTED]:
            log.warning("Skipped %s", fault)  # Not on the card, which is published.
        for key, names in (("columns", self._layout.columns), ("rewrite", self._layout.rewrite)):
            for name in names:
                if field_name(name) not in self._asked:
                    raise StudyError(
                        f"`{key}` has `{name}`, which kind {self._kind.name} does not read."
                    )
        columns.check_seen(origin)
        for name, theirs in self._layout.columns.items():
            if field_name(name) not in self._filled:
                raise StudyError(
                    f"`columns` takes `{name}` from {' or '.join(theirs)}, which no row of "
                    f"{origin} has."
                )
        unread = [name for name in self._filled if name not in self._asked]
        if "passage" in self._asked - {*self._filled} and (
            like := _LIKE_A_PASSAGE.intersection(unread)
        ):
            raise StudyError(
                f"{origin} has no `passage`, and has `{min(like)}`, which the model would not see. "
                f"Give the task `columns: {{passage: {min(like)}}}`, or rename that column."
            )
        if unused := ", ".join(unread):
            card.notes.append(f"Unused columns: {unused}.")
            log.warning("%s has columns that go unused: %s.", origin, unused)


def pool_of(
    kind: Kind,
    layout: Layout,
    columns: Columns,
    rows: Mapping[str, Sequence[RowOrFault]],
    card: Card,
) -> Pool:
    """Return a `Pool` of the test items and demonstrations that a user's rows hold.

    `rows` maps the name of a file or split to the rows that `columns` read from it: first those of
    the test items, and then those of the demonstrations. If there is no second entry, a share of
    the first is set aside as demonstrations. Raises `StudyError` if the `layout` does not fit the
    columns, or if there are bad rows that it does not allow to be skipped.
    """
    reader = _Reader(kind, layout, card)
    test, *shown = (reader.examples(each, bool(n)) for n, each in enumerate(rows.values()))
    reader.finish(" and ".join(rows), columns)
    return Pool(test, shown[0], card) if shown else split(test, layout.demonstration_share, card)


def read_examples(path: Path, kind: str) -> list[Example]:
    """Return every `Example` in a user's file, read as the named kind of task, such as "reading",
    with the default column names.

    Raises `StudyError` if the kind is unknown or cannot come from a file, or if the file or any of
    its rows cannot be read.
    """
    reader = _Reader(kind_named(kind), Layout(), Card("", "", "", ""))
    columns = Columns(kind_named(kind).columns)
    examples = reader.examples(read_rows(path, columns))
    reader.finish(str(path), columns)
    return examples


def load(request: Request[FileTask]) -> Pool:
    """Return a `Pool` of the test items and demonstrations in the files of a task with `source:
    file`, with a data card.

    With no separate file of demonstrations, a share of the test file is set aside as them. Raises
    `StudyError` if a file cannot be read, or has bad rows that the task does not skip.
    """
    task, kind = request.task, kind_named(request.task.kind)
    paths = [Path(path) for path in dict.fromkeys((task.test, task.demonstrations or task.test))]
    columns = Columns(kind.columns, task.columns)
    rows = {str(path): read_rows(path, columns, task.encoding, task.sheet) for path in paths}
    origin = " and ".join(path.name for path in paths)
    card = Card(
        title=f"Your {kind.name} files",
        origin=origin,
        licence="Not stated",
        credit="Not stated",
        checksums=checksums(paths),
    )
    return pool_of(kind, task, columns, rows, card)
