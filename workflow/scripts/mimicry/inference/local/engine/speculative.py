"""Speculative decoding by prompt lookup: draft the tokens that a reply seems to be copying."""

from collections import Counter, defaultdict
from itertools import cycle, islice

from torch import Tensor

from mimicry.inference.local.engine.sampling import next_tokens
from mimicry.inference.local.engine_interface import Request

_WINDOW = 512  # Of the prompt's tokens.
_LONGEST_MATCH = 12
_LONGEST_DRAFT = 15
_CANDIDATES = 16


class AcceptanceRates:
    """Running estimates of how often the model accepts a draft token, by token and match length."""

    def __init__(self) -> None:
        self.break_even = 0.5  # The rate at which a draft token pays. The scheduler sets it.
        self._drafted: Counter[tuple[int, ...]] = Counter()
        self._accepted: Counter[tuple[int, ...]] = Counter()

    @staticmethod
    def _cases(match: int, token: int) -> tuple[tuple[int, ...], ...]:
        """Return the two tuples that key a draft token's counts. The first has only `match`,
        the length of the match that proposed it, capped at 12. The second has that length
        capped at 3, and the token's id.
        """
        return (min(match, _LONGEST_MATCH),), (min(match, 3), token)

    def learn(self, match: int, token: int, accepted: bool) -> None:
        """Count whether the model accepted a draft `token`. `match` is how many of the text's last
        tokens matched the earlier passage from which it was copied.
        """
        for case in self._cases(match, token):
            self._drafted[case] += 1
            self._accepted[case] += accepted

    def of(self, match: int, token: int) -> float:
        """Return the estimated probability that the model accepts a draft `token`, from the counts
        so far and a prior that grows with `match`. That is how many of the text's last tokens match
        the earlier passage from which it is copied.
        """
        chance = match / (match + 2)
        for case in self._cases(match, token):  # Each estimate is the next one's prior.
            chance = (self._accepted[case] + 2 * chance) / (self._drafted[case] + 2)
        return chance


class PromptLookup:
    """Drafts a reply's next tokens by finding its last few earlier in the prompt or the reply."""

    def __init__(self, prompt: list[int], rates: AcceptanceRates):
        self._tokens, self._rates = prompt[-_WINDOW:], rates
        self._places: dict[int, list[int]] = defaultdict(list)
        for place, token in enumerate(self._tokens):
            self._places[token].append(place)
        self._find_match()

    def _find_match(self) -> None:
        """Find the earlier passage that matches the most of the text's last tokens, up to 12, and
        store its length in `_match` and the index of its last token in `_place`.

        Only the last token's 16 latest earlier occurrences are tried, and the latest wins a
        tie. With no match, both are 0.
        """
        tokens = self._tokens

        def length(place: int) -> int:
            limit = min(_LONGEST_MATCH, place + 1)
            return next((n for n in range(limit) if tokens[place - n] != tokens[~n]), limit)

        earlier = self._places[tokens[-1]][-_CANDIDATES - 1 : -1]
        self._match, self._place = max(((length(p), p) for p in earlier), default=(0, 0))

    def add(self, token: int) -> None:
        """Append a generated token to the text, and find the earlier
        passage that now matches its end.

        If there was a match before, the acceptance rates first learn
        whether it predicted this token.
        """
        if self._match:
            drafted = self._tokens[self._place + 1]
            self._rates.learn(self._match, drafted, drafted == token)
        self._places[token].append(len(self._tokens))
        self._tokens.append(token)
        self._find_match()

    def draft(self, most: int) -> list[int]:
        """Return a list of token ids that guesses how the reply goes on, by copying what followed
        the earlier passage that matches its end. It is empty if none matches.

        It has at most `most` tokens and at most 15, and stops before the estimated chance that all
        are accepted falls below the break-even rate.
        """
        draft: list[int] = []
        chance = float(self._match > 0)
        for token in islice(cycle(self._tokens[self._place + 1 :]), min(most, _LONGEST_DRAFT)):
            chance *= self._rates.of(self._match + len(draft), token)
            if chance < self._rates.break_even:
                break
            draft.append(token)
        return draft


class Decoder:
    """The state of one reply under speculative decoding. It proposes draft tokens, and verifies
    them against the model's logits.
    """

    def __init__(self, request: Request, rates: AcceptanceRates):
        self._request, self._lookup = request, PromptLookup(request.prompt, rates)
        self.reply: list[int] = []
        self.done = not request.limits.max_new_tokens

    def draft(self) -> list[int]:
        """Return a list of token ids that guesses how the reply goes on, copied from earlier in the
        prompt or reply. It may be empty, and leaves room in the budget for one token more.
        """
        return self._lookup.draft(self._request.limits.max_new_tokens - len(self.reply) - 1)

    def verify(self, draft: list[int], logits: Tensor) -> int:
        """Extend the reply by the draft's tokens for as long as the model chooses the same, and
        then by the model's own next token. Return the number of tokens that were added, less one,
        which is how many draft tokens were accepted before the last.

        `logits` has a row for each token of `draft`, which predicts it, and one row more. If the
        reply reaches its limits on the way, it stops there and sets `done`.
        """
        for accepted, token in enumerate(next_tokens(logits, self._request, len(self.reply))):
            self._lookup.add(token)
            self.reply.append(token)
            self.done = self._request.limits.reached(self.reply)
            if self.done or draft[accepted : accepted + 1] != [token]:
                break
        return accepted
