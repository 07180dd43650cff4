"""Check our engine and vLLM against `generate`, and time them. Random weights, and no network."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import chain
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

import torch
from accelerate import dispatch_model
from tokenizers import Tokenizer, models
from transformers import AutoModelForCausalLM, LlamaConfig, PreTrainedTokenizerFast

from mimicry.inference.local.engine.choice import choose_engine
from mimicry.inference.local.engine.generate import GenerateEngine
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from mimicry.inference.local.engine_interface import (
    Continuation,
    Engine,
    Limits,
    Outcome,
    Request,
    shared_length,
)
from mimicry.inference.local.vllm_backend import VllmEngine
from mimicry.settings import LocalModel

# Two tokens tie if their log-probabilities are this close.
TIE = {torch.float32: 2e-3, torch.bfloat16: 0.25}
# A log-probability may be off by the float32 tie, or by so many times as much as the precision
# itself changes those of `generate`. That is measured, since it depends on the network and the GPU.
ROUNDING_ALLOWED = 3


class Comparison(NamedTuple):
    """How closely an engine matches `generate`, and how long each took."""

    replies: int
    equal: int
    largest_margin: float  # In log-probability, between the two tokens where two replies part.
    largest_error: float  # Of a continuation's log-probability.
    tolerance: float  # For that error.
    our_seconds: float
    generate_seconds: float


def _largest_difference(first: Sequence[float], second: Sequence[float]) -> float:
    """Return the largest difference between two lists' values, place by place."""
    return (torch.tensor(first) - torch.tensor(second)).abs().max().item()


def _logprobs(reference: GenerateEngine, outcomes: Mapping[Request, Outcome]) -> list[float]:
    """Return the reference's log-probability for each token that the outcomes measured."""
    lines = (
        reference.measure(request.prompt, [*request.continuations, *request.afterwards(reply)])
        for request, (reply, _, _) in outcomes.items()
    )
    return [value for line in chain(*lines) for value in line]


def compare(engine: Engine, network: Any, groups: Sequence[list[Request]]) -> Comparison:
    """Run the requests on an engine and on the network's `generate`, and return how their replies
    and log-probabilities compare. The network is left in float32.
    """
    reference = GenerateEngine(network)
    start = perf_counter()
    ours = dict(engine.run(groups))
    middle = perf_counter()
    expected = {request: reference.generate(request) for request in chain(*groups)}
    end, margins = perf_counter(), []
    for request, reply in expected.items():
        if (found := ours[request].tokens) != reply:
            at = shared_length(found, reply)
            (best,), (taken,) = (
                reference.measure(request.prompt, [Continuation(tokens[: at + 1], [at])])[0]
                for tokens in (reply, found)
            )
            margins.append(abs(best - taken))
    measured = [
        x for each in ours.values() for line in each.logprobs + each.afterwards for x in line
    ]
    plain = _logprobs(reference, ours)
    rounding = _largest_difference(plain, _logprobs(GenerateEngine(network.float()), ours))
    return Comparison(
        replies=len(expected),
        equal=len(expected) - len(margins),
        largest_margin=max(margins, default=0),
        largest_error=_largest_difference(measured, plain),
        tolerance=max(TIE[torch.float32], ROUNDING_ALLOWED * rounding),
        our_seconds=middle - start,
        generate_seconds=end - middle,
    )


