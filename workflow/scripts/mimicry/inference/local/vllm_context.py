"""The context that vLLM is given. `preflight` reports it, where vLLM may not be installed."""

from mimicry.inference.local.architecture import rotary_limit
from mimicry.inference.local.codec import Codec


def needed_context(codec: Codec) -> int:
    """vLLM refuses a context that it has no memory for, so it gets what the study needs.

    It chooses a rotary embedding by that context, which a study's size must not change.
    """
    limit = rotary_limit(codec.config)
    return max(codec.longest, int(limit) + 1 if limit < codec.context else 1)
