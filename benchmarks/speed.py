"""Time a study's work through each engine, and write results/bench/speed.csv."""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
import torch

from mimicry.core.errors import StudyError
from mimicry.core.files import write_records
from mimicry.core.records import PromptSet
from mimicry.inference.batches import to_batch
from mimicry.inference.local.checkpoints import prefetch
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.engine.machine import has_bfloat16, has_int8
from mimicry.inference.local.transformers_backend import usable_cores
from mimicry.inference.provenance import processor
from mimicry.settings import LocalModel, Task
from work import needed_gflop, peak_gflops, raw_prompt_sets

HERE = Path(__file__).parent
CHECKED = HERE.parent / "docs/reference/bench/precision/SmolLM2-1.7B-Instruct.csv"
MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
SLOW = ("lm-eval", "generate")  # These run the first draw alone, and the time is scaled up.

Run = dict[str, Any]


def choices() -> dict[str, list[list[str]]]:
    """Return the options for each part of each engine's setting, which trials choose from."""
    native = ["float32", *["bfloat16"] * has_bfloat16()]
    checked = pd.read_csv(CHECKED).query("minus_model == 'float32' and precision_check == 'passes'")
    passed = set(checked.model) & {*native, *["int8"] * has_int8()}
    in_torch = [native, ["1", "4"]]
    return {
        "ours": [["float32"]],
        "ours-fast": [sorted(passed) or ["float32"]],
        "ours-likelihoods": [["float32"]],
        "ours-general": [["float32"]],
        "ours-committed": [["float32"]],
        "llama.cpp": [["q8_0", "bf16", "f16"], ["-fa on", "-fa off"]],
        "lm-eval": in_torch,
        "generate": in_torch,
        "generate-cached": in_torch,
    }


class Bench:
    """Times engines on one model and task, and remembers each run."""

    def __init__(self, model: LocalModel, task: Task, peers: Path, folder: Path):
        self.model, self.task, self.peers, self.folder = model, task, peers, folder
        self.codec, self.weights = Codec(model), prefetch(model)
        self.runs: dict[tuple[str, str, int], Run] = {}

    def _measure(self, engine: str, setting: str, prompt_sets: Sequence[PromptSet]) -> Run:
        """Run an engine in its own process, and return its replies, time, memory and arithmetic."""
        batches = [to_batch(c, self.model, self.task.max_new_tokens, False) for c in prompt_sets]
        groups = [self.codec.requests(batch) for batch in batches]
        files = {name: self.folder / name for name in ("prompt_sets.jsonl", "job.json", "run.json")}
        write_records(files["prompt_sets.jsonl"], prompt_sets)
        job = {
            "folder": self.weights,
            "prompt_sets": str(files["prompt_sets.jsonl"]),
            "draws": [[self.codec.text(p.content) for p in batch.prompts] for batch in batches],
            "longest_prompt": max(len(job.prompt) for job in chain(*groups)),
            "stop": f"\n{prompt_sets[0].header}",
            "max_new_tokens": self.task.max_new_tokens,
            "threads": usable_cores(),
            "peers": str(self.peers),
        }
        files["job.json"].write_text(json.dumps(job))
        ours = [sys.executable, HERE / "ours.py"]
        peers = [self.peers / "venv/bin/python", HERE / "peers.py"]
        command = [*(ours if engine.startswith("ours") else peers), engine, setting]
        peak = 0
        with psutil.Popen([*command, files["job.json"], files["run.json"]]) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                time.sleep(1)
            if process.wait():
                raise StudyError(f"{engine} ({setting}) failed; see above.")
        run: Run = json.loads(files["run.json"].read_text())
        # A reply that stopped short of the limit also generated the token that ended it.
        encoded = self.codec.tokenizer(run["replies"], add_special_tokens=False).input_ids
        lengths = [min(len(ids) + 1, self.task.max_new_tokens) for ids in encoded]
        left = iter(lengths)
        gflop = sum(needed_gflop(self.codec.config, g, [next(left) for _ in g]) for g in groups)
        print(
            f"{engine} ({setting}), {len(prompt_sets)} draw(s): {run['seconds']:.1f} s", flush=True
        )
        return run | {"peak_memory_mb": peak >> 20, "tokens": sum(lengths), "gflop": gflop}

    def run(self, engine: str, setting: str, prompt_sets: Sequence[PromptSet]) -> Run:
        """Return the measurements of an engine with a setting, running it only the first time."""
        key = engine.removesuffix("-fast"), setting, len(prompt_sets)
        if key not in self.runs:
            self.runs[key] = self._measure(key[0], setting, prompt_sets)
        return self.runs[key]

    def fastest(self, engine: str, series: list[list[str]], trial: Sequence[PromptSet]) -> str:
        """Return an engine's fastest setting, by trying the options for each part in turn."""
        chosen = [options[0] for options in series]
        for place, options in enumerate(series):
            if len(options) > 1:
                settings = {
                    o: " ".join([*chosen[:place], o, *chosen[place + 1 :]]) for o in options
                }
                seconds = {o: self.run(engine, s, trial)["seconds"] for o, s in settings.items()}
                chosen[place] = min(seconds, key=seconds.__getitem__)
        return " ".join(chosen)


