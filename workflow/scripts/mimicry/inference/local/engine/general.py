"""The general path: one item at a time, on copies of transformers' own cache.

A recurrent state cannot be cut back, as keys and values can. So reading never changes a cache: it
gives a new one, and the old one can serve the next item, option or draft.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from inspect import signature
from itertools import groupby, pairwise
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from transformers import Cache, DynamicLayer

from mimicry.inference.local.engine.cached_state import check_state
from mimicry.inference.local.engine.kernels import best_seconds
from mimicry.inference.local.engine.logits import logprobs
from mimicry.inference.local.engine.speculative import AcceptanceRates, Decoder
from mimicry.inference.local.engine_interface import (
    Continuation,
    Outcome,
    Request,
    shared_length,
    shared_prefix,
)

_CACHE_ARGUMENTS = ("cache", "past_key_values", "cache_params")
_MOST_UNREAD = 8  # After a rejected draft, its accepted tokens are read again with the next.
_TRIED = 3  # So many tokens are read at once, to see that the model goes on from its cache.

Line = tuple[int, ...]  # A whole sequence, of which the last token is measured.


class State(NamedTuple):
    """The tokens that the model has read, and transformers' cache after reading them."""

    tokens: list[int]
    cache: Cache | None = None


def _copy(cache: Any) -> Any:
    """Return a copy of a cache that shares its key and value tensors, which are never changed."""
    layers = [layer for layer in getattr(cache, "layers", ()) if isinstance(layer, DynamicLayer)]
    return deepcopy(cache, {id(t): t for layer in layers for t in (layer.keys, layer.values)})


