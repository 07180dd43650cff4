"""Time the profile at once, here and in lm-evaluation-harness. Writes results/bench/profile.csv.

Usage: python benchmarks/profile_speed.py [scenes]
"""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd

from mimicry.core.files import write_records
from mimicry.inference.batches import to_batch
from mimicry.inference.local.checkpoints import prefetch
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.transformers_backend import usable_cores
from mimicry.inference.provenance import processor
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.settings import LocalModel
from mimicry.settings.profile import ProfileTask

HERE, OUTPUT = Path(__file__).parent, Path("results/bench")
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
OURS, PEERS = [sys.executable, HERE / "ours.py"], [".peers/venv/bin/python", HERE / "peers.py"]
ENGINES = [("ours", "float32"), ("lm-eval-choices", "float32 8"), ("lm-eval-choices", "float32 32")]


def main(scenes: int = 2) -> None:
    """Time both engines on the puzzles of so many scenes, and write the table."""
    model = LocalModel(name="timed", family="F", billions=1, backend="transformers", model=MODEL)
    both_modes, encoder = profile_prompt_sets(ProfileTask(scenes=scenes)), Codec(model).encoder
    prompt_sets = [each for each in both_modes if each.request == "loglikelihood"]
    prompts = [
        prompt
        for prompt_set in prompt_sets
        for prompt in to_batch(prompt_set, model, 0, True).prompts
    ]
    files = {name: OUTPUT / name for name in ("prompt_sets.jsonl", "job.json", "run.json")}
    write_records(files["prompt_sets.jsonl"], prompt_sets)
    choices = [(encoder.begun(p.content, p.answer_cue), p.answer_cue, p.choices) for p in prompts]
    job = {
        "folder": prefetch(model),
        "prompt_sets": str(files["prompt_sets.jsonl"]),
        "choices": choices,
        "stop": "\n",
        "max_new_tokens": 1,
        "threads": usable_cores(),
    }
    files["job.json"].write_text(json.dumps(job))
    runs = []
    for engine, setting in ENGINES:
        command = [*(OURS if engine == "ours" else PEERS), engine, setting]
        subprocess.run(list(map(str, [*command, files["job.json"], files["run.json"]])), check=True)
        runs.append(json.loads(files["run.json"].read_text()))
    ours = runs[0]
    rows = (
        {
            "engine": engine.removesuffix("-choices"),
            "setting": setting,
            "items_run": len({text for text, *_ in choices}),
            "seconds": round(run["seconds"], 1),
            "time_over_ours": round(run["seconds"] / ours["seconds"], 2),
            "equal_to_ours": round(100 * (pd.Series(run["replies"]) == ours["replies"]).mean()),
            "processor": processor(),
        }
        for (engine, setting), run in zip(ENGINES, runs, strict=True)
    )
    pd.DataFrame(rows).to_csv(path := OUTPUT / "profile.csv", index=False)
    print(path.read_text())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
