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
    """Return the likeliest token for each row of logits."""
    best, tokens = logits.max(-1)
    _finite(best)
    return tokens.tolist()


def logprobs(logits: Tensor, rows: Sequence[int], tokens: Sequence[int]) -> list[float]:
    """Return the log-probability of each of the tokens, in the matching row of the logits."""
    return _finite(logits.log_softmax(-1, dtype=torch.float32)[list(rows), list(tokens)]).tolist()
