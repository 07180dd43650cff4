"""Set some of one file's examples aside as demonstrations."""

from collections import defaultdict
from collections.abc import Sequence

from mimicry.core.records import Card, Example, Pool
from mimicry.core.seeding import digest


def split(examples: Sequence[Example], share: float, card: Card) -> Pool:
    """Divide one file's examples into test items and demonstrations, so that about `share` of them
    are demonstrations, and return them as a `Pool`. Hashes decide, so it is repeatable.

    Examples with the same `group`, or with none and the same premises or passage, stay on one side.
    If any example has a reasoning chain, only those with one become demonstrations. The others of
    their group are dropped, and counted on the data card.
    """
    together: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        together[digest("split", example.group or example.given or example.content)].append(example)
    chains = any(example.chain for example in examples)
    pool = Pool([], [], card)
    for _, group in sorted(together.items()):
        usable = [example for example in group if example.chain or not chains]
        if usable and len(pool.demonstrations) < share * len(examples):
            pool.demonstrations.extend(usable)
            card.drop("no chain, and in a demonstration's group", len(group) - len(usable))
        else:
            pool.test.extend(group)
    return pool
