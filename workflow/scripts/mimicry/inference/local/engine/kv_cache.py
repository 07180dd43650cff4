"""The KV cache: the attention keys and values of tokens that the model has read."""

from torch import Tensor, nn

_BLOCK = 64  # Capacity grows by this many tokens, so that a long budget costs only what is used.


class KVCache:
    """The attention keys and values of one or more sequences, each of which has a slot.

    Each layer has a tensor of [keys and values, slots, heads, capacity, width]. A prefix has a
    cache with one slot. Requests have a slot each, in caches of their own.
    """

    def __init__(self, slots: int, max_tokens: int):
        self.slots, self.max_tokens = slots, max_tokens
        self.layers: dict[nn.Module, Tensor] = {}
        self.capacity = 0

    def reserve(self, tokens: int) -> None:
        """Grow the cache, if need be, so that each slot can hold this many tokens."""
        if tokens > self.capacity:
            added = -((self.capacity - tokens) // _BLOCK) * _BLOCK
            self.capacity += added
            for layer, held in self.layers.items():
                self.layers[layer] = nn.functional.pad(held, (0, 0, 0, added))

    def of(self, layer: nn.Module, new: Tensor) -> Tensor:
        """Return the cache's tensor for a layer, of shape [keys and values, slots, heads, capacity,
        width]. On first use it is made of zeros, with the dtype, device, heads and width of `new`.
        The values in `new` are not stored.
        """
        if layer not in self.layers:
            _, heads, _, width = new.shape
            self.layers[layer] = new.new_zeros(2, self.slots, heads, self.capacity, width)
        return self.layers[layer]

    def copy(self, kept: int, tokens: int) -> "KVCache":
        """Return a new `KVCache` with one slot and room for `tokens` tokens, into which the keys
        and values of this cache's first `kept` tokens are copied.
        """
        other = KVCache(1, tokens)
        other.reserve(tokens)
        for layer, held in self.layers.items():
            other.of(layer, held[:, 0])[..., :kept, :] = held[..., :kept, :]
        return other

    @property
    def bytes_per_token(self) -> int:
        """The bytes that one token's keys and values take, over all layers."""
        return sum(held[:, 0, :, 0].nbytes for held in self.layers.values())
