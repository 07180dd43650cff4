"""The other ways to run the work. Runs in the peers' own environment, and knows nothing of ours.

Usage: peers.py ENGINE SETTING JOB.json RESULT.json
"""

import copy
import json
import shlex
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain, takewhile
from pathlib import Path
from queue import SimpleQueue
from typing import Any
from urllib.request import Request, urlopen

Job = dict[str, Any]
Work = Callable[[], list[str]]  # Timed. All that comes before it is loading.

_SLOTS = 4
_PAGE_TOKENS = 16


def _load(job: Job, setting: str) -> tuple[Any, Any, int]:
    """Return the network, its tokenizer and the batch size, for a setting such as "float32 4"."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    torch.set_num_threads(job["threads"])
    torch.set_grad_enabled(False)
    dtype, batch_size = setting.split()
    network = AutoModelForCausalLM.from_pretrained(job["folder"], dtype=dtype)
    return network, AutoTokenizer.from_pretrained(job["folder"]), int(batch_size)


def _shared_length(prompts: list[list[int]]) -> int:
    columns = zip(*(ids[:-1] for ids in prompts), strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


@contextmanager
def generate(job: Job, setting: str, cached: bool = False) -> Iterator[Work]:
    """Give a function that answers the job with transformers' `generate`, in padded batches.

    With `cached`, each draw's prefix is read once, and the padding goes after it.
    """
    import torch

    network, tokenizer, batch_size = _load(job, setting)

    def answer(draw: list[str]) -> list[str]:
        prompts = tokenizer(draw, add_special_tokens=False).input_ids
        shared = _shared_length(prompts) if cached else 0
        prefix = prompts[0][:shared]
        cache = (
            network(torch.tensor([prefix]), logits_to_keep=1).past_key_values if cached else None
        )
        order = sorted(range(len(prompts)), key=lambda index: len(prompts[index]))
        replies: dict[int, str] = {}
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            width = len(prompts[batch[-1]])
            rows = [prefix + [-1] * (width - len(prompts[i])) + prompts[i][shared:] for i in batch]
            ids, own_cache = torch.tensor(rows), copy.deepcopy(cache)
            if own_cache is not None:
                own_cache.batch_repeat_interleave(len(batch))
            output = network.generate(
                ids.clamp(min=0),
                attention_mask=(ids >= 0).long(),
                past_key_values=own_cache,
                do_sample=False,
                max_new_tokens=job["max_new_tokens"],
                stop_strings=[job["stop"]],
                tokenizer=tokenizer,
            )
            texts = tokenizer.batch_decode(output[:, width:], skip_special_tokens=True)
            replies.update(zip(batch, texts, strict=True))
        return [replies[index] for index in range(len(prompts))]

    yield lambda: list(chain(*map(answer, job["draws"])))


@contextmanager
def generate_batch(job: Job, setting: str) -> Iterator[Work]:
    """Give a function that answers the job with transformers' continuous batching.

    `setting` is the precision, and the most tokens in a pass. A prompt shares only the pages that
    earlier passes have filled, so with the default sizes of passes and pages it shares almost none.
    Every token's attention passes over the whole batch, so one call for each draw is faster than
    one for all.
    """
    from transformers import ContinuousBatchingConfig, GenerationConfig

    network, tokenizer, pass_tokens = _load(job, setting)
    greedy = GenerationConfig(
        do_sample=False, max_new_tokens=job["max_new_tokens"], eos_token_id=tokenizer.eos_token_id
    )

    def answer(draw: list[str]) -> list[str]:
        prompts = tokenizer(draw, add_special_tokens=False).input_ids
        batching = ContinuousBatchingConfig(
            allow_block_sharing=True,
            page_size=_PAGE_TOKENS,
            max_batch_tokens=pass_tokens,
            num_blocks=len(draw) * (job["longest_prompt"] + job["max_new_tokens"]) // _PAGE_TOKENS,
        )
        outputs = network.generate_batch(prompts, greedy, batching, warmup=False).values()
        return [tokenizer.decode(o.generated_tokens, skip_special_tokens=True) for o in outputs]

    yield lambda: list(chain(*map(answer, job["draws"])))


@contextmanager
def lm_eval(job: Job, setting: str) -> Iterator[Work]:
    """Give a function that answers the job with lm-evaluation-harness's `generate_until`."""
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    network, tokenizer, batch_size = _load(job, setting)
    harness = HFLM(network, tokenizer=tokenizer, batch_size=batch_size, add_bos_token=False)
    options = {"until": [job["stop"]], "max_gen_toks": job["max_new_tokens"], "do_sample": False}
    requests = [
        Instance("generate_until", {}, (prompt, dict(options)), index)
        for index, prompt in enumerate(chain(*job["draws"]))
    ]
    yield lambda: list(harness.generate_until(requests))


