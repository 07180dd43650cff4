"""A released config must keep its prompts, or its users' cached replies would be lost."""

import pytest

from mimicry.core.paths import ROOT
from mimicry.core.records import plain
from mimicry.core.seeding import digest
from mimicry.data.catalog import Request
from mimicry.data.pools import load_pool
from mimicry.inference.batches import content
from mimicry.settings import Task
from support.building import prompt_sets_of

CONDITIONS = [
    *("none", "raw", "text_in", "text_out", "chain_in", "chain_out", "pattern_swap"),
    *("pattern_random", "define_original", "define_swapped", "swap_prompt", "swap_example"),
    *("text_removed", "chain_removed", "pattern_removed", "pattern_and_or", "pattern_per_slot"),
    "answer_random",
]
# Computed by the code of commit bfe26b7, but for entailment and reading, which have gained decoys.
DIGESTS = {
    "entailment": "adca8e3fb752a24e",
    "easy entailment": "79e91e2039ef7a34",
    "translation": "2e998af4f89854be",
    "reading": "318be0e6ef06eb47",
    "connectives": "31065f314906d04c",
    "own files": "01589211a131408a",
}


def prompts_digest(name):
    design = {"conditions": CONDITIONS, "shots": (4, 8), "draws": 3, "items": 4}
    if name == "own files":
        files = {name: str(ROOT / f"examples/{name}.csv") for name in ("test", "demonstrations")}
        pool = load_pool(Request(Task.of(name="own", kind="entailment", source="file", **files)))
        prompt_sets = prompt_sets_of(pool=pool, **design | {"shots": (2, 4), "items": 3})
    elif name == "easy entailment":
        prompt_sets = prompt_sets_of(difficulty=0, **design)
    else:
        prompt_sets = prompt_sets_of(name, **design)
    prompts = [
        (prompt_set.key, content(prompt_set, plain(item.question), chat), item.expected)
        for prompt_set in prompt_sets
        for item in prompt_set.items
        for chat in (True, False)
    ]
    return digest(prompts)[:16]


@pytest.mark.parametrize("name", DIGESTS)
def test_draws_give_the_released_prompts(name):
    assert prompts_digest(name) == DIGESTS[name]
