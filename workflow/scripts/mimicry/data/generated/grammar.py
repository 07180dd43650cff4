"""Generate single examples of each kind from a seeded grammar.

The theorem prover z3 checks each example, from the same English text that a model will see.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from random import Random
from typing import NamedTuple

from mimicry.core.records import LETTERS, Example
from mimicry.kinds.translation import translation_example
from mimicry.logic.english import read
from mimicry.logic.formula import Not, show
from mimicry.logic.solver import Theory
from mimicry.text.chains import Step


class Lexicon(NamedTuple):
    """The names, adjectives and verbs from which generated examples are written."""

    names: Sequence[str]
    adjectives: Sequence[str]
    verbs: Sequence[str]


@dataclass(frozen=True)
class Fact:
    """A simple statement about a person, such as "Ann is not tall" or "Ann helps Ben". `~fact` is
    its negation.
    """

    subject: str
    word: str
    other: str | None = None  # The object, if the word is a verb.
    holds: bool = True

    def __invert__(self) -> "Fact":
        return replace(self, holds=not self.holds)

    @property
    def phrase(self) -> str:
        """The statement without its subject, such as "is not tall" or "helps Ben"."""
        if self.other is None:
            return f"is {self.word}" if self.holds else f"is not {self.word}"
        return f"{self.word}s {self.other}" if self.holds else f"does not {self.word} {self.other}"

    def __str__(self) -> str:
        return f"{self.subject} {self.phrase}"


# An entailment item before it is shuffled: premises, chain, and options with the right one first.
Draft = tuple[list[object], list[Step], list[Fact]]
_AND_SHARE = 0.3  # The share of the rules that apply whose connective is "and".


class World:
    """The random source of one generated example: two people, and facts about them that never reuse
    an adjective or a verb.
    """

    def __init__(self, lexicon: Lexicon, random: Random):
        self.random = random
        self.people = random.sample(lexicon.names, 2)
        self._adjectives = iter(random.sample(lexicon.adjectives, len(lexicon.adjectives)))
        self._verbs = iter(random.sample(lexicon.verbs, len(lexicon.verbs)))

    def coin(self) -> bool:
        """Return True or False at random, with equal probability."""
        return self.random.random() < 0.5

    def quality(self) -> Fact:
        """Return a random `Fact` such as "Ann is tall" or "Ben is not tall", about one of the two
        people and with an adjective that this world has not yet used.
        """
        return Fact(self.random.choice(self.people), next(self._adjectives), holds=self.coin())

    def relation(self) -> Fact:
        """Return a random `Fact` such as "Ann helps Ben" or "Ann does not help Ben", with a verb
        that this world has not yet used. The first of the two people is always its subject.
        """
        return Fact(self.people[0], next(self._verbs), self.people[1], self.coin())

    def shuffled(self, parts: Sequence[object]) -> tuple[str, ...]:
        """Return a tuple of the parts, each converted to a string, in random order."""
        return tuple(map(str, self.random.sample(parts, len(parts))))


def _verify(claim: bool | None, example: Example) -> Example:
    """Return the example if z3's check of it, `claim`, is true. Otherwise the grammar has a bug, so
    raise `AssertionError`.
    """
    if not claim:
        raise AssertionError(f"z3 rejects a generated example: {example}")
    return example


def _minimal_pairs(world: World) -> list[Fact]:
    """Return four `Fact`s to serve as an item's options: a random fact, the same fact with the two
    people exchanged, and the negation of each.

    They form a square, so that no option stands out as the one from which the others were made.
    """
    if world.coin():
        first = world.relation()
        other = replace(first, subject=world.people[1], other=world.people[0])
    else:
        first = replace(world.quality(), subject=world.people[0])
        other = replace(first, subject=world.people[1])
    return [first, ~other, ~first, other]


def _rule(
    world: World, word: str, grounds: Sequence[Fact], conclusion: Fact
) -> tuple[str, list[Step]]:
    """Return the sentence "If A and B, then C" or "If A or B, then C", and a list of the three
    reasoning `Step`s that apply it: [BECAUSE] A, [AND] or [OR] B, and [INFER] C.

    `word` is "and" or "or". `grounds` are the two facts A and B, which are put in random order.
    """
    first, second = world.shuffled(grounds)
    steps = [Step("BECAUSE", first), Step(word.upper(), second), Step("INFER", str(conclusion))]
    return f"If {first} {word} {second}, then {conclusion}", steps


def _one_rule(world: World, index: int) -> Draft:
    """Return the premises, reasoning steps and four options of the easiest entailment item, which
    has one if-then rule. The right option comes first.

    No premise mentions a wrong option, so copying solves it. `index` is the item's number: if it is
    odd the rule has "and", and if it is even the rule has "or".
    """
    options = [world.quality() for _ in range(4)]
    word, grounds = "and" if index % 2 else "or", [world.quality(), world.quality()]
    rule, chain = _rule(world, word, grounds, options[0])
    return [*grounds[: 2 if word == "and" else 1], rule], chain, options


def _with_decoys(world: World, steps: int) -> Draft:
    """Return the premises, reasoning steps and four options of an entailment item whose proof
    applies `steps` if-then rules in a row. The right option comes first.

    At each step one rule applies, among decoy rules that do not apply but match the facts about as
    well. An "or" rule that applies has one true clause, and so has an "and" rule that does not, so
    only the connective tells them apart. An "and" rule that applies can be found by counting true
    clauses, so such rules are made rarer. Every option has a rule, and two of those four rules have
    each connective.
    """
    options, facts = _minimal_pairs(world), [world.quality() for _ in range(4)]
    premises, chain = list[object](facts), list[Step]()
    derived: list[Fact] = []  # The last step's conclusion, and its decoy's.
    for step in range(1, steps + 1):
        conclusions = options if step == steps else [world.quality(), world.quality()]
        is_and = world.random.random() < _AND_SHARE
        # Each rule's connective, and whether each of its two clauses is true. The first applies.
        shapes = [
            ("and", True, True) if is_and else ("or", True, False),
            ("and", True, False),
            ("or", False, False),
            ("or", False, False) if is_and else ("and", False, True),
        ]
        pairs = world.random.sample(list(combinations(facts, 2)), len(conclusions))
        for conclusion, (word, *truths), pair in zip(conclusions, shapes, pairs, strict=False):
            clauses = zip(world.random.sample(pair, 2), truths, strict=True)
            grounds = [fact if true else ~fact for fact, true in clauses]
            if derived:
                grounds[0] = derived[0] if truths[0] else derived[1]
            rule, applied = _rule(world, word, grounds, conclusion)
            premises.append(rule)
            chain += applied if conclusion is conclusions[0] else []
        derived = conclusions
    return premises, chain, options


def entailment(world: World, difficulty: int, index: int) -> Example:
    """Return a random multiple-choice `Example`, in which exactly one of four options follows from
    the premises. Its answer is that option's text, and its chain is the proof.

    The proof applies `difficulty` if-then rules, which stand among decoy rules that do not apply.
    At difficulty 0 there is one rule and no decoy, and the parity of `index`, the item's number,
    chooses "and" or "or". Raises `AssertionError` if z3 does not confirm the answer.
    """
    draft = _with_decoys(world, difficulty) if difficulty else _one_rule(world, index)
    premises, chain, (answer, *wrong) = draft
    options = world.shuffled([answer, *wrong])
    example = Example(world.shuffled(premises), str(answer), options=options, chain=tuple(chain))
    theory = Theory(map(read, example.given))
    verdicts = [theory.entails(read(option)) for option in options]
    return _verify(verdicts == [option == example.answer for option in options], example)


def _in_prose(chain: Sequence[Step]) -> Iterator[str]:
    """Yield two plain sentences for each three steps [BECAUSE] A, [AND] or [OR] B, [INFER] C of a
    chain: "It is true that A and B.", or the same with "or", and then "So C."

    Raises `ValueError` if the number of steps is no multiple of three.
    """
    for first, second, conclusion in zip(chain[::3], chain[1::3], chain[2::3], strict=True):
        yield f"It is true that {first.statement} {second.marker.lower()} {second.statement}."
        yield f"So {conclusion.statement}."


def reading(world: World, difficulty: int, index: int) -> Example:
    """Return a random reading-comprehension `Example`. It is the example that `entailment`
    generates from the same arguments, with its premises joined into a passage, the right option's
    letter as its answer, and its proof in plain sentences.
    """
    example = entailment(world, difficulty, index)
    return Example(
        given=(" ".join(f"{premise}." for premise in example.given),),
        question="Which one of the following must be true?",
        options=example.options,
        answer=LETTERS[example.options.index(example.answer)],
        chain=tuple(Step("", sentence) for sentence in _in_prose(example.chain)),
    )


def translation(world: World, difficulty: int, index: int) -> Example:
    """Return a random `Example` that gives an English sentence, and has the sentence's first-order
    formula as its answer.

    The sentence joins two facts with "and" or "or", or begins with "If", "Everyone who" or "Someone
    who". From difficulty 2, the condition in the last three forms has two parts. `index` is unused.
    Raises `AssertionError` unless z3 finds the formula neither a tautology nor a contradiction.
    """
    word = world.random.choice(["and", "or"])
    parts = [world.quality() for _ in range(min(difficulty, 2))]
    outcome = world.relation() if world.coin() else world.quality()
    qualities = f" {word} ".join(part.phrase.removeprefix("is ") for part in parts)
    sentence = world.random.choice(
        [
            f"{parts[0]} {word} {outcome}.",
            f"If {f' {word} '.join(map(str, parts))}, then {outcome}.",
            f"Everyone who is {qualities} {outcome.phrase}.",
            f"Someone who is {qualities} {outcome.phrase}.",
        ]
    )
    meaning = read(sentence)
    example = translation_example(sentence, show(meaning))
    logic = Theory()
    contingent = logic.entails(meaning) is False and logic.entails(Not(meaning)) is False
    return _verify(contingent, example)


# The four matched items: whether the rule's two clauses have the same truth value, and whether the
# answer is yes. Swapping the definitions changes the answer only where the truth values differ.
_CASES = tuple(product(["agree", "differ"], [True, False]))


def connectives(world: World, difficulty: int, index: int) -> Example:
    """Return a random yes-or-no `Example` that asks whether C is true, given the rule "C exactly
    when A [AND] B", or the same with [OR], and facts about A and B. Its `swapped_answer` is the
    answer if [AND] and [OR] exchange their meanings.

    Each level of `difficulty` above 1 adds two irrelevant facts. `index` modulo 4 chooses the case,
    so four consecutive indices, each given an equally seeded `world`, make a matched set. Two of
    the four have the answer yes, and the swap changes the answer of one yes and one no. Raises
    `AssertionError` if z3 does not confirm both answers.
    """
    case, yes = _CASES[index % len(_CASES)]
    first, second, outcome = (replace(world.quality(), holds=True) for _ in range(3))
    operator, first_holds = world.random.choice(["AND", "OR"]), world.coin()
    distractions = [world.quality() for _ in range(2 * (difficulty - 1))]
    if case == "agree":
        facts = [first, second] if yes else [~first, ~second]
    else:
        operator = "OR" if yes else "AND"
        facts = [first, ~second] if first_holds else [~first, second]
    rule = f"{outcome} exactly when {first} [{operator}] {second}"
    answers = ("yes", "no") if yes else ("no", "yes")
    example = Example(
        given=(rule, *world.shuffled([*facts, *distractions])),
        question=f"Is it true that {outcome}?",
        options=("yes", "no"),
        answer=answers[0],
        swapped_answer=answers[case == "differ"],
        chain=(
            Step("BECAUSE", str(facts[0])),
            Step("AND", str(facts[1])),
            Step("INFER", str(outcome if yes else ~outcome)),
        ),
        group=f"{outcome}, {first}, {second}",
    )
    for swapped, answer in ((False, example.answer), (True, example.swapped_answer)):
        theory = Theory(read(premise, swapped) for premise in example.given)
        verdicts = [theory.entails(read(str(fact))) for fact in (outcome, ~outcome)]
        _verify(verdicts == [answer == "yes", answer == "no"], example)
    return example


class Grammar(NamedTuple):
    """The function that generates one kind's examples, and how many of them form a matched set."""

    build: Callable[[World, int, int], Example]
    matched: int = 1  # How many consecutive items are built from the same random choices.


GRAMMARS = {
    "entailment": Grammar(entailment),
    "translation": Grammar(translation),
    "reading": Grammar(reading),
    "connectives": Grammar(connectives, matched=len(_CASES)),
}
