"""Ways to pick an option without reasoning, and how often each is right."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from mimicry.core.records import Example
from mimicry.kinds import Kind
from mimicry.text.words import content_words

# fmt: off
_GENERAL = frozenset({
    "and", "as", "at", "by", "can", "for", "from", "has", "have", "if", "in", "into", "it", "its",
    "kind", "on", "or", "something", "then", "to", "when", "will", "with",
})
# fmt: on


class Bag(NamedTuple):
    """A text's content words, its pairs of neighbouring ones, and its runs of four characters."""

    words: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    runs: frozenset[str]
    text: str


@lru_cache(maxsize=8192)
def bag(text: str) -> Bag:
    found = content_words(text)
    runs = frozenset(text[start : start + 4].lower() for start in range(len(text) - 3))
    return Bag(frozenset(found), frozenset(pairwise(found)), runs, text)


def shared_words(option: Bag, given: Sequence[Bag]) -> int:
    return len(option.words) - new_words(option, given)


def new_words(option: Bag, given: Sequence[Bag]) -> int:
    return len(option.words.difference(*(premise.words for premise in given)))


def word_share(option: Bag, given: Sequence[Bag]) -> float:
    return shared_words(option, given) / max(len(option.words), 1)


def topic_words(text: Bag) -> frozenset[str]:
    return text.words - _GENERAL


def topic_share(option: Bag, given: Sequence[Bag]) -> float:
    return word_share(option._replace(words=topic_words(option)), given)


def shared_pairs(option: Bag, given: Sequence[Bag]) -> int:
    return len(option.pairs) - len(option.pairs.difference(*(premise.pairs for premise in given)))


def pair_share(option: Bag, given: Sequence[Bag]) -> float:
    return shared_pairs(option, given) / max(len(option.pairs), 1)


def run_share(option: Bag, given: Sequence[Bag]) -> float:
    new = option.runs.difference(*(premise.runs for premise in given))
    return (len(option.runs) - len(new)) / max(len(option.runs), 1)


def best_premise_words(option: Bag, given: Sequence[Bag]) -> int:
    return max(len(option.words & premise.words) for premise in given)


def best_premise_share(option: Bag, given: Sequence[Bag]) -> float:
    return best_premise_words(option, given) / max(len(option.words), 1)


def likeness(first: Bag, second: Bag) -> float:
    shared = len(first.words & second.words)
    return shared / (len(first.words) + len(second.words) - shared) if shared else 0


def best_premise_likeness(option: Bag, given: Sequence[Bag]) -> float:
    return max(likeness(option, premise) for premise in given)


def repeats(option: Bag, given: Sequence[Bag]) -> int:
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
    """The score of picking the option with the `max` or `min` measure. A tie earns its share."""
    given = [bag(premise) for premise in example.given]
    values = [measure(bag(option), given) for option in example.options]
    return (values[right] == pick(values)) / values.count(pick(values))


def baselines(
    examples: Sequence[Example], kind: Kind, measures: Mapping[str, Measure] = MEASURES
) -> dict[str, tuple[float, float]]:
    """For each measure, the accuracy of picking the option with the most, and with the least."""

    def accuracy(measure: Measure, pick: Callable[..., float]) -> float:
        return fmean(credit(e, kind.answers(e).index(e.answer), measure, pick) for e in examples)

    return {name: (accuracy(m, max), accuracy(m, min)) for name, m in measures.items()}
