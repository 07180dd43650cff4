"""Continuous batching: choose what each forward pass prefills and decodes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mimicry.inference.local.engine import chunks
from mimicry.inference.local.engine.attention import SHORT_CHUNK, Prefix, Slot
from mimicry.inference.local.engine.kv_cache import KVCache
from mimicry.inference.local.engine.speculative import AcceptanceRates
from mimicry.inference.local.engine_interface import Request, shared_length, shared_prefix


@dataclass(frozen=True)
class Tuning:
    """The sizes of forward passes and caches that suit one kind of device."""

    pass_tokens: int  # A pass with this many tokens keeps the processor busy.
    memory_bound_tokens: int  # A pass takes as long to fetch the weights as to compute this many.
    cached_tokens: float  # A larger KV cache would cost memory and gain no speed.
    slots: int  # How many requests attend to their own tokens in one call.


CPU = Tuning(pass_tokens=640, memory_bound_tokens=16, cached_tokens=12_000, slots=1)
# Integer products need few tokens to be efficient, and larger passes only wait for fresh memory.
INT8 = replace(CPU, pass_tokens=320)
GPU = Tuning(pass_tokens=2048, memory_bound_tokens=128, cached_tokens=float("inf"), slots=16)


class Running:
    """A request or a prefix that is in progress, with its slot and the next chunk that it needs."""

    def __init__(self, slot: Slot, steps: chunks.Chunks[Any], request: Request | None = None):
        self.slot, self.steps, self.request = slot, steps, request
        self.chunk = next(steps)


def _max_tokens(request: Request, shared: int) -> int:
    """Return the number of KV cache tokens to plan for a request: its prompt less the first
    `shared` tokens, plus the larger of its reply's budget and its continuations' total length.
    """
    measured = sum(len(continuation.tokens) for continuation in request.continuations)
    return len(request.prompt) - shared + max(request.limits.max_new_tokens, measured)


class Scheduler:
    """Admits each group's shared prefix and then its requests as memory allows, and chooses the
    sequences that each forward pass runs.
    """

    def __init__(
        self, groups: Iterable[Sequence[Request]], batch_size: int, tuning: Tuning, kv_tokens: int
    ):
        self._batch_size, self._tuning, self._kv_tokens = batch_size, tuning, kv_tokens
        self._groups = ((group, shared_prefix(group)) for group in groups)
        self._next_group: tuple[Sequence[Request], list[int]] | None = None
        self._prefix, self._prefix_tokens = Prefix(KVCache(1, 0), 0), list[int]()
        self._acceptance = AcceptanceRates()
        self.waiting: list[Request] = []  # Of the latest prefix.
        self.running: list[Running] = []

    def _caches(self, prefix: Prefix | None = None) -> set[KVCache]:
        """Return the KV caches of the running sequences, of their prefixes and of this `prefix`."""
        slots = [each.slot for each in self.running]
        prefixes = (prefix, *(slot.prefix for slot in slots))
        return {slot.cache for slot in slots} | {each.cache for each in prefixes if each}

    def _has_room(self, requests: int, tokens: int, prefix: Prefix | None = None) -> bool:
        """Return whether so many more `requests`, which need `tokens` of KV cache in all, fit
        within the batch size and the cache's limit. They always do if nothing is running.

        They follow the shared `prefix`. With none, they are a new prefix and its first request.
        """
        planned = sum(cache.slots * cache.max_tokens for cache in self._caches(prefix))
        return not self.running or (
            sum(each.request is not None for each in self.running) + requests <= self._batch_size
            and planned + tokens <= self._kv_tokens
        )

    def _holds_enough(self, prefix: list[int]) -> bool:
        """Return whether this prefix would take the caches in use past `cached_tokens`."""
        held = sum(cache.slots * cache.capacity for cache in self._caches())
        return bool(self.running) and held + len(prefix) > self._tuning.cached_tokens

    def _admit_prefix(self) -> bool:
        """Take the next group of requests: start to prefill its shared prefix, and put its requests
        in `waiting`, longest first. Return True, or False if no group is left or there is no room.

        It reuses as much of the last prefix's KV cache as the two have in common.
        """
        self._next_group = self._next_group or next(self._groups, None)
        if self._next_group is None:
            return False
        group, tokens = self._next_group
        if self._holds_enough(tokens) or not self._has_room(1, _max_tokens(group[0], 0)):
            return False
        kept = shared_length(self._prefix_tokens, tokens)
        cache = self._prefix.cache.copy(kept, len(tokens))
        if kept < len(tokens):
            steps = chunks.prefill(tokens, kept, self._tuning.pass_tokens)
            self.running.append(Running(Slot(cache), steps))
        self._prefix, self._prefix_tokens = Prefix(cache, len(tokens)), tokens
        self.waiting = sorted(group, key=lambda request: -len(request.prompt))
        self._next_group = None
        return True

    def _admit_requests(self) -> bool:
        """Move the next waiting requests to `running`, at most the tuning's `slots` of them, in one
        new KV cache, and return True. Return False, and start none, if a prefix is still being
        prefilled or there is no room.
        """
        prefix, tuning = self._prefix, self._tuning
        tokens = max(_max_tokens(each, prefix.length) for each in self.waiting[: tuning.slots])
        fit = max((self._kv_tokens - prefix.length) // tokens, 1)
        count = min(len(self.waiting), tuning.slots, self._batch_size, fit)
        prefilling = any(each.request is None for each in self.running)
        if prefilling or not self._has_room(count, count * tokens, prefix):
            return False
        cache = KVCache(count, tokens)
        cache.reserve(len(self.waiting[0].prompt) - prefix.length)  # The longest of their prompts.
        for index, request in enumerate(self.waiting[:count]):
            slot = Slot(cache, index, prefix if prefix.length else None)
            steps = chunks.serve(request, prefix.length, tuning.pass_tokens, self._acceptance)
            self.running.append(Running(slot, steps, request))
        del self.waiting[:count]
        return True

    def schedule(self) -> list[Running]:
        """Admit new prefixes and requests as there is room, and return a list of the `Running`
        sequences for the next forward pass, which is empty when all are done.

        Every sequence with a short chunk, as in decoding, takes part. Longer chunks are added, the
        oldest first, until they reach the tuning's `pass_tokens`. It also sets the acceptance rate
        at which a speculative draft pays in a pass of this size.
        """
        left, scheduled = self._tuning.pass_tokens, []
        while sum(len(each.chunk.tokens) for each in self.running) < left:
            if not (self._admit_requests() if self.waiting else self._admit_prefix()):
                break
        for each in self.running:
            if len(each.chunk.tokens) <= SHORT_CHUNK:
                scheduled.append(each)
            elif left > 0:
                scheduled.append(each)
                left -= len(each.chunk.tokens)
        if scheduled:
            # An accepted draft token saves a share of a pass, and a reading of its KV cache.
            saved = 1.5 + self._tuning.memory_bound_tokens / len(scheduled)
            self._acceptance.break_even = 1 / saved
        return scheduled