class GeneralEngine:
    """An engine for any architecture with a cache.

    It runs one item at a time, and reuses prefixes.
    """

    def __init__(self, network: Any, rotary_limit: float = inf):
        """Wrap a transformers network, or raise `NotImplementedError` if it takes no cache.

        Past `rotary_limit` tokens, the model gives every token another rotary embedding.
        """
        self.network, self._rotary_limit = network, rotary_limit
        self._takes = signature(network.forward).parameters
        self._cache_argument = next((n for n in _CACHE_ARGUMENTS if n in self._takes), "")
        if not self._cache_argument:
            raise NotImplementedError("it takes none of transformers' caches")
        self._acceptance = AcceptanceRates()
        self._acceptance.break_even = 0.25  # A pass has one item, so a token more costs little.

    def _read(self, state: State, tokens: list[int], wanted: int = 1) -> tuple[State, Tensor]:
        """Run one forward pass, and return the new `State` and the
        logits of the last `wanted` tokens.

        `tokens` is the whole sequence, which begins with those that `state` has read. Only the rest
        are read, unless they cross the rotary limit, and `state` is not changed. It raises
        `NotImplementedError` if the model gives back no cache.
        """
        if len(state.tokens) <= self._rotary_limit < len(tokens):
            state = State([])
        start, device = len(state.tokens), self.network.device
        extras = {
            "position_ids": torch.arange(start, len(tokens), device=device)[None],
            "logits_to_keep": wanted,
            self._cache_argument: _copy(state.cache),
        }
        output = self.network(
            torch.tensor([tokens[start:]], device=device),
            use_cache=True,
            **{name: value for name, value in extras.items() if name in self._takes},
        )
        if not (caches := [value for value in output.values() if isinstance(value, Cache)]):
            raise NotImplementedError("it gives none of transformers' caches")
        return State(tokens, caches[0]), output.logits[0, -wanted:]

    def _through(self, state: State, tokens: list[int]) -> State:
        """Return the `State`, with the model's cache, after the whole
        sequence `tokens` has been read.

        It goes on from `state` if that has read a prefix of them, and otherwise starts afresh.
        """
        if tokens[: len(state.tokens)] != state.tokens:
            state = State([])
        return self._read(state, tokens)[0] if tokens != state.tokens else state

    @torch.inference_mode()
    def checked(self, text: list[int]) -> Self:
        """Return this engine, or raise `NotImplementedError` if the model loses any of its state
        between two passes. `text` is a few dozen token ids to try it on.
        """
        known = text[:-_TRIED]

        def read(cache: Cache, more: list[int]) -> Tensor:
            return self._read(State(known, cache), known + more, len(more))[1]

        check_state(self._through(State([]), known).cache, read, text[-_TRIED:])
        return self

    @cached_property
    def drafts(self) -> bool:
        """Whether to use speculative decoding: true if a forward pass over four tokens is timed at
        under 2.5 times a pass over one. Some recurrent layers are quick for one token only.

        It is always false for a model that rescales its rotary embedding past some length.
        """
        if self._rotary_limit < inf:
            return False
        state = self._through(State([]), [0] * 4)
        one = best_seconds(lambda: self._read(state, [0] * 5), 2)
        several = best_seconds(lambda: self._read(state, [0] * 8, 4), 2)
        return several < 2.5 * one

    def _decode(self, state: State, request: Request) -> list[int]:
        """Generate a request's reply until its limits are reached, with speculative decoding where
        that pays, and return its token ids. `state` has read all of the prompt but its last token.
        """
        decoder = Decoder(request, self._acceptance)
        while not decoder.done:
            tokens = request.prompt + decoder.reply
            behind = len(tokens) - len(state.tokens) > _MOST_UNREAD
            draft = decoder.draft() if self.drafts and not behind else []
            after, logits = self._read(state, tokens + draft, len(draft) + 1)
            if decoder.verify(draft, logits) == len(draft):
                state = after
        return decoder.reply

    def _walk(self, state: State, lines: Sequence[Line]) -> Iterator[tuple[Line, float]]:
        """Yield a pair for each of `lines`: the line, and the log-probability of its
        last token given those before it.

        `lines` are whole token sequences in sorted order, which all begin with what `state` has
        read. They form a trie, of which each stretch between two branch points is one forward pass.
        """
        for _, grouped in groupby(lines, itemgetter(len(state.tokens))):
            branch = list(grouped)
            read = sorted({line[:-1] for line in branch})
            forks = (n for a, b in pairwise(read) if (n := shared_length(a, b)) < len(a))
            end = min(forks, default=len(read[-1]))
            here = [line for line in branch if len(line) <= end + 1]
            rows = [len(line) - end - 2 for line in here]
            after, logits = self._read(state, list(read[-1][:end]), -min(rows, default=-1))
            yield from zip(here, logprobs(logits, rows, [line[-1] for line in here]), strict=True)
            yield from self._walk(after, [line for line in branch if len(line) > end + 1])

    def _measure(
        self, state: State, prompt: list[int], continuations: Sequence[Continuation]
    ) -> list[list[float]]:
        """Return a list for each continuation of the prompt, with the log-probabilities of its
        tokens at its measured positions. `state` has read all of the prompt but its last token.
        """
        lines = [[(*prompt, *c.tokens[: place + 1]) for place in c.measured] for c in continuations]
        found = dict(self._walk(state, sorted(set().union(*lines))))
        return [[found[line] for line in own] for own in lines]

    @torch.inference_mode()
    def run(self, groups: Iterable[Sequence[Request]]) -> Iterator[tuple[Request, Outcome]]:
        """Generate each request's reply and score its continuations, one request at a
        time, and yield a pair of the `Request` and its `Outcome`, in order. Each
        group's shared prefix is read once.
        """
        prefix = State([])
        for group in groups:
            prefix = self._through(prefix, shared_prefix(group))
            for request in group:
                item = self._through(prefix, request.prompt[:-1])
                reply = self._decode(item, request)
                measures = (
                    self._measure(item, request.prompt, continuations)
                    for continuations in (request.continuations, request.afterwards(reply))
                )
                yield request, Outcome(reply, *measures)
