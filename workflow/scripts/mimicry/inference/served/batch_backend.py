"""Ask a model through files: we write the requests, and someone else brings the responses."""

from collections import defaultdict
from collections.abc import Generator, Iterable
from pathlib import Path

from mimicry.core.errors import StudyError, excerpt
from mimicry.core.seeding import digest
from mimicry.inference.batches import Answer, Batch, Prompt
from mimicry.inference.served.advice import advice
from mimicry.inference.served.batch_files import Response, read_responses, write_requests
from mimicry.inference.served.checks import ServerChecks, completion_fault
from mimicry.inference.served.remote_backend import RemoteBackend
from mimicry.inference.served.responses import read_response
from mimicry.settings import BatchModel

_IN_EVERY_ID = ("backend", "model", "revision", "decoding")


class BatchBackend(RemoteBackend):
    """The backend that writes requests to files in OpenAI's batch format, and reads responses."""

    hardware = "files"

    def __init__(self, model: BatchModel):
        super().__init__(model)
        self._model, self._folder = model, Path(model.folder or "")

    def _request(self, batch: Batch, prompt: Prompt) -> dict[str, object]:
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

    def _next_step(self, count: int, files: list[Path], failed: list[Response]) -> str:
        """Return the message that tells the user to submit the request `files`, which hold `count`
        requests, and where to save the responses.

        If `failed` has earlier responses that gave no reply, it adds how many requests failed,
        and quotes the last with advice.
        """
        step = (
            f"{self._model.name} waits for {count:,} responses. Submit "
            f"{' and '.join(map(str, files))} as a batch, save what comes back in that folder as "
            "responses-1.jsonl (or any unused responses*.jsonl), and run the same command again."
        )
        if not failed:
            return step
        place, _, _, said = failed[-1]
        return (
            f"{step} Of these, {len({each.custom_id for each in failed}):,} failed before. "
            f"{place} has {excerpt(said, 300)}. {advice(self._model, said)}"
        )

    def generate(self, batches: Iterable[Batch]) -> Generator[Answer, None, None]:
        """Yield an `Answer` for each prompt that the folder's response files answer, and then
        replace its request files with requests for the prompts that are left.

        If any are left, it ends by raising `StudyError` with instructions for submitting them. It
        raises that at once if a response file is malformed, or shows that the service used another
        model, truncated a prompt, or did not keep to the token budget.
        """
        waiting: dict[object, list[tuple[Batch, Prompt]]] = defaultdict(list)
        for batch in batches:
            for prompt in batch.prompts:
                waiting[self._request(batch, prompt)["custom_id"]].append((batch, prompt))
        checks, failed = ServerChecks(self._model), []
        for response in read_responses(self._folder):
            if response.custom_id not in waiting:
                continue
            if not (completion := read_response(response.status, response.body)):
                failed.append(response)
                continue
            for batch, prompt in waiting.pop(response.custom_id):
                budget, reply = batch.max_new_tokens, completion.reply
                fault = checks.fault(prompt, reply)
                if fault := fault or completion_fault(self._model, completion, budget):
                    raise StudyError(
                        f"{self._model.name}, {response.place}: {fault} To ask again, move that "
                        "file out of its folder."
                    )
                reply = batch.stop_rule.applied(reply.within(budget), prompt.asked)
                yield Answer(batch, prompt, reply)
        files = write_requests(self._folder, (self._request(*same[0]) for same in waiting.values()))
        if waiting:
            failed = [response for response in failed if response.custom_id in waiting]
            raise StudyError(self._next_step(len(waiting), files, failed))


def open_backend(model: BatchModel, threads: int) -> BatchBackend:
    """Return the backend for a model that is asked through batch files. `threads` is not used."""
    return BatchBackend(model)
