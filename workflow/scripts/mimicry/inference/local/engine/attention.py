"""Attention to shared prefixes, plugged in through transformers' attention interface.

The new tokens of all requests run as one packed sequence, with no padding. Those that share a
prefix attend to it in one product, and each to its own earlier tokens apart. The two softmaxes are
then merged exactly (Hydragen, arXiv 2402.05099).
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AttentionInterface

from mimicry.inference.local.engine.chunks import Chunk
from mimicry.inference.local.engine.fused import Partial, Variant, as_mask, attend
from mimicry.inference.local.engine.kv_cache import KVCache

NAME = "shared_prefix"
SHORT_CHUNK = 16  # Chunks of up to this many tokens are padded alike, and attend in one call.


class Prefix(NamedTuple):
    """A prompt prefix that several requests share: its KV cache, and its length in tokens."""

    cache: KVCache
    length: int


class Slot(NamedTuple):
    """A sequence's row in a KV cache, and the shared prefix that comes before its own tokens."""

    cache: KVCache
    row: int = 0
    prefix: Prefix | None = None


class _OwnAttention:
    """The attention of several chunks to their own sequences' tokens, computed in one call."""

    def __init__(self, entries: Sequence[tuple[Slot, Chunk]]):
        slots, chunks = zip(*entries, strict=True)
        self.cache, first = slots[0].cache, slots[0].row
        self.span = slice(first, slots[-1].row + 1)
        self.start, self.end = chunks[0].start, max(chunk.end for chunk in chunks)
        self.cache.reserve(self.end)
        widest = max(len(chunk.tokens) for chunk in chunks)
        self.visible = torch.zeros(self.span.stop - first, widest, self.end, dtype=torch.bool)
        self.visible[..., 0] = True  # Padding must attend to something.
        for slot, chunk in entries:
            self.visible[slot.row - first, : len(chunk.tokens), : chunk.end] = chunk.visible()
        self.indices = [
            (slot.row - first, column, chunk.start + column)
            for slot, chunk in entries
            for column in range(len(chunk.tokens))
        ]
        self._masks: dict[tuple[torch.device, int | None], tuple[Tensor, Tensor]] = {}

    def _within(self, window: int | None) -> Tensor:
        """Return the boolean mask, of shape [slots, tokens, keys], of the keys that each token sees
        in its own sequence. Given a sliding `window`, a token sees only that many of the latest.

        The keys that a token sees stand in the order of their positions, even in a tree.
        """
        if not window or self.end <= window:
            return self.visible
        seen = self.visible.cumsum(-1)
        return self.visible & (seen[..., -1:] - seen < window)

    def attend(self, layer: nn.Module, queries: Tensor, new: Tensor, variant: Variant) -> Partial:
        """Store the `new` keys and values in the layer's KV cache, and return each token's
        attention to its own sequence, without the shared prefix. It is a `Partial`: the output, and
        the log of the softmax's denominator.

        The queries have the shape [heads, tokens, group, width], where a group is the query
        heads that share one key head.
        """
        heads, _, group, width = queries.shape
        if (key := (new.device, variant.window)) not in self._masks:
            mask = as_mask(self._within(variant.window).repeat_interleave(group, 1)[:, None], new)
            self._masks[key] = mask, torch.tensor(self.indices, device=new.device).T
        mask, indices = self._masks[key]
        held = self.cache.of(layer, new)[:, self.span, :, : self.end]
        count, widest, _ = self.visible.shape
        if count == 1:
            held[:, 0, :, self.start :] = new
            return attend(queries.view(1, heads, -1, width), held, variant, mask)
        index, column, offset = indices
        held[:, index, :, offset] = new.permute(2, 0, 1, 3)
        padded = queries.new_zeros(count, heads, widest, group, width)
        padded[index, :, column] = queries.transpose(0, 1)
        spread = attend(padded.flatten(2, 3), held, variant, mask)
        packed = (part.unflatten(2, (widest, group))[index, :, column] for part in spread)
        return Partial(*(part.transpose(0, 1).flatten(1, 2)[None] for part in packed))


class _PrefixAttention:
    """The attention of several chunks to the prefix that they share, computed in one call."""

    def __init__(self, prefix: Prefix, chunks: Iterable[Chunk]):
        self.cache, self.length = prefix
        self.positions = [self.length + at for chunk in chunks for at in chunk.positions()]

    def attend(self, layer: nn.Module, queries: Tensor, variant: Variant) -> Partial:
        """Return the queries' attention to the shared prefix's keys and values in this layer, as a
        `Partial`: the output, and the log of the softmax's denominator.

        The queries have the shape [1, heads, tokens times group, width], where a group is the query
        heads that share one key head. Any sliding window is applied, and a token whose window has
        left the prefix gets a log weight of minus infinity.
        """
        held, window = self.cache.layers[layer][..., : self.length, :], variant.window
        if not window or max(self.positions) < window:
            return attend(queries, held, variant)
        group, last = queries.shape[2] // len(self.positions), self.length - 1
        first = torch.tensor(self.positions).repeat_interleave(group) - window + 1
        low = int(first.min().clamp(0, last))
        # A token whose window has left the prefix attends to its last key, and gives it no weight.
        visible = torch.arange(low, self.length) >= first.clamp(max=last)[:, None]
        output, weight = attend(queries, held[..., low:, :], variant, as_mask(visible, held))
        return Partial(output, weight.masked_fill((first > last).to(weight.device), -torch.inf))


