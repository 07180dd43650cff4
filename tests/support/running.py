"""Run a model on prompt sets, as the `infer` rule does."""

import os

from mimicry.inference.backends import open_backend
from mimicry.inference.budgets import Budgets
from mimicry.inference.runner import Run
from mimicry.settings import Model

THREADS = int(os.environ.get("OMP_NUM_THREADS", "2"))


def hosted(url, **settings):
    return Model.of(
        name="hosted",
        family="F",
        billions=1,
        backend="openai",
        model="some-id",
        base_url=url,
        **settings,
    )


def budgets(tokens, **conditions):
    kinds = ("entailment", "translation", "connectives")
    return Budgets(dict.fromkeys(kinds, tokens), dict.fromkeys(kinds, conditions))


def open_run(model, cache, budget=24, **conditions):
    return Run(model, open_backend(model, THREADS), cache, budgets(budget, **conditions))


def run_model(model, prompt_sets, cache, budget=24, **conditions):
    run = open_run(model, cache, budget, **conditions)
    run.fill_cache(prompt_sets)
    return list(run.results(prompt_sets))
