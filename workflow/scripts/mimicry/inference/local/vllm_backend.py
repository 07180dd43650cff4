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
from mimicry.inference.local.local_backend import LocalBackend, default_dtype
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
    """An engine that steps vLLM itself, to yield replies as they finish and stop
    them by our rule.
    """

    def __init__(self, model: LocalModel, context: int, dtype: str, gpus: int):
        os.environ["VLLM_NO_USAGE_STATS"] = "1"  # Or it reports the model and the machine.
        try:
            from vllm import EngineArgs, LLMEngine
        except ModuleNotFoundError as error:
            raise StudyError(
                f"{model.name} runs on vLLM, which is not installed. Run with --use-conda, "
                "or `pip install '.[vllm]'` in a clone. Or give the model `backend: transformers`, "
                "which needs nothing more and is slower on a GPU."
            ) from error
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
        self._engine = LLMEngine.from_engine_args(arguments)
        self._sent = 0
        self._owners: dict[str, _Work] = {}
        self._queue = 2 * model.batch_size  # So that vLLM never waits for work.

    def _send(self, tokens: list[int], **options: object) -> str:
        """Submit tokens to vLLM, greedily unless the options say otherwise, and return the
        request's id.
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
        """Submit continuations for scoring, and return lists that will get their
        log-probabilities.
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
        """Submit a request's reply and its measures to vLLM, and return the record
        of its progress.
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
        """Add one output of vLLM to its request's outcome, and start any measures that follow a
        reply.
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
        """Yield each request with its outcome as it finishes, keeping vLLM's queue full."""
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
    """Add a completion's new tokens to a reply, and return whether the reply is over."""
    for place in range(len(tokens), len(completion.token_ids)):
        tokens.append(completion.token_ids[place])
        _finite(completion.logprobs[place][tokens[-1]].logprob)
        if limits.reached(tokens):
            return True
    if finished:
        raise StudyError(f"vLLM ended a reply early ({completion.finish_reason}). Run again.")
    return False


def open_backend(model: LocalModel, threads: int) -> LocalBackend:
    """Return the backend that runs a model with vLLM, or refuse settings that vLLM cannot serve."""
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
