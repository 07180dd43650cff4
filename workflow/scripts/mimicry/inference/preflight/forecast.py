"""Find what would stop a model, and size its work, without loading any weights."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs
from tqdm import tqdm

from mimicry.core.errors import StudyError
from mimicry.core.records import PromptSet
from mimicry.inference.backends import open_backend
from mimicry.inference.batches import joinable
from mimicry.inference.budgets import Budgets
from mimicry.inference.cache.store import Speed
from mimicry.inference.local.architecture import why_not_fast
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.fit import GPU_SHARE, default_dtype, findings, gigabytes
from mimicry.inference.local.footprint import Footprint, footprint
from mimicry.inference.local.local_backend import LocalBackend
from mimicry.inference.local.place import Place, this_machine
from mimicry.inference.local.vllm_context import needed_context
from mimicry.inference.preflight.prompt_lengths import TokenCounter
from mimicry.inference.runner import Missing, Run
from mimicry.settings import BatchModel, LocalModel, Model, RemoteModel
from mimicry.settings.served import Price

WantedKeys = Collection[tuple[object, ...]]  # Each is a task, shots and a condition.

_SHOWN_PROBLEMS = 5
_WRITING_COST = 2  # A token of a reply takes about as long as this many of a prompt.


@dataclass
class Work:
    """An amount of inference, as numbers of replies, prompt tokens and reply tokens."""

    replies: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0  # If every reply used its whole budget.

    def cost(self, price: Price) -> float:
        """Return what this work costs if every reply uses its whole token budget. `price` has the
        prices of a million input tokens and of a million output tokens.
        """
        return (self.prompt_tokens * price.input + self.reply_tokens * price.output) / 1e6

    def hours(self, earlier: Sequence[Speed]) -> float:
        """Return an estimate of the hours that this work takes, at the speed of the `earlier` runs,
        of which there must be at least one.

        Replies are taken to be as long on average as those that these runs wrote, up to their
        budget. If they counted none, as in a profile at once, replies use their whole budget. A
        reply's token is taken to need as long as two of a prompt.
        """
        written = sum(run.reply_tokens for run in earlier)
        done = sum(run.prompt_tokens for run in earlier) + _WRITING_COST * written
        replies = sum(run.replies for run in earlier if run.reply_tokens)
        length = written / replies if replies else self.reply_tokens
        left = self.prompt_tokens + _WRITING_COST * min(self.reply_tokens, self.replies * length)
        return sum(run.seconds for run in earlier) * left / done / 3600


@dataclass
class Forecast:
    """What `preflight` finds for one model: the work that is left, and any problems."""

    model: Model
    replies: int = 0
    cached: int = 0
    path: str = ""  # Which way a local model will be run.
    memory: str = ""  # What a local model needs of it.
    sampled: bool = False  # Whether some prompts' tokens were not counted, but estimated.
    left: Work = field(default_factory=Work)
    follow_ups: Work = field(default_factory=Work)
    speeds: list[Speed] = field(default_factory=list)
    problems: dict[str, None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # What may stop it, but is not sure to.

    def _time(self) -> str:
        """Return the report's line on how long the remaining work will take,
        judging by earlier runs on the same hardware as the latest. With no earlier
        run, the line says that it is unknown.
        """
        if not self.speeds:
            return "  time: unknown until this model has finished a run, however small"
        where = self.speeds[-1].hardware
        hours = self.left.hours(earlier := [run for run in self.speeds if run.hardware == where])
        is_bound = self.left.reply_tokens and not any(run.reply_tokens for run in earlier)
        span = f"{hours:,.1f} hours" if hours >= 1 else f"{max(hours * 60, 1):.0f} minute(s)"
        about = "up to about" if is_bound else "about"
        return f"  time: {about} {span} in all, at the speed of earlier runs on {where}"

    def _machine(self) -> Iterator[str]:
        """Yield the report's lines for a local model: its engine and memory, where known."""
        if self.path:
            yield f"  engine: {self.path}"
        if self.memory:
            yield f"  memory: {self.memory}"

    def _service(self, model: RemoteModel) -> Iterator[str]:
        """Yield the report's lines for a remote model: the most that it will cost, if
        it has a `price`, and the most follow-up requests that unanswered replies
        could need, if it has `follow_up`.
        """
        if price := model.price:
            yield f"  cost: up to about {self.left.cost(price):,.2f}, in the currency of `price`"
        if model.follow_up:
            more = f", for up to {self.follow_ups.cost(price):,.2f} more" if price else ""
            yield (
                f"  follow-ups: one for each unanswered reply, so at most "
                f"{self.follow_ups.replies:,}{more}"
            )

    def lines(self) -> Iterator[str]:
        """Yield the lines of text that `preflight` prints for this model: whether it is
        ready, how many replies are cached, the tokens and time that are left, its memory or
        cost, and its first five problems.
        """
        model, left = self.model, self.left
        yield f"{model.name}: {'NOT READY' if self.problems else 'ready'}"
        yield f"  replies: {self.replies:,}, of which {self.cached:,} are cached"
        if left.replies:
            about = "about " if self.sampled or isinstance(model, RemoteModel) else ""
            yield (
                f"  tokens to compute: {about}{left.prompt_tokens:,} of "
                f"prompts, and at most {left.reply_tokens:,} of replies"
            )
            if not isinstance(model, BatchModel):
                yield self._time()
        if isinstance(model, LocalModel):
            yield from self._machine()
        elif isinstance(model, RemoteModel):
            yield from self._service(model)
        yield from (f"  note: {note}" for note in self.notes)
        yield from (f"  problem: {problem}" for problem in list(self.problems)[:_SHOWN_PROBLEMS])
        if len(self.problems) > _SHOWN_PROBLEMS:
            yield f"  and {len(self.problems) - _SHOWN_PROBLEMS} more problems"

    def add(self, run: Run, missing: Missing, tokens: TokenCounter, group: list[PromptSet]) -> None:
        """Add the work of some prompt sets to this forecast's totals: the replies that
        are cached, the replies and tokens that are left, and the most that a remote
        model's follow-ups could take.

        The sets in `group` run as one batch. `missing` drops prompts that are cached or were
        counted before, and `tokens` counts the prompt tokens of the rest. It raises `StudyError` if
        it finds that the batch cannot run.
        """
        batch = left = run.joined_batch(group)
        # Only with no demonstrations can a prompt recur. Hashing every other one takes minutes.
        if not group[0].demonstrations or run.cache.budgets(batch):
            stored = run.stored(batch)
            self.cached += sum(entry.complete for entry in stored)
            left = missing(batch, stored)
        if left.prompts:
            unwritten = sum(not prompt.written for prompt in left.prompts)
            self.left.replies += len(left.prompts)
            self.left.reply_tokens += unwritten * batch.max_new_tokens
            self.left.prompt_tokens += tokens.count(left)
        if isinstance(self.model, RemoteModel) and self.model.follow_up:
            again = run.joined_batch(
                [
                    structs.replace(each, items=tuple(filter(each.can_commit, each.items)))
                    for each in group
                ]
            )
            replies = len(again.prompts) * again.max_new_tokens
            self.follow_ups.replies += len(again.prompts)
            self.follow_ups.reply_tokens += replies
            self.follow_ups.prompt_tokens += run.backend.check(again) + replies

    def judge(self, model: LocalModel, places: Iterable[Place]) -> None:
        """Record the memory that a local model needs in the first of the places where it can run.

        What stops it in a place is a problem only if it has work left and can run in none of them.
        """
        size, refusals = footprint(model), list[str]()
        for place in places:
            self.memory = _memory(model, size, place)
            found = list(findings(model, size, place)) if self.cached < self.replies else []
            self.notes += [finding.text for finding in found if not finding.refuses]
            if not (fatal := [finding.text for finding in found if finding.refuses]):
                self.notes += [f"It is ready only for the cluster. {text}" for text in refusals]
                return
            refusals += fatal
        self.problems |= dict.fromkeys(refusals)

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        """Catch a `StudyError` in the block, and record it as one of the model's problems."""
        try:
            yield
        except StudyError as error:
            self.problems[str(error)] = None


