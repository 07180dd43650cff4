"""All that users may import: see docs/api.md and docs/extending.md. It needs no torch."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from mimicry.core.errors import StudyError, excerpt
from mimicry.core.paths import RESOURCES
from mimicry.core.records import Example, plain
from mimicry.core.seeding import stream
from mimicry.data.filler import shipped as shipped_filler
from mimicry.data.own.examples import read_examples
from mimicry.kinds import Kind, kind_named
from mimicry.kinds.row import Row
from mimicry.logic.parser import FormulaError
from mimicry.prompts.conditions import CONDITIONS, Condition, Supply
from mimicry.prompts.excerpts import Prose
from mimicry.prompts.wording import read_wording
from mimicry.puzzles.puzzle import Puzzle
from mimicry.scoring.score import Score
from mimicry.scoring.score import score as _score
from mimicry.settings import OutOfDomain
from mimicry.study.plugins import add_condition, add_cue, add_kind, add_source
from mimicry.text.chains import Step

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = [
    "Condition",
    "Example",
    "Kind",
    "Puzzle",
    "Row",
    "Step",
    "StudyError",
    "Supply",
    "add_condition",
    "add_cue",
    "add_kind",
    "add_source",
    "load",
    "perturb",
    "replies",
    "score",
    "show",
]


def load(path: str | Path, kind: str) -> list[Example]:
    """Return every example in a data file of your own, read as a task with `source: file` reads it.

    `kind` names the kind of task, such as "entailment". Raises `StudyError` if the kind is unknown
    or the file cannot be read as examples of it.
    """
    return read_examples(Path(path), kind)


def replies(study: str | Path) -> "DataFrame":
    """Return a finished study's `items.parquet` as a DataFrame, with a row for each scored reply.

    `study` is its results folder. The columns `question`, `options` and `messages` are added, and
    are empty where the folder lacks that prompt. Raises `StudyError` if the study is not finished.
    """
    return import_module("mimicry.report.replies").replies(study)  # A plugin's job has no pandas.


def _kind(example: Example) -> Kind:
    """Return the `Kind` of task that an example belongs to.

    If the example has a question and no passage, the kind's template leaves the passage out. Raises
    `StudyError` if the kind is unknown.
    """
    kind = kind_named(example.kind)
    lacks = kind.lacks([], [example])
    # One example with no chain, or whose text was removed, says nothing about its task.
    return kind.without([lack for lack in lacks if lack == "passages" and example.question])


def perturb(
    example: Example, condition: str, donors: Sequence[Example] = (), seed: int = 0
) -> Example:
    """Return a copy of an example with one part changed, as a condition changes a demonstration.

    In-domain text comes from `donors`, which are other examples of the task, and out-of-domain text
    from the unrelated prose that we ship. Raises `StudyError` if the condition is unknown or
    changes no part of this kind of example, or if it needs a donor and none is usable.
    """
    kind = _kind(example)
    usable = [n for n, c in CONDITIONS.items() if c.suits(kind) and c.part and not c.definitions]
    if condition not in usable:
        raise StudyError(
            f'"{condition}" changes no {kind.name} example. Choose from {", ".join(usable)}.'
        )
    filler = shipped_filler.load(OutOfDomain(source="builtin"), [RESOURCES / "filler.txt"])
    supply = Supply(
        kind,
        stream("perturb", seed, condition),
        [donor for donor in donors if donor != example],
        Prose(filler.paragraphs),
        read_wording().unrelated_words,
    )
    return CONDITIONS[condition].apply([example], supply)[0]


def show(example: Example) -> str:
    """Return an example as a prompt shows it: the question, a newline and the worked reply."""
    kind = _kind(example)
    return f"{plain(kind.question(example))}\n{plain(kind.reply(example))}"


def score(example: Example, reply: str) -> Score:
    """Read the answer in a reply's text, and return a `Score` against the example's right answer.

    The score has `answer`, `correct`, `undecided` and `reason`. Raises `StudyError` if the
    example's kind is unknown, or if its answer should be a formula and does not parse, as
    after `perturb`.
    """
    try:
        return _score(reply, kind_named(example.kind).name, example, example.answer, {})
    except FormulaError as error:
        raise StudyError(
            f"The example's answer, {excerpt(example.answer)}, is no formula: {error}. Score the "
            "reply against the example as it was before `perturb`."
        ) from error
