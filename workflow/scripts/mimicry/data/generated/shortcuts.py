"""Shallow baselines for generated entailment, which pick an option without applying the rules'
"and" and "or" rightly.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from mimicry.data.shortcuts import Bag, Measure


class _Rule(NamedTuple):
    """A premise of the form "If `first` `word` `second`, then `conclusion`", where the word is
    "and" or "or".
    """

    first: str
    word: str
    second: str
    conclusion: str

    def matches(self, known: set[str]) -> list[bool]:
        """Return, for each of the rule's two clauses, whether it is among the known statements."""
        return [self.first in known, self.second in known]


def _read(given: Sequence[Bag]) -> tuple[set[str], list[_Rule]]:
    """Split English premises at their full stops, and return the set of all the resulting strings
    and a list of the `_Rule`s among them.

    `given` holds each premise as a `Bag`, of which only the text is used. Only a sentence of the
    form "If A and B, then C" or "If A or B, then C" is read as a rule. One with a single condition
    is not.
    """
    premises = [text.strip() for bag in given for text in bag.text.split(".")]
    found = (re.fullmatch(r"If (.*) (and|or) (.*), then (.*)", text) for text in premises)
    return set(premises), [_Rule(*rule.groups()) for rule in found if rule]


def _of_its_rule(
    measure: Callable[[_Rule, set[str]], float], with_conclusions: bool = False
) -> Measure:
    """Return a function that scores an option, given the premises, with the highest value of
    `measure` among the if-then rules that conclude that option, or with -1 if none does.

    `measure` is called with a rule and the set of known statements, which are the premises'
    sentences. With `with_conclusions`, every rule's conclusion counts as known too.
    """

    def of_option(option: Bag, given: Sequence[Bag]) -> float:
        """Return the measure's highest value among the rules that conclude the option, or -1."""
        facts, rules = _read(given)
        known = facts | {rule.conclusion for rule in rules if with_conclusions}
        return max((measure(r, known) for r in rules if r.conclusion == option.text), default=-1)

    return of_option


def _derived(join: Callable[[Iterable[bool]], bool], option: Bag, given: Sequence[Bag]) -> float:
    """Return whether an option follows from the English premises, `given`, by forward chaining if
    every two-clause rule is read with the same connective, whichever it really has: "and" if `join`
    is `all`, and "or" if it is `any`.
    """
    known, rules = _read(given)
    for _ in rules:
        known |= {rule.conclusion for rule in rules if join(rule.matches(known))}
    return option.text in known


RULE_MEASURES: dict[str, Measure] = {
    "Clauses of its rule that are facts": _of_its_rule(
        lambda rule, facts: sum(rule.matches(facts))
    ),
    "Clauses of its rule that are facts or conclusions": _of_its_rule(
        lambda rule, known: sum(rule.matches(known)), with_conclusions=True
    ),
    "Its rule has just one clause that is a fact": _of_its_rule(
        lambda rule, facts: sum(rule.matches(facts)) == 1
    ),
    'Its rule has "or"': _of_its_rule(lambda rule, _: rule.word == "or"),
    'It follows if every connective is "and"': partial(_derived, all),
    'It follows if every connective is "or"': partial(_derived, any),
}
