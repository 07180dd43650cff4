"""Decide entailment and equivalence with the theorem prover z3.

It is limited by the work done and not by time, so that every machine gets the same answer.
"""

import operator
import re
from collections.abc import Callable, Iterable

import z3

from mimicry.logic.formula import (
    AND,
    EQUALS,
    FORALL,
    IFF,
    IMPLIES,
    OR,
    XOR,
    Atom,
    Binary,
    Formula,
    Not,
    Quantified,
)

RESOURCE_LIMIT = 500_000

_CONNECTIVES: dict[str, Callable[[z3.BoolRef, z3.BoolRef], z3.BoolRef]] = {
    AND: z3.And,
    OR: z3.Or,
    XOR: z3.Xor,
    IMPLIES: z3.Implies,
    IFF: operator.eq,
}


def _canonical(name: str) -> str:
    """Return a name in lower case without spaces, underscores or quotes, so that `New_York` and
    `newYork` are the same.
    """
    return re.sub(r"[\s_'’\"]", "", name).casefold()


def _translate(formula: Formula, thing: z3.SortRef) -> z3.BoolRef:
    """Return a formula as a z3 expression, in which every term has the sort `thing`."""
    match formula:
        case Atom(predicate, terms):
            things = [z3.Const(_canonical(term), thing) for term in terms]
            if predicate == EQUALS:
                return things[0] == things[1]
            signature = [*[thing] * len(terms), z3.BoolSort(thing.ctx)]
            relation = z3.Function(f"{_canonical(predicate)}/{len(terms)}", *signature)
            return relation(*things)
        case Not(body):
            return z3.Not(_translate(body, thing))
        case Binary(symbol, left, right):
            return _CONNECTIVES[symbol](_translate(left, thing), _translate(right, thing))
        case Quantified(symbol, variable, body):
            quantifier = z3.ForAll if symbol == FORALL else z3.Exists
            return quantifier([z3.Const(_canonical(variable), thing)], _translate(body, thing))


class Theory:
    """A set of premises, which z3 can be asked what they entail."""

    def __init__(self, premises: Iterable[Formula] = (), context: z3.Context | None = None):
        self._thing = z3.DeclareSort("Thing", context)
        self._solver = z3.SimpleSolver(ctx=context)
        self._solver.set("rlimit", RESOURCE_LIMIT)
        self._solver.add(*(_translate(premise, self._thing) for premise in premises))

    def entails(self, conclusion: Formula) -> bool | None:
        """Return whether a conclusion follows from the premises, or None if z3 cannot decide within
        its limit.
        """
        outcome = self._solver.check(z3.Not(_translate(conclusion, self._thing)))
        return None if outcome == z3.unknown else bool(outcome == z3.unsat)


def equivalent(first: Formula, second: Formula) -> bool | None:
    """Return whether two formulas are logically equivalent, or None if z3 cannot decide within its
    limit.
    """
    # In a shared context, what z3 can decide would depend on what it was asked before.
    return Theory(context=z3.Context()).entails(Binary(IFF, first, second))
