"""Run a model with vLLM, with prefix caching and tensor parallelism."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from math import inf, isfinite
from typing import Any

from mimicry.core.errors import StudyError
from mimicry.inference.local.architecture import rotary_limit
from mimicry.inference.local.checkpoints import adapters_base, pinned
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.engine_interface import Continuation, Limits, Outcome, Request
from mimicry.inference.local.fit import default_dtype
from mimicry.inference.local.local_backend import LocalBackend
from mimicry.inference.local.vllm_context import needed_context
from mimicry.settings import LocalModel


def _finite(logprob: float) -> float:
    """Return the log-probability, or raise `FloatingPointError` if it is NaN or infinite."""
    if not isfinite(logprob):
        raise FloatingPointError("non-finite logits")
    return logprob


@dataclass
class _Work:
    """One of our requests in progress, with the vLLM requests that it still waits for.

    Each of those writes the reply, or fills one continuation's list of log-probabilities.
    """

    request: Request
    outcome: Outcome = field(default_factory=lambda: Outcome([], [], []))
    pending: dict[str, tuple[Continuation, list[float]] | None] = field(default_factory=dict)


class VllmEngine:
    """An engine that drives vLLM one step at a time, so that it can yield replies as they finish
    and stop them by our own rule.
    """

    def __init__(self, model: LocalModel, context: int, dtype: str, gpus: int):
        os.environ["VLLM_NO_USAGE_STATS"] = "1"  # Or it reports the model and the machine.
        # This sampler is compiled at start-up, with whichever nvcc is on the path.
        os.environ.setdefault("VLLM_USE_FLASHINFER_SAMPLER", "0")
        from vllm import EngineArgs, LLMEngine
        from vllm.usage.usage_lib import UsageContext

        arguments = EngineArgs(
            model=model.model,
            revision=pinned(model),
            tokenizer_revision=pinned(model),
            dtype=dtype,
            tensor_parallel_size=gpus,
            enable_prefix_caching=True,
            max_model_len=context,
            max_num_seqs=model.batch_size,
            generation_config="vllm",  # Not the model's own, which may sample.
            language_model_only=True,  # Keeps no memory for images or sound.
            disable_log_stats=True,
        )
        try:
            # As vLLM's own `LLM` class, it gets a prefill budget that suits the GPU, not 2,048.
            self._engine = LLMEngine.from_engine_args(arguments, UsageContext.LLM_CLASS)
        except (RuntimeError, ValueError) as error:
            raise StudyError(
                f"{model.name}: vLLM could not start, and its output above or in the job's log "
                "says why. If memory ran out, raise the model's `gpus`. Otherwise try `backend: "
                f"transformers`. vLLM said: {error}"
            ) from error
        self._sent = 0
        self._owners: dict[str, _Work] = {}
        self._queue = 2 * model.batch_size  # So that vLLM never waits for work.

    def _send(self, tokens: list[int], **options: object) -> str:
        """Queue one prompt's token ids in vLLM, and return the new request's id without waiting.

        `options` are vLLM's `SamplingParams`. Decoding is greedy unless they say otherwise, and
        does not stop at an end-of-sequence token.
        """
        from vllm import SamplingParams
        from vllm.inputs import tokens_input

        # `Limits` ends each reply, so that every backend stops in the same way.
        greedy = {"temperature": 0, "repetition_penalty": 1}
        params = SamplingParams(detokenize=False, ignore_eos=True, **greedy | options)
        self._sent += 1
        self._engine.add_request(str(self._sent), tokens_input(tokens), params)
        return str(self._sent)

    def _measure(self, work: _Work, continuations: Sequence[Continuation]) -> list[list[float]]:
        """Queue a vLLM request to score each continuation after the prompt of `work`, a request in
        progress, and return an empty list for each continuation.

        `_receive` later fills each list with the log-probabilities at its measured positions. A
        continuation that has no such positions is not sent.
        """
        prompt, measures = work.request.prompt, [list[float]() for _ in continuations]
        for continuation, measure in zip(continuations, measures, strict=True):
            if continuation.measured:
                name = self._send(
                    prompt + continuation.tokens,
                    max_tokens=1,
                    prompt_logprobs=0,
                    # Without these two, vLLM computes the whole prompt again each time.
                    prompt_logprob_start=len(prompt) + continuation.measured[0] - 1,
                    skip_reading_prefix_cache=False,
                )
                work.pending[name] = continuation, measure
                self._owners[name] = work
        return measures

    def _start(self, request: Request) -> _Work:
        """Queue in vLLM the scoring of a request's continuations and the generation of its reply,
        and return the `_Work` that tracks them, without waiting.

        With a token budget of 0 nothing is generated, and the continuations that would
        follow the reply are queued at once.
        """
        work = _Work(request)
        work.outcome.logprobs.extend(self._measure(work, request.continuations))
        if budget := request.limits.max_new_tokens:
            chosen = request.sampling._asdict() | {"seed": request.seed} if request.sampling else {}
            sampling = {key: value for key, value in chosen.items() if value is not None}
            name = self._send(request.prompt, max_tokens=budget, logprobs=0, **sampling)
            work.pending[name], self._owners[name] = None, work
        else:
            work.outcome.afterwards.extend(self._measure(work, request.afterwards([])))
        return work

    def _receive(self, work: _Work, output: Any) -> None:
        """Add one of vLLM's outputs to the outcome of `work`, the request in progress that it is
        for: a continuation's log-probabilities, or new tokens of the reply.

        Once the reply is over, it aborts the generation and queues the continuations that follow
        the reply. It raises `FloatingPointError` for a log-probability that is not finite, and
        `StudyError` if vLLM ended the reply early.
        """
        request, reply = work.request, work.outcome.tokens
        if measuring := work.pending[output.request_id]:
            if not output.finished:
                return
            (tokens, measured), measure = measuring
            rows = output.prompt_logprobs
            measure += [_finite(rows[i - len(tokens)][tokens[i]].logprob) for i in measured]
        elif _extend(reply, output.outputs[0], request.limits, output.finished):
            self._engine.abort_request([output.request_id])
            work.outcome.afterwards.extend(self._measure(work, request.afterwards(reply)))
        else:
            return
        del work.pending[output.request_id], self._owners[output.request_id]

    def run(self, groups: Iterable[Sequence[Request]]) -> Iterator[tuple[Request, Outcome]]:
        """Run the requests of all groups on vLLM, keeping its queue full, and yield a pair of each
        `Request` and its `Outcome` in the order that they finish.

        It raises `FloatingPointError` for a log-probability that is not finite, and
        `StudyError` if vLLM ends a reply early.
        """
        waiting, running = chain.from_iterable(groups), list[_Work]()
        while True:
            running += map(self._start, islice(waiting, self._queue - len(running)))
            if not running:
                return
            for output in self._engine.step():
                if work := self._owners.get(output.request_id):
                    self._receive(work, output)
            yield from ((work.request, work.outcome) for work in running if not work.pending)
            running = [work for work in running if work.pending]


def _extend(tokens: list[int], completion: Any, limits: Limits, finished: bool) -> bool:
    """Append the new tokens of vLLM's `completion` to the reply's `tokens` in place, stopping as
    soon as the `limits` are reached, and return whether they were.

    `finished` says that vLLM has ended the request, and `StudyError` is raised if it did so short
    of the limits. A token whose log-probability is not finite raises `FloatingPointError`.
    """
    for place in range(len(tokens), len(completion.token_ids)):
        tokens.append(completion.token_ids[place])
        _finite(completion.logprobs[place][tokens[-1]].logprob)
        if limits.reached(tokens):
            return True
    if finished:
        raise StudyError(f"vLLM ended a reply early ({completion.finish_reason}). Run again.")
    return False


def open_backend(model: LocalModel, threads: int) -> LocalBackend:
    """Return the `LocalBackend` that runs a model with vLLM. Its weights are not loaded yet.

    It raises `StudyError` if the model's `gpus` is unset or 0, its `dtype` is int8, it has a LoRA
    adapter, or its files cannot be used. `threads` is not used.
    """
    if not model.gpus:
        raise StudyError(f"{model.name}: the vllm backend needs `gpus` of 1 or more.")
    if model.dtype == "int8":
        raise StudyError(f"{model.name}: `dtype: int8` is for the transformers backend on a CPU.")
    if adapters_base(model):
        raise StudyError(
            f"{model.name} has an adapter, which the vllm backend would ignore. Merge it into "
            "the weights, or use `backend: transformers`."
        )
    dtype, gpus = default_dtype(model, model.gpus), model.gpus

    def load(codec: Codec) -> VllmEngine:
        return VllmEngine(codec.model, needed_context(codec), dtype, gpus)

    backend = LocalBackend(model, dtype, f"{gpus} GPU(s)", load)
    if model.context and model.context <= rotary_limit(backend.codec.config) < inf:
        backend.identity["rotary"] = "for short texts"
    return backend
