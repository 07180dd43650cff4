"""Read tokens and log-probabilities from logits, and refuse any that are not finite."""

from collections.abc import Sequence

import torch
from torch import Tensor


def _finite(values: Tensor) -> Tensor:
    """Return the values, or raise `FloatingPointError` if any is NaN or infinite."""
    if not values.isfinite().all():
        raise FloatingPointError("non-finite logits")
    return values


def greedy(logits: Tensor) -> list[int]:
    """Return a list with the id of the likeliest token in each row of logits, or raise
    `FloatingPointError` if a row's largest logit is NaN or infinite.
    """
    best, tokens = logits.max(-1)
    _finite(best)
    return tokens.tolist()


def logprobs(logits: Tensor, rows: Sequence[int], tokens: Sequence[int]) -> list[float]:
    """Return a list whose i-th value is the log-probability of the token id `tokens[i]` under row
    `rows[i]` of the logits. Raise `FloatingPointError` if any of these is NaN or infinite.
    """
    return _finite(logits.log_softmax(-1, dtype=torch.float32)[list(rows), list(tokens)]).tolist()
