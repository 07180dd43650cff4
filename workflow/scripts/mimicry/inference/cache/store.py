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

from mimicry.core.files import atomic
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
    replies: int  # Those that were written, and not only chosen from the options.
    prompt_tokens: int
    reply_tokens: int
    hardware: str


def prompt_key(prompt: Prompt) -> str:
    """Return a hexadecimal hash of a prompt's text or turns. If the prompt asks
    for log-probabilities, the hash also covers the reference reply and the
    options that are to be measured.
    """
    measured = (prompt.reference, prompt.choices) if prompt.likelihoods else ((), ())
    return digest(prompt.content, *measured)


def commitment_key(prompt: Prompt, reply: Reply) -> str:
    """Return the cache key of a committed answer, the forced choice that follows a reply. It is a
    hexadecimal hash of the prompt's content, its options and the reply's text.
    """
    return digest(prompt.content, prompt.options, reply.text)


def _folder(root: Path, name: str) -> Path:
    """Return the path `root/ab/cdef` for a hash `name` such as "abcdef", without creating it."""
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
        """Yield the name of the batch's cache folder under each of these token budgets,
        whether or not that folder exists.

        Each is the hexadecimal `digest` of the method's version, the model's identity, the prefix,
        the stop rule and the budget, with the long parts hashed only once.
        """
        parts = (METHOD_VERSION, self._identity, batch.prefix, batch.stop_rule.key)
        opening = hashlib.sha256(json.dumps(parts, sort_keys=True).removesuffix("]").encode())
        for budget in budgets:
            whole = opening.copy()
            whole.update(b", %d]" % budget)
            yield whole.hexdigest()

    @cached_property
    def _listing(self) -> set[str]:
        """The set of hashes that name the cache's folders of replies, for all models.

        It is listed once, since asking for each would be slow, and so lacks folders made later.
        """
        return {
            group.name + name for group in self._replies.glob("??/") for name in os.listdir(group)
        }

    def _held(self, batch: Batch, budgets: Sequence[int]) -> list[int]:
        """Return those of these token budgets for which the batch's cache folder existed
        when the cache was first listed.
        """
        names = zip(budgets, self._names(batch, budgets), strict=True) if self._listing else ()
        return [budget for budget, name in names if name in self._listing]

    def budgets(self, batch: Batch) -> list[int]:
        """Return a list of the token budgets under which the cache has a folder of replies to the
        batch's prefix. For a loglikelihood request it is always [0], whatever is cached.

        A folder's name is a hash, so each budget has to be tried against a listing that is taken
        once. Budgets above the batch's own are many, so they are searched only for the first batch
        of each task and condition, and later batches try just those that were found then.
        """
        if batch.request == "loglikelihood":
            return [_SCORING_BUDGET]
        own, condition = batch.max_new_tokens, (batch.key.task, batch.key.condition)
        if condition not in self._larger:
            self._larger[condition] = self._held(batch, [n for n in _LARGER_BUDGETS if n > own])
        return self._held(batch, [*range(1, own + 1), *self._larger[condition]])

    def replies(self, batch: Batch, budget: int | None = None) -> Log[Reply]:
        """Return the `Log`, a key-value store on disk, for this model's replies to prompts with the
        batch's prefix and stop rule. It is the one for the token `budget`, or by default for the
        batch's own. Nothing is read yet.
        """
        own = _SCORING_BUDGET if batch.request == "loglikelihood" else batch.max_new_tokens
        (name,) = self._names(batch, [budget or own])
        return Log(_folder(self._replies, name), Reply, self._writer)

    def adopt(self, earlier: "Cache", batch: Batch) -> None:
        """Copy the replies to the batch's prefix that are cached under an `earlier` identity."""
        for budget in earlier.budgets(batch):
            (name,) = self._names(batch, [budget])
            self._listing.add(name)
            for log in earlier.replies(batch, budget).folder.glob("*.log"):
                if not (copy := _folder(self._replies, name) / log.name).exists():
                    with atomic(copy) as scratch:
                        scratch.write_bytes(log.read_bytes())

    def key(self, batch: Batch, prompt: Prompt) -> str:
        """Return the hash under which a prompt's reply is stored in the batch's log of replies.

        It is `prompt_key(prompt)`, unless log-probabilities are measured beside a written reply and
        the model's separator between prompt and reply is not a space. Then it covers that too.
        """
        separated = self._separator and prompt.likelihoods and batch.request == "generate_until"
        return digest(prompt_key(prompt), *self._separator) if separated else prompt_key(prompt)

    def commitments(self, batch: Batch) -> Log[list[float]]:
        """Return the `Log`, a key-value store on disk, for this model's committed
        answers to prompts with the batch's prefix. It maps a `commitment_key` to a
        list with each option's score.
        """
        name = digest(COMMITMENT_VERSION, self._identity, batch.prefix, *self._separator)
        return Log(
            _folder(self._root / f"committed-v{CACHE_VERSION}", name), list[float], self._writer
        )

    def software(self) -> Log[dict[str, str]]:
        """Return the `Log`, a key-value store on disk, of the software versions that wrote this
        model's replies. A reply's `software` is one of its keys.
        """
        folder = self._root / f"software-v{CACHE_VERSION}" / digest(self._identity)
        return Log(folder, dict[str, str], self._writer)

    def speeds(self) -> Log[Speed]:
        """Return the `Log`, a key-value store on disk, that has a `Speed` for each
        of this model's recorded runs.
        """
        return Log(
            self._root / f"speed-v{CACHE_VERSION}" / digest(self._identity), Speed, self._writer
        )
