"""Ask any server that speaks OpenAI's chat or plain completions protocol."""

import logging
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from itertools import islice

import anyio
from anyio.from_thread import start_blocking_portal

from mimicry.inference.batches import Answer, Batch, Content, Prompt, characters
from mimicry.inference.served.checks import RAISE_CONTEXT, completion_fault
from mimicry.inference.served.client import Client
from mimicry.inference.served.endpoint import api_key
from mimicry.inference.served.remote_backend import RemoteBackend
from mimicry.settings import ServedModel

log = logging.getLogger(__name__)

_PROBE_BUDGET = 16  # The least that every service accepts.
_RETRIES_IF_EMPTY = 2  # These are few, since a model may really write nothing.


def _without_opening(content: Content) -> Content:
    """Return a copy of a prompt without its first eight words, which a server that truncates would
    drop first. In a list of chat turns, they are taken from the first user turn.
    """
    if isinstance(content, str):
        return content.split(" ", 8)[-1]
    first = next(place for place, turn in enumerate(content) if turn["role"] == "user")
    shorter = content[first] | {"content": content[first]["content"].split(" ", 8)[-1]}
    return [*content[:first], shorter, *content[first + 1 :]]


async def _check_read_whole(client: Client, batch: Batch, content: Content) -> None:
    """Raise `StudyError`, and stop the client's further requests, if the server truncates a prompt.

    The prompt is sent twice, with and without its first eight words. If they add nothing to the
    prompt tokens that the server reports, it drops them. If it reports none, a warning says so.
    """

    async def tokens_read(prompt: Content) -> int | None:
        # A model that thinks may spend a small budget, and its server then reports no counts.
        for budget in (_PROBE_BUDGET, batch.max_new_tokens):
            if read := (await client.ask(prompt, budget, batch.label)).reply.prompt_tokens:
                return read
        return None

    whole, less = await tokens_read(content), await tokens_read(_without_opening(content))
    if not (whole and less):
        log.warning("We could not check that the server read all of %s.", batch.label)
    elif whole <= less:
        raise client.fail(
            batch.label,
            f"the server reads {whole:,} tokens of this prompt, with or without its "
            f"opening, so it drops a part. {RAISE_CONTEXT}",
        )


class OpenAIBackend(RemoteBackend):
    """The backend for a model behind a server, which keeps `concurrency` requests in flight."""

    def __init__(self, model: ServedModel):
        super().__init__(model)
        self.hardware = f"its server, {model.concurrency} requests at a time"
        self._model, self._served_by = model, ""
        # Each task's longest prompt and its batch, until the server is seen to read it whole.
        self._unchecked: dict[str, tuple[Batch, Content]] = {}

    def check(self, batch: Batch) -> int:
        """Return an estimate of the batch's prompt tokens, at four
        characters each, and send nothing.

        It remembers each task's longest prompt, to test later whether the server truncates it. It
        raises `StudyError` if the config names an API key that is unset or malformed.
        """
        api_key(self._model)
        for prompt in batch.prompts:
            _, longest = self._unchecked.get(batch.key.task, (batch, ""))
            if characters(prompt.content) > characters(longest):
                self._unchecked[batch.key.task] = batch, prompt.content
        return super().check(batch)

    async def _answer(
        self, client: Client, lock: anyio.Lock, batch: Batch, prompt: Prompt
    ) -> Answer:
        """Send one prompt to the server, and return its `Answer`, with
        the reply cut by the stop rule. An empty reply is asked for again, up to twice.

        It raises `StudyError` if the request fails, if the server did not keep to the token budget
        or the template's arguments, or if it truncates the task's longest prompt. That last test is
        made once for each task, and other answers wait for it under `lock`.
        """
        budget = batch.max_new_tokens
        for _ in range(1 + min(self._model.retries, _RETRIES_IF_EMPTY)):
            completion = await client.ask(prompt.content, budget, batch.label)
            if not completion.reply.within(budget).is_empty:
                break
        if fault := completion_fault(self._model, completion, budget):
            raise client.fail(batch.label, fault)
        reply = completion.reply
        if reply.prompt_tokens and self._model.check_usage:
            async with lock:
                if longest := self._unchecked.get(batch.key.task):
                    await _check_read_whole(client, *longest)
                    del self._unchecked[batch.key.task]
        reply = replace(reply, served_by=reply.served_by or self._served_by or None)
        return Answer(batch, prompt, batch.stop_rule.applied(reply.within(budget), prompt.asked))

    def generate(self, batches: Iterable[Batch]) -> Generator[Answer, None, None]:
        """Send the batches' prompts to the server, `concurrency` at a time, and yield an `Answer`
        for each in the order that they finish.

        After a request or a check on the server fails, nothing new is sent. The answers in flight
        are yielded, and then the first error, usually a `StudyError`, is raised. An interrupt waits
        for nothing, and cancels every request.
        """
        waiting = ((batch, prompt) for batch in batches for prompt in batch.prompts)
        flying: set[Future[Answer]] = set()
        failure: BaseException | None = None
        client, lock = Client(self._model, self.body), anyio.Lock()
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(client.openai):
            # `vllm serve` takes a penalty from the model's files unless it is given one.
            if portal.call(client.server_software) == "vllm":
                penalty = client.body.setdefault("repetition_penalty", 1)
                self._served_by = f"vLLM, with repetition_penalty {penalty}"
            while True:
                room = 0 if failure else self._model.concurrency - len(flying)
                for batch, prompt in islice(waiting, room):
                    flying.add(portal.start_task_soon(self._answer, client, lock, batch, prompt))
                if not flying:
                    break
                done, flying = wait(flying, return_when=FIRST_COMPLETED)
                for request in done:
                    if error := request.exception():
                        failure = failure or error
                    else:
                        yield request.result()
        if failure:
            raise failure


def open_backend(model: ServedModel, threads: int) -> OpenAIBackend:
    """Return the backend for a model behind an OpenAI-compatible server. It sends nothing until it
    is asked to generate. `threads` is not used.
    """
    return OpenAIBackend(model)
