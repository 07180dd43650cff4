"""One row of a user's file, and the fields that a kind can read from it."""

import ast
import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, time
from typing import NamedTuple, Self

from mimicry.core.errors import StudyError, excerpt
from mimicry.core.records import LETTERS, MARKERS
from mimicry.core.seeding import digest
from mimicry.kinds.options import listed_at_end, may_be_names, named_by, without_labels
from mimicry.text.chains import Step, read_chain
from mimicry.text.sentences import prose_chain

MAX_ITEM_CHARACTERS = 50_000
# A later letter is an option only if every letter before it is a column: `n` alone is no option.
_OPTION_COLUMNS = "abcdefgh"


class Label(int):
    """A class number that also carries the names of all the classes, as in a Hugging Face
    `ClassLabel` column.
    """

    names: Sequence[str]

    @classmethod
    def of(cls, number: int, names: Sequence[str]) -> Self:
        """Return the label with this class number, among classes with these names."""
        label = cls(number)
        label.names = names
        return label


class Unreadable(NamedTuple):
    """A placeholder for a spreadsheet cell whose value cannot be read with certainty. Reading it as
    a field raises an error that says `why`.
    """

    why: str


class AnswerError(StudyError):
    """The error for a row whose answer is none of its options. It keeps that answer, so that a
    recurring one can be reported.
    """

    def __init__(self, message: str, answer: str):
        super().__init__(message)
        self.answer = answer