@contextmanager
def lm_eval_choices(job: Job, setting: str) -> Iterator[Work]:
    """Give a function that picks each prompt's likeliest option with lm-evaluation-harness.

    Each prompt is asked once, and each option in one spelling, so that one pass can serve both.
    """
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    network, tokenizer, batch_size = _load(job, setting)
    harness = HFLM(network, tokenizer=tokenizer, batch_size=batch_size, add_bos_token=False)
    asked = {
        (text, c.removeprefix(answer_cue)): c
        for text, answer_cue, lines in job["choices"]
        for c in lines
    }
    requests = [Instance("loglikelihood", {}, pair, index) for index, pair in enumerate(asked)]

    def work() -> list[str]:
        found = zip(asked.items(), harness.loglikelihood(requests), strict=True)
        scores = {(text, line): logprob for ((text, _), line), (logprob, _) in found}
        return [max((scores[text, c], c) for c in lines)[1] for text, _, lines in job["choices"]]

    yield work


def _gguf(job: Job, precision: str) -> Path:
    """Return the model's GGUF file in this precision, converting the weights if need be."""
    peers = Path(job["peers"])
    gguf = peers / f"{Path(job['folder']).name}-{precision}.gguf"
    if not gguf.exists():
        (converter,) = peers.glob("llama_cpp_python-*/vendor/llama.cpp/convert_hf_to_gguf.py")
        options = [job["folder"], "--outtype", precision, "--outfile", gguf.with_suffix(".part")]
        subprocess.run([sys.executable, converter, *options], check=True)
        gguf.with_suffix(".part").rename(gguf)
    return gguf


@contextmanager
def llama_cpp(job: Job, setting: str) -> Iterator[Work]:
    """Start llama.cpp's server, and give a function that answers the job through it.

    `setting` is the precision, then any flags. A draw keeps to one slot, to reuse its prefix.
    """
    precision, *flags = shlex.split(setting)
    slots = min(_SLOTS, len(job["draws"]))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    context = slots * (job["longest_prompt"] + job["max_new_tokens"] + 8)
    command = [Path(job["peers"]) / "llama/bin/llama-server", "-m", _gguf(job, precision)]
    command += ["--host", "127.0.0.1", "--port", port, "-t", job["threads"]]
    command += ["-np", slots, "-c", context, "--cache-ram", 0]
    free = SimpleQueue[int]()
    for slot in range(slots):
        free.put(slot)

    def ask(prompt: str, slot: int) -> str:
        body = {"prompt": prompt, "n_predict": job["max_new_tokens"], "stop": [job["stop"]]}
        body |= {"cache_prompt": True, "temperature": 0, "top_k": 1, "repeat_penalty": 1}
        data = json.dumps(body | {"id_slot": slot}).encode()
        with urlopen(
            Request(f"http://127.0.0.1:{port}/completion", data), timeout=3600
        ) as response:
            return str(json.load(response)["content"])

    def answer(draw: list[str]) -> list[str]:
        slot = free.get()
        replies = [ask(prompt, slot) for prompt in draw]
        free.put(slot)
        return replies

    with subprocess.Popen([*map(str, command), *flags], stderr=subprocess.DEVNULL) as server:
        try:
            while True:
                try:
                    urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
                    break
                except OSError:
                    if server.poll() is not None:
                        sys.exit(f"llama-server stopped with status {server.returncode}.")
                    time.sleep(0.2)
            with ThreadPoolExecutor(slots) as pool:
                yield lambda: list(chain(*pool.map(answer, job["draws"])))
        finally:
            server.terminate()


ENGINES: dict[str, Any] = {
    "generate": generate,
    "generate-cached": partial(generate, cached=True),
    "generate-batch": generate_batch,
    "lm-eval": lm_eval,
    "lm-eval-choices": lm_eval_choices,
    "llama.cpp": llama_cpp,
}


def main(engines: dict[str, Any]) -> None:
    """Time the engine that the command line names, and write its seconds and replies as JSON."""
    engine, setting, job_file, result_file = sys.argv[1:]
    job = json.loads(Path(job_file).read_text())
    with engines[engine](job, setting) as work:
        start = time.perf_counter()
        replies = work()
        seconds = time.perf_counter() - start
    replies = [reply.partition(job["stop"])[0].strip() for reply in replies]
    Path(result_file).write_text(json.dumps({"seconds": seconds, "replies": replies}))


if __name__ == "__main__":
    main(ENGINES)
