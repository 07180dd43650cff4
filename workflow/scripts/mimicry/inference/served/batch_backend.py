"""Ask a model through files: we write the requests, and someone else brings the responses."""

import logging
from collections import defaultdict
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any

from mimicry.core.errors import StudyError, excerpt
from mimicry.core.seeding import digest
from mimicry.inference.batches import Answer, Batch, Prompt
from mimicry.inference.served.advice import advice
from mimicry.inference.served.batch_files import Response, read_responses
from mimicry.inference.served.batch_ledger import Ledger
from mimicry.inference.served.checks import ServerChecks, completion_fault
from mimicry.inference.served.remote_backend import RemoteBackend
from mimicry.inference.served.responses import Completion, read_response
from mimicry.settings import BatchModel

log = logging.getLogger(__name__)

_IN_EVERY_ID = ("backend", "model", "revision", "decoding")


def _hash(completion: Completion) -> str:
    """Return a short hash of a reply's text."""
    return digest(completion.reply.text)[:8]


class BatchBackend(RemoteBackend):
    """The backend that writes requests to files in OpenAI's batch format, and reads responses."""

    hardware = "files"

    def __init__(self, model: BatchModel):
        super().__init__(model)
        self._model, self._folder = model, Path(model.folder or "")
        self._ledger = Ledger(self._folder, model)

    def warn_of_conflicts(self) -> None:
        """Log a warning if a saved response gives another reply than an earlier one did."""
        first, conflicts = dict(self._ledger.replies), dict[str, str]()
        for place, name, status, body in read_responses(self._folder):
            if not (completion := read_response(status, body)) or completion.reply.is_empty:
                continue
            if first.setdefault(name, _hash(completion)) != _hash(completion):
                conflicts.setdefault(name, place)
        if conflicts:
            log.warning(
                f"{self._model.name} has {len(conflicts):,} request(s) that two responses answer "
                f"differently, such as {next(iter(conflicts.values()))}. The one that was read "
                "first stands. To have all replies written again, change the model's `revision`."
            )

    def _request(self, batch: Batch, prompt: Prompt) -> dict[str, Any]:
        """Return the dict that asks one prompt in OpenAI's batch format, with the keys
        `custom_id`, `method`, `url` and `body`.

        Its id is a hash of all that it asks, so that no response can pass for another's.
        """
        model = self._model
        field, url = ("messages", "chat/completions") if model.chat else ("prompt", "completions")
        body = self.body | {field: prompt.content, model.token_parameter: batch.max_new_tokens}
        # Any further config key that changes replies must change the id too.
        others = {k: v for k, v in self.identity.items() if k not in _IN_EVERY_ID}
        name = digest(model.revision, body, *sorted(others.items()))[:40]
        return {"custom_id": name, "method": "POST", "url": f"/v1/{url}", "body": body}

    def _next_step(
        self, count: int, files: list[Path], failed: list[Response], unfit: list[Response]
    ) -> str:
        """Return the message that tells the user to submit the request `files`, which hold `count`
        requests, and where to save the responses.

        It adds how many saved responses are `unfit`, which means that they answer no request. If
        `failed` has responses that gave no reply, it quotes the last with advice.
        """
        step = (
            f"{self._model.name} waits for {count:,} responses. Submit "
            f"{' and '.join(map(str, files))} as a batch, save what comes back in that folder as "
            "responses-1.jsonl (or any unused responses*.jsonl), and run the same command again."
        )
        if unfit:
            step += (
                f" Before you do: {len(unfit):,} saved responses fit no request of this model, "
                f"such as {unfit[0].place}. If the config has changed since you submitted them, "
                "put it back to use them."
            )
        if failed:
            step += (
                f" {len({each.custom_id for each in failed}):,} failed before. {failed[-1].place} "
                f"has {excerpt(failed[-1].body, 300)}. {advice(self._model, failed[-1].body)}"
            )
        return step

    def _answer(
        self, checks: ServerChecks, place: str, completion: Completion, batch: Batch, prompt: Prompt
    ) -> Answer:
        """Return the `Answer` that the response at `place` gives to a prompt.

        Raises `StudyError` if the service used another model, truncated the prompt, or did not keep
        to the token budget.
        """
        budget, reply = batch.max_new_tokens, completion.reply
        if fault := checks.fault(prompt, reply) or completion_fault(
            self._model, completion, budget
        ):
            raise StudyError(
                f"{self._model.name}, {place}: {fault} To ask again, move that file out of its "
                "folder."
            )
        return Answer(batch, prompt, batch.stop_rule.applied(reply.within(budget), prompt.asked))

    def generate(self, batches: Iterable[Batch]) -> Generator[Answer, None, None]:
        """Yield an `Answer` for each prompt that the folder's response files answer, and then
        replace its request files with requests for the prompts that are left.

        If any are left, it ends by raising `StudyError` with instructions for submitting them. A
        prompt whose responses are all empty is among them. It raises that at once if a response is
        malformed, or fails a check.
        """
        waiting: dict[str, list[tuple[Batch, Prompt]]] = defaultdict(list)
        for batch in batches:
            for prompt in batch.prompts:
                waiting[self._request(batch, prompt)["custom_id"]].append((batch, prompt))
        checks, failed, unfit = ServerChecks(self._model), [], []
        known = {*waiting, *self._ledger.accounted_for()}
        try:
            for response in read_responses(self._folder):
                place, name, status, body = response
                if name not in known:
                    unfit.append(response)
                elif name not in waiting:
                    continue
                elif completion := read_response(status, body):
                    answers = [self._answer(checks, place, completion, *p) for p in waiting[name]]
                    yield from answers
                    if not answers[0].reply.is_empty:
                        self._ledger.replies[name] = _hash(completion)
                        del waiting[name]
                else:
                    failed.append(response)
            requests = {name: self._request(*same[0]) for name, same in waiting.items()}
            files = self._ledger.replace_requests(requests)
        finally:
            self._ledger.save()
        if waiting:
            failed = [response for response in failed if response.custom_id in waiting]
            raise StudyError(self._next_step(len(waiting), files, failed, unfit))


def open_backend(model: BatchModel, threads: int) -> BatchBackend:
    """Return the backend for a model that is asked through batch files. `threads` is not used."""
    backend = BatchBackend(model)
    backend.warn_of_conflicts()
    return backend
