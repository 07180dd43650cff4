"""A task's keys, and those that each source adds."""

from string import Formatter
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from mimicry.settings.base import OPERATIONAL, Choice
from mimicry.settings.layout import Layout
from mimicry.settings.values import (
    NUMBER,
    Budget,
    ConditionName,
    Count,
    Draws,
    File,
    Items,
    Location,
    Name,
    Several,
    Shots,
    Text,
    known,
    shaped,
)

TEMPLATE_FIELDS = ("given", "question", "options", "vocabulary")


def checked_template(template: str) -> str:
    """Return a question's template without outer whitespace.

    Raises `ValueError` if it has a lone brace or an unknown field, or does not begin
    with fixed words.
    """
    try:
        pieces = list(Formatter().parse(template))
    except ValueError:
        raise ValueError("has a lone brace. Write {{ or }} to show one.") from None
    if other := [name for _, name, _, _ in pieces if name not in (None, *TEMPLATE_FIELDS)]:
        raise ValueError(f"has {{{other[0]}}}. Its fields are {', '.join(TEMPLATE_FIELDS)}.")
    if not (pieces and pieces[0][0].strip()):
        raise ValueError('must begin with fixed words, such as "Facts:", to show where one starts.')
    return template.strip()


class Task(Choice):
    chosen_by = "source"
    # Whether it is one of the paper's experiments, which corrupt demonstrations in draws.
    has_demonstrations: ClassVar[bool] = True

    name: Name
    """Its name in paths and tables: letters, digits, dots, dashes and underscores."""
    kind: Annotated[str, known("kind")]
    """The sort of question: entailment, translation, reading, short_answer, connectives, or
    [one of your own](../docs/extending.md)."""
    source: Annotated[str, known("source")]
    """Where its examples come from: builtin, entailment_bank, folio, lsat_lr, logicot, file,
    hub, or one of your own."""
    draws: Annotated[Draws | None, OPERATIONAL] = None
    """Its number of draws, in place of the study's."""
    items: Items | None = None
    """The number of test items in each draw. Without it, every item is asked once, so some draws
    may have one more than others, and a generated task has 8 in each."""
    shots: Annotated[Several[Shots] | None, OPERATIONAL] = None
    """Its numbers of demonstrations, in place of the study's. A model's own list narrows it."""
    conditions: Annotated[Several[ConditionName] | None, OPERATIONAL] = None
    """Its conditions, in place of the study's. A model's own list narrows it."""
    answer_line: bool = True
    """For entailment, false gives the paper's bare chains, scored by their last inference."""
    max_new_tokens: Budget = 256
    """The budget: the most tokens that a reply may have."""
    budgets: dict[ConditionName, Budget] = Field(default_factory=dict)
    """Another budget for single conditions, such as `{none: 512}`."""
    max_item_words: Count | None = None
    """Longer test items are left out, and counted on the data card.
    [Each source has a default](../docs/data.md#sources)."""
    max_demonstration_words: Count | None = None
    """The same, for demonstrations."""
    instruction: Text | None = None
    """What the model is told before the first question, in place of the kind's
    [wording](../docs/extending.md#change-the-wording). `{cue}` stands for the answer cue."""
    template: Annotated[str, AfterValidator(checked_template)] | None = None
    """How a question is written, with `{given}`, `{question}`, `{options}` and `{vocabulary}`."""
    answer_cue: (
        Annotated[
            str, shaped(r"^\S([^\n]{0,58}\S)?$", "up to 60 characters, with no space at an end")
        ]
        | None
    ) = None
    """The words that begin a reply's answer line; by default `Answer:`."""
    system_prompt: Text | None = None
    """A system message. A base model gets it as the prompt's first paragraph."""
    quote_in_report: Annotated[bool | None, OPERATIONAL] = None
    """Whether `report.html` holds its prompts and replies. By default it does only for data whose
    licence we know to allow that, so that the report is safe to pass on."""

    @property
    def listed_as(self) -> str:
        """Return the name by which `only_tasks` and a model's `tasks` choose it."""
        return self.name

    @property
    def files(self) -> list[str]:
        """Return the paths of the user's files that it reads. Only `source: file` has any."""
        return []


class GeneratedTask(Task):
    source: Literal["builtin"]
    difficulty: Several[Annotated[int, Field(ge=0, le=5), NUMBER]] = (1,)
    """From 1 to 5. Entailment and reading also have 0, which copying solves. With a list, such as
    `[0, 1]`, the items of each draw take its levels in turn, and demonstrations are of any."""

    @model_validator(mode="after")
    def _has_that_difficulty(self) -> Self:
        """Return the settings, or raise `ValueError` if they have difficulty 0 for a kind other
        than entailment or reading.
        """
        if 0 in self.difficulty and self.kind not in ("entailment", "reading"):
            raise ValueError(f"`difficulty` must be from 1 to 5 for {self.kind}.")
        return self


class EntailmentBankTask(Task):
    source: Literal["entailment_bank"]
    distractors: bool = True
    """[Add facts](../docs/data.md#distractors) that share words with the wrong options."""


class LogicotTask(Task):
    source: Literal["logicot"]
    dataset: Location | None = None
    """Another name on the Hugging Face hub, or a local folder."""
    revision: Text | None = None
    """A commit on the hub."""


class FileTask(Layout, Task):
    source: Literal["file"]
    test: File
    """[Your file](../docs/data.md#your-own-data) of test items."""
    demonstrations: File | None = None
    """Your file of demonstrations. Without one, some rows of `test` are set aside."""
    encoding: Text | None = None
    """The files' encoding, such as `cp1251`. UTF-8, UTF-16 and Windows-1252 need none."""
    sheet: Text | None = None
    """The sheet to read, in a workbook where several have your columns."""

    @property
    def files(self) -> list[str]:
        """Return the paths of the user's files of test items and, if any, of demonstrations."""
        return [self.test, *filter(None, [self.demonstrations])]


class HubTask(Layout, Task):
    source: Literal["hub"]
    dataset: Location
    """Its name on the Hugging Face hub, or a local folder."""
    config: Text | None = None
    """Its configuration, if it has several."""
    revision: Text | None = None
    """A commit on the hub; by default the latest."""
    test: Text = "test"
    """The split of test items, such as `validation` or `train[:500]`."""
    demonstrations: Text | None = None
    """The split of demonstrations. Without one, some rows of `test` are set aside."""
