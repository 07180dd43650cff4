"""Get every reply of one model: from the cache where it has them, else from the backend."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mimicry.core.credentials import without_credentials
from mimicry.core.errors import StudyError
from mimicry.core.progress import counting_replies
from mimicry.core.records import PromptSet
from mimicry.core.replies import Result
from mimicry.core.secrets import pinned
from mimicry.core.seeding import digest
from mimicry.inference.backends import Backend
from mimicry.inference.batches import Answer, Batch, Prompt, joinable, texts, to_batch
from mimicry.inference.budgets import Budgets
from mimicry.inference.cache.lookup import cached_replies
from mimicry.inference.cache.opening import open_remote_cache
from mimicry.inference.cache.store import Cache, Speed, commitment_key, prompt_key
from mimicry.inference.early_warnings import EarlyWarnings
from mimicry.inference.provenance import (
    TEMPLATE_DATE,
    Provenance,
    joined_software,
    present_software,
)
from mimicry.inference.served.checks import ServerChecks
from mimicry.inference.served.tally import Tally
from mimicry.settings import LocalModel, Model, RemoteModel

log = logging.getLogger(__name__)


class Stored(NamedTuple):
    """What the cache holds for one prompt: its reply, and the options' scores for its committed
    answer. Either is None if it is not cached.
    """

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
        """Return a copy of the batch with only the prompts that still need work, which may be none.

        `stored` has the cache's entry for each prompt, as `Run.stored` gives them. A prompt is left
        out if all that it asks for is cached, or if this object has already let an equal one
        through under the same token budget and stop rule.
        """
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
        self._server = ServerChecks(model) if isinstance(model, RemoteModel) else None
        if self._server:
            self.cache, self._earlier_cache = open_remote_cache(cache, backend.identity)
        else:
            self.cache, self._earlier_cache = Cache(cache, backend.identity), None
        self._tally, self._software = Tally(), set[str | None]()
        # A server's empty reply may be a passing fault. It counts only once we have asked again.
        self._takes_empty, self.empty = False, 0

    def batch(self, prompt_set: PromptSet) -> Batch:
        """Return the `Batch` that asks this model a prompt set, under the token
        budget for its task and condition.

        A local model is asked for log-probabilities if both its settings and the prompt set want
        them and the backend can measure them, and for committed answers if its settings want those.
        A remote model is asked for neither.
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
        """Return one `Batch` with all the prompts of several prompt sets, in order.

        The sets in `group` must differ only in their items and draw, as those from `joinable` do.
        The batch takes its key and settings from the first.
        """
        batches = list(map(self.batch, group))
        prompts = [prompt for batch in batches for prompt in batch.prompts]
        if self._earlier_cache:
            self.cache.adopt(self._earlier_cache, batches[0])
        return replace(batches[0], prompts=prompts, last_draw=group[-1].key.seed)

    def stored(self, batch: Batch) -> list[Stored]:
        """Look up the batch's prompts in the cache, and return a `Stored` for each, in order.

        Each holds the prompt, with its cached reply or None in `written`, and the cached option
        scores of its committed answer or None. A reply that was cached under another token budget
        counts if it is valid under this one, except for a remote model that samples.
        """
        served = bool(self._server)
        # A server's samples are not seeded. To redraw only the cut ones would favour short replies.
        look_up = partial(cached_replies, self.cache, batch, served, served and self.model.samples)
        replies = look_up(skips_empty=served)
        if self._takes_empty and not all(replies):
            replies = [a or b for a, b in zip(replies, look_up(skips_empty=False), strict=True)]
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
        """Yield the prompt sets as batches, in the order in which to run them.

        Consecutive sets that differ only in their items and draw become one batch. Draws keep their
        order, and each draw's batches are sorted by the text of their prefix, so that neighbours
        share as much of it as they can.
        """
        batches = map(self.joined_batch, joinable(prompt_sets))
        for _, draw in groupby(batches, lambda batch: (batch.key.task, batch.key.seed)):
            yield from sorted(draw, key=lambda batch: texts(batch.prefix))

    def _keep(self, answer: Answer, software: str) -> None:
        """Write what is new in an answer to the cache: its reply with any log-probabilities, and
        any option scores of its committed answer. `software` is the key of the present versions.

        It raises `StudyError`, and writes nothing, if a remote model's reply came from another
        model or its prompt was truncated. It raises that too if the cache cannot be written.
        """
        batch, prompt, reply, scores = answer
        if self._server:
            self._server.check(batch, prompt, reply)
        if not prompt.written or prompt.lacks_likelihoods:
            reply = replace(reply, software=prompt.written.software if prompt.written else software)
            self.cache.replies(batch).add(self.cache.key(batch, prompt), reply)
        if scores:
            self.cache.commitments(batch).add(commitment_key(prompt, reply), scores)

    def fill_cache(self, prompt_sets: Iterable[PromptSet]) -> None:
        """Generate and cache every reply, log-probability and committed answer for these prompt
        sets that the cache lacks. It returns nothing: `results` reads them back.

        All prompts are checked before any is run, so `prompt_sets` must allow being iterated twice.
        It need not be held in memory. A warning is logged if early replies are mostly truncated or
        give no answer. `StudyError` is raised if a prompt cannot run, if the backend fails, or if a
        server's reply, even a cached one, came from another model or a truncated prompt.

        A server is asked again for each reply that was empty. If those are all that is lacking,
        they stand even if that fails, so that a finished study outlives its server.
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
        failure = None
        with counting_replies(self.model.name, cached, total) as count:
            try:
                if total:
                    self._generate(prompt_sets, watch, total, prompt_tokens, count)
            except StudyError as error:
                failure = error
        if self._server and total:
            self._take_empty(prompt_sets)
        if self.empty:
            log.warning(
                f"{self.empty:,} of {self.model.name}'s replies are empty. A verdict that they "
                f"could explain is withheld, and the next run asks for them again. {failure or ''}"
            )
        elif failure:
            raise failure

    def _take_empty(self, prompt_sets: Iterable[PromptSet]) -> None:
        """Let a server's empty replies stand, and count them in `empty` if no other is lacking."""
        self._takes_empty = True
        stored = (entry for batch in self._in_order(prompt_sets) for entry in self.stored(batch))
        is_empty = Counter(e.prompt.written and e.prompt.written.is_empty for e in stored)
        self.empty = 0 if None in is_empty else is_empty[True]

    def _generate(
        self,
        prompt_sets: Iterable[PromptSet],
        watch: EarlyWarnings,
        total: int,
        prompt_tokens: int,
        count: Callable[[], None],
    ) -> None:
        """Run the prompts that the cache lacks on the backend, and cache each answer as it comes.

        Each reply is shown to `watch`, and `count` is called once for it. `total` and
        `prompt_tokens` are the numbers of prompts and of prompt tokens that were found to need
        work. The run's speed is recorded in the cache only if it wrote `total` new replies itself.
        """
        start, missing, written, lengths = 0.0, Missing(), 0, list[int]()
        software = digest(versions := present_software(self.model.backend))[:12]
        if software not in self.cache.software().read():
            self.cache.software().add(software, versions)

        def batches() -> Iterator[Batch]:
            nonlocal start
            start = time.monotonic()  # The weights are loaded by now.
            for batch in self._in_order(prompt_sets):  # Another job may have got there first.
                if (left := missing(batch, self.stored(batch))).prompts:
                    yield left

        with closing(self.backend.generate(batches())) as answers:
            for answer in answers:
                self._keep(answer, software)
                watch.see(answer.batch, answer.prompt, answer.reply)
                written += not answer.prompt.written
                # An answer at once says nothing of how long the model's other replies will be.
                if answer.reply.reply_tokens and not answer.batch.at_once:
                    lengths.append(answer.reply.reply_tokens)
                count()
        if written == total:
            seconds = time.monotonic() - start
            speed = Speed(seconds, len(lengths), prompt_tokens, sum(lengths), self.backend.hardware)
            self.cache.speeds().add(str(time.time_ns()), speed)

    def results(self, prompt_sets: Iterable[PromptSet]) -> Iterator[Result]:
        """Yield a `Result` for every item, in order, from the cache that `fill_cache` has filled.

        Each has the reply, and the index of the option that the model committed to, or None. A
        reply that is not cached fails an assertion. For a remote model, it ends by logging any
        warnings of filtered replies, unknown finish reasons or mixed providers.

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
                if self._server:
                    self._tally.see(reply, self._server.unchecked(reply))
                self._software.add(reply.software)
                yield Result(key, item.example.id, replace(reply, software=None), chosen)
        if self._server:
            self._tally.warn(self.model.name)

    def provenance(self) -> Provenance:
        """Return a `Provenance` record of this run: the model's cache identity, its token budgets,
        the software that wrote its replies, and its counts of what a server reported of them.

        Call it after `results` is exhausted, since that does the counting.
        """
        model, budgets, identity = self.model, self.budgets, self.backend.identity
        recorded = self.cache.software().read()
        return Provenance(
            model=model.name,
            identity=pinned(without_credentials(identity)) if self._server else identity,
            max_new_tokens={task: budgets.of_task(model, task) for task in budgets.tasks},
            software=joined_software([recorded.get(key or "", {}) for key in self._software]),
            budgets={
                task: {name: budgets.of(model, task, name) for name in own | model.budgets}
                for task, own in budgets.conditions.items()
                if own or model.budgets
            },
            template_date=TEMPLATE_DATE if isinstance(model, LocalModel) and model.chat else None,
            reported_models=dict(self._tally.models),
            served_by=dict(self._tally.servers),
            base_model=self.backend.base_model,
            unchecked=dict(self._tally.unchecked),
        )
