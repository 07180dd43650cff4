"""Time the profile at once, here and in lm-evaluation-harness. Writes results/bench/profile.csv.

Usage: python benchmarks/profile_speed.py [scenes [rounds]]
"""

import sys
from pathlib import Path

from mimicry.core.files import write_records
from mimicry.inference.batches import to_batch
from mimicry.inference.local.allowance import usable_cores
from mimicry.inference.local.checkpoints import prefetch
from mimicry.inference.local.codec import Codec
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.settings import LocalModel
from mimicry.settings.profile import ProfileTask
from rounds import NATIVE, ROUNDS, measure, table

OUTPUT = Path("results/bench")
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
# The harness is several times faster in bfloat16, on a processor that has instructions for it.
ENGINES = [
    *(("ours", dtype) for dtype in [*NATIVE, "int8"]),
    *(("lm-eval-choices", f"{dtype} 8") for dtype in NATIVE),
]


def main(scenes: int = 2, rounds: int = ROUNDS) -> None:
    """Time the engines on the puzzles of so many scenes, and write the table."""
    model = LocalModel(name="timed", family="F", billions=1, backend="transformers", model=MODEL)
    both_modes, encoder = profile_prompt_sets(ProfileTask(scenes=scenes)), Codec(model).encoder
    prompt_sets = [each for each in both_modes if each.request == "loglikelihood"]
    prompts = [
        prompt
        for prompt_set in prompt_sets
        for prompt in to_batch(prompt_set, model, 0, True).prompts
    ]
    write_records(file := OUTPUT / "prompt_sets.jsonl", prompt_sets)
    choices = [(encoder.begun(p.content, p.answer_cue), p.answer_cue, p.choices) for p in prompts]
    job = {
        "folder": prefetch(model),
        "prompt_sets": str(file),
        "choices": choices,
        "stop": "\n",
        "max_new_tokens": 1,
        "threads": usable_cores(),
        "peers": ".peers",
    }
    runs = [measure(engine, setting, job, OUTPUT) for engine, setting in ENGINES * rounds]
    table(runs, len(prompts)).to_csv(path := OUTPUT / "profile.csv", index=False)
    print(path.read_text())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