def _written_list(cell: str) -> list[object] | None:
    """Return the list of strings that a text spells out in JSON, Python or NumPy notation, or None
    if it is no such list.

    Data frames save a list in a CSV file in this way.
    """
    cell = cell.strip()
    if not re.fullmatch(r"\[\s*['\"].*['\"]\s*\]", cell, re.DOTALL):
        return None
    # NumPy leaves the commas out, and Python would then join the entries into one.
    source = re.sub(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*,?""", r"\1,", cell)
    for read, text in ((json.loads, cell), (ast.literal_eval, source)):
        try:
            return list(read(text))
        except (ValueError, SyntaxError, TypeError, RecursionError):
            continue
    return None


@dataclass(frozen=True)
class Row:
    """One row of a user's data file, with methods that read its fields as clean text, lists,
    options or chains.

    Each method raises a `StudyError` that names the file and the row if the field is missing or
    malformed.
    """

    place: str  # The file and the row, as an error names them.
    fields: dict[str, object]
    first_index: int | None = None  # If answers are positions, that of the first option.
    labels_in_use: bool = False  # Whether the rest of its file shows that options have labels.
    asked: set[str] = field(default_factory=set)  # The names that a kind has looked for.

    def error(self, cause: str) -> StudyError:
        """Return, for the caller to raise, an error that names this row's place in its file and the
        cause.
        """
        return StudyError(f"{self.place}: {cause}.")

    def has(self, name: str) -> bool:
        """Return whether the row has this field and it is not empty. The name is also recorded as
        one that was looked for.
        """
        self.asked.add(name)
        value = self.fields.get(name)
        return bool(value.strip()) if isinstance(value, str) else value not in (None, [])

    def _required(self, name: str) -> object:
        """Return a field's raw value. Raises `StudyError` if it is missing or empty, or if the
        fields read so far are over the length limit.
        """
        if not self.has(name):
            raise self.error(f"`{name}` is {'empty' if name in self.fields else 'missing'}")
        if sum(len(str(self.fields.get(read, ""))) for read in self.asked) > MAX_ITEM_CHARACTERS:
            raise self.error(f"longer than the limit of {MAX_ITEM_CHARACTERS:,} characters")
        return self.fields[name]

    def _clean(self, name: str, value: object, lines: bool = False) -> str:
        """Return `value` as a string on one line, with its Unicode and white space normalised. A
        class `Label` gives its class's name, and `name` only names the field in errors.

        With `lines`, a text of several lines keeps its line breaks and inner spacing. Raises
        `StudyError` for a damaged character, and for a value that is not plain text or a number,
        such as a date or a list.
        """
        value = value.names[value] if isinstance(value, Label) else value
        if isinstance(value, Unreadable):
            raise self.error(f"`{name}` cannot be read, as {value.why}")
        if isinstance(value, date | time):
            raise self.error(
                f"`{name}` holds a date or a time. Format the cell as text, and retype it"
            )
        if not isinstance(value, str | int | float):
            raise self.error(
                f"`{name}` must hold text, not {excerpt(json.dumps(value, default=str))}"
            )
        text = unicodedata.normalize("NFC", str(value).replace("\u200b", ""))
        kept = [line.rstrip() for line in text.strip().splitlines()]
        text = "\n".join(kept) if lines and len(kept) > 1 else " ".join(text.split())
        if re.search("[\0\ud800-\udfff\ufffd]", text):
            raise self.error(f"`{name}` holds a damaged character. Export it again as UTF-8")
        return text

    def text(self, name: str) -> str:
        """Return a field as a string with its white space tidied and its line breaks kept.

        Raises `StudyError` if the field is missing, empty, or not text or a number, or if the row
        is over the length limit.
        """
        return self._clean(name, self._required(name), lines=True)

    def line(self, name: str) -> str:
        """Return a field as a string on one line, with single spaces between its words.

        Raises `StudyError` if the field is missing, empty, or not text or a number, or if the row
        is over the length limit.
        """
        return self._clean(name, self._required(name))

    def _keyed(self, name: str) -> dict[str, object]:
        """Return a field that holds a mapping, such as {"choice_1": ..., "choice_2": ...}, as a
        dict with lower-case keys and no None values. Any other field gives an empty dict.
        """
        value = self.fields.get(name)
        pairs = value.items() if isinstance(value, dict) else value if type(value) is tuple else ()
        return {str(key).casefold(): text for key, text in pairs if text is not None}

    def entries(self, name: str) -> tuple[str, ...]:
        """Return a field as a tuple of strings. It may hold a list, a mapping whose values are
        taken, a list written out as text, or a text with one entry on each line.

        Raises `StudyError` if the field is missing, empty or none of these, or if an entry is empty
        or is not text or a number.
        """
        value = self._required(name)
        value = [*self._keyed(name).values()] or value
        if isinstance(value, str):
            value = _written_list(value) or [line for line in value.split("\n") if line.strip()]
        if not isinstance(value, list):
            raise self.error(f"`{name}` must be a list")
        entries = tuple(self._clean(name, entry, lines=name != "options") for entry in value)
        if "" in entries:
            raise self.error(f"entry {entries.index('') + 1} of `{name}` is empty")
        return entries

    def passage(self) -> tuple[str, ...]:
        """Return the row's passage as a tuple of one string, or an empty tuple if it has no
        `passage` field. Raises `StudyError` if it has the field, and that is empty or not text.
        """
        self.asked.add("passage")
        return (self.text("passage"),) if "passage" in self.fields else ()

    def passage_group(self) -> str:
        """Return an id that all rows with this passage share, or an empty text if there is no
        passage.

        Questions on one passage are not independent, so they form a group.
        """
        return digest(*self.passage())[:16] if self.passage() else ""

    def _question_and_its_options(self) -> tuple[str, list[str]]:
        """Return the question's text without any lettered options on its last lines, and a list of
        those options with their labels, which is empty if there are none.

        Options are taken from the question only if the row has neither an `options` field nor a
        column A. Raises `StudyError` if `question` is missing, empty or not text.
        """
        question = self._required("question")
        inline = isinstance(question, str) and not self.has("options") and "a" not in self.fields
        text, options = listed_at_end(str(question)) if inline else (question, [])
        return self._clean("question", text, True), [self._clean("question", o) for o in options]

    def question(self) -> str:
        """Return the row's question, less any lettered lines at its end that serve as the row's
        options. Raises `StudyError` if `question` is missing, empty or not text.
        """
        return self._question_and_its_options()[0]

    def _lettered_columns(self) -> tuple[str, ...]:
        """Return the options in the columns A, B and so on, up to the last that is filled. Raises
        `StudyError` if one before that is missing or empty.
        """
        letters = LETTERS.lower()
        run = next((n for n, letter in enumerate(letters) if letter not in self.fields), 26)
        last = max(
            (
                n
                for n, c in enumerate(letters, 1)
                if (n <= run or c in _OPTION_COLUMNS) and self.has(c)
            ),
            default=0,
        )
        if last > run:
            raise self.error(f"it has an option {LETTERS[last - 1]}, but no column {LETTERS[run]}")
        return tuple(map(self.line, letters[:last]))

    def options_as_written(self) -> tuple[str, ...]:
        """Return the texts of the row's options, with any labels such as "(A)" still on them.

        They come from the `options` field, or else from columns A, B and so on, or else from
        lettered lines that end the question. Raises `StudyError` if the row has none of these, if
        it fills both `options` and column A, or if an option is empty or not text.
        """
        if self.has("options"):
            if self.has("a"):
                raise self.error("it has both `options` and a column A. Keep one")
            return self.entries("options")
        if "a" in self.fields:
            return self._lettered_columns()
        if self.has("question") and (inline := self._question_and_its_options()[1]):
            return tuple(inline)
        raise self.error(
            "it has no `options`. Name their field in the task's `columns`, list them in its "
            "`options`, or use `kind: short_answer`"
        )

    def options(self) -> tuple[str, ...]:
        """Return the row's options without labels such as "(A)". Raises `StudyError` unless there
        are 2 to 26.

        A letter that could be a person's initial is kept, unless the rest of the file shows that it
        is a label.
        """
        options = self.options_as_written()
        if not 2 <= len(options) <= len(LETTERS):
            raise self.error(
                f"it has {len(options)} option(s), and needs 2 to {len(LETTERS)}. In a table, put "
                "one option on each line of the cell"
            )
        if may_be_names(options):
            given = " ".join(str(self.fields.get(name)) for name in ("passage", "premises"))
            if not self.labels_in_use or any(option in given for option in options):
                return options
        return without_labels(options) or options

    def answer_position(self, options: tuple[str, ...]) -> int:
        """Return the position, from 0, of the option that the row's `answer` names.

        The answer may be an option's text, letter or key, or a class name. It is read as a position
        only if `first_index` is set. Raises `StudyError` if it names no option, or several.
        """
        answer, label = self.line("answer"), self.fields["answer"]
        if answer.casefold() in (keys := [*self._keyed("options")]):
            return keys.index(answer.casefold())
        if isinstance(label, Label):
            # Go by the class's name. Its number is used only if no class name is among the options.
            if any(named_by(name, options) for name in label.names if not name.isdigit()):
                return self._named(answer, options)
            answer = str(int(label)) if self.first_index is not None else answer
        number = re.fullmatch(r"(\d{1,9})(?:\.0)?", answer)
        if (first := self.first_index) is not None:
            if not number or int(number[1]) - first not in range(len(options)):
                last = first + len(options) - 1
                cause = f"answer {excerpt(answer)} is no position from {first} to {last}"
                raise AnswerError(f"{self.place}: {cause}.", answer)
            return int(number[1]) - first
        return self._named(answer, options)

    def _named(self, answer: str, options: tuple[str, ...]) -> int:
        """Return the position of the one option that an answer names by its text or letter. Raises
        `StudyError` if it names none, or several.
        """
        named = named_by(answer, options)
        if len(named) > 1:
            candidates = " or ".join(LETTERS[i] for i in sorted(named))
            raise self.error(
                f"answer {excerpt(answer)} is ambiguous: it could be option {candidates}"
            )
        if not named:
            advice = "Give its letter or its text"
            if re.fullmatch(r"\d+(\.0)?", answer):
                advice = "If it is a position, give the task `first_index: 0` or `first_index: 1`"
            raise AnswerError(
                f"{self.place}: answer {excerpt(answer)} is not one of the options "
                f"A-{LETTERS[len(options) - 1]}. {advice}.",
                answer,
            )
        return named.pop()

    def _chain_text(self) -> str:
        """Return the `chain` field, the row's worked reasoning, as one string, with the entries of
        a list joined by spaces. It is an empty string if the field is missing or empty.
        """
        if not self.has("chain"):
            return ""
        listed = isinstance(self.fields["chain"], list) or _written_list(str(self.fields["chain"]))
        return " ".join(self.entries("chain")) if listed else self.text("chain")

    def prose_chain(self) -> tuple[Step, ...]:
        """Return the `chain` field, the row's worked reasoning, as a tuple of `Step`s with empty
        markers, one for each sentence. The tuple is empty if the row has no chain.
        """
        return prose_chain(self._chain_text())

    def chain(self) -> tuple[Step, ...]:
        """Return the `chain` field, the row's worked reasoning, as a tuple of `Step`s. It is split
        at the markers [BECAUSE], [AND], [OR] and [INFER] if it has any, and otherwise into
        sentences. The tuple is empty if the row has no chain.

        Raises `StudyError` if a chain with markers does not begin with [BECAUSE] and end with an
        [INFER] step, or has another bracketed word, or a marker with no statement.
        """
        text = self._chain_text()
        chain = read_chain(" ".join(text.split()))
        if not any(step.marker in MARKERS for step in chain):
            return prose_chain(text)
        if not text.upper().startswith("[BECAUSE]") or chain[-1].marker != "INFER":
            raise self.error("`chain` must begin with [BECAUSE] and end with an [INFER] step")
        for marker, statement in chain:
            if marker not in MARKERS:
                raise self.error(
                    f"`chain` has [{marker}], which is not one of {', '.join(MARKERS)}"
                )
            if not statement:
                raise self.error(f"`chain` has no statement after [{marker}]")
        return chain
