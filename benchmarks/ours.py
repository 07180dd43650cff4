"""The study's own backend, through the runner and an empty reply cache. Called like peers.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mimicry.core.files import read_records
from mimicry.core.records import PromptSet
from mimicry.inference.budgets import Budgets
from mimicry.inference.local.engine import choice
from mimicry.inference.local.transformers_backend import open_backend
from mimicry.inference.runner import Run
from mimicry.settings import LocalModel
from peers import Job, Work, main


@contextmanager
def ours(job: Job, setting: str, **measures: Any) -> Iterator[Work]:
    """Load our backend in the precision that `setting` names, and give a function that runs the
    job.
    """
    keys: dict[str, Any] = {"likelihoods": False, "dtype": setting} | measures
    model = LocalModel(
        name="ours",
        family="F",
        billions=1,
        backend="transformers",
        model=job["folder"],
        gpus=0,
        **keys,
    )
    backend = open_backend(model, job["threads"])
    backend.engine  # noqa: B018  (loads the weights before the clock starts)
    prompt_sets = list(read_records(job["prompt_sets"], PromptSet))
    with TemporaryDirectory() as cache:
        run = Run(
            model, backend, Path(cache), Budgets({prompt_sets[0].key.task: job["max_new_tokens"]})
        )

        def work() -> list[str]:
            run.fill_cache(prompt_sets)
            return [result.reply.text for result in run.results(prompt_sets)]

        yield work


@contextmanager
def general(job: Job, setting: str) -> Iterator[Work]:
    """Give a function that runs the job on the general path, as a hybrid model would take it."""
    vars(choice)["why_not_fast"] = lambda *_: "the benchmark asks for it"
    with ours(job, setting, likelihoods=True) as work:
        yield work


if __name__ == "__main__":
    main(
        {
            "ours": ours,
            "ours-likelihoods": partial(ours, likelihoods=True),
            "ours-general": general,
            "ours-committed": partial(ours, committed=True),
        }
    )
