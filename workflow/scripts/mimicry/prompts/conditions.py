"""Every condition: what it does to a demonstration, and where it applies."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from mimicry.core.errors import StudyError
from mimicry.core.records import Example, Lack, Part
from mimicry.core.seeding import stream
from mimicry.kinds import KINDS, Kind
from mimicry.prompts.donors import Donor, OtherExamples
from mimicry.prompts.excerpts import Prose
from mimicry.prompts.perturbations import (
    deranged_markers,
    remove_chain,
    remove_pattern,
    remove_text,
    replace_chain,
    replace_markers,
    replace_options,
    replace_premises,
    replace_text,
    unrelated_words,
)
from mimicry.settings import Task
from mimicry.text.chains import EXCHANGE


@dataclass
class Supply:
    """What a condition may use to change one prompt's demonstrations: donors, filler and
    randomness.

    A random choice, such as the words that replace the markers, holds for the whole prompt.
    """

    kind: Kind
    random: Random
    donors: Sequence[Example]
    corpus: Prose | None  # The out-of-domain text, for a condition with `needs_filler`.
    words: Sequence[str]
    symbols: dict[str, str] = field(default_factory=dict)
    used: list[Donor] = field(default_factory=list)

    @cached_property
    def in_domain(self) -> Donor:
        """Return this prompt's `Donor` of replacement text from other examples of the task."""
        self.used.append(OtherExamples(self.donors, self.random))
        return self.used[-1]

    @cached_property
    def out_of_domain(self) -> Donor:
        """Return this prompt's `Donor` of replacement text from unrelated prose.

        Raises `StudyError` if it was given no prose, as for a condition without `needs_filler`.
        """
        if self.corpus is None:
            raise StudyError("to use out-of-domain text, a condition needs `needs_filler=True`.")
        self.used.append(self.corpus.donor(self.random))
        return self.used[-1]


def _swap(supply: Supply) -> dict[str, str]:
    """Return a random mapping of the chain markers onto each other, with none mapped to itself."""
    return deranged_markers(supply.random)


def _unrelated(supply: Supply) -> dict[str, str]:
    """Return a dict from each of the kind's markers or symbols to its own random unrelated word."""
    return unrelated_words(supply.kind.symbols, supply.words, supply.random)


def _rename(example: Example, supply: Supply) -> Example:
    """Return the example with its markers or logical symbols replaced as `supply.symbols` says."""
    return supply.kind.replace_pattern(example, supply.symbols)


def _per_slot(example: Example, supply: Supply) -> Example:
    """Return the example with each step's marker replaced by a random unrelated word.

    The words are drawn independently for each step, and may repeat.
    """
    return replace_markers(example, supply.random.choices(supply.words, k=len(example.chain)))


def _random_answer(example: Example, supply: Supply) -> Example:
    """Return the example with a random one of its options as its answer, perhaps the right one."""
    return replace(example, answer=supply.random.choice(supply.kind.answers(example)))


def worded_kind(task: Task, lacks: Collection[Lack] = ()) -> Kind:
    """Return the task's `Kind`, with the template, answer cue and instruction of its prompts.

    The task's own wording replaces the kind's defaults. `lacks` names what the task's examples are
    without, among "passages", "chains" and "markers", and the kind is adapted to that.
    """
    kind = KINDS[task.kind].without(lacks)
    cue = task.answer_cue or kind.cue
    usual = kind.instruction if task.answer_line else kind.bare_instruction
    instruction = (task.instruction or usual).replace("{cue}", cue)
    return replace(kind, template=task.template or kind.template, cue=cue, instruction=instruction)


