"""Check a server's reports of its model and its token counts against what it was sent."""

import re

from mimicry.core.errors import StudyError, excerpt
from mimicry.core.replies import Reply
from mimicry.inference.batches import Batch, Prompt, texts
from mimicry.inference.served.model_ids import is_same_model
from mimicry.inference.served.responses import Completion
from mimicry.settings import RemoteModel

RAISE_CONTEXT = (
    "Raise the server's context (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: --ctx-size; vLLM: "
    "--max-model-len), or lower `shots` or `max_new_tokens`."
)
_FEWEST_TOKENS_A_WORD = 0.7  # No tokenizer that we know of goes under 1.
# What each check shows, where a server reports enough for it to run.
CHECKS = {
    "model": "answered as the model that was asked for",
    "prompt": "read the whole prompt",
    "budget": "kept to the token budget",
}
_AZURE = re.compile(r"\.(?:openai|ai|cognitiveservices)\.azure\.|\?api-version=")


def completion_fault(model: RemoteModel, completion: Completion, budget: int) -> str:
    """Return an error message if a response shows that the server ignored a setting, or else "".

    One fault is that the server is Ollama and the model has `chat_template_kwargs`. The others are
    a reply that was cut off below about 90% of `budget`, its limit in tokens, and one that ran past
    about 110% with no thinking counted apart. Those two are looked for only if the model has
    `check_usage` and the server reported its tokens.
    """
    reply, written = completion.reply, completion.reply.reply_tokens
    if completion.fingerprint == "fp_ollama" and model.chat_template_kwargs:
        return (
            "Ollama ignores `chat_template_kwargs`. Delete them. To turn thinking off, give "
            "the model `extra_body: {reasoning_effort: none}`."
        )
    if not (model.check_usage and written):
        return ""
    if reply.stop == "length" and written < 0.9 * budget - 2:
        return (
            f"the server cut a reply off after {written:,} tokens, where the budget is "
            f"{budget:,}. It has a limit of its own, or its context is full. {RAISE_CONTEXT}"
        )
    if not reply.thought and written > 1.1 * budget + 2:
        return (
            f"the server wrote {written:,} tokens, where the budget is {budget:,}, so it "
            f"ignores `{model.token_parameter}`. Give the model another `token_parameter`."
        )
    return ""


class ServerChecks:
    """Checks that each reply came from the right model, and that its whole prompt was read."""

    def __init__(self, model: RemoteModel):
        self._model, self._first_id = model, ""
        # Azure is asked for a deployment, which can have any name.
        self._any_id = not model.reported_as and _AZURE.search(getattr(model, "base_url", ""))

    def _wrong_model(self, reported: str) -> str:
        """Return an error message if `reported`, the model id in a response, does not
        name the model that was asked for, or differs from the first id that this
        object saw. Otherwise return "".

        If the model has `reported_as`, just the ids in it pass. Azure's first id may be anything.
        """
        model, said = self._model, excerpt(reported)
        self._first_id = self._first_id or reported
        if reported in (model.reported_as or ()):
            return ""
        if model.reported_as or not (self._any_id or is_same_model(model.model, reported)):
            asked = excerpt(" or ".join(model.reported_as or [model.model]))
            return (
                f"the server answered as {said}, not as {asked}. Check `model` and the server. If "
                f"that is the model you mean, give it `reported_as: {said}`."
            )
        if reported != self._first_id:
            return (
                f"the server answered as {excerpt(self._first_id)}, and now as {said}. Ask for one "
                "in `model`, or change `revision` to have all replies written again. If they are "
                "one model, list both in `reported_as`."
            )
        return ""

    def fault(self, prompt: Prompt, reply: Reply) -> str:
        """Return an error message if a reply came from another model than was asked for or than
        earlier replies, or if the server truncated its prompt. Otherwise return "".

        A prompt counts as truncated if the server reports fewer than 0.7 tokens for each of its
        words. That is tested only if the model has `check_usage`.
        """
        if reply.reported_model and (fault := self._wrong_model(reply.reported_model)):
            return fault
        sent = sum(len(text.split()) for text in texts(prompt.content))
        read = reply.prompt_tokens if self._model.check_usage else None
        if read and read < _FEWEST_TOKENS_A_WORD * sent:
            return (
                f"the server read {read:,} tokens of a prompt of {sent:,} words, so it dropped a "
                f"part. {RAISE_CONTEXT}"
            )
        return ""

    def unchecked(self, reply: Reply) -> list[str]:
        """Return the names of those of the `CHECKS` that could not run on a reply that has text."""
        ran = {
            "model": reply.reported_model and not self._any_id,
            "prompt": reply.prompt_tokens and self._model.check_usage,
            "budget": reply.reply_tokens and self._model.check_usage,
        }
        return [name for name in CHECKS if reply.text and not ran[name]]

    def check(self, batch: Batch, prompt: Prompt, reply: Reply, cached: bool = False) -> None:
        """Raise `StudyError` if a reply came from another model than was asked for or than earlier
        replies, or if the server's token count shows that it truncated the prompt.

        `cached` says that the reply is from the cache, and only adds advice to the message.
        """
        if fault := self.fault(prompt, reply):
            again = (
                " This reply is in the cache: change `revision` to leave those." if cached else ""
            )
            raise StudyError(f"{self._model.name}, {batch.label}: {fault}{again}")
