"""A study's scores, joined to the prompts that they answer."""

import json
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from mimicry.core.errors import StudyError
from mimicry.core.files import read_records
from mimicry.core.records import Item, PromptSet, plain
from mimicry.inference.batches import content
from mimicry.report.prompts import prompt_forms
from mimicry.scoring.experiment import prompt_digest

_KEY = ["task", "seed", "shots", "condition", "item"]
_NO_DIGESTS = "unrecorded"  # Stands for the digests of a study that recorded none.


def _prompts(
    folder: Path, tasks: set[str]
) -> Iterator[tuple[tuple[object, ...], tuple[PromptSet, Item]]]:
    """Yield a key and a (prompt set, item) pair for each prompt of these tasks in a study's folder.

    The key is the task, seed, shots, condition and item's id, as in items.parquet. For one of the
    profile's puzzles, the number of its scene stands in for the seed.
    """
    for path in (path for path in folder.glob("prompts/*.jsonl") if path.stem in tasks):
        for prompt_set in read_records(path, PromptSet):
            for item in prompt_set.items:
                key = prompt_set.key._replace(seed=item.arm.scene) if item.arm else prompt_set.key
                yield (*key, item.example.id), (prompt_set, item)


def replies(study: str | Path) -> pd.DataFrame:
    """Give a finished study's items.parquet as a data frame, with each reply's prompt added.

    `study` is the study's folder of results. The new columns are `question`, `options` and
    `messages`, which is a list of chat turns, or one text for a base model. All three are missing
    where the folder lacks the prompt, or holds another than the one that was sent. Raises
    `StudyError` if the folder has no tables/items.parquet or no provenance.json.
    """
    folder = Path(study)
    for name in ("tables/items.parquet", "provenance.json"):
        if not (folder / name).is_file():
            raise StudyError(
                f"{folder} has no {name}. Name a finished study, such as results/mine."
            )
    items = pd.read_parquet(folder / "tables/items.parquet")
    models = json.loads((folder / "provenance.json").read_bytes())["config"]["models"]
    forms = prompt_forms(models)
    prompts = dict(_prompts(folder, set(items.task)))

    def asked(model: str, digest: object, *key: object) -> tuple[object, ...]:
        # Prompts that were built again for kept replies count only if they are the same.
        if key not in prompts or digest not in (_NO_DIGESTS, prompt_digest(*prompts[key])):
            return None, None, None
        prompt_set, item = prompts[key]
        question = plain(item.question)
        chat, system_prompt = forms[model]
        messages = content(prompt_set.for_model(system_prompt), question, chat)
        return question, list(item.example.options), messages

    labels = items.reindex(columns=["model", "prompt_digest", *_KEY], fill_value=_NO_DIGESTS)
    rows = [asked(*each) for each in labels.itertuples(index=False)]
    return items.join(pd.DataFrame(rows, columns=["question", "options", "messages"]))
