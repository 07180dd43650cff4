"""Name the line of config that mends a server's refusal of a parameter."""

import re

from mimicry.inference.served.checks import RAISE_CONTEXT
from mimicry.settings import RemoteModel, ServedModel

_PENALTIES = ("frequency_penalty", "presence_penalty")
_NOT_TAKEN = re.compile(r"unsupported|not supported|unknown|unrecognized|unexpected|not permitted")


def _to_omit(model: RemoteModel, said: str) -> list[str]:
    """Return the names of the decoding parameters to stop sending, given `said`, the
    lower-case text of a server's error.

    They are `temperature` and `top_p` where it names them, or `top_p` alone if it refuses the two
    together, and both penalties if it names either. Any that the model's config already has in
    `omit`, `extra_body` or its sampling settings is left out.
    """
    names = [name for name in ("temperature", "top_p") if name in said]
    if len(names) == 2 and "both" in said:  # At temperature 0, top_p changes nothing.
        names = ["top_p"]
    # A server names the first penalty that it meets, and refuses the other next.
    names += _PENALTIES if re.search(r"(frequency|presence)_?penalty|\bpenalty", said) else ()
    return [name for name in names if name not in (*model.omit, *model.extra_body, *model.sampling)]


def advice(model: RemoteModel, said: str) -> str:
    """Return a sentence that tells the user what to change, given `said`, a server's error text.

    Where it can, it gives the config lines for `omit`, `token_parameter` or `stream`. Otherwise it
    advises a larger context if the error is about length, or else points to the docs.
    """
    said, lines = said.lower(), []
    if refused := _to_omit(model, said):
        lines.append(f"`omit: [{', '.join([*model.omit, *refused])}]`")
    if model.token_parameter in said and _NOT_TAKEN.search(said):
        (other,) = {"max_tokens", "max_completion_tokens"} - {model.token_parameter}
        lines.append(f"`token_parameter: {other}`")
    if isinstance(model, ServedModel) and re.search(r"\bstream", said):
        lines.append(f"`stream: {str(not model.stream).lower()}`")
    if lines:
        return f"In the config, give {model.name} {' and '.join(lines)}."
    if re.search(r"context|too (large|long)|max-model-len", said):
        return RAISE_CONTEXT
    return "Check the model's entry and its key: docs/services.md has one for each common service."
