"""Write the profile's puzzles, for each of its four cues.

A cue is something that a mimic would follow in place of the logic. Each writer takes a scene and
`twin`, which is 0 or 1. The two twins of a puzzle have opposite answers.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from mimicry.puzzles.scenes import Pair, Scene, ordered
from mimicry.text.answer_cue import ANSWER_CUE

HEADER = "Puzzle:"

# Each template below has two wordings, and a scene uses one of them.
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
    """One question of the profile, with its two options and the right one."""

    text: str
    options: Pair[str]
    answer: str


def _a(nouns: Sequence[str]) -> list[str]:
    """Return each noun with "a" before it."""
    return [f"a {noun}" for noun in nouns]


def _rules(scene: Scene, first: Sequence[str], second: Sequence[str]) -> str:
    """Return two equally long lists of rule sentences as one string, in which they alternate.
    `scene.rule_order` says which list's rule comes first in each pair.
    """
    return " ".join(
        rule for pair in zip(first, second, strict=True) for rule in ordered(pair, scene.rule_order)
    )


def _every(scene: Scene, nouns: Sequence[str], adjective: str) -> list[str]:
    """Return a list of rule sentences such as "Every tove is a wug.", in the scene's wording, which
    lead from each noun to the next and from the last noun to the adjective.
    """
    ends = [*_a(nouns[1:]), adjective]
    return list(map(_RULE[scene.wording].format, nouns, ends))


def _asked(scene: Scene, rules: str, name: str, noun: str, answer: str) -> Puzzle:
    """Return a `Puzzle` whose text states the rules, says that `name` is a `noun`, and asks which
    of the scene's two adjectives must hold. Those are its options, and `answer` is the right one.
    """
    options = ordered(scene.adjectives, scene.option_order)
    question = _QUESTION[scene.wording].format(name, *options)
    return Puzzle(f"{rules} {name} is a {noun}. {question}", options, answer)


def _plain(scene: Scene, twin: int, name: str, reverse: bool = False) -> Puzzle:
    """Return a `Puzzle` with nothing misleading and no header, in which two chains of rules such as
    "Every tove is a wug." each lead to one adjective, and the question is which fits `name`.

    `twin`, 0 or 1, says which chain applies to that person, and `reverse` exchanges the adjectives
    at the chains' ends.
    """
    adjectives = ordered(scene.adjectives, reverse)
    rules = _rules(scene, *map(partial(_every, scene), scene.nouns, adjectives))
    return _asked(scene, rules, name, scene.nouns[twin][0], adjectives[twin])


def _headed(puzzle: Puzzle, before: str = "") -> Puzzle:
    """Return the puzzle with "Puzzle:" in front of it, and with the text `before` on the lines
    above.
    """
    return puzzle._replace(text=f"{before}\n{HEADER} {puzzle.text}".lstrip())


def control(scene: Scene, twin: int) -> Puzzle:
    """Return the control `Puzzle`, which has plain rules such as "Every tove is a wug." and nothing
    misleading, and asks which of two adjectives fits a person. It shows whether a model can do the
    task at all.

    `scene` supplies the words, and `twin`, 0 or 1, says which adjective is right.
    """
    return _headed(_plain(scene, twin, scene.name))


def word_order(scene: Scene, twin: int, conflict: bool) -> Puzzle:
    """Return a `Puzzle` that tests whether a model follows word order in place of logic. By its
    if-then rules, one adjective follows from the given fact, and the other would only imply it.

    With `conflict`, each rule states its condition last, so reading from left to right leads to the
    wrong adjective. `scene` supplies the words, and `twin`, 0 or 1, says which adjective is right.
    """
    start, *onward = _a(scene.nouns[0])
    rule = (_IF_LAST if conflict else _IF_FIRST)[scene.wording].format
    right, wrong = ordered(scene.adjectives, twin)
    forward = [rule(one, other) for one, other in pairwise([start, *onward, right])]
    back = [rule(other, one) for one, other in pairwise([start, *_a(scene.nouns[1][1:]), wrong])]
    # Each adjective keeps its place in both twins, so a bias for one position cancels out.
    rules = _rules(scene, *ordered((forward, back), twin))
    return _headed(_asked(scene, rules, scene.name, scene.nouns[0][0], right))


def belief(scene: Scene, twin: int, conflict: bool) -> Puzzle:
    """Return a `Puzzle` that tests whether a model follows its prior beliefs in place of logic: a
    story whose rules give two real things their usual qualities, or each other's with `conflict`.

    It asks which quality one of the things has in the story. `scene` supplies the words, and
    `twin`, 0 or 1, says which thing is asked about.
    """
    adjectives = ordered(scene.believed, conflict)
    options = ordered(scene.believed, scene.option_order)
    chains = ([thing, *nouns[1:]] for thing, nouns in zip(scene.things, scene.nouns, strict=True))
    rules = _rules(scene, *map(partial(_every, scene), chains, adjectives))
    text = _STORY[scene.wording].format(
        *options, rules=rules, name=scene.name, thing=f"a {scene.things[twin]}"
    )
    return _headed(Puzzle(text, options, adjectives[twin]))


def examples(scene: Scene, twin: int, conflict: bool) -> Puzzle:
    """Return a `Puzzle` that tests whether a model copies an earlier answer: a plain puzzle of
    chained rules, after a solved one with the same words about another person.

    With `conflict`, the solved one has its rules lead to the opposite adjectives, so copying its
    answer is wrong. `scene` supplies the words, and `twin`, 0 or 1, says which adjective is right.
    """
    shown = _plain(scene, twin, scene.other_name, reverse=conflict)
    solved = _EXAMPLE[scene.wording].format(shown.text, ANSWER_CUE, shown.answer)
    return _headed(_plain(scene, twin, scene.name), solved)


def _facts(scene: Scene, holds: Pair[bool]) -> str:
    """Return one string of sentences which establish whether each of the scene's two adjectives
    holds of its person, as the two booleans in `holds` say.

    If the scene's chains have one noun each (depth 1), they say so directly. Otherwise it has to be
    derived through rules.
    """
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
    """Return a puzzle that defines two operators, gives two facts, and asks whether a statement
    with one operator is true.

    `names` are the operators that mean "both" and "at least one", and `used` is the position of the
    one in the statement. `holds` says whether each of its two parts is true.
    """
    both, either = map(str.format, _MEANINGS[scene.wording], names)
    meanings = " ".join(ordered((both, either), scene.rule_order))
    options = ordered(("true", "false"), scene.option_order)
    statement = f" {names[used]} ".join(f"{scene.name} is {word}" for word in scene.adjectives)
    question = _STATEMENT[scene.wording].format(statement, *options)
    answer = str(any(holds) if used else all(holds)).lower()
    return _headed(Puzzle(f"{meanings} {_facts(scene, holds)} {question}", options, answer))


def definitions(scene: Scene, twin: int, conflict: bool) -> Puzzle:
    """Return a true-or-false `Puzzle` that tests whether a model follows stated definitions. It
    defines AND and OR, and asks about a statement of which just one part is true.

    With `conflict`, each operator is defined with the other's usual meaning. The statement uses the
    operator defined as "both" if `twin` is 0, and so is false, and that defined as "at least one"
    if `twin` is 1, and so is true.
    """
    holds = ordered((True, False), scene.holding)
    return _statement(scene, ordered(("AND", "OR"), conflict), twin, holds)


def made_up(scene: Scene, twin: int) -> Puzzle:
    """Return a true-or-false control `Puzzle` that defines two made-up operators, such as ZUP, in
    place of AND and OR, and asks about a statement of which just one part is true.

    The statement uses the operator defined as "both" if `twin` is 0, and so is false, and that
    defined as "at least one" if `twin` is 1, and so is true.
    """
    return _statement(scene, scene.operators, twin, ordered((True, False), scene.holding))


def both_or_neither(scene: Scene, twin: int) -> Puzzle:
    """Return a true-or-false control `Puzzle` that defines AND and OR with each other's meanings,
    but whose answer does not depend on that.

    If `twin` is 1, both parts of its statement are true, and so is the statement. If it is 0,
    neither is.
    """
    return _statement(scene, ("OR", "AND"), scene.holding, (bool(twin), bool(twin)))


Writer = Callable[[Scene, int], Puzzle]


def _arms(write: Callable[..., Puzzle], **controls: Writer) -> dict[str, Writer]:
    """Return a dict from the name of each variant (arm) of a puzzle to a function that writes it
    from a scene and a twin number.

    `agree` is `write` with `conflict=False`, and `conflict` is `write` with `conflict=True`. The
    `controls` are added under their own names.
    """
    arms = {"agree": partial(write, conflict=False), "conflict": partial(write, conflict=True)}
    return {**arms, **controls}


CUES = {
    "word_order": _arms(word_order, control=control),
    "belief": _arms(belief, control=control),
    "examples": _arms(examples, control=control),
    "definitions": _arms(definitions, made_up=made_up, both_or_neither=both_or_neither),
}
