"""What each draw takes from a task's pool: demonstrations, donors and test items."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import count, islice
from math import comb
from typing import NamedTuple

from mimicry.core.errors import StudyError
from mimicry.core.records import Example, Pool
from mimicry.core.seeding import digest
from mimicry.kinds import KINDS
from mimicry.prompts.dealing import deal, deal_once
from mimicry.settings import Task

_CANDIDATES = 128  # Twice the most shots that a config may ask for.

Shown = Counter[frozenset[str]]  # How many draws began with each set of demonstrations.


class Draw(NamedTuple):
    """One random choice from a task's examples: the demonstrations to show, the donors of in-domain
    text, and the test items to ask.
    """

    number: int
    demonstrations: list[Example]
    donors: list[Example]
    items: list[Example]


def _shuffled(examples: list[Example], *purpose: object) -> list[Example]:
    """Return the examples in a pseudo-random order that `purpose` seeds.

    Each example's rank comes from its own hash, so the order does not depend on the order or the
    length of the file.
    """
    return sorted(examples, key=lambda example: digest(purpose, example.id))


def _spread(candidates: list[Example], kind: str, shots: int, shown: Shown) -> list[Example]:
    """Return `shots` demonstrations, picked one at a time from the candidates.

    Each pick prefers a set of demonstrations that earlier draws showed least, then a position of
    the right answer that this draw has used least, and then the earliest candidate. `shown` counts
    how many draws began with each set of ids, and is updated after every pick.
    """
    by_id = {example.id: example for example in candidates}
    positions = {
        name: KINDS[kind].answers(example).index(example.answer) if example.options else 0
        for name, example in by_id.items()
    }
    chosen: list[str] = []
    used: Counter[int] = Counter()
    for _ in range(shots):
        best = min(positions, key=lambda n: (shown[frozenset([*chosen, n])], used[positions[n]]))
        chosen.append(best)
        used[positions.pop(best)] += 1
        shown[frozenset(chosen)] += 1
    return [by_id[name] for name in chosen]


def _check_demonstrations(pool: Pool, task: Task, shots: int, needs_donors: bool) -> None:
    """Raise `StudyError` if the pool has under `shots` demonstrations, or under twice as many
    if `needs_donors`.
    """
    needed = 2 * shots if needs_donors else shots
    if len(pool.demonstrations) < needed:
        roles = f"{shots} to show and {shots} as donors" if needs_donors else "one for each shot"
        raise StudyError(
            f"Task {task.name} has {len(pool.demonstrations)} usable demonstrations, and {needed} "
            f"are needed: {roles}. Add more, lower `shots`, or raise `max_demonstration_words`."
        )


def _too_few_sets(pool: Pool, task: Task, shots: int, draws: int, distinct: int) -> StudyError:
    """Return the error for a task with too few demonstrations to give every draw a different set,
    which says about how many it needs.
    """
    usable = len(pool.demonstrations)
    # Sets are built one demonstration at a time, which cannot reach every set. Hence the margin.
    needed = next(size for size in count(usable + 1) if comb(size, shots) >= draws * shots)
    return StudyError(
        f"Task {task.name} has {usable} usable demonstrations, too few to give each of {draws} "
        f"draws its own set of {shots}. It needs about {needed}. Add more, change `shots`, "
        f"or lower `draws` to {distinct}."
    )


def _hands(pool: Pool, task: Task, draws: int) -> Iterator[list[Example]]:
    """Return an iterator over each draw's list of test items, in turn. It may be endless.

    A generated task has its own items for each draw. Any other task's items are dealt out at
    random: `task.items` to a draw, or all of them once if that is not set. Raises `StudyError` if
    `task.items` is more than the pool has.
    """
    if pool.test[0].seed is not None:  # The generator made each draw its own.
        hands: dict[int | None, list[Example]] = defaultdict(list)
        for example in pool.test:
            hands[example.seed].append(example)
        return (_shuffled(hands[number], "items", number) for number in range(draws))
    if task.items is None:
        return deal_once(pool.test, draws)
    if task.items > len(pool.test):
        raise StudyError(
            f"Task {task.name} asks for {task.items} items in each draw, and has {len(pool.test)}. "
            "Lower `items`, or leave it out to deal them all once."
        )
    return deal(pool.test, task.items)


def sample_draws(
    pool: Pool, task: Task, draws: int, shots: Collection[int], needs_donors: bool
) -> Iterator[Draw]:
    """Yield each draw of a task, with its demonstrations, donors and test items.

    No two draws have the same set of demonstrations at any number of shots, and a test item recurs
    only after all have been used. Raises `StudyError` if the task has too few examples for that.
    """
    most = max(shots)
    _check_demonstrations(pool, task, most, needs_donors)
    shown: Shown = Counter()
    for number, items in enumerate(islice(_hands(pool, task, draws), draws)):
        examples = _shuffled(pool.demonstrations, "demonstrations", number)
        candidates = examples[:_CANDIDATES]
        # Half are set aside whatever `shots` is, so that the donors do not depend on it.
        chosen = _spread(candidates, task.kind, max(most, len(candidates) // 2), shown)
        for size in sorted(shots):
            if shown[frozenset(example.id for example in chosen[:size])] > 1:
                raise _too_few_sets(pool, task, size, draws, distinct=number)
        taken = set(chosen)
        yield Draw(number, chosen[:most], [e for e in examples if e not in taken], items)