def _runs(
    entries: Sequence[tuple[Slot, Chunk]], key: Callable[[tuple[Slot, Chunk]], Hashable]
) -> Iterator[tuple[slice, list[tuple[Slot, Chunk]]]]:
    """Yield a pair for each run of consecutive entries for which the function `key`
    gives the same value: the slice that the run's tokens take up in the packed
    sequence, and a list of its entries.
    """
    end = 0
    for _, grouped in groupby(entries, key):
        run = list(grouped)
        start, end = end, end + sum(len(chunk.tokens) for _, chunk in run)
        yield slice(start, end), run


def _batch_of(entry: tuple[Slot, Chunk]) -> Hashable:
    """Return the key by which neighbouring chunks are grouped into one attention call. It is the
    slot's `KVCache` for a chunk of up to `SHORT_CHUNK` tokens, and for a longer one the `Slot`
    itself, so that it attends alone.
    """
    slot, chunk = entry
    return slot.cache if len(chunk.tokens) <= SHORT_CHUNK else slot


class ForwardPass:
    """The plan of attention for one forward pass over the packed chunks of many sequences.

    The chunks of one cache must stand together, in the order of their slots.
    """

    def __init__(self, entries: Sequence[tuple[Slot, Chunk]]):
        self.own = [(span, _OwnAttention(run)) for span, run in _runs(entries, _batch_of)]
        self.shared = [
            (span, _PrefixAttention(prefix, (chunk for _, chunk in run)))
            for span, run in _runs(entries, lambda entry: entry[0].prefix)
            if (prefix := run[0][0].prefix)
        ]
        self.sliding_layers = 0

    def attend(
        self, layer: nn.Module, queries: Tensor, new: Tensor, variant: Variant, sinks: Tensor | None
    ) -> Tensor:
        """Return one layer's attention output, merged from each token's attention to its own
        sequence and to its shared prefix.

        It takes queries of [heads, tokens, width], and gives [tokens, heads, width]. `new` has
        these tokens' keys and values stacked, and is stored in the KV caches. `sinks`, if given,
        has a score for each head, which is that of one more key whose value is zero.
        """
        self.sliding_layers += bool(variant.window)
        _, heads, tokens, width = new.shape
        # Query heads that share a key head become extra rows, so that each key is read once.
        queries = queries.unflatten(0, (heads, -1)).transpose(1, 2).contiguous()
        group = queries.shape[2]
        parts = [own.attend(layer, queries[:, s], new[:, :, s], variant) for s, own in self.own]
        output, log_weight = (torch.cat(part, 2) for part in zip(*parts, strict=True))
        queries = queries.view(1, heads, -1, width)
        for span, prefix in self.shared:
            rows = slice(span.start * group, span.stop * group)
            shared = prefix.attend(layer, queries[:, :, rows], variant)
            share = (shared.log_weight - log_weight[:, :, rows]).sigmoid()[..., None]
            output[:, :, rows].lerp_(shared.output, share.to(output.dtype))
            if sinks is not None:
                log_weight[:, :, rows] = log_weight[:, :, rows].logaddexp(shared.log_weight)
        if sinks is not None:
            output *= (log_weight - sinks.view(heads, group).repeat(1, tokens)).sigmoid()[..., None]
        return output.view(heads, tokens, group, width).transpose(0, 1).flatten(1, 2)


def _attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, *_: object, **options: Any
) -> tuple[Tensor, None]:
    """Compute one layer's attention, as the function that transformers calls for it. Return a pair
    of the output, of shape [1, tokens, heads, width], and None for the attention weights.

    The `ForwardPass` in `options["shared_prefix_pass"]` does the work, and stores the new keys and
    values. The mask that transformers passes is ignored.
    """
    forward: ForwardPass = options["shared_prefix_pass"]
    scale = options.get("scaling") or query.shape[-1] ** -0.5
    variant = Variant(scale, options.get("sliding_window") or None, options.get("softcap"))
    new = torch.cat([key, value])
    return forward.attend(module, query[0], new, variant, options.get("s_aux"))[None], None


AttentionInterface.register(NAME, _attention)
