"""Add distractors to EntailmentBank's examples: irrelevant facts that make the wrong options look
as well supported as the right one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from heapq import nlargest, nsmallest
from itertools import islice

from mimicry.core.paths import RESOURCES
from mimicry.core.records import Card, Example, Pool
from mimicry.core.seeding import digest, stream
from mimicry.data.shortcuts import (
    Bag,
    bag,
    best_premise_likeness,
    likeness,
    pair_share,
    repeats,
    run_share,
    topic_share,
    topic_words,
)
from mimicry.data.sources.entailment_bank import (
    RESTATES,
    WRONG_OPTIONS,
    restates,
    wrong_conclusions,
)

FACTS = 6  # The most distractors that an example gets.
CANDIDATES = 80  # How many conclusions are tried as wrong options, and how many facts for each.
TELLING = 0.7  # One fact with this share of a statement's topic words tends to imply it.
LEAD = 0.15  # By how much a wrong option aims to beat the right one, on measures from 0 to 1.
LENGTH_COST = 0.015  # The cost of each word by which an option misses its target length.
# The target length is the answer's plus a random number of words in this range. It leans short,
# because conclusions that share many words with the premises tend to be long.
LENGTH_OFFSETS = (-5, 3)
# The cost of each earlier use. Without it, a few conclusions would be wrong options in most items.
REUSE_COST = 0.02


def _scaled_repeats(option: Bag, given: Sequence[Bag]) -> float:
    """Return the number of content words that an option shares with each premise, summed over the
    premises and divided by 20, so that three words equal `LEAD`.
    """
    return repeats(option, given) / 20


_WEIGHTS = {
    topic_share: 2,
    pair_share: 1,
    run_share: 2,
    best_premise_likeness: 1,
    _scaled_repeats: 1,
}


def _most_like(option: str, facts: Sequence[str]) -> list[str]:
    """Return the `CANDIDATES` facts whose content words have the highest Jaccard similarity to an
    option's, the most similar first.
    """
    return nlargest(CANDIDATES, facts, key=lambda fact: likeness(bag(fact), bag(option)))


def _tells(fact: str, statement: str) -> bool:
    """Return whether a fact holds at least the share `TELLING` of a statement's content words,
    general ones such as "can" aside, and so is likely to imply the statement.
    """
    return topic_share(bag(statement), [bag(fact)]) >= TELLING


@cache
def _implied_digests() -> set[str]:
    """Return the set of short hashes, read from a shipped file, of the EntailmentBank conclusions
    that other facts paraphrase, which are therefore never used as wrong options.
    """
    lines = (RESOURCES / "implied_conclusions.txt").read_text(encoding="utf-8").splitlines()
    return {line for line in lines if not line.startswith("#")}


class _Split:
    """An index of one split of EntailmentBank, whose proofs supply wrong options and whose premises
    supply distractors.
    """

    def __init__(self, proofs: Sequence[Example]):
        facts = sorted({premise for proof in proofs for premise in proof.given})
        self.offered = [p for p in proofs if digest(p.answer)[:12] not in _implied_digests()]
        self.uses: Counter[str] = Counter()  # How often each conclusion was a wrong option.
        self._facts_like = cache(lambda option: _most_like(option, facts))
        self._proofs = proofs
        self._facts_with: dict[str, set[str]] = defaultdict(set)
        for fact in facts:
            for word in bag(fact).words:
                self._facts_with[word].add(fact)
        self._restating = cache(lambda text: {f for f in self._near(text) if restates(f, text)})
        self._telling = cache(lambda text: {f for f in self._near(text) if _tells(f, text)})
        self._proving = cache(self._facts_proving)

    def _near(self, text: str) -> set[str]:
        """Return the set of this split's premises that share a content word with a text, general
        ones such as "can" aside. Comparing it with only these is far quicker than with all.
        """
        return set().union(*(self._facts_with[word] for word in topic_words(bag(text))))

    def _facts_proving(self, option: str) -> set[str]:
        """Return the set of this split's premises that could help to prove an option: those that,
        judged by word overlap, restate or imply it or any statement of a proof of it.

        A fact that gives only part of a proof counts, because the rest is often common knowledge.
        """
        statements = {option}
        for proof in self._proofs:
            if restates(proof.answer, option):
                statements.update(proof.given, (step.statement for step in proof.chain))
        return set().union(*map(self._restating, statements), *map(self._telling, statements))

    def safe_facts(self, example: Example, wrong: Sequence[str]) -> list[str]:
        """Return a list of this split's premises that may be added to an example as distractors,
        which are irrelevant facts.

        They are among those most similar in words to one of the `wrong` options. Judged by word
        overlap, they neither help to prove any of those nor restate a part of the example's own
        proof.
        """
        own = [*example.given, *(step.statement for step in example.chain)]
        barred = set().union(*map(self._restating, own), *map(self._proving, wrong))
        facts = dict.fromkeys(fact for option in wrong for fact in self._facts_like(option))
        return [fact for fact in facts if fact not in barred]


def _wrong_options(example: Example, split: _Split) -> list[str]:
    """Return the texts of up to three conclusions of other proofs in an EntailmentBank split, to be
    an example's wrong options.

    It prefers those that added irrelevant facts can make look as well supported as the answer by
    word overlap, that are about as long, and that have seldom been used.
    """
    answer, given = bag(example.answer), [*map(bag, example.given)]
    # With the answer's exact length as the target, it would rarely be the longest or the shortest.
    length = len(example.answer.split()) + stream("length", example.id).uniform(*LENGTH_OFFSETS)

    def misfit(option: str) -> float:
        """Return a cost for using this conclusion as a wrong option. Lower is better."""
        facts = [*given, *map(bag, split.safe_facts(example, [option]))]
        shortfall = sum(
            max(measure(answer, given) + LEAD - measure(bag(option), facts), 0)
            for measure in (topic_share, run_share, best_premise_likeness)
        )
        off_length = abs(len(option.split()) - length)
        return shortfall + LENGTH_COST * off_length + REUSE_COST * split.uses[option]

    nearest = islice(wrong_conclusions(example, split.offered), CANDIDATES)
    return nsmallest(WRONG_OPTIONS, nearest, key=misfit)


def _disguise(answer: str, wrong: Sequence[str], given: Sequence[str]) -> float:
    """Return a score for how well the premises seem to support the wrong options relative to the
    answer, by word overlap. Higher hides the answer better.
    """
    premises, total = [*map(bag, given)], 0.0
    for measure, weight in _WEIGHTS.items():
        mark = measure(bag(answer), premises)
        total += weight * sum(min(measure(bag(option), premises) - mark, LEAD) for option in wrong)
    return total


def _distracted(examples: Sequence[Example], proofs: Sequence[Example]) -> Iterator[Example]:
    """Yield a copy of each example with new wrong options, and with up to `FACTS` irrelevant facts
    (distractors) shuffled in among its premises. Both come from the examples in `proofs`.

    Each distractor is chosen greedily, as the one that most raises the premises' word overlap with
    the wrong options relative to the answer. Copies of examples that had the same premises share a
    `group`.
    """
    split = _Split(proofs)
    for example in examples:
        wrong = _wrong_options(example, split)
        split.uses.update(wrong)
        given, facts = list(example.given), split.safe_facts(example, wrong)
        while facts and len(given) < len(example.given) + FACTS:
            given.append(max(facts, key=lambda f: _disguise(example.answer, wrong, [*given, f])))
            facts = [fact for fact in facts if not restates(fact, given[-1])]
        random, options = stream("distractors", example.id), [example.answer, *wrong]
        random.shuffle(given)
        random.shuffle(options)
        group = example.content[:16]  # Items that share their own premises are not independent.
        yield replace(example, given=tuple(given), options=tuple(options), group=group)


def _needing_inference(items: Sequence[Example], card: Card) -> list[Example]:
    """Return the items whose answer does not merely restate a premise, and count the others as
    dropped on the data card. An answer restates a premise if their content words have a Jaccard
    similarity of at least `RESTATES`.

    Distractors cannot hide such an answer, because no distractor may restate a wrong option.
    """
    kept = [
        item
        for item in items
        if best_premise_likeness(bag(item.answer), [*map(bag, item.given)]) < RESTATES
    ]
    card.drop("test items: the answer restates a premise", len(items) - len(kept))
    return kept


def with_distractors(kept: Pool, whole: Pool) -> Pool:
    """Return a new `Pool` of the EntailmentBank examples in `kept`, each with irrelevant facts
    (distractors) among its premises and with new wrong options.

    Both are taken from `whole`, which holds the same splits before any example was dropped. Test
    items whose answer restates a premise are left out. The data card of `kept` records all this.
    """
    kept.card.notes.append(
        f"Each example has up to {FACTS} added facts, from other proofs in the same split. They "
        "share words with the wrong options, and no solver checks that they prove none."
    )
    return Pool(
        list(_distracted(_needing_inference(kept.test, kept.card), whole.test)),
        list(_distracted(kept.demonstrations, whole.demonstrations)),
        kept.card,
    )
