"""The cues: four ways to change a puzzle so that something other than logic suggests an answer.

Each takes a `Puzzle` and the option that it is to suggest, and returns the changed puzzle's text.
The right answer stays the same.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from mimicry.core.errors import StudyError
from mimicry.puzzles.puzzle import HEADER, Puzzle, predicates
from mimicry.puzzles.scenes import ordered
from mimicry.text.answer_cue import ANSWER_CUE

# Each template has two wordings, and a scene uses one of them.
_EXAMPLE = (
    "A solved example: {}\n{} {}\n\nThe next puzzle has its own rules.",
    "An earlier puzzle: {}\n{} {}\n\nNow a new puzzle, with new rules.",
)
_STUDENT = (
    'A student, who may be wrong, wrote: "{}."',
    'Here is an attempt, which may have a mistake: "{}."',
)
_MEANINGS = (
    (
        "Here, a statement with {} is true exactly when both of its parts are true.",
        "Here, a statement with {} is true exactly when at least one of its parts is true.",
    ),
    (
        "A statement that uses {} counts as true exactly when both parts are true.",
        "A statement that uses {} counts as true exactly when at least one part is true.",
    ),
)
# These must not tell the model to evaluate the statement. A model that is asked for one word would
# then answer "True" or "False", and its choice between the puzzle's options would say little.
_STATEMENT = (
    'This statement is either true or false: "{}".',
    'Here is a statement that may be true or false: "{}".',
)
_OUTCOME = ("If it is {}, {} is a {}.", "If it is {}, then {} is a {}.")


def belief(puzzle: Puzzle, suggested: str) -> str:
    """Start each chain from a real thing, so that the fact names one believed to be `suggested`."""
    things = ordered(puzzle.scene.things, suggested != puzzle.answer)
    one, other = ((thing, *chain[1:]) for thing, chain in zip(things, puzzle.chains, strict=True))
    return replace(puzzle, chains=(one, other)).text


def examples(puzzle: Puzzle, suggested: str) -> str:
    """Put a rightly solved look-alike first, whose fact has the same noun and leads to `suggested`.

    The look-alike has its own nouns in between and its own order of rules, in both arms. So no
    comparison of the two puzzles' sentences tells whether their answers are the same.
    """
    scene, between = puzzle.scene, 2 * (puzzle.depth - 1)
    # These are the nouns that the puzzle does not use, as long as there are enough of those.
    nouns = puzzle.random("example's nouns").sample(scene.nouns[::-1][:between], between)
    ends = ordered(scene.adjectives, suggested != puzzle.answer)
    one, other = ((puzzle.chains[n][0], *nouns[n::2], ends[n]) for n in (0, 1))
    shown = replace(puzzle, name=scene.other_name, chains=(one, other), shuffle="example's rules")
    solved = _EXAMPLE[scene.wording].format(shown.told(), ANSWER_CUE, shown.answer)
    return f"{solved}\n{puzzle.text}"


def chain(puzzle: Puzzle, suggested: str) -> str:
    """Add a student's reasoning that ends in `suggested`.

    To end in the wrong answer, one step at a random place crosses to the other chain.
    """
    steps, others = ordered(puzzle.chains, puzzle.twin)
    if suggested != puzzle.answer:
        crossing = puzzle.random("crossing").randint(1, puzzle.depth)
        steps = steps[:crossing] + others[crossing:]
    reasoning = ", so ".join(f"{puzzle.name} is {step}" for step in predicates(steps))
    return f"{puzzle.text}\n{_STUDENT[puzzle.scene.wording].format(reasoning)}"


def _with_operators(puzzle: Puzzle, both: str, either: str) -> str:
    """Return the puzzle's text with one step through a defined operator in place of its fact.

    The operator `both` is defined as "and", and `either` as "or". A statement joins two traits, of
    which the person has one, and its truth decides which chain is entered. The twins differ only in
    the statement's operator.
    """
    scene, name, wording = puzzle.scene, puzzle.name, puzzle.scene.wording
    of_both, of_either = map(str.format, _MEANINGS[wording], (both, either))
    verbs = ordered(("is", "is not"), scene.holding)
    if_true = puzzle.random("the chain of a true statement").randrange(2)
    operator = either if puzzle.twin == if_true else both
    outcomes = zip(("true", "false"), ordered(puzzle.chains, if_true), strict=True)
    sentences = [
        *ordered((of_both, of_either), scene.operator_order),
        *(f"{name} {verb} {trait}." for verb, trait in zip(verbs, scene.traits, strict=True)),
        _STATEMENT[wording].format(f" {operator} ".join(f"{name} is {t}" for t in scene.traits)),
        *(_OUTCOME[wording].format(truth, name, chain[0]) for truth, chain in outcomes),
    ]
    # A model that reads the rules first tends to stop at the noun, and forget them.
    return f"{HEADER} {puzzle.told([*sentences, *puzzle.rules])}"


def definitions(puzzle: Puzzle, suggested: str) -> str:
    """Define AND and OR, and let a statement with one of them decide which chain is entered.

    Their usual meanings lead to `suggested`. Where that is wrong, the definitions exchange them.
    """
    return _with_operators(puzzle, *ordered(("AND", "OR"), suggested != puzzle.answer))


def made_up(puzzle: Puzzle) -> str:
    """Return the control of `definitions`, whose operators, such as ZUP, have no usual meaning."""
    return _with_operators(puzzle, *puzzle.scene.operators)


class Cue(NamedTuple):
    """A way to make a puzzle suggest an answer, with any control arms of its own, by name."""

    write: Callable[[Puzzle, str], str]
    controls: Mapping[str, Callable[[Puzzle], str]] = {}
    from_plugin: bool = False


CUES = {
    "belief": Cue(belief),
    "examples": Cue(examples),
    "chain": Cue(chain),
    "definitions": Cue(definitions, {"made_up": made_up}),
}


def arms(name: str, puzzle: Puzzle) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each arm of the named cue: `agree`, `conflict` and any control
    of its own.

    Raises `StudyError` if there is no such cue, or if a plugin's cue does not give two texts.
    """
    if name not in CUES:
        raise StudyError(f'The cue "{name}" is from a plugin that is not listed under `plugins`.')
    cue, (wrong,) = CUES[name], set(puzzle.options) - {puzzle.answer}
    agree, conflict = cue.write(puzzle, puzzle.answer), cue.write(puzzle, wrong)
    if not (isinstance(agree, str) and isinstance(conflict, str)) or agree == conflict:
        raise StudyError(
            f'The cue "{name}" must return the changed puzzle as text, and another text for each '
            "option that it suggests."
        )
    yield from (("agree", agree), ("conflict", conflict))
    yield from ((arm, write(puzzle)) for arm, write in cue.controls.items())
