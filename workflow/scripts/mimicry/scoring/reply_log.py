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
    """Return a dict of the columns that say what was asked and replied, before any scoring.

    Its `record` is JSON of the prompt set, the item and the result, from which the reply can be
    scored. That leaves out the demonstrations, which the scorer does not read, and the reply's
    text, which has a column of its own.
    """
    asked = structs.replace(
        prompt_set, demonstrations=(), items=(replace(item, question=(), reference=()),)
    )
    ended = structs.replace(result, reply=replace(result.reply, text=""))
    return {
        **prompt_set.key._asdict(),
        "kind": prompt_set.kind,
        "item": item.example.id,
        "depth": item.arm and item.arm.depth,
        "prompt_digest": prompt_digest(prompt_set, item),
        "reply": result.reply.text,
        "record": msgspec.json.encode((asked, ended)).decode(),
    }


def replayed(row: Row) -> tuple[PromptSet, Item, Result]:
    """Return the `PromptSet`, `Item` and `Result` that `logged_reply` wrote into a row.

    The prompt set has only that item, and no demonstrations. The item's `question` and
    `reference` are empty.
    """
    prompt_set, result = _RECORD.decode(row["record"])
    reply = replace(result.reply, text=row["reply"])
    return prompt_set, prompt_set.items[0], structs.replace(result, reply=reply)


def logged_replies(
    model: str,
    prompt_sets: Iterable[PromptSet],
    results: Iterable[Result],
    dtype: str | None = None,
) -> Iterator[Row]:
    """Yield an unscored row for each item with a model's reply, in the order of the prompt sets.

    `model` is the model's name, and `results` may come in any order. Raises `StudyError` if an
    item has no result.
    """
    found = {(result.key, result.item): result for result in results}
    for prompt_set in prompt_sets:
        for item in prompt_set.items:
            if (result := found.get((prompt_set.key, item.example.id))) is None:
                raise StudyError(
                    f"{model} has no reply for {prompt_set.key}. Delete its replies and rerun."
                )
            yield {"model": model, "dtype": dtype} | logged_reply(prompt_set, item, result)


def draws_held(keys: Iterable[PromptKey], task: str) -> list[tuple[Treatment, list[int]]]:
    """Return a list of ((shots, condition), sorted draw numbers), from the keys of `task`."""
    held: Mapping[Treatment, set[int]] = defaultdict(set)
    for key in keys:
        if key.task == task:
            held[key.shots, key.condition].add(key.seed)
    return [(treatment, sorted(draws)) for treatment, draws in held.items()]
