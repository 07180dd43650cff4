"""Refuse one sampling model under two names, whose runs would look independent and agree."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

from mimicry.core.credentials import without_credentials
from mimicry.core.errors import StudyError
from mimicry.core.secrets import pinned
from mimicry.inference.served.remote_backend import RemoteBackend
from mimicry.settings import Model, RemoteModel
from mimicry.study.schedule import Entry

_LIMITS = ("max_new_tokens", "budgets", "context")  # They cut a sample short, and draw no other.
_OPEN_DEFAULTS = ("revision", "dtype")  # A local model's default may turn out to be any value.


def _sampler(model: Model) -> dict[str, Any]:
    """Return what decides a model's samples, in one form for every way to write it."""
    if isinstance(model, RemoteModel):
        sent = pinned(without_credentials(RemoteBackend(model).identity))
        return {"sent": sent, "chat": model.chat, "system_prompt": model.system_prompt}
    fields = model.cache_key_fields()
    unset = [key for key in _OPEN_DEFAULTS if fields.get(key) is None]
    return {key: value for key, value in fields.items() if key not in (*_LIMITS, *unset)}


def _share_samples(one: Model, other: Model) -> bool:
    """Return whether two models that sample could give the same samples."""
    ours, theirs = _sampler(one), _sampler(other)
    return one.backend == other.backend and all(ours[k] == theirs[k] for k in ours.keys() & theirs)


def check_replicates(models: Iterable[Model], entries: Iterable[Entry]) -> None:
    """Raise `StudyError` if two models would get the same samples, by their seeds or the cache.

    Two whose scores are both kept are let through, since nothing of theirs is drawn now.
    """
    sampling = {model.name: model for model in models if model.samples}
    for one, other in combinations((entry for entry in entries if entry.model in sampling), 2):
        overlap = one.task == other.task and set(one.treatments) & set(other.treatments)
        drawn = overlap and not (one.kept and other.kept)
        if drawn and _share_samples(sampling[one.model], sampling[other.model]):
            raise StudyError(
                f"Models {one.model} and {other.model} are one model that samples, and could get "
                f"the same samples. For independent ones, give {other.model} a number of its own, "
                "such as `replicate: 1`."
            )
