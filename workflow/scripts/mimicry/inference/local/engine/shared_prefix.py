"""The fast path: run the model on what the scheduler chooses, as one packed sequence."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, chain
from math import inf
from typing import Any, Self

import torch
from torch import Tensor

from mimicry.inference.local.architecture import sliding_layers
from mimicry.inference.local.engine import attention
from mimicry.inference.local.engine.attention import Slot
from mimicry.inference.local.engine.chunks import Chunk
from mimicry.inference.local.engine.kv_cache import KVCache
from mimicry.inference.local.engine.machine import free_bytes, out_of_memory
from mimicry.inference.local.engine.scheduler import CPU, GPU, Scheduler, Tuning
from mimicry.inference.local.engine_interface import Outcome, Request

log = logging.getLogger(__name__)

_MEMORY_SHARE = 0.7  # Of what is free, for the KV cache if every reply used its whole budget.


@contextmanager
def _only_for(tokens: list[int], mlp: Any) -> Iterator[None]:
    """Within the `with` block, make the module `mlp` compute only the sequence positions listed in
    `tokens`, and give zeros for the others. A module with no `down_proj` is left alone.

    This saves work in the last layer, where only positions whose logits are wanted matter.
    """
    if not hasattr(mlp, "down_proj"):
        yield
        return
    given: list[Tensor] = []

    def narrowed(_: object, inputs: tuple[Tensor]) -> Tensor:
        given.append(inputs[0])
        return inputs[0][:, tokens]

    def widened(_: object, __: object, output: Tensor) -> Tensor:
        whole = torch.zeros_like(given[0])
        whole[:, tokens] = output
        return whole

    with mlp.register_forward_pre_hook(narrowed), mlp.register_forward_hook(widened):
        yield


class SharedPrefixEngine:
    """The fast engine, which batches requests continuously and reads each shared prefix once."""

    def __init__(self, network: Any, batch_size: int, tuning: Tuning | None = None):
        self.network, self.batch_size = network, batch_size
        self.device: torch.device = network.device
        self.gpus = {weight.device for weight in network.parameters() if weight.is_cuda}
        self.tuning = tuning or (GPU if self.gpus else CPU)
        self.cached_bytes = inf  # Past this, no new prefix starts.
        network.set_attn_implementation(attention.NAME)
        *_, last_layer = getattr(network.get_decoder(), "layers", [None])
        self._last_mlp = getattr(last_layer, "mlp", None)
        self._sliding_layers = sliding_layers(network.config)
        sample = KVCache(1, 1)
        with torch.inference_mode():
            self._forward([(Slot(sample), Chunk(0, [0]))])
        if not sample.layers:
            raise NotImplementedError("it does not use transformers' attention interface")
        self._token_bytes = sample.bytes_per_token

    @torch.inference_mode()
    def checked(self) -> Self:
        """Return this engine, or raise `NotImplementedError` if the model's tokens also meet
        outside its attention, since we keep no state but keys and values.

        Two sequences run in one pass, and the first is made NaN. Any other way between tokens would
        carry that to the second, however faint it is and in any precision.
        """

        def spoiled(_: object, __: object, embeddings: Tensor) -> Tensor:
            return torch.cat([embeddings[:, :1] * torch.nan, embeddings[:, 1:]], 1)

        with self.network.get_input_embeddings().register_forward_hook(spoiled):
            _, second = self._forward([(Slot(KVCache(1, 1)), Chunk(0, [0], [0])) for _ in range(2)])
        if second.isnan().all():
            raise NotImplementedError("its tokens also meet outside its attention")
        return self

    def _forward(self, entries: Sequence[tuple[Slot, Chunk]]) -> Sequence[Tensor]:
        """Run one forward pass over the packed chunks of several sequences, and return a tensor of
        logits for each chunk, with a row for each of its `wanted` tokens.

        Each entry is a sequence's slot in a KV cache, which gets the new keys and values, and its
        chunk of new tokens. It raises `NotImplementedError` if the number of layers that ask for a
        sliding window is not what the config says.
        """
        tokens = [token for _, chunk in entries for token in chunk.tokens]
        positions = [
            (slot.prefix.length if slot.prefix else 0) + position
            for slot, chunk in entries
            for position in chunk.positions()
        ]
        starts = accumulate((len(chunk.tokens) for _, chunk in entries), initial=0)
        keep = [at + i for at, (_, each) in zip(starts, entries, strict=False) for i in each.wanted]
        forward = attention.ForwardPass(entries)
        with _only_for(keep or [0], self._last_mlp):
            logits: Tensor = self.network(
                input_ids=torch.tensor([tokens], device=self.device),
                position_ids=torch.tensor([positions], device=self.device),
                use_cache=False,
                logits_to_keep=keep or [0],  # A list, since the last layer may be on any device.
                shared_prefix_pass=forward,
            ).logits
        if forward.sliding_layers != self._sliding_layers:
            raise NotImplementedError("its layers do not say which of them have a sliding window")
        return torch.split(logits[0, : len(keep)], [len(chunk.wanted) for _, chunk in entries])

    def _run(self, groups: Iterable[Sequence[Request]]) -> Iterator[tuple[Request, Outcome]]:
        """Run forward passes until all groups are done, with a KV cache sized by the memory that is
        free, and yield a pair of each `Request` and its `Outcome` as it finishes. Unlike `run`, it
        does not recover if memory runs out.
        """
        kv_tokens = int(_MEMORY_SHARE * free_bytes(self.gpus)) // self._token_bytes
        enough = min(self.tuning.cached_tokens, self.cached_bytes / self._token_bytes)
        tuning = replace(self.tuning, cached_tokens=enough)
        scheduler = Scheduler(groups, self.batch_size, tuning, kv_tokens)
        while scheduled := scheduler.schedule():
            answers = self._forward([(each.slot, each.chunk) for each in scheduled])
            for each, logits in zip(scheduled, answers, strict=True):
                try:
                    each.chunk = each.steps.send(logits)
                except StopIteration as end:
                    scheduler.running.remove(each)
                    if each.request:
                        yield each.request, end.value

    @torch.inference_mode()
    def run(self, groups: Iterable[Sequence[Request]]) -> Iterator[tuple[Request, Outcome]]:
        """Generate each request's reply and score its continuations, many requests at a time, and
        yield a pair of the `Request` and its `Outcome` in the order that they finish.

        A group's prompts share a prefix, which is read once. If memory runs out, the
        batch size is at least halved and unfinished requests start again. If it was 1
        already, `MemoryError` is raised.
        """
        begun: list[list[Request]] = []  # What is left of each group that has been taken.
        untaken = iter(groups)

        def taken() -> Iterator[list[Request]]:
            for group in untaken:
                begun.append(list(group))
                yield list(group)

        while True:
            try:
                for request, outcome in self._run(chain([*map(list, begun)], taken())):
                    next(group for group in begun if request in group).remove(request)
                    begun[:] = filter(None, begun)
                    yield request, outcome
                return
            except RuntimeError as error:
                if not out_of_memory(error):
                    raise
                if self.batch_size == 1:
                    raise MemoryError from error
                self.batch_size = max(min(self.batch_size, sum(map(len, begun))) // 2, 1)
                smaller = max(self.tuning.pass_tokens // 2, 64)
                self.tuning = replace(self.tuning, pass_tokens=smaller)
                log.warning("Out of memory. Trying %d items at a time.", self.batch_size)
