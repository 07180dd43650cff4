"""Prove a puzzle's answer from its text alone, so that a slip in a wording cannot go unseen.

Each puzzle is about one individual, so "Leo is a tove" is the proposition `tove`.
"""

import re
from collections.abc import Callable, Iterator

import z3

_IS = r"is (?:always )?(?:a )?"
_RULES = [
    re.compile(pattern)
    for pattern in (
        rf"(?:Every|Any) (?P<given>\w+) {_IS}(?P<follows>\w+)\.",
        rf"(?:If something|Whenever a thing) {_IS}(?P<given>\w+), it {_IS}(?P<follows>\w+)\.",
        rf"(?:Something|A thing) {_IS}(?P<follows>\w+) (?:if|whenever) it {_IS}(?P<given>\w+)\.",
    )
]
_EXCLUSION = re.compile(r"No (\w+) is (\w+)\.")
_FACT = re.compile(r"\w+ (?:is|sees|finds) (not )?(?:a )?(\w+)\.")
_DEFINITION = re.compile(
    r'(?:Here, a statement with|We define "X) (\w+) .*?'
    r"(both parts|X and Y both|at least one|one or both) .*\."
)
_SETTING = ("This is a story.", "Imagine another world.")
_STATEMENT = re.compile(r'"\w+ is (\w+) (\w+) \w+ is (\w+)"\?')
_OPTIONS = re.compile(r": (\w+) or (\w+)\?")


def _premise(sentence: str) -> z3.BoolRef:
    """Return the propositional z3 formula for one English rule or fact of a puzzle. "Every tove is
    red." gives `tove → red`, and "Leo is a tove." gives `tove`.

    Raises `ValueError` for a sentence in none of the forms that the puzzles use.
    """
    if rule := next(filter(None, (form.fullmatch(sentence) for form in _RULES)), None):
        return z3.Implies(z3.Bool(rule["given"]), z3.Bool(rule["follows"]))
    if found := _EXCLUSION.fullmatch(sentence):
        return z3.Implies(z3.Bool(found[1]), z3.Not(z3.Bool(found[2])))
    if found := _FACT.fullmatch(sentence):
        return z3.Not(z3.Bool(found[2])) if found[1] else z3.Bool(found[2])
    raise ValueError(f"Cannot read this sentence of a puzzle: {sentence}")


def _proved(puzzle: str) -> Iterator[str]:
    """Return an iterator over those of a puzzle's two options that z3 can prove from its English
    text. The options are two adjectives, or "true" and "false".

    Raises `ValueError` if a sentence before the question is in none of the forms that the puzzles
    use.
    """
    *sentences, question = re.split(r"(?<=\.) ", puzzle)
    solver, operators = z3.SimpleSolver(), dict[str, Callable[..., z3.BoolRef]]()
    for sentence in sentences:
        if defined := _DEFINITION.fullmatch(sentence):
            operators[defined[1]] = z3.Or if "one" in defined[2] else z3.And
        elif sentence not in _SETTING:
            solver.add(_premise(sentence))
    if statement := _STATEMENT.search(question):
        holds = operators[statement[2]](z3.Bool(statement[1]), z3.Bool(statement[3]))
        meanings = {"true": holds, "false": z3.Not(holds)}
    else:
        meanings = {option: z3.Bool(option) for option in _OPTIONS.findall(question)[0]}
    return (option for option, it in meanings.items() if solver.check(z3.Not(it)) == z3.unsat)


def check(text: str, answer: str) -> None:
    """Raise `ValueError` unless `answer` is the only option that z3 can prove from a puzzle's text.

    A solved example before the puzzle is checked against its own stated answer.
    """
    lines = [line.partition(": ")[2] for line in text.split("\n") if ": " in line]
    for puzzle, said in zip(lines[::2], [*lines[1::2], answer], strict=True):
        if (proved := list(_proved(puzzle))) != [said]:
            raise ValueError(f"This puzzle proves {proved}, and not {said}: {puzzle}")
