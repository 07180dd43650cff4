"""Send one run's requests through the `openai` package.

The package retries failed connections, timeouts and statuses such as 429 and 503, and it obeys
Retry-After. It takes any 200 for a success, so we ask again if one holds no finished reply.
"""

import json
import logging
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import anyio
from openai import APIConnectionError, APIError, APIStatusError, APITimeoutError, AsyncStream, omit

from mimicry.core.credentials import redacted, without_copies, without_credentials
from mimicry.core.errors import StudyError
from mimicry.core.secrets import revealed, secrets_in
from mimicry.inference.batches import Content
from mimicry.inference.served.addresses import request_url
from mimicry.inference.served.advice import advice
from mimicry.inference.served.endpoint import api_key, open_client
from mimicry.inference.served.responses import (
    MALFORMED,
    Completion,
    completion_in_error,
    completion_of,
    read_response,
)
from mimicry.settings import ServedModel

log = logging.getLogger(__name__)

_STREAMING = {"stream": True, "stream_options": {"include_usage": True}}
_REAL_KEY = 12  # A shorter key may be a stand-in such as "EMPTY", which a reply may well hold.
# When each try began, of the prompt that the current task is asking.
_TRIES: ContextVar[list[float]] = ContextVar("tries")


class TransientError(Exception):
    """A successful response held no finished reply, and another try may get one."""


class _Abandoned(BaseException):
    """Ends a request after another has failed. Some versions of the package retry any Exception."""