@dataclass(frozen=True)
class Condition:
    """One way to prepare a prompt: what it does to each demonstration, and what it needs."""

    part: Part | None = None  # What it changes.
    perturb: Callable[[Example, Supply], Example] = lambda example, _: example
    symbols: Callable[[Supply], dict[str, str]] = lambda _: {}
    definitions: tuple[str, ...] = ()  # Passages of resources/definitions.yaml.
    zero_shot: bool = False  # Whether it shows no demonstrations.
    describes_format: bool = False  # Whether its instruction says what demonstrations would show.
    control: bool = False  # Not the paper's, so it runs only when named, unless a claim needs it.
    for_claim: bool = False
    needs_donors: bool = False
    # Whether it shows out-of-domain text, which may be private. No other condition is given any.
    needs_filler: bool = False
    donors_of: str = ""  # Another condition, whose donors it takes.
    needs_options: bool = False
    needs_markers: bool = False
    needs_answer_line: bool = False
    from_plugin: bool = False  # We cannot know what text a plugin's condition shows.

    @property
    def swapped(self) -> bool:
        """Return whether this condition's prompts swap the definitions of AND and OR."""
        return "swapped" in self.definitions

    @property
    def by_default(self) -> bool:
        """Return whether this condition runs in a study that lists no conditions."""
        return self.for_claim or not self.control

    def shots(self, asked: int) -> int:
        """Return how many demonstrations to show: 0 for a zero-shot condition, else `asked`."""
        return 0 if self.zero_shot else asked

    def suits(self, kind: Kind, answer_line: bool = True) -> bool:
        """Return whether this condition can be run on a kind of task.

        The kind must have the part that it changes, and any options or markers that it needs.
        `answer_line` says whether the task's replies end in an answer line. A condition that
        changes no part, such as `raw`, does not suit a kind that needs definitions of AND and OR.
        """
        if self.needs_answer_line and not answer_line:
            return False
        if self.needs_options and "{options}" not in kind.template:
            return False
        if self.describes_format and not kind.missing_format(kind.instruction, answer_line):
            return False  # It would repeat `none`.
        if self.part is None:
            return not kind.needs_definitions
        return self.part in kind.parts and (kind.marked or not self.needs_markers)

    @property
    def kinds(self) -> list[str]:
        """Return the names of the kinds of task that this condition can be run on."""
        return [name for name, kind in KINDS.items() if self.suits(kind)]

    def applies_to(self, task: Task, lacks: Collection[Lack] = ()) -> bool:
        """Return whether this condition can be run on a task, as the task's config words it.

        `lacks` names what the task's examples are without, among "passages",
        "chains" and "markers".
        """
        return self.suits(worded_kind(task, lacks), task.answer_line)

    def instruction(self, kind: Kind, answer_line: bool) -> str:
        """Return the instruction that opens this condition's prompts.

        It is the kind's own. A condition with `describes_format` adds a line that says what format
        a reply should have.
        """
        if not self.describes_format:
            return kind.instruction
        return f"{kind.instruction}\n{kind.missing_format(kind.instruction, answer_line)}"

    def apply(self, demonstrations: Sequence[Example], supply: Supply) -> list[Example]:
        """Return a list of the demonstrations as this condition changes them.

        It first sets `supply.symbols` to the words that replace markers or symbols in this prompt.
        """
        supply.symbols = self.symbols(supply)
        return [self.perturb(example, supply) for example in demonstrations]


def _half_of_text_in(replace_half: Callable[[Example, Donor], Example]) -> Condition:
    """Return a control condition that replaces part of each demonstration with in-domain text.

    `replace_half` replaces either the premises or the options. The donors are those that `text_in`
    takes, which replaces both.
    """
    return Condition(
        "text",
        lambda example, supply: replace_half(example, supply.in_domain),
        control=True,
        for_claim=True,
        needs_donors=True,
        donors_of="text_in",
        needs_options=True,
    )


CONTROL = "define_original"  # What each swap of the definitions is set beside.
# Plugins add to it, so read it when you need it, and not on import.
CONDITIONS = {
    "none": Condition(zero_shot=True),
    "none_described": Condition(
        zero_shot=True, describes_format=True, control=True, for_claim=True
    ),
    "raw": Condition(),
    "text_in": Condition("text", lambda e, s: replace_text(e, s.in_domain), needs_donors=True),
    "text_out": Condition("text", lambda e, s: replace_text(e, s.out_of_domain), needs_filler=True),
    "premises_in": _half_of_text_in(replace_premises),
    "options_in": _half_of_text_in(replace_options),
    "chain_in": Condition("chain", lambda e, s: replace_chain(e, s.in_domain), needs_donors=True),
    "chain_out": Condition(
        "chain", lambda e, s: replace_chain(e, s.out_of_domain), needs_filler=True
    ),
    "pattern_swap": Condition("pattern", _rename, _swap, needs_markers=True),
    "pattern_random": Condition("pattern", _rename, _unrelated),
    "define_original": Condition("definition", definitions=("original",)),
    "define_swapped": Condition("definition", definitions=("swapped",)),
    "swap_prompt": Condition("definition", definitions=("swapped", "instruction")),
    "swap_example": Condition("definition", definitions=("swapped", "instruction", "example")),
    "text_removed": Condition("text", lambda e, _: remove_text(e), control=True),
    "chain_removed": Condition(
        "chain", lambda e, _: remove_chain(e), control=True, needs_answer_line=True
    ),
    "pattern_removed": Condition(
        "pattern", lambda e, _: remove_pattern(e), control=True, needs_markers=True
    ),
    "pattern_and_or": Condition(
        "pattern", _rename, lambda _: dict(EXCHANGE), control=True, needs_markers=True
    ),
    "pattern_per_slot": Condition("pattern", _per_slot, control=True, needs_markers=True),
    "answer_random": Condition("answer", _random_answer, control=True, needs_answer_line=True),
}


def random_for(name: str, draw: int) -> Random:
    """Return a new random generator, seeded by a condition's name and a draw's number.

    A condition with `donors_of` gets the seed of that other condition, and so the same donors.
    """
    return stream("perturb", draw, CONDITIONS[name].donors_of or name)


def shared_keys(conditions: Iterable[str]) -> list[str]:
    """Return which of the config keys "out_of_domain" and "definitions" these conditions use.

    A key is listed if any of the named conditions puts that text in its prompts. Unknown
    names are ignored.
    """
    known = [CONDITIONS[name] for name in set(conditions) if name in CONDITIONS]
    shown = {
        "out_of_domain": any(condition.needs_filler for condition in known),
        "definitions": any(condition.definitions for condition in known),
    }
    return [key for key, is_shown in shown.items() if is_shown]
