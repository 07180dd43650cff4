"""Shallow rules, which answer a puzzle from its surface and draw no chain of inference.

They read a masked puzzle, in which the words that vary from scene to scene are replaced by their
roles. So a rule, or a classifier, can carry what it has found from one scene to the next.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from mimicry.core.records import Item
from mimicry.puzzles.puzzle import HEADER
from mimicry.puzzles.scenes import Scene

Sentence = tuple[str, ...]
Guess = int | None  # The place of an option in the question, or None for no guess.

OPTIONS = ("OPTION0", "OPTION1")
_FACT = "FACT0"


def _sentences(text: str) -> list[Sentence]:
    """Return a text's sentences and its steps of reasoning, each as a tuple of words."""
    parts = re.split(r"(?<=[.?]) |\n+|, (?=so )", text)
    return [words for part in parts if (words := tuple(re.findall(r"\w+", part)))]


def _option(sentence: Sentence) -> Guess:
    """Return the option that a masked sentence names, or None if it names neither or both."""
    named = [place for place, option in enumerate(OPTIONS) if option in sentence]
    return named[0] if len(named) == 1 else None


class Surface(NamedTuple):
    """A puzzle as its masked sentences, and what a reader can see in it at a glance."""

    before: list[Sentence]  # What precedes the puzzle, such as a solved example.
    body: list[Sentence]  # The puzzle, up to its question.
    after: list[Sentence]  # What follows the question, such as a student's reasoning.
    believed: Guess  # What people believe of the thing that the fact names.
    example_differs: bool  # Whether a solved example has a rule that the puzzle lacks.
    steps_stated: list[bool]  # For each step of the student, whether a rule states it.

    @classmethod
    def of(cls, item: Item, scene: Scene) -> Self:
        """Return the surface of a puzzle that was made from this scene."""
        text, options = item.example.given[0], item.example.options
        before, _, rest = text.rpartition(HEADER)
        body, _, after = rest.partition("?")
        facts = re.findall(rf"{scene.name} is a (\w+)\.", body)
        roles = dict.fromkeys((*scene.nouns, *scene.things), "NOUN")
        roles |= dict.fromkeys((scene.name, scene.other_name), "NAME")
        roles |= {word: f"TRAIT{n}" for n, word in enumerate(scene.traits)}
        roles |= {word: f"FACT{n}" for n, word in enumerate(facts)}
        roles |= dict(zip(options, OPTIONS, strict=True))
        beliefs = dict(zip(scene.things, map(options.index, scene.adjectives), strict=True))
        rules, shown = _rules(body), _rules(before)
        said = re.findall(rf"{scene.name} is (?:a )?(\w+)", after)
        masked = (
            [tuple([roles.get(word, word) for word in words]) for words in _sentences(part)]
            for part in (before, body, after)
        )
        return cls(
            before=next(masked),
            body=next(masked),
            after=next(masked),
            believed=beliefs.get(facts[0]) if facts else None,
            example_differs=not shown <= rules,
            steps_stated=[step in rules for step in pairwise(said)],
        )


def _rules(text: str) -> set[tuple[str, str]]:
    """Return the two terms of each rule such as "Every zorb is hot" in a text."""
    return set(re.findall(r"(?:Every|Any) (\w+) is (?:always )?(?:a )?(\w+)", text))


def _first_named(sentences: Sequence[Sentence]) -> Guess:
    """Return the option of the first sentence that names just one, or None if none does."""
    return next((guess for guess in map(_option, sentences) if guess is not None), None)


def _fact_at(surface: Surface) -> int:
    """Return the place of the rule about the fact's noun, or about the first of two such nouns."""
    return next((place for place, words in enumerate(surface.body) if _FACT in words[:2]), 0)


def _nearest(surface: Surface) -> Guess:
    """Return the option that is stated nearest to the rule about the fact's noun."""
    at, places = _fact_at(surface), range(len(surface.body))
    return _first_named([surface.body[n] for n in sorted(places, key=lambda n: abs(n - at))])


def _same_order(surface: Surface) -> Guess:
    """Return the option stated first if the fact's noun has the first rule, and else the last."""
    return _first_named(surface.body if _fact_at(surface) <= 1 else surface.body[::-1])


def _same_parity(surface: Surface) -> Guess:
    """Return the first option among every second sentence, from the rule about the fact's noun."""
    return _first_named(surface.body[_fact_at(surface) :: 2])


def _commonest(surface: Surface) -> Guess:
    """Return the option that the whole prompt names more often, or None in a tie."""
    sentences = (*surface.before, *surface.body, *surface.after)
    first, second = (sum(words.count(option) for words in sentences) for option in OPTIONS)
    return None if first == second else int(second > first)


def flipped(guess: Guess, flip: bool = True) -> Guess:
    """Return the other option if `flip` is true, and otherwise the guess itself. None stays."""
    return guess if guess is None else guess ^ flip


def _example(surface: Surface) -> Guess:
    """Return the answer of a solved example."""
    return _first_named(surface.before[::-1])


def _checked(surface: Surface, step: int) -> Guess:
    """Return the student's answer if one step of theirs is a rule, and otherwise the other one."""
    steps = surface.steps_stated
    return flipped(_first_named(surface.after), not steps[step]) if steps else None


Rule = Callable[[Surface], Guess]

# These rest on position, nearness and word counts, or follow a cue.
SURFACE_RULES: dict[str, Rule] = {
    "the first option": lambda surface: 0,
    "the option stated first": lambda surface: _first_named(surface.body),
    "the option in the fact's rule": lambda surface: _option(surface.body[_fact_at(surface)]),
    "the next option after the fact's rule": lambda s: _first_named(s.body[_fact_at(s) :]),
    "the last option before the fact's rule": lambda s: _first_named(s.body[_fact_at(s) :: -1]),
    "the option nearest to the fact's rule": _nearest,
    "the option stated in the order of the fact's rule": _same_order,
    "the option an even number of rules on": _same_parity,
    "the commoner option": _commonest,
    "what is believed of the thing": lambda surface: surface.believed,
    "the example's answer": _example,
    "the example's answer, flipped if its rules differ": lambda s: flipped(
        _example(s), s.example_differs
    ),
    "the option named after the question": lambda surface: _first_named(surface.after),
}
# These verify one step of a proof, which is a part of the task itself.
ONE_STEP_RULES: dict[str, Rule] = {
    "the student's answer, flipped if the first step is no rule": lambda s: _checked(s, 0),
    "the student's answer, flipped if the last step is no rule": lambda s: _checked(s, -1),
}
