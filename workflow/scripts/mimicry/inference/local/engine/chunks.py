"""Break a request into chunks, each of which is the tokens that it adds to one forward pass."""

from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from mimicry.inference.local.engine.logits import logprobs
from mimicry.inference.local.engine.speculative import AcceptanceRates, Decoder
from mimicry.inference.local.engine_interface import Continuation, Outcome, Request, shared_length


class Chunk(NamedTuple):
    """One sequence's tokens for a forward pass. They overwrite its KV cache from `start` on."""

    start: int
    tokens: list[int]
    wanted: Sequence[int] = ()  # The tokens after which logits are needed.
    tree_mask: Tensor | None = None  # What each token sees, if not all that comes before it.

    @property
    def end(self) -> int:
        """The index in the KV cache just after the chunk's last token."""
        return self.start + len(self.tokens)

    def visible(self) -> Tensor:
        """Return a boolean attention mask, with a row for each of the chunk's tokens and a column
        for each of its sequence's keys after any shared prefix. It is true where the token sees the
        key. It is the `tree_mask` if there is one, and otherwise causal.
        """
        if self.tree_mask is not None:
            return self.tree_mask
        return torch.ones(len(self.tokens), self.end, dtype=torch.bool).tril_(self.start)

    def positions(self) -> Sequence[int]:
        """Return each token's position in its sequence, counted from the end of any shared prefix.

        Positions run on from `start`. In a tree of continuations, a token's position is instead the
        number of earlier tokens that it sees, so that siblings share one.
        """
        if self.tree_mask is None:
            return range(self.start, self.end)
        return (self.tree_mask.sum(1) - 1).tolist()


Returned = TypeVar("Returned")
Chunks = Generator[Chunk, Tensor, Returned]


def prefill(tokens: list[int], start: int, chunk_size: int) -> Chunks[None]:
    """Yield `Chunk`s of at most `chunk_size` tokens that cover `tokens` from the index `start` on.

    They ask for no logits, and serve only to fill the KV cache.
    """
    for low in range(start, len(tokens), chunk_size):
        yield Chunk(low, tokens[low : low + chunk_size])


def _measure(
    own: list[int], reply: list[int], continuations: Sequence[Continuation], chunk_size: int
) -> Chunks[list[list[float]]]:
    """Yield the `Chunk`s that score continuations of a prompt, and be sent the logits for each.

    The generator returns a list for each continuation, with the log-probabilities at its measured
    positions. `own` is the prompt's tokens after the shared prefix, and `reply` is the tokens
    generated so far. The continuations are read as one tree, in chunks of at most `chunk_size`
    tokens, which grows from as much of the reply as they all share.
    """
    kept = min(
        (min([shared_length(tokens, reply), *measured]) for tokens, measured in continuations),
        default=0,
    )
    *before, root = own + reply[:kept]
    nodes = {(-1, root): 0}  # From a parent and a token to their node.
    targets: list[tuple[int, int]] = []
    for tokens, measured in continuations:
        path = [0]
        for token in tokens[kept : max(measured, default=0)]:
            path.append(nodes.setdefault((path[-1], token), len(nodes)))
        targets += [(path[place - kept], tokens[place]) for place in measured]

    start, tree = len(before), [token for _, token in nodes]
    visible = np.zeros((len(nodes), start + len(nodes)), bool)
    visible[0, :start] = True
    for (parent, _), node in nodes.items():
        visible[node] = visible[max(parent, 0)]
        visible[node, start + node] = True

    found: dict[tuple[int, int], float] = {}
    for low in range(0, len(tree) if targets else 0, chunk_size):
        high = low + chunk_size
        here = [(node, token) for node, token in targets if low <= node < high]
        wanted = sorted({node - low for node, _ in here})
        tree_mask = torch.from_numpy(visible[low:high, : start + high])
        logits = yield Chunk(start + low, tree[low:high], wanted, tree_mask)
        rows = [wanted.index(node - low) for node, _ in here]
        found.update(zip(here, logprobs(logits, rows, [t for _, t in here]), strict=True))
    values = map(found.__getitem__, targets)
    return [[next(values) for _ in measured] for _, measured in continuations]


def _decode(own: list[int], decoder: Decoder) -> Chunks[list[int]]:
    """Yield the `Chunk`s that generate a reply until the decoder is done, and be sent the logits
    for each. The generator returns the reply's token ids.

    `own` is the prompt's tokens after the shared prefix. Each chunk has the latest token,
    followed by any speculative draft.
    """
    while not decoder.done:
        draft = decoder.draft()
        fed = [(decoder.reply or own)[-1], *draft]
        logits = yield Chunk(len(own) + len(decoder.reply) - 1, fed, range(len(fed)))
        decoder.verify(draft, logits)
    return decoder.reply


def serve(
    request: Request, shared: int, chunk_size: int, rates: AcceptanceRates
) -> Chunks[Outcome]:
    """Yield every `Chunk` of tokens that one request needs run, and be sent the logits for each.
    The generator returns the request's `Outcome`.

    It prefills the prompt, scores the continuations, generates the reply, and scores the
    continuations that follow the reply. The prompt's first `shared` tokens are in the prefix's KV
    cache already. `chunk_size` is the most tokens to prefill or score in a chunk, and `rates` are
    the estimates that guide speculative drafts.
    """
    own = request.prompt[shared:]
    yield from prefill(own[:-1], 0, chunk_size)
    measures = yield from _measure(own, [], request.continuations, chunk_size)
    reply = yield from _decode(own, Decoder(request, rates))
    afterwards = yield from _measure(own, reply, request.afterwards(reply), chunk_size)
    return Outcome(reply, measures, afterwards)
