"""The part of vLLM that we use, over a tiny network.

It takes no keyword but those written here, and `make check-vllm` holds each to the real package.
"""

import os
import sys
from dataclasses import dataclass
from enum import StrEnum
from types import SimpleNamespace

import torch

VARIABLES = ("VLLM_NO_USAGE_STATS", "VLLM_USE_FLASHINFER_SAMPLER")


class UsageContext(StrEnum):
    ENGINE_CONTEXT = "ENGINE_CONTEXT"
    LLM_CLASS = "LLM_CLASS"


@dataclass(kw_only=True)
class EngineArgs:
    model: str
    revision: str | None
    tokenizer_revision: str | None
    dtype: str
    tensor_parallel_size: int
    enable_prefix_caching: bool
    max_model_len: int
    max_num_seqs: int
    generation_config: str
    language_model_only: bool
    disable_log_stats: bool


@dataclass(kw_only=True)
class SamplingParams:
    temperature: float = 1.0
    top_p: float = 1.0
    top_k: int = 0
    seed: int | None = None
    repetition_penalty: float = 1.0
    max_tokens: int = 16
    logprobs: int | None = None
    prompt_logprobs: int | None = None
    prompt_logprob_start: int | None = None
    skip_reading_prefix_cache: bool | None = None
    detokenize: bool = True
    ignore_eos: bool = False


@dataclass(kw_only=True)
class Logprob:
    logprob: float


@dataclass(kw_only=True)
class CompletionOutput:
    token_ids: list[int]
    logprobs: list[dict[int, Logprob]] | None


@dataclass(kw_only=True)
class RequestOutput:
    request_id: str
    prompt_logprobs: list[dict[int, Logprob]] | None
    outputs: list[CompletionOutput]
    finished: bool


def tokens_input(prompt_token_ids):
    return list(prompt_token_ids)


class LLMEngine:
    """Each step gives each request one more token."""

    network = None

    @classmethod
    def from_engine_args(cls, engine_args, usage_context=UsageContext.ENGINE_CONTEXT):
        engine = cls()
        engine.arguments, engine.usage_context = engine_args, usage_context
        engine.variables = {name: os.environ.get(name) for name in VARIABLES}
        engine.requests, engine.most_prefixes = {}, 0
        return engine

    def add_request(self, request_id, prompt, params):
        reply = CompletionOutput(token_ids=[], logprobs=None if params.logprobs is None else [])
        self.requests[request_id] = prompt, params, reply

    def abort_request(self, request_ids):
        for name in request_ids:
            self.requests.pop(name, None)

    def _advance(self, name):
        prompt, params, reply = self.requests[name]
        logits = self.network(torch.tensor([prompt + reply.token_ids])).logits[0]
        rows = logits.float().log_softmax(-1)
        reply.token_ids.append(best := rows[-1].argmax().item())
        if reply.logprobs is not None:
            reply.logprobs.append({best: Logprob(logprob=rows[-1, best].item())})
        read = [{t: Logprob(logprob=rows[i, t].item())} for i, t in enumerate(prompt[1:])]
        read = None if params.prompt_logprobs is None else read[params.prompt_logprob_start :]
        if finished := len(reply.token_ids) == params.max_tokens:
            del self.requests[name]
        return RequestOutput(
            request_id=name, outputs=[reply], prompt_logprobs=read, finished=finished
        )

    def step(self):
        prefixes = {tuple(prompt[:9]) for prompt, *_ in self.requests.values()}
        self.most_prefixes = max(self.most_prefixes, len(prefixes))
        return [self._advance(name) for name in list(self.requests)]


MODULES = {
    "vllm": [EngineArgs, SamplingParams, LLMEngine, CompletionOutput, RequestOutput],
    "vllm.inputs": [tokens_input],
    "vllm.logprobs": [Logprob],
    "vllm.usage.usage_lib": [UsageContext],
}


def unset_variables(monkeypatch):
    """Start a test without the variables that our backend sets, and restore them after it."""
    for name in VARIABLES:
        monkeypatch.setenv(name, "")
        monkeypatch.delenv(name)


def install(monkeypatch, network):
    """Make `import vllm` give the stand-in, which runs this network."""
    unset_variables(monkeypatch)
    monkeypatch.setattr(LLMEngine, "network", network)
    for name, members in MODULES.items():
        module = SimpleNamespace(**{member.__name__: member for member in members})
        monkeypatch.setitem(sys.modules, name, module)