def _memory(model: LocalModel, size: Footprint | None, place: Place) -> str:
    """Return a phrase for the report that says how much memory the model needs in this place."""
    if size is None:
        return "not checked, since neither its files nor the hub tell its size"
    gpus = place.gpus_for(model)
    dtype = default_dtype(model, gpus != 0)
    kind = "quantised" if size.quantised else dtype
    weights = f"{gigabytes(size.weights(dtype, place.carrier))} of {kind} weights"
    if gpus == 0:
        return f"{weights}, and up to about {gigabytes(size.peak(dtype, place.carrier))} in all"
    gpus = gpus or 1
    each = size.peak(dtype, place.carrier, gpus) / GPU_SHARE / gpus
    return f"{weights}, for {gpus} GPU(s) of about {gigabytes(each)} or more"


def _path(codec: Codec) -> str:
    """Return a phrase for the report that says which engine is expected to run the codec's model:
    vLLM with its context length, the general path with the reason for it, or the fast path.
    """
    if codec.model.backend == "vllm":
        return f"vLLM, with a context of {needed_context(codec):,} tokens"
    if reason := why_not_fast(codec.config, codec.longest):
        return f"the general path, one item at a time, since {reason}"
    return "the fast path, if a short trial agrees once the model is loaded"


def forecasts(
    prompt_sets: Iterable[PromptSet],
    models: Sequence[tuple[Model, WantedKeys, Budgets]],
    cache: Path,
    places: Callable[[Model], Iterable[Place]] = lambda _: [this_machine()],
) -> list[Forecast]:
    """Return a `Forecast` for each model, in order, with its cached replies, its remaining work and
    its problems. It passes over the prompt sets once, and loads no weights.

    Each entry of `models` is a model, the (task, shots, condition) keys that it is to run, and the
    token budgets. `cache` is the reply cache's folder, and `places` gives where a model may run. A
    `StudyError` about a model is not raised, but is recorded in its forecast's `problems`.
    """
    found, ready = [Forecast(model) for model, _, _ in models], {}
    for forecast, (model, _, budgets) in zip(found, models, strict=True):
        with forecast.noting_problems():
            run = Run(model, open_backend(model, threads=1), cache, budgets)
            forecast.speeds = list(run.cache.speeds().read().values())
            ready[model.name] = run, Missing(), TokenCounter(run.backend)
    for group in joinable(tqdm(prompt_sets, "Checking", unit="prompt set", disable=None)):
        task, _, shots, condition = group[0].key
        for forecast, (model, wanted, _) in zip(found, models, strict=True):
            if (task, shots, condition) in wanted:
                forecast.replies += sum(len(prompt_set.items) for prompt_set in group)
                if model.name in ready:
                    with forecast.noting_problems():
                        forecast.add(*ready[model.name], group)
    for forecast in (each for each in found if each.model.name in ready):
        run, _, tokens = ready[forecast.model.name]
        forecast.sampled = tokens.sampled
        for batch in tokens.longest():
            with forecast.noting_problems():
                run.backend.check(batch)
        if isinstance(run.backend, LocalBackend):
            forecast.path = _path(run.backend.codec)
            forecast.judge(run.backend.codec.model, places(forecast.model))
    return found
