"""torch's fused attention, with the weight of each result, so that two results can be merged.

The public function hides that weight, so these are the two operators behind it.
"""

from typing import NamedTuple

import torch
from torch import Tensor

_MASK_ALIGNMENT = 16  # CUDA reads a mask's rows in pieces of this many numbers.


class Partial(NamedTuple):
    """Attention over a part of the keys, with the weight needed to merge it with another part."""

    output: Tensor  # [slots, heads, queries, width]
    log_weight: Tensor  # [slots, heads, queries]: the log of the softmax's denominator.


class Variant(NamedTuple):
    """The settings of one layer's attention: its scale, sliding window and soft cap."""

    scale: float
    window: int | None = None  # A token sees only this many, itself included.
    softcap: float | None = None  # Scores are squeezed to within this of 0.


def as_mask(visible: Tensor, like: Tensor) -> Tensor:
    """Return an additive attention mask that is 0 where the boolean tensor `visible` is true and
    minus infinity elsewhere, with the dtype and device of `like`.
    """
    *shape, keys = visible.shape
    padded = like.new_zeros(*shape, keys + -keys % _MASK_ALIGNMENT)
    return padded[..., :keys].masked_fill_(~visible.to(like.device), -torch.inf)


def attend(queries: Tensor, held: Tensor, variant: Variant, mask: Tensor | None = None) -> Partial:
    """Compute scaled dot-product attention, and return a `Partial`: the output, and the log of each
    query's softmax denominator, by which it can be merged with attention to other keys.

    `held` has the keys and the values, stacked along its first axis. `variant` gives the scale
    and any soft cap. Its sliding window is not applied here, and nor is causality, so the
    additive `mask` has to allow for both.
    """
    keys, values = held
    scale, _, cap = variant
    if cap:  # No fused operator has this.
        scores = (queries @ keys.mT).float().mul_(scale / cap).tanh_().mul_(cap)
        scores = scores if mask is None else scores.add_(mask)
        return Partial(scores.softmax(-1).to(values.dtype) @ values, scores.logsumexp(-1))
    if queries.is_cpu:
        return Partial(
            *torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(
                queries, keys, values, attn_mask=mask, scale=scale
            )
        )
    bias = None if mask is None else mask.expand(*queries.shape[:3], -1)
    output, log_weight, *_ = torch.ops.aten._scaled_dot_product_efficient_attention(
        queries, keys, values, bias, True, scale=scale
    )
    return Partial(output, log_weight[..., : queries.shape[2]])
