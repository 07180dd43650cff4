"""Deal a task's test items across its draws."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, pairwise

from mimicry.core.records import Example
from mimicry.core.seeding import stream


def _deck(groups: Sequence[list[Example]], number: int) -> list[Example]:
    """Return all the items in a random order, seeded by `number`, in which the items of each group
    are evenly spaced.

    Any first few items then come from many groups. Taking one item from each group in turn would
    cover a few more groups, but would favour the items of small groups, and so bias the accuracy.
    """
    random = stream("deal", number)
    places: list[tuple[float, Example]] = []
    for group in groups:
        start, members = random.random(), random.sample(group, len(group))
        places += [((start + rank) / len(group), item) for rank, item in enumerate(members)]
    return [item for _, item in sorted(places, key=lambda place: place[0])]


def deal(items: Sequence[Example], size: int) -> Iterator[list[Example]]:
    """Yield random lists of `size` distinct test items without end, one list for each draw.

    No item is repeated until every item has been used.
    """
    groups: dict[str, list[Example]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.id):
        groups[item.group or item.content].append(item)
    deck: list[Example] = []
    for number in count():
        left_over, fresh = set(deck), _deck(list(groups.values()), number)
        # The hand that spans two decks passes over the items that it already holds.
        hand = deck + [item for item in fresh if item not in left_over][: size - len(deck)]
        taken = set(hand) - left_over
        deck = hand + [item for item in fresh if item not in taken]
        while len(deck) >= size:
            yield deck[:size]
            del deck[:size]


def even_sizes(items: int, hands: int) -> list[int]:
    """Return how many items each of `hands` draws gets, if that many `items` are shared out.

    The sizes differ by one at most. No draw is left empty, so too few items are used again.
    """
    ends = (max(items, hands) * hand // hands for hand in range(hands + 1))
    return [end - start for start, end in pairwise(ends)]


def deal_once(items: Sequence[Example], hands: int) -> Iterator[list[Example]]:
    """Return an iterator over `hands` random lists of test items, one for each draw.

    The lists are of nearly equal size, and use every item once. If there are fewer items than
    `hands`, each list has one item, and the items are used again.
    """
    deck = chain.from_iterable(deal(items, 1))
    return (list(islice(deck, size)) for size in even_sizes(len(items), hands))
