"""The records that pass between stages."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import msgspec

from mimicry.core.seeding import digest
from mimicry.text.answer_cue import ANSWER_CUE
from mimicry.text.chains import Step
from mimicry.text.words import as_copied, words

MARKERS = ("BECAUSE", "AND", "OR", "INFER")
PROFILE = "profile"  # The name of the profile's task, and of its kind.
FIRST_PROFILE = "profile_first_design"  # The task of profiles that were kept from other puzzles.
NO_CUE = "none"  # The `cue` of the control puzzle, which all cues share.
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

Part = Literal["template", "text", "chain", "pattern", "answer", "definition"]
Lack = Literal["passages", "chains", "markers"]  # What a task's examples may be without.
Treatment = tuple[int, str]  # A number of shots, and a condition.
# What a model is asked for, in lm-evaluation-harness's terms: a reply that it writes, or the
# log-likelihood of each option. A served model gives no likelihoods, and writes a reply to both.
RequestType = Literal["generate_until", "loglikelihood"]


@dataclass(frozen=True)
class Example:
    """One question with its worked answer, of any task kind."""

    given: tuple[str, ...]  # The premises, the passage, or the sentence to translate.
    answer: str  # The right option's text, its letter if options are lettered, or the formula.
    question: str = ""
    options: tuple[str, ...] = ()
    chain: tuple[Step, ...] = ()
    vocabulary: str = ""  # The predicates and constants of a formula.
    swapped_answer: str | None = None  # Where the answer depends on what AND and OR mean.
    group: str = ""  # Items of one group, such as a story, are not independent.
    seed: int | None = None  # The number of the draw that a generated test item belongs to.
    kind: str = field(default="", compare=False)  # Set as it is loaded.

    @property
    def id(self) -> str:
        """Return a 16-character hash of the example's premises, question, options and answer."""
        return digest(self.given, self.question, self.options, self.answer)[:16]

    @property
    def content(self) -> str:
        """Return a hash that is equal for two examples which ask the same thing.

        It covers the words of the premises and the question, whatever the premises' order or the
        punctuation. The options count only if there are no premises, and the answer never does.
        """
        if not self.given:  # Then the options may be all that tells two questions apart.
            return digest(words(self.question), self.option_set)
        return digest(sorted(map(words, self.given)), words(self.question))

    @property
    def option_set(self) -> tuple[str, ...]:
        """Return the options sorted, in lower case and without closing punctuation."""
        return tuple(sorted(map(as_copied, self.options)))

    @property
    def text(self) -> str:
        """Return the premises, the question and the options, joined by spaces into one string."""
        return " ".join(filter(None, (*self.given, self.question, *self.options)))

    @property
    def word_count(self) -> int:
        """Return the number of words in the premises, question, options, chain and answer."""
        statements = (step.statement for step in self.chain)
        return len(" ".join((self.text, *statements, self.answer)).split())


@dataclass
class Card:
    """A data card: where a dataset came from, and how many of its rows were kept or dropped."""

    title: str
    origin: str
    licence: str
    credit: str
    checksums: dict[str, str] = field(default_factory=dict)
    kept: dict[str, int] = field(default_factory=dict)
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # For each measure of an option, the accuracy of picking the most and the least.
    baselines: dict[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def best_shallow(self) -> float | None:
        """Return the best accuracy among the card's baselines, or None if it has none.

        A baseline picks an option by a surface feature, with no logic.
        """
        return max(map(max, self.baselines.values()), default=None)

    def drop(self, reason: str, count: int = 1) -> None:
        """Add `count` to the card's tally of the rows that were dropped for this reason."""
        if count:
            self.dropped[reason] = self.dropped.get(reason, 0) + count


@dataclass(frozen=True)
class Pool:
    """A task's examples. Demonstrations and in-domain donors both come from `demonstrations`."""

    test: list[Example]
    demonstrations: list[Example]
    card: Card
    lacks: tuple[Lack, ...] = ()


class Paragraph(NamedTuple):
    """One paragraph of out-of-domain text."""

    sentences: tuple[str, ...]
    source: str  # A URL, where there is one.


@dataclass(frozen=True)
class Filler:
    """Out-of-domain text."""

    paragraphs: list[Paragraph]
    card: Card


class Span(NamedTuple):
    """A piece of a prompt, with the part of a demonstration that it belongs to."""

    text: str
    part: Part = "template"


Spans = tuple[Span, ...]


def plain(spans: Iterable[Span]) -> str:
    """Return the texts of some pieces of a prompt, joined into one string with no separator."""
    return "".join(span.text for span in spans)


class Turn(NamedTuple):
    """One demonstration as a prompt shows it: a question, and the worked reply."""

    question: Spans
    reply: Spans


class Arm(NamedTuple):
    """Where a puzzle stands in the profile. docs/profile.md defines the terms."""

    cue: str  # What could mislead the model, such as its beliefs.
    name: str  # Whether the cue agrees with the logic, conflicts with it, or is absent.
    scene: int
    wording: int
    twin: int = 0  # Which of the two puzzles it is that differ only in their right answer.
    depth: int = 1  # The number of rules between its fact and its answer.


@dataclass(frozen=True)
class Item:
    """A test item as one prompt set shows it."""

    example: Example
    question: Spans
    expected: str  # The right answer under the definitions in force.
    reference: Spans  # The reply whose log-probability is measured. May be empty.
    choices: tuple[str, ...]  # Each option as an answer line, for the option margin.
    arm: Arm | None = None


class PromptKey(NamedTuple):
    """The task, draw, number of shots and condition that name a prompt set."""

    task: str
    seed: int  # The draw's number, under the name that stored files give it.
    shots: int
    condition: str


class PromptSet(msgspec.Struct, frozen=True):
    """The prompts of one draw under one treatment: a shared prefix, and each item after it."""

    key: PromptKey
    kind: str
    instruction: str
    demonstrations: tuple[Turn, ...]
    definitions: str  # Stands just before each test item.
    header: str  # How every question begins.
    items: tuple[Item, ...]
    symbols: dict[str, str]  # What each marker or logical symbol became.
    swapped: bool  # Whether AND and OR have exchanged their meanings.
    answer_line: bool
    generated: bool
    demonstration_ids: tuple[str, ...]
    donor_ids: tuple[str, ...]
    answer_cue: str = msgspec.field(default=ANSWER_CUE, name="cue")
    system_prompt: str = ""
    lacks: tuple[Lack, ...] = ()
    note: str = ""  # Which of its task's conditions were skipped, and why.
    # The accuracy of the best rule on its task's data card.
    best_shallow: float | None = None
    request: RequestType = "generate_until"
    likelihoods: bool = True  # Whether the log-probability measures apply to its replies.
    extra_tokens: int = 0  # What its replies may use beyond their budget, for a deeper puzzle.

    def for_model(self, system_prompt: str | None) -> "PromptSet":
        """Return the prompt set with a model's own system prompt, if any, before its task's."""
        both = "\n\n".join(filter(None, (system_prompt, self.system_prompt)))
        return msgspec.structs.replace(self, system_prompt=both)

    def can_commit(self, item: Item) -> bool:
        """Return whether a model can be made to choose among an item's options after its reasoning.

        It can if the task's replies end in an answer line and the item has options.
        """
        return self.answer_line and bool(item.choices)
