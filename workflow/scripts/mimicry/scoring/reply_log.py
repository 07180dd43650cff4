"""Log each reply as a row that holds all that the scorer needs, so that it can be scored again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import msgspec
from msgspec import structs

from mimicry.core.errors import StudyError
from mimicry.core.records import Item, PromptKey, PromptSet, Treatment
from mimicry.core.replies import Result
from mimicry.scoring.experiment import prompt_digest
from mimicry.scoring.tables import Row

_RECORD = msgspec.json.Decoder(tuple[PromptSet, Result])


def logged_reply(prompt_set: PromptSet, item: Item, result: Result) -> Row:
    """The columns that say what was asked and what was replied, before any scoring.

    `record` is JSON of the item and of how the reply ended. It leaves out the demonstrations,
    which the scorer does not read, and the reply's text, which has a column of its own.
    """
    asked = structs.replace(
        prompt_set, demonstrations=(), items=(replace(item, question=(), reference=()),)
    )
    ended = structs.replace(result, reply=replace(result.reply, text=""))
    return {
        **prompt_set.key._asdict(),
        "kind": prompt_set.kind,
        "item": item.example.id,
        "prompt_digest": prompt_digest(prompt_set, item),
        "reply": result.reply.text,
        "record": msgspec.json.encode((asked, ended)).decode(),
    }


def replayed(row: Row) -> tuple[PromptSet, Item, Result]:
    """The prompt set, item and result that `logged_reply` wrote into a row."""
    prompt_set, result = _RECORD.decode(row["record"])
    reply = replace(result.reply, text=row["reply"])
    return prompt_set, prompt_set.items[0], structs.replace(result, reply=reply)


def logged_replies(
    model: str,
    prompt_sets: Iterable[PromptSet],
    results: Iterable[Result],
    dtype: str | None = None,
) -> Iterator[Row]:
    """A row for each item, in the order of the prompt sets, however the shards split them."""
    found = {(result.key, result.item): result for result in results}
    for prompt_set in prompt_sets:
        for item in prompt_set.items:
            if (result := found.get((prompt_set.key, item.example.id))) is None:
                raise StudyError(
                    f"{model} has no reply for {prompt_set.key}. Delete its replies and rerun."
                )
            yield {"model": model, "dtype": dtype} | logged_reply(prompt_set, item, result)


def draws_held(keys: Iterable[PromptKey], task: str) -> list[tuple[Treatment, list[int]]]:
    """For each treatment of a task, the draws that are among these keys."""
    held: Mapping[Treatment, set[int]] = defaultdict(set)
    for key in keys:
        if key.task == task:
            held[key.shots, key.condition].add(key.seed)
    return [(treatment, sorted(draws)) for treatment, draws in held.items()]