def random_network(width: int, dtype: torch.dtype, devices: Sequence[str]) -> Any:
    """Return a Llama with random weights, with its layers spread over the devices."""
    torch.manual_seed(0)
    layers = max(width // 128, len(devices))
    config = LlamaConfig(
        vocab_size=16 * width,
        hidden_size=width,
        intermediate_size=4 * width,
        num_hidden_layers=layers,
        num_attention_heads=width // 64,
        num_key_value_heads=width // 128,
        initializer_range=1.5 * width**-0.5,  # So that a reply depends on its whole prompt.
        eos_token_id=None,
    )
    with torch.device(devices[0]):
        network = AutoModelForCausalLM.from_config(config, dtype=dtype).eval()
    places = {f"model.layers.{n}": devices[n * len(devices) // layers] for n in range(layers)}
    places |= dict.fromkeys(("model.embed_tokens", "model.rotary_emb"), devices[0])
    places |= dict.fromkeys(("model.norm", "lm_head"), devices[-1])
    return dispatch_model(network, places) if len(devices) > 1 else network


def random_groups(width: int, draws: int) -> list[list[Request]]:
    """Return a group of four random requests for each draw, which share a prefix. Each measures
    two options after its prompt, as the profile does, and after its reply, as committed answers do.
    """

    def tokens(most: int) -> list[int]:
        return random.choices(range(1, 16 * width), k=random.randint(most // 2, most))

    def request(prefix: list[int]) -> Request:
        options = [tokens(8), tokens(8)]

        def after(reply: list[int]) -> list[Continuation]:
            lines = (reply + option for option in options)
            return [Continuation(line, list(range(len(reply), len(line)))) for line in lines]

        return Request(prefix + tokens(width // 8), limits, after([]), after)

    random, limits = Random(0), Limits(width // 32, lambda reply: reply[-1] % 97 == 0)
    prefixes = [tokens(width // 2) for _ in range(draws)]
    return [[request(prefix) for _ in range(4)] for prefix in prefixes]


def reported(what: str, found: Comparison, tie: float) -> bool:
    """Print a comparison, and return whether only ties and rounding can explain what differs."""
    passed = found.largest_margin <= tie and found.largest_error <= found.tolerance
    print(
        f"{'ok' if passed else 'FAILED'}: {what}. {found.equal} of {found.replies} replies are "
        f"equal, and the rest part at a margin of at most {found.largest_margin:.4f}. "
        f"Log-probabilities are off by at most {found.largest_error:.4f}, where "
        f"{found.tolerance:.4f} is allowed. It took {found.our_seconds:.1f} s, and generate "
        f"{found.generate_seconds:.1f} s."
    )
    return passed


def check_vllm(width: int, draws: int, devices: Sequence[str]) -> bool:
    """Return whether vLLM matches `generate` on a small random network."""
    network = random_network(width, torch.bfloat16, devices[:1])
    words = models.WordLevel({str(token): token for token in range(16 * width)}, "0")
    with TemporaryDirectory() as folder:
        network.save_pretrained(folder)
        PreTrainedTokenizerFast(tokenizer_object=Tokenizer(words)).save_pretrained(folder)
        model = LocalModel(name="random", family="F", billions=1, backend="vllm", model=folder)
        engine = VllmEngine(model, width, "bfloat16", len(devices))
        found = compare(engine, network, random_groups(width, draws))
    return reported(f"vLLM on {', '.join(devices)}", found, TIE[torch.bfloat16])


def main(arguments: Sequence[str] | None = None) -> None:
    """Compare each engine with `generate` in each precision, and fail if one differs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devices", nargs="+", help="by default, every GPU")
    parser.add_argument("--width", type=int, default=2048, help="2048 gives a billion weights")
    parser.add_argument("--draws", type=int, default=8)
    options = parser.parse_args(arguments)
    if not (devices := options.devices or [f"cuda:{n}" for n in range(torch.cuda.device_count())]):
        sys.exit(f"torch {torch.__version__} sees no GPU.")
    groups, failed = random_groups(options.width, options.draws), False
    for count in sorted({1, len(devices)}):
        for dtype, tie in TIE.items():
            network, twin = (random_network(options.width, dtype, devices[:count]) for _ in "12")
            engine = choose_engine(network, "The network", 64, groups[0][0].prompt[:40])
            found = compare(engine, twin, groups)
            failed |= not reported(f"{dtype} on {', '.join(devices[:count])}", found, tie)
            failed |= not isinstance(engine, SharedPrefixEngine)
            del network, twin, engine
    if find_spec("vllm") and not options.devices:
        torch.cuda.empty_cache()
        failed |= not check_vllm(512, options.draws, devices[:2])
    else:
        print("vLLM was not checked: it is not installed, or --devices was given.")
    if failed:
        sys.exit(
            "The fast path was refused, or an engine differs from generate by more than a tie "
            "or rounding."
        )


if __name__ == "__main__":
    main()
