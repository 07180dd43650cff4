"""Get every reply of one model: from the cache where it has them, else from the backend."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mimicry.core.progress import counting_replies
from mimicry.core.records import PromptSet
from mimicry.core.replies import Result
from mimicry.inference.backends import Backend
from mimicry.inference.batches import Answer, Batch, Prompt, joinable, texts, to_batch
from mimicry.inference.budgets import Budgets
from mimicry.inference.cache.lookup import cached_replies
from mimicry.inference.cache.store import Cache, Speed, commitment_key, prompt_key
from mimicry.inference.early_warnings import EarlyWarnings
from mimicry.inference.provenance import TEMPLATE_DATE, Provenance, versions
from mimicry.inference.served.checks import ServerChecks
from mimicry.inference.served.tally import Tally
from mimicry.settings import LocalModel, Model, RemoteModel

log = logging.getLogger(__name__)


class Stored(NamedTuple):
    """What the cache holds for one prompt: its reply, and the scores of its committed answer."""

    prompt: Prompt  # Its `written` is the reply, if that is cached.
    option_scores: list[float] | None

    @property
    def complete(self) -> bool:
        """Whether the reply and every measure that the prompt asks for are all cached."""
        prompt = self.prompt
        committed = self.option_scores or not prompt.options
        return bool(prompt.written and committed and not prompt.lacks_likelihoods)


@dataclass
class Missing:
    """Filters batches down to the prompts that still need work, and keeps each prompt only once.

    A zero-shot prompt can recur in several draws, and must not be paid for again.
    """

    picked: set[tuple[object, ...]] = field(default_factory=set)

    def __call__(self, batch: Batch, stored: Iterable[Stored]) -> Batch:
        """Return the batch less the prompts that are fully cached or were picked earlier."""
        prompts = []
        for entry in stored:
            prompt = entry.prompt
            key = prompt_key(prompt), prompt.options, batch.max_new_tokens, batch.stop_rule.key
            if not entry.complete and key not in self.picked:
                self.picked.add(key)
                prompts.append(prompt)
        return replace(batch, prompts=prompts)


class Run:
    """One model's inference: it fills the reply cache from a backend, and reads results back."""

    def __init__(self, model: Model, backend: Backend, cache: Path, budgets: Budgets):
        self.model, self.backend, self.budgets = model, backend, budgets
        self.cache, self._tally = Cache(cache, backend.identity), Tally()
        self._server = ServerChecks(model) if isinstance(model, RemoteModel) else None

    def batch(self, prompt_set: PromptSet) -> Batch:
        """Return a prompt set as this model's batch, with its budget and the
        measures that apply.
        """
        model = self.model
        budget = self.budgets.of(model, prompt_set.key.task, prompt_set.key.condition)
        if not isinstance(model, LocalModel):
            return to_batch(prompt_set, model, budget, likelihoods=False)
        likelihoods = model.likelihoods and prompt_set.likelihoods
        batch = to_batch(prompt_set, model, budget, likelihoods, model.committed)
        if likelihoods and not self.backend.can_measure(batch):
            return to_batch(prompt_set, model, budget, likelihoods=False, committed=model.committed)
        return batch

    def joined_batch(self, group: Sequence[PromptSet]) -> Batch:
        """Return one batch with the prompts of a group that `joinable` gave, in their order."""
        batches = list(map(self.batch, group))
        prompts = [prompt for batch in batches for prompt in batch.prompts]
        return replace(batches[0], prompts=prompts, last_draw=group[-1].key.seed)

    def stored(self, batch: Batch) -> list[Stored]:
        """Look up each of the batch's prompts in the cache, and return what is there, in order."""
        served = bool(self._server)
        # A server's samples are not seeded. To redraw only the cut ones would favour short replies.
        replies = cached_replies(self.cache, batch, served, served and bool(self.model.temperature))
        commits = any(prompt.options for prompt in batch.prompts)
        scores = self.cache.commitments(batch).read() if commits else {}
        return [
            Stored(
                prompt._replace(written=reply),
                scores.get(commitment_key(prompt, reply)) if reply else None,
            )
            for prompt, reply in zip(batch.prompts, replies, strict=True)
        ]

    def _in_order(self, prompt_sets: Iterable[PromptSet]) -> Iterator[Batch]:
        """Yield the batches draw by draw, sorted within a draw so that neighbours
        share a prefix.
        """
        batches = map(self.joined_batch, joinable(prompt_sets))
        for _, draw in groupby(batches, lambda batch: (batch.key.task, batch.key.seed)):
            yield from sorted(draw, key=lambda batch: texts(batch.prefix))

    def _keep(self, answer: Answer) -> None:
        """Write a new answer to the cache, after checking it if it came from a server."""
        batch, prompt, reply, scores = answer
        if self._server:
            self._server.check(batch, prompt, reply)
        if not prompt.written or prompt.lacks_likelihoods:
            self.cache.replies(batch).add(self.cache.key(batch, prompt), reply)
        if scores:
            self.cache.commitments(batch).add(commitment_key(prompt, reply), scores)

    def fill_cache(self, prompt_sets: Iterable[PromptSet]) -> None:
        """Generate and cache every reply and measure for these prompt sets that the cache lacks.

        All prompts are checked before any is run. So `prompt_sets` is iterated twice, and need not
        be held in memory.
        """
        watch, missing = EarlyWarnings(self.model), Missing()
        cached = total = prompt_tokens = 0
        for batch in self._in_order(prompt_sets):
            stored = self.stored(batch)
            for entry in stored:
                if (reply := entry.prompt.written) and entry.complete:
                    cached += 1
                    watch.see(batch, entry.prompt, reply)
                    if self._server:
                        self._server.check(batch, entry.prompt, reply, cached=True)
            if (left := missing(batch, stored)).prompts:
                total += len(left.prompts)
                prompt_tokens += self.backend.check(left)
        log.info("%s: %d replies cached, %d to generate.", self.model.name, cached, total)
        with counting_replies(self.model.name, cached, total) as count:
            if total:
                self._generate(prompt_sets, watch, total, prompt_tokens, count)

    def _generate(
        self,
        prompt_sets: Iterable[PromptSet],
        watch: EarlyWarnings,
        total: int,
        prompt_tokens: int,
        count: Callable[[], None],
    ) -> None:
        """Run the uncached prompts on the backend, cache each answer, and record
        the run's speed.
        """
        start, missing, written, reply_tokens = 0.0, Missing(), 0, 0

        def batches() -> Iterator[Batch]:
            nonlocal start
            start = time.monotonic()  # The weights are loaded by now.
            for batch in self._in_order(prompt_sets):  # Another job may have got there first.
                if (left := missing(batch, self.stored(batch))).prompts:
                    yield left

        with closing(self.backend.generate(batches())) as answers:
            for answer in answers:
                self._keep(answer)
                watch.see(answer.batch, answer.prompt, answer.reply)
                written += not answer.prompt.written
                reply_tokens += answer.reply.reply_tokens or 0
                count()
        if written == total:
            seconds = time.monotonic() - start
            speed = Speed(seconds, total, prompt_tokens, reply_tokens, self.backend.hardware)
            self.cache.speeds().add(str(time.time_ns()), speed)

    def results(self, prompt_sets: Iterable[PromptSet]) -> Iterator[Result]:
        """Yield the result for every item, in order, from the cache that `fill_cache` has filled.

        Reading back from the cache makes a resumed run and a clean one agree.
        """
        for group in joinable(prompt_sets):
            items = [(prompt_set.key, item) for prompt_set in group for item in prompt_set.items]
            stored = self.stored(self.joined_batch(group))
            for (key, item), (prompt, scores) in zip(items, stored, strict=True):
                reply = prompt.written
                assert reply is not None
                if not prompt.likelihoods:
                    reply = replace(reply, reference_logprob=None, option_logprobs=())
                chosen = scores.index(max(scores)) if scores and prompt.options else None
                self._tally.see(reply)
                yield Result(key, item.example.id, reply, chosen)
        if self._server:
            self._tally.warn(self.model.name)

    def provenance(self) -> Provenance:
        """Return the record of this run.

        Call it after `results`, which counts a server's model ids.
        """
        model, budgets = self.model, self.budgets
        return Provenance(
            model=model.name,
            identity=self.backend.identity,
            max_new_tokens={task: budgets.of_task(model, task) for task in budgets.tasks},
            software=versions(),
            budgets={
                task: {name: budgets.of(model, task, name) for name in own | model.budgets}
                for task, own in budgets.conditions.items()
                if own or model.budgets
            },
            template_date=TEMPLATE_DATE if isinstance(model, LocalModel) and model.chat else None,
            reported_models=dict(self._tally.models) if self._server else {},
            served_by=dict(self._tally.servers),
        )
