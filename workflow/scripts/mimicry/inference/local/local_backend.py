"""The backend for local models, which joins a codec for text to an engine for token ids."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import groupby

from mimicry.core.errors import StudyError
from mimicry.inference.batches import Answer, Batch, Prompt
from mimicry.inference.local.at_once import tokens_to_read, trees
from mimicry.inference.local.checkpoints import is_folder
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.engine_interface import Engine, Outcome, Request
from mimicry.inference.local.fit import findings
from mimicry.inference.local.footprint import footprint
from mimicry.inference.local.place import this_machine
from mimicry.settings import LocalModel

log = logging.getLogger(__name__)

Reader = Callable[[Outcome], Iterable[Answer]]


class LocalBackend:
    """The backend for a model whose weights are on this machine. `load` builds its engine."""

    def __init__(
        self, model: LocalModel, dtype: str, hardware: str, load: Callable[[Codec], Engine]
    ):
        self.codec, self.hardware = Codec(model), hardware
        self._load = load
        codec = self.codec
        self.base_model = codec.base.model if codec.has_adapter else None
        self.identity: dict[str, object] = codec.model.identity_fields() | {
            # A folder is known by its contents, so moving it keeps its replies.
            "model": None if is_folder(model) else model.model,
            "dtype": dtype,
            "decoding": codec.sampling._asdict() if codec.sampling else "greedy, no penalties",
            **codec.adjustments,
        }

    @cached_property
    def engine(self) -> Engine:
        """The engine, whose weights are loaded when it is first used. If the model cannot run on
        this machine, `StudyError` is raised before they are even downloaded.
        """
        model = self.codec.model
        for finding in findings(model, footprint(model), this_machine()):
            if finding.refuses:
                raise StudyError(finding.text)
            log.warning("%s", finding.text)
        return self._load(self.codec)

    def check(self, batch: Batch) -> int:
        """Return the number of tokens to compute for the batch's prompts and the continuations to
        be scored straight after them, with a shared prefix counted once.

        It raises `StudyError` if a prompt and its reply would not fit the model's context, or if a
        prompt holds a control token or a token that the weights lack.
        """
        tokens = self.codec.check(batch)
        if batch.request == "generate_until":
            return tokens
        return tokens_to_read(self.codec.encoder, batch)

    def can_measure(self, batch: Batch) -> bool:
        """Return whether the options' log-probabilities can be measured straight
        after the batch's prompts. They can unless the prompts end by opening a think
        block, where no answer would come.
        """
        return not self.codec.opened_tag(batch)

    def _groups(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, Mapping[Request, Reader]]]:
        """Yield each group of engine requests that share a prefix, with a batch that it is from.
        A group is a dict from its requests to the functions that turn their outcomes into answers.

        A batch for written replies gives one group, with a request for each prompt. Consecutive
        loglikelihood batches give a group for each tree of their prompts, with its one request.
        """

        def read(batch: Batch, prompt: Prompt, request: Request, outcome: Outcome) -> list[Answer]:
            return [self.codec.answer(batch, prompt, request, outcome)]

        for request_type, alike in groupby(batches, lambda batch: batch.request):
            if request_type == "loglikelihood":
                for tree in trees(self.codec.encoder, alike):
                    yield tree.batch, {tree.request: tree.answers}
            else:
                for batch in alike:
                    pairs = zip(batch.prompts, self.codec.requests(batch), strict=True)
                    yield batch, {each: partial(read, batch, asked, each) for asked, each in pairs}

    def generate(self, batches: Iterable[Batch]) -> Generator[Answer, None, None]:
        """Run the batches, loading the weights first if need be, and yield an `Answer` for each
        prompt in the order that they finish.

        It raises `StudyError` if the model cannot be loaded or gives logits that are not finite, or
        if the engine raises `MemoryError`.
        """
        running: dict[Request, tuple[Batch, Reader]] = {}

        def groups() -> Iterator[list[Request]]:
            for batch, group in self._groups(batches):
                running.update({request: (batch, read) for request, read in group.items()})
                yield list(group)

        def where() -> str:
            return next((batch.label for batch, _ in running.values()), "a short trial")

        name = self.codec.model.name
        try:
            for request, outcome in self.engine.run(groups()):
                _, read = running.pop(request)
                yield from read(outcome)
        except FloatingPointError as error:
            raise StudyError(
                f"{name} gave non-finite logits in {self.identity['dtype']}, at or soon after "
                f"{where()}. Set its `dtype` to bfloat16 or float32."
            ) from error
        except MemoryError as error:
            raise StudyError(
                f"{name} ran out of memory on {where()}, even one item at a time. Give it more "
                "`gpus` or `mem_mb`, or lower `shots`."
            ) from error
