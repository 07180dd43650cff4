"""Test that a model goes on from all of its cache, and from nothing else.

A lost state can move log-probabilities less than rounding does, so no tolerance tells them apart.
But one computation, done twice, rounds in the same way. So we read the same tokens twice, with and
without damage to the cache, and ask whether the logits differ at all.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor

_DAMAGE = 100  # It is far more than rounding could absorb, and float16 can hold it.


def _tensors(held: Any, name: str) -> Iterator[tuple[str, Tensor]]:
    """Yield each floating-point tensor in a cache, with a name such as "DynamicLayer.keys" that is
    the same in all layers of one type. `name` is that of `held`, a cache or a part of one.
    """
    if isinstance(held, Tensor):
        if held.is_floating_point() and held.ndim > 1 and held.numel():
            yield name, held
    elif isinstance(held, list | tuple | dict):
        for part in held.values() if isinstance(held, dict) else held:
            yield from _tensors(part, name)
    elif not callable(held):
        for field, part in getattr(held, "__dict__", {}).items():
            yield from _tensors(part, f"{type(held).__name__}.{field}")


def _damaged(cache: Any, kind: str) -> Any:
    """Return a copy of the cache with other values in all its tensors that are named `kind`.

    Of keys and values only the last token's change, since a misplaced mask would hide just those.
    """
    cache, noise = deepcopy(cache), torch.Generator().manual_seed(0)
    for name, tensor in _tensors(cache, ""):
        if name == kind:
            part = tensor[..., -1, :] if kind.endswith((".keys", ".values")) else tensor
            part += _DAMAGE * torch.randn(part.shape, generator=noise).to(part)
    return cache


def check_state(cache: Any, read: Callable[[Any, list[int]], Tensor], tokens: list[int]) -> None:
    """Raise `NotImplementedError` if the model ignores a part of its cache, when it goes on by one
    token or by all of `tokens`, or if it remembers something that is not in its cache.

    `read` takes a cache and the tokens that follow it, and gives the logits after each of those.
    """
    kinds = sorted({name for name, _ in _tensors(cache, "")})
    for more in (tokens, tokens[:1]):
        intact = read(cache, more)[0]
        for kind in kinds:
            if torch.equal(read(_damaged(cache, kind), more)[0], intact):
                raise NotImplementedError(
                    f"it ignores its cached {kind} when it reads {len(more)} more token(s)"
                )
    if not torch.equal(read(cache, tokens[:1])[0], intact):
        raise NotImplementedError("it keeps a state outside its cache")
