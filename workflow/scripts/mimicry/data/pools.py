"""Load a task's examples, and apply the rules that hold for every source."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module

from mimicry.core.errors import StudyError
from mimicry.core.records import LETTERS, Card, Example, Pool
from mimicry.data.catalog import SOURCES, Request
from mimicry.data.shortcuts import baselines
from mimicry.data.sources.distractors import with_distractors
from mimicry.kinds import KINDS
from mimicry.settings import Task
from mimicry.settings.tasks import EntailmentBankTask

log = logging.getLogger(__name__)


def _has_its_answer_twice(example: Example) -> bool:
    """Return whether the option that an example's answer letter names has the same text as another
    option. It is False if the answer is no option's letter.
    """
    right = dict(zip(LETTERS, example.options, strict=False)).get(example.answer)
    return example.options.count(right) > 1


def _within(cap: int | None, examples: Iterable[Example], role: str, card: Card) -> list[Example]:
    """Return the examples less those that are over `cap` words, list the option of their answer
    letter twice, or repeat an earlier one. A `cap` of None sets no limit.

    Each dropped example is counted on the data card under `role`, a label such as "test items".
    """
    kept: dict[tuple[str, int | None], Example] = {}
    for example in examples:
        if cap is not None and example.word_count > cap:
            card.drop(f"{role}: longer than the cap of {cap} words")
        elif _has_its_answer_twice(example):
            card.drop(f"{role}: has its right option twice")
        elif (example.id, example.seed) in kept:
            card.drop(f"{role}: repeats an earlier row")
        else:
            kept[example.id, example.seed] = example
    return list(kept.values())


def _of_kind(examples: Iterable[Example], kind: str) -> list[Example]:
    """Return copies of the examples with their `kind` field set."""
    return [replace(example, kind=kind) for example in examples]


def load_pool(request: Request[Task]) -> Pool:
    """Load a task's test items and demonstrations from its source, filter them, and return them as
    a `Pool` with its data card filled in.

    Examples that are too long or repeated are dropped with a warning, and so are demonstrations
    that ask the same as a test item. EntailmentBank's examples then get irrelevant premises
    (distractors), if the task wants them. Raises `StudyError` if no test item is left.
    """
    task = request.task
    source = SOURCES[task.source]
    loaded: Pool = (source.own_load or import_module(source.module).load)(request)
    card, kind = loaded.card, KINDS[task.kind]

    test = _within(task.max_item_words or source.max_item_words, loaded.test, "test items", card)
    cap = task.max_demonstration_words or source.max_demonstration_words

    def asks(example: Example) -> tuple[object, ...]:
        """Return a key that is equal for two examples that ask the same question.

        The options are part of the key for a user's data. They are left out for a shipped source,
        whose wrong options we may have chosen ourselves.
        """
        return example.content, () if source.kinds and source.module else example.option_set

    # Test items over the cap count too, so that a new cap moves no demonstration.
    asked = set(map(asks, loaded.test))
    distinct: dict[object, Example] = {}
    for example in _within(cap, loaded.demonstrations, "demonstrations", card):
        if asks(example) in asked:
            card.drop("demonstrations: asks the same as a test item")
        elif distinct.setdefault(asks(example), example) is not example:
            card.drop("demonstrations: asks the same as another demonstration")

    pool = Pool(test, list(distinct.values()), card)
    # Distractors are added last, so that the caps and the search for repeats do not see them.
    if isinstance(task, EntailmentBankTask) and task.distractors:
        pool = with_distractors(pool, loaded)

    card.kept = {"test items": len(pool.test), "demonstrations and donors": len(distinct)}
    card.notes += filter(None, [source.caveat])
    if card.dropped:
        counts = ", ".join(f"{count} ({reason})" for reason, count in card.dropped.items())
        log.warning("Task %s: dropped %s.", task.name, counts)
    if not pool.test:
        raise StudyError(f"Task {task.name} has no test items left. Raise its `max_item_words`.")
    if kind.word_baselines and all(example.given for example in pool.test):
        card.baselines = baselines(pool.test, kind) | card.baselines
    test, shown = (_of_kind(examples, task.kind) for examples in (pool.test, pool.demonstrations))
    return Pool(test, shown, card, kind.lacks(test, shown))
