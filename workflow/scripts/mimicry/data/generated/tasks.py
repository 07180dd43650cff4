"""The generated tasks, on which no model can have trained."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import yaml

from mimicry.core.errors import StudyError
from mimicry.core.files import sha256
from mimicry.core.records import Card, Example, Pool
from mimicry.core.seeding import stream
from mimicry.data.catalog import Request
from mimicry.data.generated.grammar import GRAMMARS, Lexicon, World
from mimicry.data.generated.shortcuts import RULE_MEASURES
from mimicry.data.shortcuts import baselines
from mimicry.kinds import KINDS
from mimicry.settings.tasks import GeneratedTask
from mimicry.text.words import listed

DEFAULT_ITEMS = 8  # In each draw.
DEMONSTRATIONS = 128


def _examples(
    task: GeneratedTask, lexicon: Lexicon, purpose: object, seen: set[str]
) -> Iterator[Example]:
    """Yield generated examples without end, taking the task's difficulty levels in turn.

    `purpose` is part of the random seed: "demonstrations", or the number of a draw. `seen` holds
    the content hashes of earlier examples, and gains those of the ones yielded. An example that is
    already in it is skipped, along with any others built from the same random choices (its matched
    set).
    """
    build, matched = GRAMMARS[task.kind]
    for number in count():
        # Each level counts its own examples, since a grammar may alternate by that number.
        turn, place = divmod(number, len(task.difficulty))
        level = task.difficulty[place]
        examples = [
            build(World(lexicon, stream(task.kind, purpose, number)), level, index)
            for index in range(turn * matched, (turn + 1) * matched)
        ]
        contents = {example.content for example in examples}
        if seen.isdisjoint(contents):
            seen |= contents
            yield from examples


def load(request: Request[GeneratedTask]) -> Pool:
    """Return a `Pool` of generated examples, with its data card: 128 demonstrations, and separate
    test items for each of the request's draws (repetitions of the experiment). No example is
    repeated.

    Raises `StudyError` if this kind's items come in matched sets, and the task's `items` is no
    multiple of the size of a set.
    """
    task, (words,) = request.task, request.files
    lexicon = Lexicon(**yaml.safe_load(words.read_bytes()))
    taken: set[str] = set()
    demonstrations = list(islice(_examples(task, lexicon, "demonstrations", taken), DEMONSTRATIONS))
    size, matched = task.items or DEFAULT_ITEMS, GRAMMARS[task.kind].matched
    if size % matched:
        raise StudyError(
            f"Task {task.name} asks for {size} items in each draw, and {task.kind} items come in "
            f"matched sets of {matched}. Set `items` to a multiple of {matched}, such as "
            f"{size + -size % matched}."
        )
    test: list[Example] = []
    for draw in range(request.draws):
        test += (replace(e, seed=draw) for e in islice(_examples(task, lexicon, draw, taken), size))
    card = Card(
        title=f"Generated {task.kind}, difficulty {listed(task.difficulty)}",
        origin="A seeded grammar, checked by z3",
        licence="MIT",
        credit="This project",
        checksums={words.name: sha256(words)},
    )
    if KINDS[task.kind].word_baselines:
        card.baselines = baselines(test, KINDS[task.kind], RULE_MEASURES)
    return Pool(test, demonstrations, card)
