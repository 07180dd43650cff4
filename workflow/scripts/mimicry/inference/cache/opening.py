"""Open a model's part of the cache, which for a remote model is the same under any credentials."""

from contextlib import suppress
from pathlib import Path

from mimicry.core.credentials import REDACTED, without_credentials
from mimicry.core.errors import StudyError
from mimicry.inference.cache.store import Cache


def open_remote_cache(root: Path, identity: dict[str, object]) -> tuple[Cache, Cache | None]:
    """Return a remote model's `Cache`, and the one that earlier releases used, if that differs.

    They had a model's credentials in its cache key. That cache can be found only while the same
    credentials are set, so its replies should be adopted before a key is rotated.
    """
    public, earlier = without_credentials(identity, REDACTED), None
    if public != identity:
        with suppress(StudyError):  # A credential's variable is not set.
            earlier = Cache(root, identity)
    return Cache(root, public), earlier
