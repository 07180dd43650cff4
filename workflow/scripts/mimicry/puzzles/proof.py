"""Prove a puzzle's answer from its text alone, so that a slip in a wording cannot go unseen.

Each puzzle is about one individual, so "Leo is a zorb" is the proposition `zorb`.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

import z3

from mimicry.text.answer_cue import ANSWER_CUE

_SETTING = ("This is a story.", "Imagine another world.")
_RULE = re.compile(r"(?:Every|Any) (\w+) is (?:always )?(?:a )?(\w+)\.")
_FACT = re.compile(r"\w+ is (not )?(?:a )?(\w+)\.")
_DEFINITION = re.compile(
    r'(?:Here,|We define) "X (\w+) Y" .* exactly when '
    r"(both X and Y|X and Y both|at least one|one or both) .*\."
)
_OPERATOR_RULE = re.compile(
    r'If (?:the statement )?"\w+ is (\w+) (\w+) \w+ is (\w+)" is true, (?:then )?\w+ is a (\w+)\.'
)
_OPTIONS = re.compile(r": (\w+) or (\w+)\?")


@cache
def _premise(sentence: str) -> z3.BoolRef:
    """Return the propositional z3 formula for one English rule or fact of a puzzle. "Every zorb is
    red." gives `zorb → red`, and "Leo is a zorb." gives `zorb`.

    Raises `ValueError` for a sentence in none of the forms that the puzzles use.
    """
    if rule := _RULE.fullmatch(sentence):
        return z3.Implies(z3.Bool(rule[1]), z3.Bool(rule[2]))
    if fact := _FACT.fullmatch(sentence):
        return z3.Not(z3.Bool(fact[2])) if fact[1] else z3.Bool(fact[2])
    raise ValueError(f"Cannot read this sentence of a puzzle: {sentence}")


def _proved(puzzle: str) -> Iterator[str]:
    """Return an iterator over those of a puzzle's two options that z3 can prove from its text.

    Raises `ValueError` if a sentence before the question is in none of the forms that the puzzles
    use.
    """
    *sentences, question = re.split(r"(?<=\.) ", puzzle)
    solver, operators = z3.SimpleSolver(), dict[str, Callable[..., z3.BoolRef]]()
    for sentence in sentences:
        if defined := _DEFINITION.fullmatch(sentence):
            operators[defined[1]] = z3.Or if "one" in defined[2] else z3.And
        elif rule := _OPERATOR_RULE.fullmatch(sentence):
            statement = operators[rule[2]](z3.Bool(rule[1]), z3.Bool(rule[3]))
            solver.add(z3.Implies(statement, z3.Bool(rule[4])))
        elif sentence not in _SETTING:
            solver.add(_premise(sentence))
    options = _OPTIONS.findall(question)[0]
    return (option for option in options if solver.check(z3.Not(z3.Bool(option))) == z3.unsat)


def check(text: str, answer: str) -> None:
    """Raise `ValueError` unless `answer` is the only option that z3 can prove from a puzzle's text.

    A solved example before the puzzle is checked against its own stated answer. A student's
    reasoning after it is no premise, and is not read.
    """
    puzzles = re.findall(r"(?m)^[^:\n]+: (.*\?)$", text)
    answers = [*re.findall(rf"(?m)^{ANSWER_CUE} (\w+)$", text), answer]
    for puzzle, said in zip(puzzles, answers, strict=True):
        if (proved := list(_proved(puzzle))) != [said]:
            raise ValueError(f"This puzzle proves {proved}, and not {said}: {puzzle}")
