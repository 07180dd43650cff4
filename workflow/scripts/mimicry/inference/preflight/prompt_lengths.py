"""Count a study's prompt tokens for `preflight`. Tokenizing all of a large one takes an hour."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from mimicry.inference.backends import Backend
from mimicry.inference.batches import Batch, characters
from mimicry.inference.local.local_backend import LocalBackend

# After so many prompts, one batch of each task, shots and condition stands for the rest.
_EXACT_PROMPTS = 500
_LONGEST = 3  # Of the rest, so many of the longest are checked against the model's context.


@dataclass
class _Sample:
    """The tokens and characters counted so far for one treatment, and its longest other prompts."""

    tokens: int = 0
    characters: int = 0
    longest: list[Batch] = field(default_factory=list)


class TokenCounter:
    """Counts a local model's prompt tokens exactly for the first batches, and estimates those of
    the rest from their characters.
    """

    def __init__(self, backend: Backend):
        self._backend, self._counted, self.sampled = backend, 0, False
        self._samples: dict[tuple[str, int, str], _Sample] = defaultdict(_Sample)

    def count(self, batch: Batch) -> int:
        """Return the number of prompt tokens that the batch needs computed.

        A local model's are counted exactly until 500 prompts have been, and for the first batch of
        each task, shots and condition. The rest are estimated from their characters, and the
        longest of those prompts are kept for `longest`. A remote model's are always its backend's
        estimate. It raises `StudyError` if it finds that the batch cannot run.
        """
        if not isinstance(self._backend, LocalBackend):
            return self._backend.check(batch)
        sample = self._samples[batch.key.task, batch.key.shots, batch.key.condition]
        lengths = [characters(prompt.content) for prompt in batch.prompts]
        size = sum(lengths) - (len(lengths) - 1) * characters(batch.prefix)
        if self._counted < _EXACT_PROMPTS or not sample.characters:
            self._counted += len(lengths)
            sample.characters += size
            sample.tokens += (tokens := self._backend.check(batch))
            return tokens
        self.sampled = True
        self._backend.codec.check_text(batch)
        sample.longest.append(replace(batch, prompts=[batch.prompts[lengths.index(max(lengths))]]))
        sample.longest.sort(key=lambda each: -characters(each.prompts[0].content))
        del sample.longest[_LONGEST:]
        return round(size * sample.tokens / sample.characters)

    def longest(self) -> Iterator[Batch]:
        """Return an iterator over batches of one prompt each, to be checked against the model's
        context. Each is the longest prompt of a batch whose tokens were only estimated, and the
        three longest are given for each task, shots and condition.
        """
        return (batch for sample in self._samples.values() for batch in sample.longest)
