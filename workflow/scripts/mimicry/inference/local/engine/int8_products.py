"""Products of 8-bit activations with fixed 8-bit weights. The routines differ only in ties."""

import warnings
from functools import cache

import torch
from torch import Tensor

ZERO = 128  # Both are quick only with unsigned activations.


class OneDnnProduct:
    """Multiplies 8-bit activations by a fixed matrix of 8-bit weights, with oneDNN."""

    def __init__(self, weights: Tensor, scales: Tensor):
        self._packed = torch.ops.onednn.qlinear_prepack(weights, [64, weights.shape[1]])
        self._scales, self._zeros = scales, torch.zeros(len(scales), dtype=torch.long)

    @staticmethod
    def operand(x: Tensor) -> Tensor:
        """Round activations within ±127 in place, and return them as uint8, with 128 for zero."""
        return x.add_(ZERO + 0.5).to(torch.uint8)

    def __call__(self, x: Tensor, dtype: torch.dtype) -> Tensor:
        """Return the product of an `operand` with the transposed, scaled weights, in `dtype`."""
        y: Tensor = torch.ops.onednn.qlinear_pointwise(
            x,
            1.0,
            ZERO,
            self._packed,
            self._scales,
            self._zeros,
            None,
            1.0,
            0,
            dtype,
            "none",
            [],
            "",
        )
        return y


class FbgemmProduct:
    """Multiplies 8-bit activations by a fixed matrix of 8-bit weights, with FBGEMM. Without VNNI,
    oneDNN lays its weights out anew for each product, and FBGEMM only once.
    """

    def __init__(self, weights: Tensor, scales: Tensor):
        torch.backends.quantized.engine = "fbgemm"
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # If torch drops these, oneDNN serves.
            scaled = torch._make_per_channel_quantized_tensor(weights, scales.double(), zeros, 0)
        self._packed = torch.ops.quantized.linear_prepack(scaled, None)

    @staticmethod
    def operand(x: Tensor) -> Tensor:
        """Return float32 activations within ±127 as they are, since FBGEMM rounds them itself."""
        return x

    def __call__(self, x: Tensor, dtype: torch.dtype) -> Tensor:
        """Return the product of an `operand` with the transposed, scaled weights, in `dtype`."""
        product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
        y: Tensor = product(x, 1.0, ZERO, self._packed)
        return y.to(dtype)


@cache
def weight_levels() -> int:
    """Return the largest magnitude that an int8 weight may have on this processor: 127 or 90. A
    processor without VNNI clips the sum of two large products, so it gets smaller weights.
    """
    product = OneDnnProduct(torch.full((64, 64), 127, dtype=torch.int8), torch.ones(64))
    exact = product(torch.full((64, 64), 255, dtype=torch.uint8), torch.float32) == 127 * 127 * 64
    return 127 if exact.all() else 90


@cache
def quickest_product() -> type[OneDnnProduct | FbgemmProduct]:
    """Return the class that multiplies int8 matrices faster here: `FbgemmProduct` if the processor
    lacks VNNI instructions and torch has FBGEMM, and otherwise `OneDnnProduct`. Nothing is timed.
    """
    try:
        FbgemmProduct(torch.ones(64, 64, dtype=torch.int8), torch.ones(64))
    except (AttributeError, RuntimeError):  # This build of torch has no FBGEMM.
        return OneDnnProduct
    return FbgemmProduct if weight_levels() < 127 else OneDnnProduct