def table(runs: list[tuple[str, str, Run]], items: int, peak: float) -> pd.DataFrame:
    """Return a row for each run, with its time and its replies compared with ours in float32."""
    ours = next(
        (run for engine, setting, run in runs if (engine, setting) == ("ours", "float32")),
        runs[0][2],
    )
    rows = []
    for engine, setting, run in runs:
        seconds = run["seconds"] * items / len(run["replies"])
        equal = [a == b for a, b in zip(run["replies"], ours["replies"], strict=False)]
        rows.append(
            {
                "engine": engine,
                "setting": setting,
                "items": items,
                "items_run": len(run["replies"]),
                "seconds": round(seconds, 1),
                "time_over_ours": round(seconds / ours["seconds"], 2),
                "peak_memory_mb": run["peak_memory_mb"],
                "tokens_generated": run["tokens"],
                "equal_to_ours": round(100 * sum(equal) / len(equal)),
                "share_of_peak": round(100 * run["gflop"] / run["seconds"] / peak),
                "peak_gflops": round(peak),
                "processor": processor(),
                "instructions": torch.backends.cpu.get_cpu_capability(),
            }
        )
    return pd.DataFrame(rows)


def main() -> None:
    """Time the engines that the command line names, and write the tables of runs and trials."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="+", metavar="ENGINE[=SETTING]")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--draws", type=int, default=8)
    parser.add_argument("--items", type=int, default=4, help="in each draw")
    parser.add_argument("--trial-draws", type=int, default=4, help="4 fill llama.cpp's slots")
    parser.add_argument("--max-item-words", type=int)
    parser.add_argument("--mirror")
    parser.add_argument("--peers", type=Path, default=Path(".peers"))
    parser.add_argument("--output", type=Path, default=Path("results/bench/speed.csv"))
    arguments, series = parser.parse_args(), choices()
    chosen = [engine.partition("=")[::2] for engine in arguments.engines]
    if unknown := {engine for engine, _ in chosen} - series.keys():
        parser.error(f"unknown engine {unknown.pop()}; choose from {', '.join(series)}")

    output, model = (
        arguments.output,
        LocalModel(
            name="timed", family="F", billions=1, backend="transformers", model=arguments.model
        ),
    )
    task = Task.of(
        name="eb",
        kind="entailment",
        source="entailment_bank",
        items=arguments.items,
        distractors=False,
    )
    task = task.model_copy(update={"max_item_words": arguments.max_item_words})
    prompt_sets = raw_prompt_sets(task, arguments.draws, arguments.mirror, output.parent)
    bench = Bench(model, task, arguments.peers, output.parent)
    torch.set_num_threads(usable_cores())
    # A busy moment would lower the peak and flatter every share of it, so take the best of several.
    peak, runs = peak_gflops(), []
    for engine, given in chosen:
        part = prompt_sets[:1] if engine in SLOW else prompt_sets
        setting = given or bench.fastest(engine, series[engine], part[: arguments.trial_draws])
        runs.append((engine, setting, bench.run(engine, setting, part)))
        peak = max(peak, peak_gflops())
        table(runs, len(prompt_sets) * arguments.items, peak).to_csv(output, index=False)
    trials = [
        {"engine": engine, "setting": setting, "draws": draws, "seconds": round(run["seconds"], 1)}
        for (engine, setting, draws), run in bench.runs.items()
        if draws < len(prompt_sets)
    ]
    pd.DataFrame(trials).to_csv(output.with_stem(f"{output.stem}-trials"), index=False)
    print(output.read_text())


if __name__ == "__main__":
    try:
        main()
    except StudyError as error:
        sys.exit(str(error))
