"""The work that the speed benchmark times."""

from pathlib import Path

from mimicry.core.records import Filler, PromptSet
from mimicry.data import catalog
from mimicry.data.download import fetch
from mimicry.data.pools import load_pool
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.settings import Task

SHOTS = 4


def raw_prompt_sets(task: Task, draws: int, mirror: str | None, folder: Path) -> list[PromptSet]:
    """Download a task's data, and return its prompt sets under `raw`, one for each draw."""
    names = catalog.SOURCES[task.source].downloads
    for name in names:
        fetch(name, catalog.DOWNLOADS[name], folder / name, mirror)
    pool = load_pool(catalog.Request(task, [folder / name for name in names], draws))
    filler = Filler([], pool.card)
    return list(build_prompt_sets(task, pool, filler, read_wording(), draws, [(SHOTS, "raw")]))
