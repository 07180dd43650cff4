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

Checked = tuple[tuple[Step, ...], bool | None]  # An inference's steps, and whether it is valid.


class Steps(NamedTuple):
    """The numbers of inferences in a reply's chain that are valid, invalid, and impossible to
    check.
    """

    valid: int
    invalid: int
    unparsed: int


def _inferences(chain: Sequence[Step]) -> Iterator[tuple[Step, ...]]:
    """Yield a chain's inferences, each a tuple of steps up to an [INFER] or the chain's end."""
    start = 0
    for end, step in enumerate(chain, 1):
        if step.marker == "INFER" or end == len(chain):
            yield tuple(chain[start:end])
            start = end


def _grounds(steps: Sequence[Step], swapped: bool) -> Formula:
    """Return the `Formula` that the steps before an [INFER] assert together, with conjunction
    binding tighter than disjunction.

    If `swapped`, [AND] and [OR] have each other's meaning. Raises `FormulaError` if a statement
    cannot be parsed.
    """
    alternatives: list[list[Formula]] = [[]]
    for marker, statement in steps:
        if marker == ("AND" if swapped else "OR"):
            alternatives.append([])
        alternatives[-1].append(read(statement, swapped))
    return reduce(partial(Binary, OR), (reduce(partial(Binary, AND), a) for a in alternatives))


def check_steps(text: str, example: Example, swapped: bool) -> list[Checked]:
    """Return a pair for each inference in a reply: its steps, and whether z3 finds it valid.

    The verdict is None if the inference cannot be parsed or decided. It is valid if its grounds
    follow from the premises, and its conclusion follows from those grounds and the example's rules.
    The example's facts are left out of the second test, or any true conclusion would pass whatever
    its grounds. If `swapped`, AND and OR have each other's meaning.
    """
    premises = [read(premise, swapped) for premise in example.given]
    rules = [premise for premise in premises if isinstance(premise, Binary)]

    @cache  # Small models repeat one step until they run out of tokens.
    def check(inference: tuple[Step, ...]) -> bool | None:
        """Return whether one inference is valid, or None if it is malformed or z3 cannot decide."""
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
    """Return `Steps`: how many inferences in a reply's chain z3 finds valid, how many it finds
    invalid, and how many cannot be checked.

    If `swapped`, AND and OR have each other's meaning.
    """
    counts = Counter(valid for _, valid in check_steps(text, example, swapped))
    return Steps(counts[True], counts[False], counts[None])
