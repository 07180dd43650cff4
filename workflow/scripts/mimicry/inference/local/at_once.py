"""Serve loglikelihood requests: score each option as the first word of the model's answer.

Nothing is generated. Prompts that begin alike run as one tree, so a shared token is read once.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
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
_MOST_SORTED = 20_000  # So many prompts are tokenized before the first of them runs.


class _Asked(NamedTuple):
    """A prompt as tokens up to its answer cue, with the tokens of each option's spellings."""

    tokens: list[int]  # Up to where the options begin.
    spellings: list[list[list[int]]]  # The tokens of each way to write each option.
    prompt: Prompt
    batch: Batch


def _asked(encoder: PromptEncoder, prompt: Prompt, batch: Batch) -> _Asked:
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
    return _Asked(opening[:start], spellings, prompt, batch)


class Tree:
    """Several prompts as one engine request, in which the tokens that they share are read once."""

    def __init__(self, asked: list[_Asked]):
        self._asked, self.batch = asked, asked[0].batch
        trunk = shared_length(asked[0].tokens, asked[-1].tokens)
        branches = [
            Continuation(own + word, list(range(len(own), len(own) + len(word))))
            for own, spellings in ((each.tokens[trunk:], each.spellings) for each in asked)
            for option in spellings
            for word in option
        ]
        self.request = Request(asked[0].tokens[:trunk], Limits(0, lambda _: True), branches)

    def answers(self, outcome: Outcome) -> Iterator[Answer]:
        """Yield an `Answer` for each of the tree's prompts, from the
        engine's outcome for its request.

        The reply's text is the answer line of the likeliest option, or "" in a tie. Its
        `option_logprobs` has every option's log-probability, not normalised over the options. The
        probabilities of an option's spellings, as given and capitalised, are summed.
        """
        totals = map(sum, outcome.logprobs)
        for tokens, spellings, prompt, batch in self._asked:
            shares = [sum(exp(next(totals)) for _ in option) for option in spellings]
            best = [c for c, s in zip(prompt.choices, shares, strict=True) if s == max(shares)]
            logprobs = tuple(log(max(share, 1e-300)) for share in shares)
            text = best[0] if len(best) == 1 else ""
            yield Answer(batch, prompt, Reply(text, "end", len(tokens), 0, None, logprobs))


def _distinct_tokens(lines: Iterable[list[int]]) -> int:
    """Return the number of nodes in the trie of these token sequences, which is the number of their
    tokens if those that begin several of them are counted once.
    """
    return sum(len(b) - shared_length(a, b) for a, b in pairwise([[], *sorted(lines)]))


def tokens_to_read(encoder: PromptEncoder, batch: Batch) -> int:
    """Return the number of tokens that the model has to read for the batch's prompts and options,
    with those that they share counted once.
    """
    asked = (_asked(encoder, prompt, batch) for prompt in batch.prompts)
    return _distinct_tokens(
        each.tokens + word[:-1] for each in asked for option in each.spellings for word in option
    )


def _subtrees(asked: list[_Asked]) -> Iterator[Tree]:
    """Yield sorted prompts as `Tree`s, each of which has at most `_BRANCH_TOKENS` past its trunk.

    The prompts are divided where neighbours share the least. So all that two trees share lies in
    their trunks, which the engine carries over from one to the next, and nothing is read twice.
    """
    shared = [shared_length(a.tokens, b.tokens) for a, b in pairwise(asked)]
    read = sum(len(each.tokens) for each in asked) - sum(shared)
    if not shared or read - min(shared) <= _BRANCH_TOKENS:
        yield Tree(asked)
        return
    middle = len(asked) / 2  # Of equal places, this one keeps the trees large and alike.
    cut = min(range(1, len(asked)), key=lambda at: (shared[at - 1], abs(at - middle)))
    yield from _subtrees(asked[:cut])
    yield from _subtrees(asked[cut:])


def trees(encoder: PromptEncoder, batches: Iterable[Batch]) -> Iterator[Tree]:
    """Tokenize the batches' prompts, sort them so that those which begin alike are neighbours, and
    yield them as `Tree`s.

    A tree may draw on several batches, since a scene's puzzles begin alike at every depth.
    """
    waiting = (_asked(encoder, prompt, batch) for batch in batches for prompt in batch.prompts)
    while asked := list(islice(waiting, _MOST_SORTED)):
        yield from _subtrees(sorted(asked, key=lambda each: each.tokens))
