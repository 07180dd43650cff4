"""Choose vLLM's context length. `preflight` reports it, where vLLM may not be installed."""

from mimicry.inference.local.architecture import rotary_limit
from mimicry.inference.local.codec import Codec


def needed_context(codec: Codec) -> int:
    """Return the context length to give vLLM, which is just what the study's longest item needs.
    vLLM refuses a context that it has no memory for.

    It also chooses a rotary embedding by the context, so this is raised where a study's size would
    otherwise change that choice.
    """
    limit = rotary_limit(codec.config)
    return max(codec.longest, int(limit) + 1 if limit < codec.context else 1)
