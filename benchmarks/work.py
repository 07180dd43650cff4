"""The work that the speed benchmark times, and the arithmetic that it needs."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import torch

from mimicry.core.records import Filler, PromptSet
from mimicry.data import catalog
from mimicry.data.download import fetch
from mimicry.data.pools import load_pool
from mimicry.inference.local.engine.kernels import PackedLinear, best_seconds
from mimicry.inference.local.engine_interface import Request, shared_prefix
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.settings import Task

SHOTS = 4


def raw_prompt_sets(task: Task, draws: int, mirror: str | None, folder: Path) -> list[PromptSet]:
    """Download a task's data, and return its prompt sets under `raw`, one for each draw."""
    names = catalog.SOURCES[task.source].downloads
    for name in names:
        fetch(name, catalog.DOWNLOADS[name], folder / name, mirror)
    pool = load_pool(catalog.Request(task, [folder / name for name in names], draws))
    filler = Filler([], pool.card)
    return list(build_prompt_sets(task, pool, filler, read_wording(), draws, [(SHOTS, "raw")]))


def peak_gflops() -> float:
    """Return the best GFLOP/s of float32 matrix products, over two libraries and two sizes."""
    rates = []
    for size in (1024, 2048):
        x = torch.randn(size, size)
        products: list[Any] = [x.matmul]
        with suppress(AttributeError, RuntimeError):  # This build has no oneDNN.
            products.append(PackedLinear(x))
        rates += [2 * size**3 / best_seconds(partial(each, x), 5) / 1e9 for each in products]
    return max(rates)


def needed_gflop(config: Any, requests: list[Request], reply_lengths: list[int]) -> float:
    """Return the GFLOP that one draw needs, with its prefix read once and no padding."""
    width, layers = config.hidden_size, config.num_hidden_layers
    key_width = width // config.num_attention_heads * config.num_key_value_heads
    linear = 2 * layers * width * (2 * width + 2 * key_width + 3 * config.intermediate_size)

    def tokens(start: int, end: int) -> int:
        return sum(linear + 4 * layers * width * (position + 1) for position in range(start, end))

    shared = len(shared_prefix(requests))
    own = sum(
        tokens(shared, len(request.prompt) + length - 1) + length * 2 * width * config.vocab_size
        for request, length in zip(requests, reply_lengths, strict=True)
    )
    return float(tokens(0, shared) + own) / 1e9
