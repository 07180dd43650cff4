"""Choose vLLM's context length. `preflight` reports it, where vLLM may not be installed."""

from mimicry.inference.local.architecture import rotary_limit
from mimicry.inference.local.codec import Codec


def needed_context(codec: Codec) -> int:
    """Return the context length to give vLLM, in tokens: enough for the longest prompt and reply
    that the codec has checked, since vLLM refuses a context that it has no memory for.

    If the model rescales its rotary embedding past some length within its own context, the
    result is raised to exceed that length. vLLM chooses the embedding by the context, and a
    study's size must not change that choice.
    """
    limit = rotary_limit(codec.config)
    return max(codec.longest, int(limit) + 1 if limit < codec.context else 1)
