"""Measure the steps around inference at the size of config/paper.yaml, with no model.

LSAT stands in for LogiCoT, XQuAD for Wikipedia, and SmolLM2's tokenizer for the local models'.
One model's scripted replies to the first draws are scored, and every other row of scores is a
copy of one of those. Writes results/bench/paper-scale.csv.
"""

import argparse
import csv
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import yaml
from pyarrow.parquet import read_table

from mimicry.core.files import read_record, read_records
from mimicry.core.paths import ROOT
from mimicry.core.records import PromptSet, plain
from mimicry.core.replies import Reply, Result
from mimicry.inference.provenance import Provenance, versions
from mimicry.scoring.experiment import Experiment
from mimicry.scoring.origin import Origin, Stage
from mimicry.scoring.reply_log import logged_replies
from mimicry.scoring.rows import scored
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.tables import write_batches, write_rows

OUTPUT = Path("results/bench/paper-scale.csv")
FOLDER = Path("results/bench/paper-scale")
STUDY = FOLDER / "results/paper"
MOST_MB, MOST_PREFLIGHT_SECONDS = 2000, 300

_TOKENIZER = {
    "model": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "revision": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "context": 4096,
}
_AFTER_TABLES = (
    "figure_summary figure_beside_paper figure2 figure3 figure4 figure_swap figure_likelihood "
    "table2 provenance methods"
)


class Step(NamedTuple):
    """The CPU time and peak memory of one step of the workflow."""

    step: str
    replies: int
    cpu_seconds: int
    peak_memory_mb: int


def stand_in_config(draws: int | None, mirror: Path | None) -> dict[str, Any]:
    """Return the paper's config, with public stand-ins for its gated data and models."""
    config: dict[str, Any] = yaml.safe_load((ROOT / "config/paper.yaml").read_bytes())
    config |= {"out_of_domain": {"source": "xquad"}, "draws": draws or config["draws"]}
    for task in config["tasks"]:
        task["source"] = task["source"].replace("logicot", "lsat_lr")
    for model in config["models"]:
        if model.pop("api_key_env", None) is None:
            model |= _TOKENIZER
    return config | ({"mirror": str(mirror.resolve())} if mirror else {})


def snakemake(*arguments: str) -> tuple[int, int]:
    """Run Snakemake, and return the CPU seconds and peak megabytes of it and its jobs together."""
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "1"]
    command += ["--snakefile", str(ROOT / "Snakefile"), "--configfile", "study.yaml"]
    before, peak = os.times(), 0
    with (FOLDER / "snakemake.log").open("a") as log:
        process = psutil.Popen(command, cwd=FOLDER, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.2)
    if process.returncode:
        raise SystemExit(f"Snakemake failed. See {log.name}.")
    after = os.times()
    return round(sum(after[2:4]) - sum(before[2:4])), peak // 10**6


def prompt_sets() -> Iterator[PromptSet]:
    """Yield every prompt set that the study has written."""
    for path in sorted(STUDY.glob("prompts/*.jsonl")):
        yield from read_records(path, PromptSet)


def scripted(prompt_sets: Iterable[PromptSet]) -> Iterator[Result]:
    """Yield made-up replies, which restate the question and then copy the reference or guess."""
    random = Random(0)
    for prompt_set in prompt_sets:
        for item in prompt_set.items:
            right = item.reference and random.random() < 0.6
            ending = plain(item.reference) if right else random.choice(item.choices or ["P(a)"])
            text = f"We are told that {item.example.text[:600]}\n{ending}"
            logprobs = tuple(-random.random() for _ in item.choices)
            reply = Reply(text, "end", 1500, len(text) // 4, -random.random(), logprobs)
            chosen = random.randrange(len(item.choices)) if prompt_set.can_commit(item) else None
            yield Result(prompt_set.key, item.example.id, reply, chosen)


def score(draws: int) -> Step:
    """Score scripted replies to the first draws, and return the time and memory that this took."""
    first = [prompt_set for prompt_set in prompt_sets() if prompt_set.key.seed < draws]
    start = time.process_time()
    logged = logged_replies("scripted", first, scripted(first))
    write_rows(FOLDER / "scored.parquet", SCHEMA, [], map(scored, logged))
    seconds, peak = time.process_time() - start, resource.getrusage(0).ru_maxrss // 1000
    return Step("score", sum(len(prompt_set.items) for prompt_set in first), round(seconds), peak)


def plant_scores(models: list[dict[str, Any]]) -> int:
    """Write each model's scores as random copies of scored rows, and return how many there are."""
    sample, setting = read_table(FOLDER / "scored.parquet"), ["task", "shots", "condition"]
    labels = pd.DataFrame(
        [
            (*prompt_set.key, item.example.id, item.example.group or item.example.content[:16])
            for prompt_set in prompt_sets()
            for item in prompt_set.items
        ],
        columns=["task", "seed", "shots", "condition", "item", "group"],
    )
    sources = sample.select(setting).to_pandas().groupby(setting).indices
    random, picks = np.random.default_rng(0), np.zeros(len(labels), int)
    budgets = dict.fromkeys(labels.task.unique(), 512)
    (STUDY / "scores").mkdir(exist_ok=True)
    for model in models:
        for key, rows in labels.groupby(setting).indices.items():
            picks[rows] = random.choice(sources[key], len(rows))
        table, name = sample.take(picks), model["name"]
        for column, values in labels.assign(model=name).items():
            field = table.field(column)
            place = table.column_names.index(column)
            table = table.set_column(place, field, pa.array(values, field.type))
        run = msgspec.to_builtins(Provenance(name, {"backend": "scripted"}, budgets, versions()))
        origins = [
            Origin(read_record(path, Experiment), model, [Stage.now([], run)], [])
            for path in STUDY.glob("experiments/*.jsonl")
        ]
        write_batches(STUDY / f"scores/{name}.parquet", SCHEMA, origins, table.to_batches(10_000))
    return len(labels) * len(models)


def main() -> None:
    """Measure each step, write the table, and exit with an error if a step is over its limit."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, help="for a smaller study")
    parser.add_argument("--scored-draws", type=int, default=4)
    parser.add_argument("--mirror", type=Path)
    given = parser.parse_args()
    config = stand_in_config(given.draws, given.mirror)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    (FOLDER / "study.yaml").write_text(yaml.safe_dump(config))

    prompts = [f"results/paper/prompts/{task['name']}.jsonl" for task in config["tasks"]]
    measured = {
        "dry run": snakemake("--dry-run"),
        "data and prompts": snakemake(*prompts),
        "plan": snakemake("plan"),
        "preflight": snakemake("preflight"),
    }
    scoring, replies = score(given.scored_draws), plant_scores(config["models"])
    measured["tables"] = snakemake("tables", "--allowed-rules", "tables")
    measured["figures and report"] = snakemake(
        "report_page", "--allowed-rules", "report_page", *_AFTER_TABLES.split()
    )

    steps = [*(Step(name, replies, *figures) for name, figures in measured.items()), scoring]
    with OUTPUT.open("w", newline="") as file:
        for target in (file, sys.stdout):
            csv.writer(target, lineterminator="\n").writerows([Step._fields, *steps])
    if large := [step.step for step in steps if step.peak_memory_mb > MOST_MB]:
        raise SystemExit(f"Over {MOST_MB} MB: {', '.join(large)}.")
    if measured["preflight"][0] > MOST_PREFLIGHT_SECONDS:
        raise SystemExit(f"preflight took over {MOST_PREFLIGHT_SECONDS} seconds.")


if __name__ == "__main__":
    main()
