"""Detect a reply that repeats itself in a loop, and so would not end with any token budget."""

from collections.abc import Iterator

# In a loop, a run of `_RUN` words occurs `_TIMES` times. Since its previous occurrence, at least
# the share `_STALE` of the phrases of `_PHRASE` words must be repeats.
_RUN, _TIMES = 32, 3
_PHRASE, _STALE = 8, 2 / 3

Words = tuple[str, ...]


def _runs(text: str, length: int) -> Iterator[Words]:
    """Return an iterator over a text's word n-grams in order, each a tuple of `length` words. Words
    are split at white space.
    """
    words = tuple(text.split())
    return (words[start : start + length] for start in range(len(words) - length + 1))


def loops(reply: str, asked: str = "") -> bool:
    """Return whether a reply is stuck in a loop: a run of 32 words occurs at least three times, and
    at least two thirds of the 8-word phrases since its previous occurrence are repeats.

    Phrases that quote the question, `asked`, are left out of that share. So a reply that keeps
    restating its premises, with something new to say each time, does not count.
    """
    quoted, said = set(_runs(asked, _PHRASE)), set[Words]()
    own = old = 0  # How many phrases so far do not quote the question, and how many of them repeat.
    # For each run: how often it has occurred, and its position, `own` and `old` at the last time.
    latest: dict[Words, tuple[int, int, int, int]] = {}
    for place, run in enumerate(_runs(reply, _RUN)):
        times, earlier, own_then, old_then = latest.get(run, (0, -_RUN, 0, 0))
        if place - earlier >= _RUN:
            if times + 1 >= _TIMES and old - old_then >= _STALE * (own - own_then):
                return True
            latest[run] = times + 1, place, own, old
        if (phrase := run[:_PHRASE]) not in quoted:
            own, old = own + 1, old + (phrase in said)
            said.add(phrase)
    return False
