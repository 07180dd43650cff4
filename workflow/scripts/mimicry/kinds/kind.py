"""The definition of a kind of task, and how its questions and replies are written in a prompt."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from string import Formatter
from typing import ClassVar, Literal, Self

from mimicry.core.records import LETTERS, MARKERS, Example, Lack, Part, PromptSet, Span, Spans
from mimicry.kinds.row import Row
from mimicry.text.answer_cue import ANSWER_CUE
from mimicry.text.chains import Step, read_chain

# What a reply gives: an option's text, an option's letter, and so on. Each has its scorer.
AnswerType = Literal["option", "letter", "yes_or_no", "formula", "text"]

_ANSWERS: dict[AnswerType, str] = {
    "option": "the text of the right option",
    "letter": "the letter of the right option",
    "yes_or_no": "yes or no",
    "formula": "the formula",
    "text": "the answer",
}
# The parts that no condition can change, in a task whose examples lack something.
_PARTS_LOST: dict[Lack, tuple[Part, ...]] = {
    "chains": ("chain",),
    "markers": ("pattern", "definition"),
}
_MARKED_STEPS = (
    "Write each step of your reasoning as [BECAUSE] and a statement, then [AND] or [OR] before "
    "each further statement that the step uses, then [INFER] and what follows from them. Begin "
    "your reply with [BECAUSE], and keep the square brackets."
)


def _lines(labels: Iterable[str], texts: Iterable[str]) -> Iterator[Span]:
    """Yield the `Span`s (labelled pieces of a prompt) of a list with one text on each line: for
    each text, one span for its bullet or letter from `labels`, and one for the text itself.
    """
    for number, (label, text) in enumerate(zip(labels, texts, strict=False)):
        yield Span(f"\n{label}" if number else label)
        yield Span(text, "text")


def _steps(chain: Iterable[Step], separator: str) -> Iterator[Span]:
    """Yield the `Span`s (labelled pieces of a prompt) of a reasoning chain: each step's marker,
    such as [BECAUSE], if it has one, and its statement.

    Steps are joined by `separator`, or by a line break after a statement that ends in one.
    """
    before_step = ""
    for marker, statement in chain:
        if before_step:
            yield Span(before_step)
        if marker:
            yield from (Span(f"[{marker}]", "pattern"), Span(" "))
        yield Span(statement.removesuffix("\n"), "chain")
        before_step = "\n" if statement.endswith("\n") else separator


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A kind of task, such as entailment or translation: how its examples are read from a file,
    written in a prompt and scored.

    docs/extending.md explains the fields that a plugin may set.
    """

    name: str
    columns: tuple[str, ...] = ()  # The columns that a user's file must have.
    from_row: Callable[[Row], Example] | None = None  # None if no file can hold its items.

    # It must name no marker or logical symbol, or it would undo the pattern conditions.
    # {cue} stands for the answer cue.
    instruction: str
    bare_instruction: str = ""  # For `answer_line: false`. If empty, that setting is refused.
    template: str
    usual_question: str = ""  # The question of an example that has none of its own.
    cue: str = ANSWER_CUE  # The answer cue: the words that begin an answer line.
    bulleted: bool = False  # Whether what is given stands in a list, or runs on as prose.
    marked: bool = False  # Whether its chains have markers, or are prose.

    parts: tuple[Part, ...] = ("text", "chain")  # The parts that a condition may change.
    needs_definitions: bool = False  # Whether it runs only with AND and OR defined.

    answer_type: AnswerType
    # Says whether a reply's answer agrees with the right one, in place of the usual comparison.
    matches: Callable[[str, str], bool] | None = None
    word_baselines: bool = False  # Whether its data card tries picking an option by its words.

    paper_task: str | None = None  # Its block in the paper's Table 2.
    paper_figures: bool = False  # Whether it is the kind that the paper's Figures 2-4 show.

    symbols: ClassVar[tuple[str, ...]] = MARKERS  # What the pattern conditions replace.

    @property
    def header(self) -> str:
        """The fixed words with which every question begins, which are those of the template before
        its first placeholder.
        """
        return next(iter(Formatter().parse(self.template)))[0].strip()

    def lacks(self, test: Collection[Example], shown: Collection[Example]) -> tuple[Lack, ...]:
        """Return a tuple of those of the names "passages", "chains" and "markers" that stand for
        something wholly absent from a task's examples.

        `test` are its test items and `shown` its demonstrations. Reasoning chains and their
        markers, such as [BECAUSE], are sought only in the demonstrations, and only if this kind
        uses them.
        """
        steps = [step for example in shown for step in example.chain]
        found: dict[Lack, bool] = {
            "passages": not any(example.given for example in (*test, *shown)),
            "chains": "chain" in self.parts and not steps,
            "markers": self.marked and not any(step.marker for step in steps),
        }
        return tuple(lack for lack, holds in found.items() if holds)

    def without(self, lacks: Collection[Lack]) -> Self:
        """Return a copy of this kind for a task that has no passages, chains or markers, as `lacks`
        says.

        The template loses its passage line, and the parts that the examples lack can no longer be
        perturbed.
        """
        lines = self.template.split("\n")
        lost = {part for lack in lacks for part in _PARTS_LOST.get(lack, ())}
        return replace(
            self,
            template="\n".join(
                line for line in lines if "passages" not in lacks or "{given}" not in line
            ),
            parts=tuple(part for part in self.parts if part not in lost),
            marked=self.marked and "markers" not in lacks,
        )

    def answers(self, example: Example) -> tuple[str, ...]:
        """Return the answers that a reply may give to an example: its options' letters if this kind
        uses letters, and otherwise their texts.
        """
        lettered = self.answer_type == "letter"
        return tuple(LETTERS[: len(example.options)]) if lettered else example.options

    def question(self, example: Example) -> Spans:
        """Return an example's question as a prompt shows it: this kind's template, filled in with
        the premises or passage, the question, the options or the vocabulary.

        It comes as a tuple of `Span`s, pieces of text that are each labelled as the example's own
        "text" or as fixed "template".
        """
        bullets = ["- "] * max(len(example.given), len(example.options))
        labels = [f"{letter}. " for letter in LETTERS] if self.answer_type == "letter" else bullets
        prose = [Span(" ".join(example.given), "text")]
        fields: dict[str, Iterable[Span]] = {
            "given": [*_lines(bullets, example.given)] if self.bulleted else prose,
            "question": [Span(example.question, "text")],
            "options": [*_lines(labels, example.options)],
            "vocabulary": [Span(example.vocabulary)],
        }
        template, spans = self.template, list[Span]()
        if self.usual_question and not example.question:
            template = template.replace("{question}", self.usual_question)
        for literal, name, _, _ in Formatter().parse(template):
            spans += [Span(literal), *(fields[name] if name else ())]
        return tuple(span for span in spans if span.text)

    def reply(
        self, example: Example, answer_line: bool = True, substitutes: Iterable[str] = ()
    ) -> Spans:
        """Return an example's worked reply: its reasoning chain, and then a line such as "Answer:
        B" unless `answer_line` is false. It comes as a tuple of `Span`s, pieces of text that are
        each labelled with their part, such as "chain" or "answer".

        `substitutes` are the words that replace logical symbols in the example. They are ignored
        here, since only a kind whose reply is a formula needs them.
        """
        # Without markers, only a line break shows where a bare statement ends.
        bare = self.marked and not any(step.marker for step in example.chain)
        spans = tuple(_steps(example.chain, "\n" if bare else " "))
        if not answer_line:
            return spans
        answer_cue = f"\n{self.cue} " if spans else f"{self.cue} "
        return (*spans, Span(answer_cue), Span(example.answer, "answer"))

    def has_reference(self, example: Example) -> bool:
        """Return whether a test item has a single right worked reply, whose log-probability can be
        measured. It has one if it has a reasoning chain, and no `swapped_answer` for the case that
        AND and OR exchange their meanings.
        """
        # Where the swap can change the answer, no one reply is right under both definitions.
        return bool(example.chain) and example.swapped_answer is None

    def replace_pattern(self, example: Example, symbols: Mapping[str, str]) -> Example:
        """Return a copy of the example in which each marker of its reasoning chain, such as
        BECAUSE, is replaced by the word that `symbols` maps it to. Other markers, and the
        statements, stay as they are.
        """
        chain = (Step(symbols.get(marker, marker), text) for marker, text in example.chain)
        return replace(example, chain=tuple(chain))

    def missing_format(self, instruction: str, answer_line: bool) -> str:
        """Return sentences to add to an instruction that tell a model the format of its reply: how
        to write its reasoning, if this kind has any, and the final answer line, if `answer_line` is
        true.

        Returns an empty string if the instruction already says all of it. Otherwise all the
        sentences are returned, even one that it does say.
        """
        # Each key is a phrase that shows that an instruction already says what the value says.
        sentences: dict[str, str] = {}
        if self.marked:
            sentences[_MARKED_STEPS] = _MARKED_STEPS
        elif "chain" in self.parts:
            sentences["step by step"] = "Reason step by step before you answer."
        if answer_line:
            answer = _ANSWERS[self.answer_type]
            sentences[self.cue] = f'End with a line that has only "{self.cue}" and {answer}.'
        said = instruction.replace("{cue}", self.cue)
        return "" if all(words in said for words in sentences) else " ".join(sentences.values())

    def keeps_format(self, text: str, prompt_set: PromptSet) -> bool:
        """Return whether a model's reply, `text`, has the format of an unperturbed demonstration.

        If the prompts have an answer line, its last line must begin with their answer cue, such as
        "Answer:", and must follow some reasoning if this kind has chains. If this kind has markers
        such as [BECAUSE], the reply must begin with a bracket and have at least two. Any bracketed
        word counts as a marker.
        """
        reasoning, _, last = text.rpartition("\n")
        if not prompt_set.answer_line:
            reasoning = text
        elif not (
            last.startswith(prompt_set.answer_cue) and (reasoning or "chain" not in self.parts)
        ):
            return False
        return not self.marked or (reasoning.startswith("[") and len(read_chain(reasoning)) > 1)
