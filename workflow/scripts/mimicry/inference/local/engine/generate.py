"""The reference engine and the last resort: transformers' `generate`, on one whole prompt."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationConfig

from mimicry.inference.local.engine.logits import logprobs
from mimicry.inference.local.engine.sampling import next_tokens
from mimicry.inference.local.engine_interface import Continuation, Outcome, Request


class GenerateEngine:
    """The slowest engine, which reads each prompt whole and shares nothing between requests."""

    def __init__(self, network: Any):
        self.network = network
        # The model's own generation_config.json may turn on sampling or a penalty.
        network.generation_config = GenerationConfig(do_sample=False, pad_token_id=0)

    def _tensor(self, tokens: list[int]) -> Tensor:
        """Return token ids as a tensor of shape [1, tokens] on the network's device."""
        return torch.tensor([tokens], device=self.network.device)

    @torch.inference_mode()
    def generate(self, request: Request) -> list[int]:
        """Generate a request's reply with transformers' `generate`, and return its token ids
        without the prompt's. A budget of 0 gives an empty list.

        Tokens are chosen greedily or by the request's seeded sampling, until the budget is spent or
        the request's `finished` test is true.
        """
        prompt, limits = request.prompt, request.limits
        if not limits.max_new_tokens:
            return []

        def only_ours(ids: Tensor, logits: Tensor) -> Tensor:
            (token,) = next_tokens(logits, request, ids.shape[1] - len(prompt))
            return torch.zeros_like(logits).scatter_(1, self._tensor([token]).to(logits.device), 1)

        def finished(ids: Tensor, _: object, **__: object) -> Tensor:
            return torch.tensor([limits.finished(ids[0, len(prompt) :].tolist())]).to(ids.device)

        ids = self._tensor(prompt)
        output: Tensor = self.network.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            max_new_tokens=limits.max_new_tokens,
            logits_processor=[only_ours],
            stopping_criteria=[finished],
        )
        return output[0, len(prompt) :].tolist()

    @torch.inference_mode()
    def measure(
        self, prompt: list[int], continuations: Sequence[Continuation]
    ) -> list[list[float]]:
        """Return a list for each continuation of the prompt, with the log-probabilities of its
        tokens at its measured positions, from plain forward passes with no KV cache.

        Neighbours that differ only in their last token share one pass.
        """

        @lru_cache(4)
        def last_logits(before: tuple[int, ...], count: int) -> Tensor:
            ids = self._tensor([*prompt, *before])
            logits: Tensor = self.network(ids, use_cache=False, logits_to_keep=count).logits
            return logits[0, -count:]

        found = []
        for tokens, measured in continuations:
            first = min(measured, default=0)
            logits = last_logits(tuple(tokens[:-1]), len(tokens) - first)
            rows = [place - first for place in measured]
            found.append(logprobs(logits, rows, [tokens[place] for place in measured]))
        return found

    def run(self, groups: Iterable[Sequence[Request]]) -> Iterator[tuple[Request, Outcome]]:
        """Generate each request's reply and score its continuations, one request at a time, and
        yield a pair of the `Request` and its `Outcome`, in order.
        """
        for request in chain.from_iterable(groups):
            reply = self.generate(request)
            measures = (
                self.measure(request.prompt, continuations)
                for continuations in (request.continuations, request.afterwards(reply))
            )
            yield request, Outcome(reply, *measures)
