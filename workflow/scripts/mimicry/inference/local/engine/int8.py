"""Linear layers in 8-bit integers.

Each token's activations have a scale of their own, so no token depends on the rest of its batch.
A few channels are far larger than the others, and would leave those no precision. So each channel
is first centred and shrunk, by what it held on a fixed text (SmoothQuant, arXiv 2211.10438), and
then all are rotated (QuaRot, arXiv 2404.00456). The weights and the bias undo both.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import cache, partial
from math import gcd, sqrt
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from mimicry.inference.local.engine.int8_products import quickest_product, weight_levels
from mimicry.inference.local.engine.machine import page_out

_SIDE = 32  # Channels are rotated in squares of up to this side, which is cheaper than in rows.
_ROWS = 64  # Weights are rounded so many at a time, which stay in the processor's cache.
_FIRST_TOKENS = 2  # A text's first tokens have activations like no others.


@cache
def _hadamard(size: int) -> Tensor:
    """Return the orthonormal Hadamard matrix of this size, which must be a power of two."""
    signs = torch.ones(1, 1)
    while len(signs) < size:
        signs = torch.cat([torch.cat([signs, signs], 1), torch.cat([signs, -signs], 1)])
    return signs / sqrt(size)


def _rotated(x: Tensor) -> Tensor:
    """Return a tensor of the same shape, with its last axis multiplied by an orthonormal block
    Hadamard matrix. This spreads an outlier channel over the others in its block.
    """
    columns = gcd(x.shape[-1], _SIDE)
    rows = gcd(x.shape[-1] // columns, _SIDE)
    across = x.reshape(-1, columns) @ _hadamard(columns)
    return (_hadamard(rows) @ across.view(-1, rows, columns)).view(x.shape)


def _scales(x: Tensor, levels: int) -> Tensor:
    """Return each row's quantisation scale, which is its largest magnitude divided by `levels`, in
    a tensor whose last axis has size 1. A row that is divided by it lies within ±`levels`.
    """
    largest = torch.maximum(x.amax(-1, keepdim=True), -x.amin(-1, keepdim=True))
    return largest.clamp_(min=1e-30) / levels


def _rounded(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Apply the Hadamard rotation to each row of a weight matrix, and quantise it. Return a pair of
    the int8 matrix and a column with each row's scale, whose product is near the rotated weights.
    """
    rotated = _rotated(weight)
    scales = _scales(rotated, weight_levels())
    return rotated.div_(scales).round_().to(torch.int8), scales


class Quantiser:
    """Rounds a layer's input activations to 8 bits, with statistics from a sample of them.

    Layers that share an input, such as queries, keys and values, share one, and it works once.
    """

    _last: ClassVar[list[Tensor]] = []

    def __init__(self, sample: Tensor):
        sample = sample.flatten(0, -2)[_FIRST_TOKENS:].float()
        self.centre, variance = sample.mean(0), sample.var(0)
        self.shrink = (variance + variance.mean() / 2 + 1e-12) ** -0.25
        self._shift = -self.centre * self.shrink

    def __call__(self, x: Tensor) -> list[Tensor]:
        """Centre, shrink, rotate and scale the activations `x`, and return a list of two tensors:
        their values as this processor's 8-bit product takes them, and each token's scale.

        If `x` is the very tensor that was last quantised, the last result is given again.
        """
        if not self._last or self._last[0] is not x:
            rotated = _rotated(torch.addcmul(self._shift, x, self.shrink))
            scales = _scales(rotated, 127)
            self._last[:] = x, quickest_product().operand(rotated.div_(scales)), scales
        return self._last[1:]


class Int8Linear(nn.Module):
    """A replacement for a linear layer that multiplies 8-bit activations by 8-bit weights."""

    def __init__(self, exact: nn.Linear, quantise: Quantiser):
        super().__init__()
        weight = exact.weight.float()
        self._bias = weight @ quantise.centre + (0 if exact.bias is None else exact.bias)
        blocks = (_rounded(rows / quantise.shrink) for rows in weight.split(_ROWS))
        integers, scales = map(torch.cat, zip(*blocks, strict=True))
        self._product, self._quantise = quickest_product()(integers, scales[:, 0]), quantise

    def forward(self, x: Tensor) -> Tensor:
        """Return the layer's output for these activations, in their own floating-point type."""
        integers, scales = self._quantise(x)
        y = self._product(integers, x.dtype)
        return torch.addcmul(self._bias, y, scales, out=y)


@torch.no_grad()
def quantise(network: Any, text: list[int], carrier: torch.dtype) -> int:
    """Replace the network's linear layers in place by `Int8Linear` ones, and return how many were
    replaced. They are calibrated by one forward pass over `text`, a list of token ids.

    The output layer keeps its precision, since it decides between close tokens. So does a
    layer that saw eight tokens or fewer, such as a rarely used expert. All weights that
    remain are widened to at least the dtype `carrier`. A linear layer is widened only for its
    turn, so the whole model never is.
    """
    body, replaced = network.base_model, list[str]()
    layers = {name: layer for name, layer in body.named_modules() if type(layer) is nn.Linear}
    quantisers: dict[Tensor, Quantiser] = {}

    def widen(weights: Iterable[Tensor]) -> None:
        for weight in (weight for weight in weights if weight.is_floating_point()):
            stored = weight.data
            weight.data = stored.to(torch.promote_types(stored.dtype, carrier), copy=True)
            page_out(stored)

    def replace(name: str, exact: nn.Linear, inputs: tuple[Tensor, ...], _: object) -> None:
        # An expert that saw a token or two gives no usable variance.
        if (x := inputs[0]).numel() > 8 * x.shape[-1]:
            if x not in quantisers:
                quantisers[x] = Quantiser(x)
            body.set_submodule(name, Int8Linear(exact, quantisers[x]))
            replaced.append(name)
            exact.weight.data = torch.empty(0)  # Frees it, though we still hold the layer.

    in_layers = {weight for layer in layers.values() for weight in layer.parameters()}
    widen(set(network.parameters()) - in_layers)
    with ExitStack() as hooks:
        for name, layer in layers.items():
            before = layer.register_forward_pre_hook(lambda layer, _: widen(layer.parameters()))
            hooks.enter_context(before)
            hooks.enter_context(layer.register_forward_hook(partial(replace, name)))
        network(torch.tensor([text]), use_cache=False)
    widen(set(network.parameters()) & in_layers)
    return len(replaced)
