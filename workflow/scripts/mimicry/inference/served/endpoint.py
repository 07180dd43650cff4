"""Open the `openai` package's client on a model's address, with the model's key and no other."""

import os
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl, urlsplit

from openai import AsyncOpenAI, DefaultAsyncHttpxClient

from mimicry.core.errors import StudyError
from mimicry.core.secrets import revealed
from mimicry.inference.served.addresses import LOOPBACK, base_of
from mimicry.settings import ServedModel


def api_key(model: ServedModel) -> str:
    """Return the key in the variable that `api_key_env` names, or "" if the config names none.

    Raises `StudyError` if that variable is not set, or holds something that cannot be a key.
    """
    name = model.api_key_env or ""
    key = os.environ.get(revealed(name), "").strip()
    if name and not (key and key.isascii() and key.isprintable()):
        state = "holds characters that no key has" if key else "is not set"
        if name.startswith("$"):
            name, state = "that `api_key_env` names", f"{state}. Give its name, not the key"
        raise StudyError(f"{model.name}: the environment variable {name} {state}.")
    return key


def open_client(model: ServedModel, before_sending: Callable[..., Awaitable[None]]) -> AsyncOpenAI:
    """Return an `AsyncOpenAI` client for the model's server, with the model's retries and timeout.

    It awaits `before_sending(request)` before every try, follows no redirects, and holds no real
    API key, which each request must bring. It uses the environment's proxy unless the server is on
    this machine, and `StudyError` is raised if that proxy cannot be used.

    The package would take OpenAI's keys and headers from the environment, and send them to any
    server. So those variables are hidden while the client is made, which is when it reads them.
    """
    url, base = urlsplit(model.base_url), base_of(revealed(model.base_url))
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        return AsyncOpenAI(
            api_key="unused",  # Each request states its own headers, and may have no key at all.
            base_url=base,
            default_query=dict(parse_qsl(url.query)),  # Azure's api-version.
            max_retries=model.retries,
            timeout=model.timeout,
            http_client=DefaultAsyncHttpxClient(
                event_hooks={"request": [before_sending]},
                follow_redirects=False,
                # Trusting the environment gives its certificates, and also its proxies.
                trust_env=not LOOPBACK.fullmatch(url.hostname or ""),
            ),
        )
    except (ImportError, ValueError):  # The error may show a password.
        raise StudyError(
            f"{model.name}: the proxy in your environment cannot be used. Set "
            "HTTPS_PROXY, HTTP_PROXY and ALL_PROXY to http:// addresses, or unset them."
        ) from None
    finally:
        os.environ.update(hidden)
