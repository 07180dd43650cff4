"""Build prompt sets and tables in memory, as the workflow's scripts do."""

from functools import cache

from mimicry.analysis.frames import join_scores, read_items
from mimicry.core.paths import RESOURCES
from mimicry.core.replies import Reply, Result
from mimicry.data.catalog import Request
from mimicry.data.filler import shipped as shipped_filler
from mimicry.data.pools import load_pool
from mimicry.prompts.conditions import CONDITIONS
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.scoring.reply_log import logged_replies
from mimicry.scoring.rows import scored
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.tables import write_rows
from mimicry.settings import Model, OutOfDomain, Task
from mimicry.settings.tasks import GeneratedTask

_SMOL = {"family": "SmolLM2", "backend": "transformers", "max_new_tokens": 80}
_PYTHIA = _SMOL | {"family": "Pythia", "chat": False}
QUICK_MODELS = {
    name: family | {"name": name, "billions": billions, "model": model, "revision": revision}
    for name, family, billions, model, revision in [
        (
            "smollm2-135m",
            _SMOL,
            0.135,
            "HuggingFaceTB/SmolLM2-135M-Instruct",
            "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        ),
        (
            "smollm2-360m",
            _SMOL,
            0.36,
            "HuggingFaceTB/SmolLM2-360M-Instruct",
            "a10cc1512eabd3dde888204e902eca88bddb4951",
        ),
        (
            "pythia-70m",
            _PYTHIA,
            0.07,
            "EleutherAI/pythia-70m",
            "a39f36b100fe8a5377810d56c3f4789b9c53ac42",
        ),
        (
            "pythia-160m",
            _PYTHIA,
            0.16,
            "EleutherAI/pythia-160m",
            "50f5173d932e8e61f858120bcb800b97af589f46",
        ),
    ]
}
HOSTED = {"name": "hosted", "family": "H", "billions": 9, "backend": "openai", "model": "x"}


def quick_model(name, **changes):
    return Model.of(**QUICK_MODELS[name] | {"gpus": 0, "committed": False} | changes)


@cache
def filler():
    return shipped_filler.load(OutOfDomain.of(source="builtin"), [RESOURCES / "filler.txt"])


def generated_pool(task, draws=1):
    return _generated_pool(task.model_dump_json(), draws)


@cache
def _generated_pool(settings, draws):
    task = GeneratedTask.model_validate_json(settings)
    return load_pool(Request(task, [RESOURCES / "grammar_words.yaml"], draws))


def prompt_sets_of(kind="entailment", conditions=None, shots=(4,), pool=None, draws=1, **settings):
    task = (Task if pool else GeneratedTask)(
        name=kind, kind=kind, source="file" if pool else "builtin", **{"items": 8} | settings
    )
    names = conditions or [name for name, c in CONDITIONS.items() if c.applies_to(task)]
    pairs = dict.fromkeys((CONDITIONS[name].shots(n), name) for name in names for n in shots)
    pool = pool or generated_pool(task, draws)
    return list(build_prompt_sets(task, pool, filler(), read_wording(), draws, list(pairs)))


def score_rows(model, prompt_sets, results):
    return map(scored, logged_replies(model, prompt_sets, results))


def items_table(folder, prompt_sets, models):
    """Score each model, given as a function from a prompt set and an item to the reply's text."""
    for name, model in models.items():
        results = [
            Result(prompt_set.key, item.example.id, Reply(model(prompt_set, item), "end"))
            for prompt_set in prompt_sets
            for item in prompt_set.items
        ]
        write_rows(folder / name, SCHEMA, [], score_rows(name, prompt_sets, results))
    labels = {name: {"family": "Scripted", "billions": 7} for name in models}
    join_scores([folder / name for name in models], labels, folder / "items.parquet")
    return read_items(folder / "items.parquet")
