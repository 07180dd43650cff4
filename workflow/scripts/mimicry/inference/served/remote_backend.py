"""What the backends for a server and for batch files have in common."""

from mimicry.inference.batches import Batch, characters
from mimicry.inference.served.addresses import request_url
from mimicry.settings import RemoteModel, ServedModel

# No `stop` is sent: a server would apply it inside a think block, and hide why the reply ended.
_GREEDY = {"temperature": 0, "top_p": 1, "frequency_penalty": 0, "presence_penalty": 0}
_CHARACTERS_IN_A_TOKEN = 4


class RemoteBackend:
    """The base of the backends whose model runs elsewhere, and is sent OpenAI's requests.

    `body` holds the fields that every request has, which are all but its prompt and its budget.
    """

    base_model: str | None = None

    def __init__(self, model: RemoteModel):
        decoding = {name: value for name, value in _GREEDY.items() if name not in model.omit}
        self.body = {"model": model.model} | decoding | model.sampling | model.extra_body
        if model.chat_template_kwargs:
            self.body["chat_template_kwargs"] = model.chat_template_kwargs
        self.identity: dict[str, object] = model.identity_fields() | {
            "decoding": self.body | {"token_parameter": model.token_parameter}
        }
        self.identity.pop("chat_template_kwargs", None)  # The body has them.
        if isinstance(model, ServedModel):
            self.identity["endpoint"] = request_url(model.moved_from or model.base_url, model.chat)

    def check(self, batch: Batch) -> int:
        """Return an estimate of the total tokens in the batch's prompts, at four characters each,
        since we have no tokenizer. It checks nothing.
        """
        return sum(characters(prompt.content) for prompt in batch.prompts) // _CHARACTERS_IN_A_TOKEN

    def can_measure(self, batch: Batch) -> bool:
        """Return False, since a remote model gives no log-probabilities."""
        return False
