"""EntailmentBank's proofs as multiple-choice questions."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from mimicry.core.files import checksums
from mimicry.core.records import Card, Example, Pool
from mimicry.core.seeding import stream
from mimicry.data.catalog import Request
from mimicry.data.shortcuts import bag, likeness
from mimicry.settings import Task
from mimicry.text.chains import Step

WRONG_OPTIONS = 3
LENGTH_PENALTY = 0.5  # What a word's difference in length costs, in words in common.
RESTATES = 0.6  # Share of words in common at which two statements say the same.

_PROOF_STEP = re.compile(r"(\w+(?: & \w+)*) -> (\w+)")


def _example(row: dict[str, Any]) -> Example:
    """Return one EntailmentBank row as an `Example` without options. Its answer is the row's
    hypothesis, and its chain is the proof, as steps marked BECAUSE, AND and INFER.
    """
    # The row's own `full_text_proof` cites earlier conclusions by label, so build it from `proof`.
    premises = row["meta"]["triples"]
    statements = premises | row["meta"]["intermediate_conclusions"]
    statements["hypothesis"] = row["hypothesis"]
    chain: list[Step] = []
    for grounds, conclusion in _PROOF_STEP.findall(row["proof"]):
        first, *others = (statements[label.strip()] for label in grounds.split("&"))
        chain.append(Step("BECAUSE", first))
        chain += [Step("AND", other) for other in others]
        chain.append(Step("INFER", statements[conclusion]))
    return Example(given=tuple(premises.values()), answer=row["hypothesis"], chain=tuple(chain))


def restates(first: str, second: str) -> bool:
    """Return whether two statements say about the same: one has all the content words of the other,
    or their sets of content words have a Jaccard similarity of at least `RESTATES`.
    """
    one, other = bag(first), bag(second)
    return one.words <= other.words or other.words <= one.words or likeness(one, other) >= RESTATES


def wrong_conclusions(example: Example, proofs: Sequence[Example]) -> Iterator[str]:
    """Yield the texts of the conclusions of other proofs that could be an example's wrong options.
    Those come first that share most words with its premises and are about as long as its answer.

    None restates a statement of the example's proof or an earlier one yielded, and none comes from
    a proof that has half or more of its premises in common with the example.
    """
    premises = bag(" ".join(example.given)).words
    taken = [*example.given, *(step.statement for step in example.chain)]
    length = len(bag(example.answer).words)

    def distance(other: Example) -> tuple[float, str]:
        """Return a sort key that puts first the conclusions which share most words with the
        premises and are about as long as the answer.
        """
        # Words in common alone would favour long options, and the shortest would be right.
        conclusion = bag(other.answer).words
        misfit = abs(len(conclusion) - length)
        return LENGTH_PENALTY * misfit - len(conclusion & premises), other.answer

    for other in sorted(proofs, key=distance):
        # A conclusion drawn from much the same premises is likely to follow from these too.
        alike = 2 * len(set(other.given) & set(example.given)) >= len(other.given)
        if not alike and not any(restates(other.answer, statement) for statement in taken):
            taken.append(other.answer)
            yield other.answer


def _with_options(proofs: Sequence[Example]) -> Iterator[Example]:
    """Yield each proof as a multiple-choice example, whose options are its conclusion and those of
    three other proofs, shuffled.
    """
    for example in proofs:
        options = [example.answer, *islice(wrong_conclusions(example, proofs), WRONG_OPTIONS)]
        stream("options", example.id).shuffle(options)
        yield replace(example, options=tuple(options))


def _read(path: Path) -> list[Example]:
    """Return the proofs in one of EntailmentBank's files, as examples without options."""
    return [_example(json.loads(line)) for line in path.read_bytes().splitlines()]


def load(request: Request[Task]) -> Pool:
    """Return EntailmentBank as a `Pool` of multiple-choice examples, with its data card: test items
    from its test split, and demonstrations from its dev split.

    The wrong options are conclusions of other proofs in the same split. A demonstration that proves
    a test item's conclusion is dropped.
    """
    card = Card(
        title="EntailmentBank",
        origin="github.com/allenai/entailment_bank, task 1: test items from test, "
        "demonstrations from dev",
        licence="Apache-2.0",
        credit="Dalvi et al., EMNLP 2021, Allen Institute for AI",
        checksums=checksums(request.files),
        notes=["The wrong options are conclusions of other proofs in the same split."],
    )
    test, dev = map(_read, request.files)
    tested = {bag(example.answer).words for example in test}
    unseen = [example for example in dev if bag(example.answer).words not in tested]
    card.drop("demonstrations: proves a test item's conclusion", len(dev) - len(unseen))
    return Pool(list(_with_options(test)), list(_with_options(unseen)), card)
