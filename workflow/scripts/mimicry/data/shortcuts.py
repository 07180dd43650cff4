"""Shallow baselines: ways to pick an option without reasoning, and how often each is right.

A measure gives a number to an option, from its text and that of the premises.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from mimicry.core.records import Example
from mimicry.kinds import Kind
from mimicry.text.words import content_words

# Content words that say nothing of a statement's topic.
# fmt: off
_GENERAL = frozenset({
    "and", "as", "at", "by", "can", "for", "from", "has", "have", "if", "in", "into", "it", "its",
    "kind", "on", "or", "something", "then", "to", "when", "will", "with",
})
# fmt: on


class Bag(NamedTuple):
    """A text as a bag of features: its content words, its word bigrams (`pairs`) and its character
    4-grams (`runs`).
    """

    words: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    runs: frozenset[str]
    text: str


@lru_cache(maxsize=8192)
def bag(text: str) -> Bag:
    """Return a `Bag` that holds a text and its sets of content words, bigrams of content words, and
    lower-case character 4-grams.
    """
    found = content_words(text)
    runs = frozenset(text[start : start + 4].lower() for start in range(len(text) - 3))
    return Bag(frozenset(found), frozenset(pairwise(found)), runs, text)


def shared_words(option: Bag, given: Sequence[Bag]) -> int:
    """Return how many of an option's distinct content words occur in some premise."""
    return len(option.words) - new_words(option, given)


def new_words(option: Bag, given: Sequence[Bag]) -> int:
    """Return how many of an option's distinct content words occur in no premise."""
    return len(option.words.difference(*(premise.words for premise in given)))


def word_share(option: Bag, given: Sequence[Bag]) -> float:
    """Return the fraction of an option's content words that occur in some premise."""
    return shared_words(option, given) / max(len(option.words), 1)


def topic_words(text: Bag) -> frozenset[str]:
    """Return the set of content words in a text's `Bag`, less general ones such as "can"."""
    return text.words - _GENERAL


def topic_share(option: Bag, given: Sequence[Bag]) -> float:
    """Return the fraction of an option's content words that occur in some premise, leaving out
    general words such as "can" and "for".
    """
    topic = topic_words(option)
    new = topic.difference(*(premise.words for premise in given))
    return (len(topic) - len(new)) / max(len(topic), 1)


def shared_pairs(option: Bag, given: Sequence[Bag]) -> int:
    """Return how many of an option's word bigrams occur in some premise."""
    return len(option.pairs) - len(option.pairs.difference(*(premise.pairs for premise in given)))


def pair_share(option: Bag, given: Sequence[Bag]) -> float:
    """Return the fraction of an option's word bigrams that occur in some premise."""
    return shared_pairs(option, given) / max(len(option.pairs), 1)


def run_share(option: Bag, given: Sequence[Bag]) -> float:
    """Return the fraction of an option's character 4-grams that occur in some premise."""
    new = option.runs.difference(*(premise.runs for premise in given))
    return (len(option.runs) - len(new)) / max(len(option.runs), 1)


def best_premise_words(option: Bag, given: Sequence[Bag]) -> int:
    """Return the largest number of content words that an option shares with any one premise."""
    return max(len(option.words & premise.words) for premise in given)


def best_premise_share(option: Bag, given: Sequence[Bag]) -> float:
    """Return the largest fraction of an option's content words that any one premise contains."""
    return best_premise_words(option, given) / max(len(option.words), 1)


def likeness(first: Bag, second: Bag) -> float:
    """Return the Jaccard similarity of two texts' sets of content words."""
    shared = len(first.words & second.words)
    return shared / (len(first.words) + len(second.words) - shared) if shared else 0


def best_premise_likeness(option: Bag, given: Sequence[Bag]) -> float:
    """Return the highest Jaccard similarity between the content words of an option and of any one
    premise.
    """
    return max(likeness(option, premise) for premise in given)


def repeats(option: Bag, given: Sequence[Bag]) -> int:
    """Return the number of content words that an option shares with each premise, summed over the
    premises.
    """
    return sum(len(option.words & premise.words) for premise in given)


Measure = Callable[[Bag, Sequence[Bag]], float]

MEASURES: dict[str, Measure] = {
    "Words that are given": shared_words,
    "Share of words that are given": word_share,
    "Share of words that are given, less general ones such as can and for": topic_share,
    "Words that are not given": new_words,
    "Word pairs that are given": shared_pairs,
    "Share of word pairs that are given": pair_share,
    "Share of runs of four characters that are given": run_share,
    "Words in the best single premise": best_premise_words,
    "Share of words in the best single premise": best_premise_share,
    "Likeness to the best single premise (Jaccard)": best_premise_likeness,
    "Words in each premise, summed": repeats,
    "Length in words": lambda option, _: len(option.text.split()),
    "Length in characters": lambda option, _: len(option.text),
}


def credit(example: Example, right: int, measure: Measure, pick: Callable[..., float]) -> float:
    """Return the expected score, from 0 to 1, on one example of picking the option with the highest
    or lowest value of `measure`, a function of an option and the premises.

    `pick` is `max` or `min`, and `right` is the position of the right option. The score is 0 if
    that option lacks the picked value, and otherwise one over the number of options that have it.
    """
    given = [bag(premise) for premise in example.given]
    values = [measure(bag(option), given) for option in example.options]
    return (values[right] == pick(values)) / values.count(pick(values))


def baselines(
    examples: Sequence[Example], kind: Kind, measures: Mapping[str, Measure] = MEASURES
) -> dict[str, tuple[float, float]]:
    """Return a dict from each measure's name to two accuracies on the examples: that of always
    picking the option with the highest value, and that of picking the lowest.

    A measure scores an option by a surface feature, such as its word overlap with the premises.
    Tied options share the credit equally.
    """

    def accuracy(measure: Measure, pick: Callable[..., float]) -> float:
        """Return the mean score of picking the option with the `max` or `min` of a measure."""
        return fmean(credit(e, kind.answers(e).index(e.answer), measure, pick) for e in examples)

    return {name: (accuracy(m, max), accuracy(m, min)) for name, m in measures.items()}
