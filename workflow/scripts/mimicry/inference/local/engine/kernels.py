"""Speed up linear layers on a CPU by packing their weights into oneDNN's layout."""

import os
from collections.abc import Callable
from time import perf_counter

import torch
from torch import Tensor, nn

from mimicry.inference.local.engine.machine import has_bfloat16, has_int8

_TYPICAL_ROWS = 64
_LARGEST_COPY = 512 << 20  # An output layer that shares the embedding's weights is held twice.

# oneDNN keeps megabytes for each number of rows that it has seen, and every pass has another.
for _limit in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_limit, "32")


class PackedLinear(nn.Module):
    """A linear layer whose weights oneDNN has laid out ahead of time, for faster products."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None):
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), _TYPICAL_ROWS)
        self.bias = None if bias is None else bias.detach()

    @property
    def weight(self) -> Tensor:
        """The weights as an ordinary tensor, for a model that reads them directly. They are
        unpacked anew each time, which is slow.
        """
        dense: Tensor = self._packed.to_dense()
        return dense

    def forward(self, x: Tensor) -> Tensor:
        """Return the linear layer's output for these inputs."""
        y: Tensor = torch.ops.mkldnn._linear_pointwise(x, self._packed, self.bias, "none", [], "")
        return y


def best_seconds(work: Callable[[], object], repeats: int = 10) -> float:
    """Run a function several times, and return its shortest time in seconds."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def can_pack(dtype: torch.dtype) -> bool:
    """Return whether linear layers of this dtype can be sped up on this CPU by packing their
    weights into oneDNN's layout. That needs oneDNN and AVX2, and either float32, or bfloat16 on a
    CPU that has instructions for it.
    """
    return has_int8() and (dtype == torch.float32 or (dtype == torch.bfloat16 and has_bfloat16()))


def pack(network: nn.Module, endings: tuple[str, ...] = ("",)) -> None:
    """Replace in place each `nn.Linear` whose name has one of these `endings`, by default every
    one, with a `PackedLinear`, whose weights are in oneDNN's faster layout.

    A layer that shares an embedding's weights is left alone if they exceed 512 MiB. It goes one
    layer at a time, so that the old weights are freed as the new ones are made.
    """
    embeddings = {id(m.weight) for m in network.modules() if isinstance(m, nn.Embedding)}
    linear = [name for name, module in network.named_modules() if type(module) is nn.Linear]
    for name in (name for name in linear if name.endswith(endings)):
        old = network.get_submodule(name)
        assert isinstance(old, nn.Linear)
        if id(old.weight) not in embeddings or old.weight.nbytes <= _LARGEST_COPY:
            network.set_submodule(name, PackedLinear(old.weight.detach(), old.bias))
