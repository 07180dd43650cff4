"""Supply replacement text that is about as long as what it replaces."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from random import Random
from typing import Generic, NamedTuple, Protocol, TypeVar

from mimicry.core.errors import StudyError
from mimicry.core.records import Example
from mimicry.prompts.answer_talk import talks_of_the_answer
from mimicry.prompts.verdicts import shared_labels, states_a_verdict

TOLERANCE = 0.15  # A replacement within this fraction of the original's length fits it.

Value = TypeVar("Value")


class _Candidate(NamedTuple, Generic[Value]):
    """An example or a statement that could be donated, with its length in characters."""

    length: int
    source: str  # The id of the example that it comes from.
    value: Value


_ORDER = attrgetter("length", "source")


def _nearest_first(
    candidates: list[_Candidate[Value]], length: int, random: Random
) -> Iterator[_Candidate[Value]]:
    """Yield the candidates within `TOLERANCE` of a length in random order, then the rest.

    The rest come nearest first. `candidates` must be sorted by length.
    """
    low = bisect_left(candidates, length * (1 - TOLERANCE), key=attrgetter("length"))
    high = bisect_right(candidates, length * (1 + TOLERANCE), key=attrgetter("length"))
    yield from random.sample(candidates[low:high], high - low)
    rest = candidates[:low] + candidates[high:]
    yield from sorted(rest, key=lambda candidate: abs(candidate.length - length))


class Donor(Protocol):
    """A supplier of replacement text for the demonstrations of one prompt. `sources` records where
    each piece came from.
    """

    sources: list[str]

    def text(self, example: Example) -> Example:
        """Return the example with its premises, question and options replaced by other text of
        about the same length.
        """

    def statements(self, example: Example) -> list[str]:
        """Return one replacement statement, of about the same length, for each step of the
        example's chain.
        """


class OtherExamples:
    """The donor of in-domain text, which takes replacement text for one prompt's demonstrations
    from other examples of the same task.
    """

    def __init__(self, examples: Sequence[Example], random: Random):
        self.sources: list[str] = []
        self._random = random
        self._donated: set[object] = set()
        self._labels = shared_labels(examples)
        self._authors = {step.statement: e for e in examples for step in e.chain}
        self._examples = sorted((_Candidate(len(e.text), e.id, e) for e in examples), key=_ORDER)
        self._statements = sorted(
            (_Candidate(len(text), e.id, text) for e in examples for _, text in e.chain), key=_ORDER
        )

    def _take(
        self, candidates: list[_Candidate[Value]], length: int, allowed: Callable[[Value], bool]
    ) -> Value:
        """Return an `allowed` candidate's example or statement, of about `length` characters.

        The choice is random among those that fit, and else the nearest in length. Its source is
        added to `sources`. One that this prompt already uses is taken only if there is no other.
        Raises `StudyError` if none is allowed.
        """
        for repeats in (False, True):
            for _, source, value in _nearest_first(candidates, length, self._random):
                if (repeats or value not in self._donated) and allowed(value):
                    self._donated.add(value)
                    self.sources.append(source)
                    return value
        raise StudyError(
            "no donor differs from the demonstration, other than by naming an answer. Add more "
            "varied demonstrations, with chains that reason before they name it."
        )

    def text(self, example: Example) -> Example:
        """Return the example with the premises, question and options of another of similar length.

        Its chain and answer stay. The other example must not have this one's answer among its
        options, unless their options are the same. Raises `StudyError` if there is no such example.
        """

        def differs(other: Example) -> bool:
            """Return whether the other example lacks this one's answer among its options, or has
            the very same options, as all true-or-false items do.
            """
            return example.answer not in other.options or {*other.options} == {*example.options}

        other = self._take(self._examples, len(example.text), differs)
        return replace(example, given=other.given, question=other.question, options=other.options)

    def statements(self, example: Example) -> list[str]:
        """Return a statement of about the same length from another example's chain, for each step
        of this example's chain.

        None is a premise or statement of this example, or gives an answer away. Raises `StudyError`
        if the other examples have no such statement.
        """
        own = {*example.given, *(step.statement for step in example.chain)}

        def usable(text: str) -> bool:
            """Return whether a statement may be donated: the example does not have it already, and
            it names no answer and gives no verdict.

            A donated "So the answer is (C)" would change the answer as well as the chain.
            """
            author = self._authors[text]
            return not (
                text in own
                or talks_of_the_answer(text, author)
                or states_a_verdict(text, author, example, self._labels)
            )

        return [self._take(self._statements, len(s.statement), usable) for s in example.chain]
