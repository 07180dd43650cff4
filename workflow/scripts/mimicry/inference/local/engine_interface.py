"""The requests that an engine takes and the outcomes that it gives, in token ids alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from mimicry.core.seeding import stream


class Continuation(NamedTuple):
    """Tokens that could follow a prompt, some of whose log-probabilities are wanted."""

    tokens: list[int]
    measured: list[int]  # The positions whose log-probability is wanted.


class Limits(NamedTuple):
    """When to stop generating: at a token budget, or when a test finds the reply finished."""

    max_new_tokens: int  # With 0, nothing is generated.
    finished: Callable[[list[int]], bool]  # Asked after each new token.

    def reached(self, tokens: list[int]) -> bool:
        """Return whether generation should stop after `tokens`, the reply so far. It
        should if there are `max_new_tokens` or more of them, or if there is at least one
        and `finished(tokens)` is true.
        """
        return len(tokens) >= self.max_new_tokens or (bool(tokens) and self.finished(tokens))


class Sampling(NamedTuple):
    """The settings for drawing tokens at random, in place of greedy decoding."""

    temperature: float
    top_p: float | None = None
    top_k: int | None = None


@dataclass(frozen=True, eq=False)
class Request:
    """One tokenized prompt, with the limits on its reply and the continuations to measure."""

    prompt: list[int]
    limits: Limits
    continuations: Sequence[Continuation] = ()
    # Given the reply, more continuations of the prompt. They may begin as the reply does.
    afterwards: Callable[[list[int]], Sequence[Continuation]] = lambda reply: ()
    sampling: Sampling | None = None  # With none, decoding is greedy.
    replicate: int = 0  # Another number gives another sample.

    @cached_property
    def seed(self) -> int:
        """The seed for sampling this request's reply, from its prompt and `replicate` alone."""
        return stream("sampling", self.prompt).getrandbits(62) ^ self.replicate


class Outcome(NamedTuple):
    """What an engine computed for a request: the reply's tokens, and the log-probabilities."""

    tokens: list[int]
    logprobs: list[list[float]]  # For each continuation, at its measured positions.
    afterwards: list[list[float]]  # Likewise, for the continuations that follow the reply.


class Engine(Protocol):
    """Runs a model on requests, to generate replies and to measure log-probabilities."""

    def run(self, groups: Iterable[Sequence[Request]]) -> Iterator[tuple[Request, Outcome]]:
        """Generate each request's reply and score its continuations, and yield a pair of the
        `Request` and its `Outcome` in the order that they finish.

        A group's prompts share a prefix. Groups are taken in order, and only as there is room.
        """


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    """Return the length of the longest common prefix of two token sequences."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((i for i, (a, b) in pairs if a != b), min(len(first), len(second)))


def shared_prefix(requests: Sequence[Request]) -> list[int]:
    """Return the longest list of token ids that begins every request's prompt. It never includes a
    prompt's last token, so that each request has at least one of its own to read.
    """
    heads = [request.prompt[:-1] for request in requests]
    return heads[0][: shared_length(min(heads), max(heads))]
