"""Check the steps of a reply's chain with z3, under the definitions in force."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

from mimicry.core.records import Example
from mimicry.logic.english import read
from mimicry.logic.formula import AND, OR, Binary, Formula
from mimicry.logic.parser import MAX_SYMBOLS, FormulaError
from mimicry.logic.solver import Theory
from mimicry.scoring.answer_line import before_answer_line
from mimicry.text.chains import EXCHANGE, Step, read_chain

Checked = tuple[tuple[Step, ...], bool | None]  # An inference, and None if it is unreadable.


class Steps(NamedTuple):
    valid: int
    invalid: int
    unparsed: int


def _inferences(chain: Sequence[Step]) -> Iterator[tuple[Step, ...]]:
    start = 0
    for end, step in enumerate(chain, 1):
        if step.marker == "INFER" or end == len(chain):
            yield tuple(chain[start:end])
            start = end


def _grounds(steps: Sequence[Step], swapped: bool) -> Formula:
    """Conjunction binds tighter than disjunction."""
    alternatives: list[list[Formula]] = [[]]
    for marker, statement in steps:
        if marker == ("AND" if swapped else "OR"):
            alternatives.append([])
        alternatives[-1].append(read(statement, swapped))
    return reduce(partial(Binary, OR), (reduce(partial(Binary, AND), a) for a in alternatives))


def check_steps(text: str, example: Example, swapped: bool) -> list[Checked]:
    """A step is valid if its grounds follow from the premises, and with the rules alone give its
    conclusion. Without "alone", any true conclusion would pass, whatever its grounds.
    """
    premises = [read(premise, swapped) for premise in example.given]
    rules = [premise for premise in premises if isinstance(premise, Binary)]

    @cache  # Small models repeat one step until they run out of tokens.
    def check(inference: tuple[Step, ...]) -> bool | None:
        *steps, last = inference
        markers = [step.marker for step in steps]
        well_formed = markers[:1] == ["BECAUSE"] and EXCHANGE.keys() >= {*markers[1:]}
        if not well_formed or last.marker != "INFER" or len(steps) > MAX_SYMBOLS:
            return None
        try:
            grounds = _grounds(steps, swapped)
            conclusion = read(last.statement.partition("\n")[0], swapped)
        except FormulaError:
            return None
        return Theory(premises).entails(grounds) and Theory([*rules, grounds]).entails(conclusion)

    return [(steps, check(steps)) for steps in _inferences(read_chain(before_answer_line(text)))]


def check_chain(text: str, example: Example, swapped: bool) -> Steps:
    counts = Counter(valid for _, valid in check_steps(text, example, swapped))
    return Steps(counts[True], counts[False], counts[None])
