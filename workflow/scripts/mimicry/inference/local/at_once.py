"""Serve loglikelihood requests: score each option as the first word of the model's answer.

Nothing is generated. Prompts that begin alike run as one tree, so a shared token is read once.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import exp, log
from typing import NamedTuple

from mimicry.core.replies import Reply
from mimicry.inference.batches import Answer, Batch, Prompt
from mimicry.inference.local.chat_templates import PromptEncoder
from mimicry.inference.local.engine_interface import (
    Continuation,
    Limits,
    Outcome,
    Request,
    shared_length,
)

_BRANCH_TOKENS = 600  # A token's attention passes over the whole tree, so more would slow it.


class _Asked(NamedTuple):
    """A prompt as tokens up to its answer cue, with the tokens of each option's spellings."""

    tokens: list[int]  # Up to where the options begin.
    spellings: list[list[list[int]]]  # The tokens of each way to write each option.
    prompt: Prompt


def _asked(encoder: PromptEncoder, prompt: Prompt) -> _Asked:
    """Return an `_Asked` with the token ids of a prompt whose reply has been begun with the answer
    cue, such as "Answer:", and the token ids with which each option would go on from there.

    An option has two spellings, as given and capitalised, or one if those are the same.
    """
    cue = prompt.answer_cue
    words = [choice.removeprefix(cue).strip() for choice in prompt.choices]
    answers = [f"{cue} {form}" for word in words for form in (word, word.capitalize())]
    opening, *lines = encoder.answered(prompt.content, [cue, *answers])
    start = min(shared_length(opening, line) for line in lines)
    pairs = zip(lines[::2], lines[1::2], strict=True)
    spellings = [[a[start:]] if a == b else [a[start:], b[start:]] for a, b in pairs]
    return _Asked(opening[:start], spellings, prompt)


class Tree:
    """Several prompts as one engine request, in which the tokens that they share are read once."""

    def __init__(self, batch: Batch, asked: list[_Asked]):
        self._batch, self._asked = batch, asked
        trunk = shared_length(asked[0].tokens, asked[-1].tokens)
        branches = [
            Continuation(own + word, list(range(len(own), len(own) + len(word))))
            for own, spellings in ((each.tokens[trunk:], each.spellings) for each in asked)
            for option in spellings
            for word in option
        ]
        self.request = Request(asked[0].tokens[:trunk], Limits(0, lambda _: True), branches)

    @property
    def size(self) -> int:
        """The number of tokens that the model has to read for this tree's prompts and options, with
        those that they share counted once.
        """
        lines = sorted(branch.tokens[:-1] for branch in self.request.continuations)
        shared = sum(shared_length(*neighbours) for neighbours in pairwise(lines))
        return len(self.request.prompt) + sum(map(len, lines)) - shared

    def answers(self, outcome: Outcome) -> Iterator[Answer]:
        """Yield an `Answer` for each of the tree's prompts, from the
        engine's outcome for its request.

        The reply's text is the answer line of the likeliest option, or "" in a tie. Its
        `option_logprobs` has every option's log-probability, not normalised over the options. The
        probabilities of an option's spellings, as given and capitalised, are summed.
        """
        totals = map(sum, outcome.logprobs)
        for tokens, spellings, prompt in self._asked:
            shares = [sum(exp(next(totals)) for _ in option) for option in spellings]
            best = [c for c, s in zip(prompt.choices, shares, strict=True) if s == max(shares)]
            logprobs = tuple(log(max(share, 1e-300)) for share in shares)
            text = best[0] if len(best) == 1 else ""
            yield Answer(self._batch, prompt, Reply(text, "end", len(tokens), 0, None, logprobs))


def trees(encoder: PromptEncoder, batch: Batch) -> Iterator[Tree]:
    """Tokenize the batch's prompts, sort them so that those which begin alike are neighbours, and
    yield them as `Tree`s. A tree is one engine request that scores all the options of its prompts,
    and reads the tokens that they share only once. It takes prompts until those that not all of
    them share would be over 600 tokens.
    """
    asked = sorted((_asked(encoder, prompt) for prompt in batch.prompts), key=lambda a: a.tokens)
    start = 0
    for end in range(1, len(asked) + 1):
        grown = Tree(batch, asked[start : end + 1])
        if end == len(asked) or grown.size - len(grown.request.prompt) > _BRANCH_TOKENS:
            yield Tree(batch, asked[start:end])
            start = end
