"""Sampling in which a token depends on its prompt and position alone, and not on its batch.

The largest of the logits plus Gumbel noise is a draw from their softmax. Once the noise is fixed,
that is as certain as greedy decoding, so a draft is verified in the same way.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from transformers import TopKLogitsWarper, TopPLogitsWarper

from mimicry.core.seeding import stream
from mimicry.inference.local.engine.logits import greedy
from mimicry.inference.local.engine_interface import Request, Sampling


def _sampled(logits: Tensor, sampling: Sampling, seed: int) -> int:
    """Return a token id drawn from one row of logits, under the temperature and any top-k and top-p
    of `sampling`. The same logits and `seed` always give the same token.
    """
    scores: Any = logits[None].float().cpu() / sampling.temperature
    if sampling.top_k:
        scores = TopKLogitsWarper(sampling.top_k)(scores, scores)
    if sampling.top_p:
        scores = TopPLogitsWarper(sampling.top_p)(scores, scores)
    noise = torch.empty(len(logits), dtype=torch.float64)
    noise.exponential_(generator=torch.Generator().manual_seed(seed))
    return int((scores - noise.log()).argmax())


def next_tokens(logits: Tensor, request: Request, position: int) -> Iterator[int]:
    """Return an iterator over one token id for each row of logits: the likeliest, or a sampled one
    if the request asks for sampling.

    The rows are for consecutive tokens of the reply, the first at index `position`. Each draw
    is seeded by the request's prompt and that index. It raises `FloatingPointError` if a
    row's largest logit is not finite.
    """
    best = greedy(logits)
    if not (sampling := request.sampling):
        return iter(best)
    return (
        _sampled(row, sampling, stream(request.seed, place).getrandbits(32))
        for place, row in enumerate(logits, position)
    )
