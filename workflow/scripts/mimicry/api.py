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
from mimicry.scoring.score import Score
from mimicry.scoring.score import score as _score
from mimicry.settings import OutOfDomain
from mimicry.study.plugins import add_condition, add_kind, add_source
from mimicry.text.chains import Step

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = [
    "Condition",
    "Example",
    "Kind",
    "Row",
    "Step",
    "StudyError",
    "Supply",
    "add_condition",
    "add_kind",
    "add_source",
    "load",
    "perturb",
    "replies",
    "score",
    "show",
]


def load(path: str | Path, kind: str) -> list[Example]:
    """Read the examples in a file of your own, as a task with `source: file` does."""
    return read_examples(Path(path), kind)


def replies(study: str | Path) -> "DataFrame":
    """A finished study's replies and scores, each with its `question`, `options` and `messages`."""
    return import_module("mimicry.report.replies").replies(study)  # A plugin's job has no pandas.


def _kind(example: Example) -> Kind:
    """The example's kind of task, without a passage in its template if the example has none."""
    kind = kind_named(example.kind)
    lacks = kind.lacks([], [example])
    # One example with no chain, or whose text was removed, says nothing about its task.
    return kind.without([lack for lack in lacks if lack == "passages" and example.question])


def perturb(
    example: Example, condition: str, donors: Sequence[Example] = (), seed: int = 0
) -> Example:
    """Return an example with one part changed, as a condition changes a demonstration.

    In-domain text comes from `donors`, and out-of-domain text from the shipped filler.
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
    """The example as a demonstration shows it: the question, then the reply."""
    kind = _kind(example)
    return f"{plain(kind.question(example))}\n{plain(kind.reply(example))}"


def score(example: Example, reply: str) -> Score:
    """Score a reply to an example. The result has `answer`, `correct`, `undecided` and `reason`."""
    try:
        return _score(reply, kind_named(example.kind).name, example, example.answer, {})
    except FormulaError as error:
        raise StudyError(
            f"The example's answer, {excerpt(example.answer)}, is no formula: {error}. Score the "
            "reply against the example as it was before `perturb`."
        ) from error