class Client:
    """Asks a server for completions, at a limited rate, and sends nothing more after a failure."""

    def __init__(self, model: ServedModel, body: dict[str, Any]):
        self._model, self._key = model, api_key(model)
        self._headers: dict[str, Any] = {
            "Authorization": f"Bearer {self._key}" if self._key else omit
        }
        if self._key and "?api-version=" in model.base_url:
            self._headers["api-key"] = self._key  # Azure reads the other as a sign-in token.
        sent = [model.extra_body, model.base_url]
        self._secrets = [self._key, *secrets_in(sent)]
        settings = secrets_in(without_credentials(sent, placeholder=""))
        self._credentials = [k for k in self._secrets if k not in settings and len(k) >= _REAL_KEY]
        self.body = (_STREAMING if model.stream else {}) | revealed(body)
        self.openai = open_client(model, self._wait_for_turn)
        self._failure, self._failed, self._next_start = StudyError(), anyio.Event(), 0.0

    async def _pause(self, seconds: float) -> None:
        """Wait for so many seconds, or less if a request has failed
        for good and so stopped the run.
        """
        with anyio.move_on_after(seconds):
            await self._failed.wait()

    async def _wait_for_turn(self, request: object) -> None:
        """Wait until the next HTTP request may be sent, and record when this try began.

        It keeps to `requests_per_minute`, and a retry also waits for a pause that doubles with each
        try, up to 8 seconds. Raises `_Abandoned` if another request has already stopped the run.
        The HTTP client calls this before every try, and `request` is not used.
        """
        if tries := _TRIES.get([]):
            log.info("%s: a request failed, and is tried again.", self._model.name)
            # The package obeys even a very short Retry-After, which would soon spend every try.
            await self._pause(tries[-1] + min(2 ** len(tries) / 4, 8) - anyio.current_time())
        if rate := self._model.requests_per_minute:
            start = max(self._next_start, anyio.current_time())
            self._next_start = start + 60 / rate
            await self._pause(start - anyio.current_time())
        if self._failed.is_set():
            raise _Abandoned
        tries.append(anyio.current_time())

    def _quoted(self, said: object) -> str:
        """Return `said`, a server's response or an error, as one line of at most 500 characters for
        a message. The API key and the config's other secrets are replaced by "[key]".
        """
        return " ".join(redacted(str(said), self._secrets).split())[:500].rstrip(".")

    def _without_keys(self, completion: Completion) -> Completion:
        """Return the completion with "[key]" wherever its reply repeats a credential."""
        texts = {name: text for name, text in vars(completion.reply).items() if type(text) is str}
        clean: dict[str, Any] = {n: without_copies(t, self._credentials) for n, t in texts.items()}
        return completion._replace(reply=replace(completion.reply, **clean))

    async def server_software(self) -> str:
        """Ask the server for its list of models, and return the first one's `owned_by`, which names
        the server's software, such as "vllm". Return "" on any error, or after five seconds.
        """
        with suppress(Exception), anyio.move_on_after(5):  # Its list may have any form, or none.
            models = await self.openai.models.list(extra_headers=self._headers)
            return str(models.data[0].owned_by)
        return ""

    async def _read(self, response: Any) -> Completion | None:
        """Return the `Completion` in a successful HTTP response, whether streamed or whole.

        It returns None if the response is malformed or unfinished, or holds an error that is no
        ending of a reply.
        """
        if response.text.lstrip("\ufeff \r\n\t").startswith("{"):
            return read_response(
                response.status_code, response.content.decode("utf-8-sig", "replace")
            )
        stream = AsyncStream(cast_to=object, response=response, client=self.openai)
        try:
            return completion_of([chunk async for chunk in stream], streamed=True)
        except APIError as error:
            return completion_in_error(json.dumps(error.body))
        except MALFORMED:
            return None

    async def _request(self, content: Content, budget: int) -> Completion:
        """Send one prompt with a `budget` of reply tokens, and return the server's `Completion`.

        The `openai` package does its own retries, and its errors pass through. `TransientError` is
        raised if the response's body breaks off, outlasts `timeout`, or holds no finished reply.
        """
        model = self._model
        route: Any = self.openai.chat.completions if model.chat else self.openai.completions
        async with route.with_streaming_response.create(
            model=model.model,
            **{"messages" if model.chat else "prompt": content},
            extra_body=self.body | {model.token_parameter: budget},
            extra_headers=self._headers,
        ) as sent:
            # The package's timeout is for each read, so a reply that trickles in would outlast it.
            try:
                with anyio.fail_after(_TRIES.get()[-1] + model.timeout - anyio.current_time()):
                    await sent.read()
            except Exception as error:  # Which HTTP library raises it depends on the package.
                raise TransientError(self._unreachable(error)) from None
        if completion := await self._read(response := sent.http_response):
            return completion
        raise TransientError(f"no reply in HTTP {sent.status_code}: {self._quoted(response.text)}.")

    def _unreachable(self, error: Exception) -> str:
        """Return a message that describes the error as a timeout if it is one, and otherwise as a
        failed connection, and says what to check.
        """
        if isinstance(error, TimeoutError | APITimeoutError):
            return f"no whole reply in {self._model.timeout:g} s. If it is slow, raise `timeout`."
        return (
            f"no connection ({self._quoted(error.__cause__ or error)}). Check that the server is "
            "running, that `base_url` has its host and port, and any proxy in your environment."
        )

    async def ask(self, content: Content, budget: int, label: str) -> Completion:
        """Send a prompt to the server, retrying transient failures, and return its `Completion`.

        `budget` is the most tokens for the reply, and `label` names the prompt in an error. A
        content filter's refusal, or an error for a spent budget, gives a reply with no text. Any
        other refusal, or running out of retries, raises `StudyError` and stops all further
        requests. If another request has stopped them already, its error is raised.
        """
        model, tries = self._model, list[float]()
        _TRIES.set(tries)
        while True:
            try:
                return self._without_keys(await self._request(content, budget))
            except _Abandoned:
                raise self._failure from None
            except TransientError as error:
                fault = str(error)
                if len(tries) <= model.retries:
                    continue
            except APIConnectionError as error:
                fault = self._unreachable(error)
            except APIStatusError as error:
                status, said = error.status_code, error.response.text
                if completion := read_response(status, said):
                    return completion
                transient = status in (408, 409, 429) or status >= 500
                remedy = "Run again later." if transient else advice(model, said)
                fault = f"HTTP {status}: {self._quoted(said)}. {remedy}"
            failed = f"failed {len(tries)} times, last with" if len(tries) > 1 else "failed with"
            url = request_url(model.base_url, model.chat)
            raise self.fail(label, f"{url} {failed} {fault} Finished replies are kept.")

    def fail(self, label: str, fault: str) -> StudyError:
        """Stop all further requests, and return a `StudyError` for the caller to raise. Its message
        has the model's name, the `label` of the prompt's batch, and the text `fault`.
        """
        self._failure = StudyError(f"{self._model.name}, {label}: {fault}")
        self._failed.set()
        return self._failure
