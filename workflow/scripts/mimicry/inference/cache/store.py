"""The cache, shared by all studies: replies, committed answers, and how fast a model ran.

Each model, prompt prefix and budget has a folder, so a look-up reads only one small folder.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mimicry.core.replies import Reply
from mimicry.core.secrets import revealed
from mimicry.core.seeding import digest
from mimicry.inference.batches import Batch, Prompt
from mimicry.inference.cache.logs import Log, new_writer

CACHE_VERSION = 1  # Of the files' format.
METHOD_VERSION = 1  # Raise it with any change that would give a prompt another `Reply`.
COMMITMENT_VERSION = 1  # Likewise, for a committed answer.
_LARGER_BUDGETS = (*range(1, 2**15), *range(2**15, 2**18 + 1, 1000), *(2**n for n in range(16, 19)))
# A folder's name is a hash that holds a budget. A loglikelihood request writes no tokens, and
# stored caches have its results under this one.
_SCORING_BUDGET = 0


class Speed(NamedTuple):
    """How many replies and tokens one run computed, in how many seconds, on what hardware."""

    seconds: float
    replies: int
    prompt_tokens: int
    reply_tokens: int
    hardware: str


def prompt_key(prompt: Prompt) -> str:
    """Return the hash that identifies a prompt, together with any lines to be measured after it."""
    measured = (prompt.reference, prompt.choices) if prompt.likelihoods else ((), ())
    return digest(prompt.content, *measured)


def commitment_key(prompt: Prompt, reply: Reply) -> str:
    """Return the hash that identifies a committed answer: its prompt, options and reply."""
    return digest(prompt.content, prompt.options, reply.text)


def _folder(root: Path, name: str) -> Path:
    """Return the folder for a hash, under a subfolder named by its first two characters."""
    return root / name[:2] / name[2:]


class Cache:
    """One model's part of the cache, which is found by a hash of its backend's `identity`."""

    def __init__(self, root: Path, identity: Mapping[str, object]):
        self._root, self._identity, self._writer = root, revealed(dict(identity)), new_writer()
        # The separator before a measured line changes its log-probability, and no reply.
        self._separator = [self._identity.pop("gap")] if "gap" in identity else []
        self._replies = root / f"v{CACHE_VERSION}"
        self._larger: dict[tuple[str, str], list[int]] = {}

    def _names(self, batch: Batch, budgets: Iterable[int]) -> Iterator[str]:
        """Yield the name of the batch's cache folder under each of these token budgets.

        Each is the `digest` of the identity, prefix, stop rule and budget, with the long parts
        hashed once.
        """
        parts = (METHOD_VERSION, self._identity, batch.prefix, batch.stop_rule.key)
        opening = hashlib.sha256(json.dumps(parts, sort_keys=True).removesuffix("]").encode())
        for budget in budgets:
            whole = opening.copy()
            whole.update(b", %d]" % budget)
            yield whole.hexdigest()

    @cached_property
    def _listing(self) -> set[str]:
        """The names of all folders of replies, listed once, since asking for each would be slow."""
        return {
            group.name + name for group in self._replies.glob("??/") for name in os.listdir(group)
        }

    def _held(self, batch: Batch, budgets: Sequence[int]) -> list[int]:
        """Return those of these token budgets for which the batch's cache folder exists."""
        names = zip(budgets, self._names(batch, budgets), strict=True) if self._listing else ()
        return [budget for budget, name in names if name in self._listing]

    def budgets(self, batch: Batch) -> list[int]:
        """Return the token budgets under which replies to the batch's prefix may be cached.

        A folder's name is a hash, so each budget has to be tried against a listing that is taken
        once. Larger ones are many, and are tried only for the first batch of a task's condition.
        """
        if batch.request == "loglikelihood":
            return [_SCORING_BUDGET]
        own, condition = batch.max_new_tokens, (batch.key.task, batch.key.condition)
        if condition not in self._larger:
            self._larger[condition] = self._held(batch, [n for n in _LARGER_BUDGETS if n > own])
        return self._held(batch, [*range(1, own + 1), *self._larger[condition]])

    def replies(self, batch: Batch, budget: int | None = None) -> Log[Reply]:
        """Return the log of replies to the batch's prefix, under its own budget or
        the one given.
        """
        own = _SCORING_BUDGET if batch.request == "loglikelihood" else batch.max_new_tokens
        (name,) = self._names(batch, [budget or own])
        return Log(_folder(self._replies, name), Reply, self._writer)

    def key(self, batch: Batch, prompt: Prompt) -> str:
        """Return the key under which a prompt's reply is stored with the measures
        that it asks for.
        """
        separated = self._separator and prompt.likelihoods and batch.request == "generate_until"
        return digest(prompt_key(prompt), *self._separator) if separated else prompt_key(prompt)

    def commitments(self, batch: Batch) -> Log[list[float]]:
        """Return the log of committed answers for the batch's prefix: a score for each option."""
        name = digest(COMMITMENT_VERSION, self._identity, batch.prefix, *self._separator)
        return Log(
            _folder(self._root / f"committed-v{CACHE_VERSION}", name), list[float], self._writer
        )

    def speeds(self) -> Log[Speed]:
        """Return the log of how fast this model's earlier runs were."""
        return Log(
            self._root / f"speed-v{CACHE_VERSION}" / digest(self._identity), Speed, self._writer
        )
