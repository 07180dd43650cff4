"""A served model's committed answer: a second turn, for each reply that gave no answer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from mimicry.core.records import Item, PromptSet
from mimicry.core.replies import Reply, Result
from mimicry.inference.backends import Backend
from mimicry.inference.batches import Batch, Content, Prompt, joinable
from mimicry.inference.budgets import Budgets
from mimicry.inference.local.commitment import reasoning
from mimicry.inference.runner import Run
from mimicry.scoring.score import score_reply
from mimicry.settings import Model

_REQUEST = "Now give your final answer. Reply with one of these lines, and nothing else:"


def second_turn(asked: Content, reply: str, choices: Iterable[str], answer_cue: str) -> Content:
    """Return a second prompt that asks for a final answer, after the prompt `asked` got `reply`.

    Chat turns get the reply and a request to pick one of the answer lines in `choices`. If the
    reply is empty, the request joins the last user turn. A base model's plain text gets the reply
    up to its last answer line, and then the answer cue to complete.
    """
    if isinstance(asked, str):
        return f"{asked} {reasoning(reply, answer_cue)}{answer_cue}"
    request = "\n".join((_REQUEST, *choices))
    if reply:
        turns = {"role": "assistant", "content": reply}, {"role": "user", "content": request}
        return [*asked, *turns]
    # Some servers refuse an empty turn.
    return [*asked[:-1], {"role": "user", "content": f"{asked[-1]['content']}\n\n{request}"}]


class FollowUp(Run):
    """A run that asks a served model for a final answer wherever its first reply gave none."""

    def __init__(
        self, model: Model, backend: Backend, cache: Path, budgets: Budgets, first: Iterable[Result]
    ):
        super().__init__(model, backend, cache, budgets)
        self._first = {(result.key, result.item): result for result in first}

    def _reply(self, prompt_set: PromptSet, item: Item) -> Reply:
        """Return the model's first reply to an item."""
        return self._first[prompt_set.key, item.example.id].reply

    def _unanswered(self, prompt_set: PromptSet) -> list[Item]:
        """Return the items whose first reply gave no answer, among those that have options to
        choose from on an answer line.
        """

        def answer(item: Item) -> str | None:
            return score_reply(self._reply(prompt_set, item), prompt_set, item).answer

        return [
            item
            for item in prompt_set.items
            if prompt_set.can_commit(item) and answer(item) is None
        ]

    def batch(self, prompt_set: PromptSet) -> Batch:
        """Return the batch of follow-up prompts for the prompt set's unanswered items."""
        items = self._unanswered(prompt_set)
        batch = super().batch(structs.replace(prompt_set, items=tuple(items)))
        prompts = [
            Prompt(
                second_turn(
                    prompt.content,
                    self._reply(prompt_set, item).text,
                    item.choices,
                    prompt_set.answer_cue,
                )
            )
            for item, prompt in zip(items, batch.prompts, strict=True)
        ]
        return replace(batch, prompts=prompts)

    def results(self, prompt_sets: Iterable[PromptSet]) -> Iterator[Result]:
        """Yield every item's first `Result`, with the text of its second reply as `follow_up`.

        `follow_up` is "" if there was no second reply, and None if the item has no options to
        choose from on an answer line.
        """
        for group in joinable(prompt_sets):
            answer_cue = "" if self.model.chat else group[0].answer_cue
            asked = [
                (each.key, item.example.id) for each in group for item in self._unanswered(each)
            ]
            second = {
                place: answer_cue + stored.prompt.written.text
                for place, stored in zip(asked, self.stored(self.joined_batch(group)), strict=True)
                if stored.prompt.written
            }
            for prompt_set in group:
                for item in prompt_set.items:
                    place = prompt_set.key, item.example.id
                    follow_up = second.get(place, "") if prompt_set.can_commit(item) else None
                    yield structs.replace(self._first[place], follow_up=follow_up)
