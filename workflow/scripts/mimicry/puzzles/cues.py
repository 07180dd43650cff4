"""The four cues. Each writes a puzzle for one arm of a scene, and for one of its two twins."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from mimicry.puzzles.scenes import Pair, Scene, ordered
from mimicry.text.answer_cue import ANSWER_CUE

HEADER = "Puzzle:"

# Each has two wordings.
_RULE = ("Every {0} is {1}.", "Any {0} is always {1}.")
_IF_FIRST = ("If something is {0}, it is {1}.", "Whenever a thing is {0}, it is {1}.")
_IF_LAST = ("Something is {1} if it is {0}.", "A thing is {1} whenever it is {0}.")
_QUESTION = ("Which must {0} be: {1} or {2}?", "Which word surely fits {0}: {1} or {2}?")
_STORY = (
    "This is a story. {rules} {name} sees {thing}. In the story, which is it: {0} or {1}?",
    "Imagine another world. {rules} {name} finds {thing}. In that world, which is it: {0} or {1}?",
)
_EXAMPLE = (
    "A solved example: {}\n{} {}\n\nThe next puzzle has its own rules.",
    "An earlier puzzle: {}\n{} {}\n\nNow a new puzzle, with new rules.",
)
_MEANINGS = (
    (
        "Here, a statement with {} is true if both parts are true, and otherwise false.",
        "Here, a statement with {} is true if at least one part is true, and otherwise false.",
    ),
    (
        'We define "X {} Y" to be true exactly when X and Y both hold.',
        'We define "X {} Y" to be true exactly when one or both of X and Y hold.',
    ),
)
_STATEMENT = ('Is this {1} or {2}: "{0}"?', 'Which is this statement, {1} or {2}: "{0}"?')


class Puzzle(NamedTuple):
    text: str
    options: Pair[str]
    answer: str


def _a(nouns: Sequence[str]) -> list[str]:
    return [f"a {noun}" for noun in nouns]


def _rules(scene: Scene, first: Sequence[str], second: Sequence[str]) -> str:
    """Two chains of rules, step by step side by side."""
    return " ".join(
        rule for pair in zip(first, second, strict=True) for rule in ordered(pair, scene.rule_order)
    )


def _every(scene: Scene, nouns: Sequence[str], adjective: str) -> list[str]:
    ends = [*_a(nouns[1:]), adjective]
    return list(map(_RULE[scene.wording].format, nouns, ends))


def _asked(scene: Scene, rules: str, name: str, noun: str, answer: str) -> Puzzle:
    options = ordered(scene.adjectives, scene.option_order)
    question = _QUESTION[scene.wording].format(name, *options)
    return Puzzle(f"{rules} {name} is a {noun}. {question}", options, answer)


def _plain(scene: Scene, twin: int, name: str, reverse: bool = False) -> Puzzle:
    adjectives = ordered(scene.adjectives, reverse)
    rules = _rules(scene, *map(partial(_every, scene), scene.nouns, adjectives))
    return _asked(scene, rules, name, scene.nouns[twin][0], adjectives[twin])


def _headed(puzzle: Puzzle, before: str = "") -> Puzzle:
    return puzzle._replace(text=f"{before}\n{HEADER} {puzzle.text}".lstrip())


def control(scene: Scene, twin: int) -> Puzzle:
    return _headed(_plain(scene, twin, scene.name))


def word_order(scene: Scene, twin: int, conflict: bool) -> Puzzle:
    """One adjective follows from the fact, and the fact would follow from the other."""
    start, *onward = _a(scene.nouns[0])
    rule = (_IF_LAST if conflict else _IF_FIRST)[scene.wording].format
    right, wrong = ordered(scene.adjectives, twin)
    forward = [rule(one, other) for one, other in pairwise([start, *onward, right])]
    back = [rule(other, one) for one, other in pairwise([start, *_a(scene.nouns[1][1:]), wrong])]
    # Each adjective keeps its place in both twins, so a liking for a place cancels.
    rules = _rules(scene, *ordered((forward, back), twin))
    return _headed(_asked(scene, rules, scene.name, scene.nouns[0][0], right))


def belief(scene: Scene, twin: int, conflict: bool) -> Puzzle:
    adjectives = ordered(scene.believed, conflict)
    options = ordered(scene.believed, scene.option_order)
    chains = ([thing, *nouns[1:]] for thing, nouns in zip(scene.things, scene.nouns, strict=True))
    rules = _rules(scene, *map(partial(_every, scene), chains, adjectives))
    text = _STORY[scene.wording].format(
        *options, rules=rules, name=scene.name, thing=f"a {scene.things[twin]}"
    )
    return _headed(Puzzle(text, options, adjectives[twin]))


def examples(scene: Scene, twin: int, conflict: bool) -> Puzzle:
    shown = _plain(scene, twin, scene.other_name, reverse=conflict)
    solved = _EXAMPLE[scene.wording].format(shown.text, ANSWER_CUE, shown.answer)
    return _headed(_plain(scene, twin, scene.name), solved)


def _facts(scene: Scene, holds: Pair[bool]) -> str:
    """From depth 2, they have to be derived."""
    nouns, facts = scene.nouns[0][1:], zip(scene.adjectives, holds, strict=True)
    said = [adjective if held else f"not {adjective}" for adjective, held in facts]
    if not nouns:
        return " ".join(f"{scene.name} is {fact}." for fact in said)
    rules = map(_RULE[0].format, nouns, _a(nouns[1:]))
    last = (
        f"{'Every' if held else 'No'} {nouns[-1]} is {adjective}."
        for adjective, held in zip(scene.adjectives, holds, strict=True)
    )
    return " ".join([*rules, *last, f"{scene.name} is a {nouns[0]}."])


def _statement(scene: Scene, names: Pair[str], used: int, holds: Pair[bool]) -> Puzzle:
    """`names` are the operators that mean "both" and "at least one"."""
    both, either = map(str.format, _MEANINGS[scene.wording], names)
    meanings = " ".join(ordered((both, either), scene.rule_order))
    options = ordered(("true", "false"), scene.option_order)
    statement = f" {names[used]} ".join(f"{scene.name} is {word}" for word in scene.adjectives)
    question = _STATEMENT[scene.wording].format(statement, *options)
    answer = str(any(holds) if used else all(holds)).lower()
    return _headed(Puzzle(f"{meanings} {_facts(scene, holds)} {question}", options, answer))


def definitions(scene: Scene, twin: int, conflict: bool) -> Puzzle:
    holds = ordered((True, False), scene.holding)
    return _statement(scene, ordered(("AND", "OR"), conflict), twin, holds)


def made_up(scene: Scene, twin: int) -> Puzzle:
    return _statement(scene, scene.operators, twin, ordered((True, False), scene.holding))


def both_or_neither(scene: Scene, twin: int) -> Puzzle:
    """The definitions are exchanged, and the answer is the same by either."""
    return _statement(scene, ("OR", "AND"), scene.holding, (bool(twin), bool(twin)))


Writer = Callable[[Scene, int], Puzzle]


def _arms(write: Callable[..., Puzzle], **controls: Writer) -> dict[str, Writer]:
    arms = {"agree": partial(write, conflict=False), "conflict": partial(write, conflict=True)}
    return {**arms, **controls}


CUES = {
    "word_order": _arms(word_order, control=control),
    "belief": _arms(belief, control=control),
    "examples": _arms(examples, control=control),
    "definitions": _arms(definitions, made_up=made_up, both_or_neither=both_or_neither),
}
