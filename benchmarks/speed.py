"""Time a study's work through each engine, and write results/bench/speed.csv."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mimicry.core.errors import StudyError
from mimicry.core.files import write_records
from mimicry.core.records import PromptSet
from mimicry.inference.batches import to_batch
from mimicry.inference.local.allowance import usable_cores
from mimicry.inference.local.checkpoints import prefetch
from mimicry.inference.local.codec import Codec
from mimicry.inference.local.engine.machine import has_int8
from mimicry.settings import LocalModel, Task
from rounds import HERE, NATIVE, ROUNDS, Run, measure, table
from work import raw_prompt_sets

CHECKED = HERE.parent / "docs/reference/bench/precision/SmolLM2-1.7B-Instruct.csv"
MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# These share nothing between draws, so they run the first alone, and the time is scaled up.
SLOW = ("lm-eval", "generate", "generate-batch")


def choices() -> dict[str, list[list[str]]]:
    """Return the options for each part of each engine's setting, which trials choose from."""
    checked = pd.read_csv(CHECKED).query("minus_model == 'float32' and precision_check == 'passes'")
    passed = set(checked.model) & {*NATIVE, *["int8"] * has_int8()}
    in_torch = [NATIVE, ["1", "4"]]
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
        "generate-batch": [NATIVE, ["128", "256", "512", "1024"]],
    }


class Bench:
    """Times engines on one model and task, and remembers the trials that chose their settings."""

    def __init__(self, model: LocalModel, task: Task, peers: Path, folder: Path):
        self.model, self.task, self.peers, self.folder = model, task, peers, folder
        self.codec, self.weights = Codec(model), prefetch(model)
        self.trials: dict[tuple[str, str, int], float] = {}

    def run(self, engine: str, setting: str, prompt_sets: Sequence[PromptSet]) -> Run:
        """Return the measurements of one run of an engine on these prompt sets."""
        batches = [to_batch(c, self.model, self.task.max_new_tokens, False) for c in prompt_sets]
        requests = (request for batch in batches for request in self.codec.requests(batch))
        write_records(file := self.folder / "prompt_sets.jsonl", prompt_sets)
        job = {
            "folder": self.weights,
            "prompt_sets": str(file),
            "draws": [[self.codec.text(p.content) for p in batch.prompts] for batch in batches],
            "longest_prompt": max(len(request.prompt) for request in requests),
            "stop": f"\n{prompt_sets[0].header}",
            "max_new_tokens": self.task.max_new_tokens,
            "threads": usable_cores(),
            "peers": str(self.peers),
        }
        return measure(engine.removesuffix("-fast"), setting, job, self.folder)

    def _trial(self, engine: str, setting: str, prompt_sets: Sequence[PromptSet]) -> float:
        """Return the seconds that an engine takes with a setting, which is timed only once."""
        if (key := (engine, setting, len(prompt_sets))) not in self.trials:
            self.trials[key] = self.run(engine, setting, prompt_sets).seconds
        return self.trials[key]

    def fastest(self, engine: str, series: list[list[str]], trial: Sequence[PromptSet]) -> str:
        """Return an engine's fastest setting, by trying the options for each part in turn."""
        chosen = [options[0] for options in series]
        for place, options in enumerate(series):
            if len(options) > 1:
                settings = {
                    o: " ".join([*chosen[:place], o, *chosen[place + 1 :]]) for o in options
                }
                seconds = {o: self._trial(engine, s, trial) for o, s in settings.items()}
                chosen[place] = min(seconds, key=seconds.__getitem__)
        return " ".join(chosen)


def main() -> None:
    """Time the engines that the command line names, and write the tables of runs and trials."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="+", metavar="ENGINE[=SETTING]")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="each runs every engine once")
    parser.add_argument("--draws", type=int, default=4)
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

    output = arguments.output
    model = LocalModel(
        name="timed", family="F", billions=1, backend="transformers", model=arguments.model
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
    bench, entrants = Bench(model, task, arguments.peers, output.parent), []
    for engine, given in chosen:
        part = prompt_sets[:1] if engine in SLOW else prompt_sets
        setting = given or bench.fastest(engine, series[engine], part[: arguments.trial_draws])
        entrants.append((engine, setting, part))
    trials = [(*key, round(seconds, 1)) for key, seconds in bench.trials.items()]
    pd.DataFrame(trials, columns=["engine", "setting", "draws", "seconds"]).to_csv(
        output.with_stem(f"{output.stem}-trials"), index=False
    )
    runs = []
    for entrant in entrants * arguments.rounds:
        runs.append(bench.run(*entrant))
        table(runs, len(prompt_sets) * arguments.items).to_csv(output, index=False)
    print(output.read_text())


if __name__ == "__main__":
    try:
        main()
    except StudyError as error:
        sys.exit(str(error))
