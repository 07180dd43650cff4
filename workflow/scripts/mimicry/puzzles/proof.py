"""Prove a puzzle's answer from its text alone, so that a slip in a wording cannot go unseen.

Each puzzle is about one individual, so "Leo is a zorb" is the proposition `zorb`. It has at most
one quoted statement, whose truth and falsity are the propositions `true` and `false`.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

import z3

from mimicry.text.answer_cue import ANSWER_CUE

_SETTING = ("This is a story.", "Imagine another world.")
_RULE = re.compile(r"(?:Every|Any) (\w+) is (?:always )?(?:a )?(\w+)\.")
_FACT = re.compile(r"\w+ is (not )?(?:a )?(\w+)\.")
_DEFINITION = re.compile(r".* statement .*?([A-Z]{2,}) .* true exactly when (both|at least one) .*")
_STATEMENT = re.compile(r'.* true or false: "\w+ is (\w+) (\w+) \w+ is (\w+)"\.')
_OUTCOME = re.compile(r"If it is (true|false), (?:then )?\w+ is a (\w+)\.")
_OPTIONS = re.compile(r": (\w+) or (\w+)\?")


@cache
def _premise(sentence: str) -> z3.BoolRef:
    """Return the propositional z3 formula for one English rule or fact of a puzzle. "Every zorb is
    red." gives `zorb → red`, and "Leo is a zorb." gives `zorb`.

    Raises `ValueError` for a sentence in none of the forms that the puzzles use.
    """
    if rule := _RULE.fullmatch(sentence) or _OUTCOME.fullmatch(sentence):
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
        elif stated := _STATEMENT.fullmatch(sentence):
            holds = operators[stated[2]](z3.Bool(stated[1]), z3.Bool(stated[3]))
            solver.add(z3.Bool("true") == holds, z3.Bool("false") == z3.Not(holds))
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
