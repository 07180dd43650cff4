"""Choose the fastest engine that gives a model's right log-probabilities in a short trial."""

import logging
from collections.abc import Callable
from statistics import fmean
from typing import Any

import torch

from mimicry.inference.local.architecture import rotary_limit, why_not_fast
from mimicry.inference.local.engine.general import GeneralEngine
from mimicry.inference.local.engine.generate import GenerateEngine
from mimicry.inference.local.engine.int8 import Int8Linear
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from mimicry.inference.local.engine_interface import Continuation, Engine, Limits, Request

log = logging.getLogger(__name__)

# The mean difference in log-probability that rounding can explain. A lost state can hide below
# these, so each engine also has an exact test for that.
_FLOAT32_TOLERANCE, _INT8_TOLERANCE, _16_BIT_TOLERANCE = 0.02, 0.1, 0.3
_MEASURED = 6


class _Trial:
    """A short test that an engine gives the log-probabilities of plain forward passes.

    It has two prefixes in one batch, and continuations that branch.
    """

    def __init__(self, network: Any, text: list[int]):
        def request(tokens: list[int]) -> Request:
            prompt, line = tokens[:-_MEASURED], tokens[-_MEASURED:]
            lines = (line, [line[0], line[-1], line[1]]) if tokens == text else (line,)
            measured = [Continuation(each, list(range(len(each)))) for each in lines]
            return Request(prompt, Limits(0, lambda _: True), measured)

        third = len(text) // 3
        self._groups = [
            [request(text), request(text[:third] + text[2 * third :])],
            [request(text[third:])],
        ]
        self._expected = self._logprobs(GenerateEngine(network))
        rounded = any(isinstance(module, Int8Linear) for module in network.modules())
        in_float32 = _INT8_TOLERANCE if rounded else _FLOAT32_TOLERANCE
        self._tolerance = in_float32 if network.dtype == torch.float32 else _16_BIT_TOLERANCE

    def _logprobs(self, engine: Engine) -> list[float]:
        """Run the trial's requests on an engine, and return all their measured tokens'
        log-probabilities as one flat list, in the order of the requests.
        """
        outcomes = dict(engine.run(self._groups))
        in_order = (outcomes[request] for group in self._groups for request in group)
        return [value for outcome in in_order for line in outcome.logprobs for value in line]

    def passed(self, build: Callable[[], Engine]) -> Engine | str:
        """Call `build` to make an engine, and return that engine if its log-probabilities in the
        trial match those of plain forward passes, on average, to within rounding.

        If they do not, or if building or running it raises an exception, return a string with the
        reason. Only `FloatingPointError` and `MemoryError` are raised again.
        """
        try:
            found = self._logprobs(engine := build())
        except (FloatingPointError, MemoryError):
            raise
        except Exception as error:  # An architecture may fail in any way.
            return str(error) if isinstance(error, NotImplementedError) else repr(error)
        difference = fmean(abs(a - b) for a, b in zip(found, self._expected, strict=True))
        if difference > self._tolerance:
            return f"its log-probabilities were off by {difference:.2f} in a short trial"
        return engine


def choose_engine(
    network: Any, name: str, batch_size: int, text: list[int], longest: int = 0
) -> Engine:
    """Return the fastest `Engine` that runs this transformers network
    correctly, and log the choice.

    It tries `SharedPrefixEngine`, which runs up to `batch_size` requests at once, and then
    `GeneralEngine`. Each must match the log-probabilities of plain forward passes in a short trial,
    and pass an exact test that it loses none of the model's state. If neither does, it returns the
    slow `GenerateEngine`.

    `name` is the model's name for the log. `text` is a few dozen token ids of ordinary prose for
    the trial, and `longest` is the most tokens that any sequence will have. Logits that are not
    finite in the trial raise `FloatingPointError`.
    """
    config, trial = network.config, _Trial(network, text)
    own_attention = config.get_text_config()._attn_implementation
    fast = why_not_fast(config, longest) or trial.passed(
        lambda: SharedPrefixEngine(network, batch_size).checked()
    )
    if not isinstance(fast, str):
        log.info("%s takes the fast path.", name)
        return fast
    network.set_attn_implementation(own_attention)
    general = trial.passed(lambda: GeneralEngine(network, rotary_limit(config)).checked(text))
    if not isinstance(general, str):
        log.info("%s takes the general path: %s.", name, fast)
        return general
    log.warning("%s is slow, since it must read every prompt whole: %s.", name, general)
    return GenerateEngine(network)
