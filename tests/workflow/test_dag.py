"""The whole workflow on a real model, and what reruns after each kind of change."""

import os
import re
import shutil
import time

import pandas as pd
import pytest
import yaml

from mimicry.data.catalog import SOURCES
from mimicry.prompts.conditions import CONDITIONS
from support.building import HOSTED, QUICK_MODELS
from support.workflow import configure, copy_workflow, jobs, snakemake, tables

KINDS = SOURCES["builtin"].kinds
MODEL = QUICK_MODELS["pythia-70m"] | {"max_new_tokens": 16}
CONFIG = {
    "study": "small",
    "draws": 1,
    "shots": [2],
    "conditions": list(CONDITIONS),
    "tasks": [
        {"name": k, "kind": k, "source": "builtin", "items": 4 if k == "connectives" else 2}
        | ({"difficulty": 0} if k in ("entailment", "reading") else {})
        for k in KINDS
    ],
    "models": [MODEL],
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = copy_workflow(tmp_path_factory.mktemp("a study"), **CONFIG)
    snakemake(folder)
    return folder


@pytest.fixture
def study(finished, tmp_path):
    """A copy, so that every test also shows that a moved project reruns nothing."""
    return shutil.copytree(finished, tmp_path / "moved {here}")


def edit(path, line="EDITED = True"):
    path.write_text(f"{path.read_text()}{line}\n")


def test_every_output_is_built(finished):
    results = finished / "results"
    for study, numbers in (("small", (2, 4)), ("published", (2, 3, 4))):
        for name in (f"figure{n}.{suffix}" for n in numbers for suffix in ("pdf", "png")):
            assert (results / study / "figures" / name).stat().st_size > 2000
    # It has one family, no profile and no comparisons.
    assert not [
        p
        for name in ("figure3*", "profile*", "compar*")
        for p in results.glob(f"small/[ft]*/**/{name}")
    ]
    assert all(len(pd.read_csv(table)) for table in results.glob("small/tables/*.csv"))
    assert (results / "small/figures/figure4_committed.pdf").exists()
    accuracy = pd.read_csv(results / "small/tables/accuracy.csv")
    contract = "task model family billions shots condition n accuracy low high unanswered truncated"
    assert list(accuracy)[:12] == contract.split()
    assert set(accuracy.condition) == set(CONDITIONS)
    items = pd.read_parquet(results / "small/tables/items.parquet")
    assert len(items) == accuracy.n.sum()
    assert (items[items.kind == "entailment"].reference_logprob < 0).all()
    assert len(pd.read_csv(results / "small/tables/claims.csv")) == 12 * len(KINDS)
    assert (results / "small/tables/table2.md").read_text().count("| **") == 3
    assert MODEL["revision"] in (results / "small/report.html").read_text()


def test_a_second_run_does_nothing(study):
    assert "Nothing to be done" in snakemake(study)


def test_touching_every_file_reruns_nothing(study):
    files = [path for path in study.rglob("*") if ".snakemake" not in path.parts]
    # Tables before replies before prompts, and code last: the worst order.
    order = (
        "report.html",
        "figures",
        "tables",
        "scores",
        "replies",
        "prompts",
        "examples",
        "scripts",
    )
    now = time.time()
    for path in files:
        when = now + next((i for i, part in enumerate(order) if part in path.parts), 7)
        os.utime(path, (when, when))
    assert jobs(snakemake(study, "-n")) == {}


def test_editing_figure_2_reruns_only_figure_2(study):
    edit(study / "workflow/scripts/figure2.py")
    output = snakemake(study)
    assert jobs(output) == {"figure2": 1, "published_figure2": 1, "report_page": 1}
    assert "reason: Updated input files: results/small/.stamps/figure2" in output


def test_asking_for_a_figure_that_the_study_lacks_says_so(study):
    assert "the study ran nothing for it" in snakemake(study, "figure3")
    assert not list(study.glob("results/small/figures/**/figure3*"))


def test_a_comment_or_a_label_sends_no_job_to_a_model_but_another_cache_does(study):
    edit(study / "workflow/scripts/mimicry/settings/local.py", '"""A docstring."""  # A comment.')
    configure(study, **CONFIG | {"models": [MODEL | {"family": "Other", "batch_size": 3}]})
    assert "infer" not in jobs(snakemake(study, "-n"))
    configure(study, **CONFIG | {"cache": "elsewhere"})
    assert jobs(snakemake(study, "-n"))["infer"] == 1


@pytest.mark.stress
def test_snakemakes_flags_do_what_its_manual_says(study):
    edit(study / "workflow/scripts/mimicry/scoring/choices.py")
    assert jobs(snakemake(study, "-n", "--rerun-triggers", "mtime")) == {}
    snakemake(study, "--touch")
    assert jobs(snakemake(study, "-n")) == {}
    edit(study / "workflow/scripts/table2.py")
    assert jobs(snakemake(study, "table2", "--persistence-backend", "db")) == {"table2": 1}


def test_a_dry_run_changes_nothing(study):
    configure(study, **CONFIG | {"shots": [3]})
    assert "infer" in jobs(snakemake(study, "-n"))
    configure(study, **CONFIG)
    shutil.rmtree(study / ".snakemake")
    assert jobs(snakemake(study, "-n")) == {}


def test_editing_the_scorer_loads_no_model(study):
    edit(study / "workflow/scripts/mimicry/scoring/choices.py")
    planned = jobs(snakemake(study, "-n"))
    assert "score" in planned
    assert not planned.keys() & {"infer", "perturb"}


def test_adding_a_model_runs_only_that_model(study):
    added = MODEL | {
        "name": "added",
        "max_new_tokens": 4,
        "conditions": ["raw"],
        "tasks": ["reading"],
    }
    configure(study, **CONFIG | {"models": [MODEL, added]})
    output = snakemake(study, "tables")
    assert jobs(output) == {"infer": 1, "log_replies": 1, "score": 1, "tables": 1}
    assert set(re.findall(r"wildcards: model=([\w-]+)", output)) == {"added"}


@pytest.mark.stress
def test_deleted_files_are_rebuilt_from_the_cache_in_any_number_of_shards(study, finished):
    shutil.rmtree(study / "results/small")
    configure(study, **CONFIG | {"models": [MODEL | {"shards": 2}]})
    output = snakemake(study, "tables")
    assert jobs(output)["infer"] == 2
    assert "loading weights" not in output
    assert tables(study, "small") == tables(finished, "small")


def test_preflight_reports_without_loading_weights(study):
    hosted = HOSTED | {
        "base_url": "http://127.0.0.1:1/v1",
        "api_key_env": "NO_SUCH_KEY",
        "price": {"input": 100, "output": 100},
    }
    cramped = MODEL | {"name": "cramped", "max_new_tokens": 2000}
    missing = MODEL | {"name": "missing", "model": "no-one/no-model"}
    configure(study, **CONFIG | {"models": [MODEL, hosted, cramped, missing]})
    output = snakemake(study, "preflight", succeeds=False, HF_HUB_OFFLINE="1")
    assert re.search(r"pythia-70m: ready\n  replies: (\d+), of which \1 are cached", output)
    for phrase in (
        "NO_SUCH_KEY is not set",
        "cost: up to",
        "cramped cannot fit",
        "If it is gated",
        "GB of float32",
    ):
        assert phrase in output
    assert "loading weights" not in output


def test_the_plan_needs_no_model(tmp_path):
    missing = MODEL | {"model": "no-one/no-model"}
    study = copy_workflow(tmp_path, **CONFIG | {"models": [missing]})
    assert jobs(snakemake(study, "plan", HF_HUB_OFFLINE="1")).keys() == {"examples", "plan"}
    text = (study / "results/small/plan.txt").read_text()
    assert re.findall(r"(?m)^Task (\w+)\n  Draws x items +1 x [24] +\d+ x \d+$", text) == list(
        KINDS
    )


def test_the_plan_counts_only_the_draws_that_run(tmp_path):
    study = copy_workflow(tmp_path, **CONFIG | {"draws": 9, "only_draws": [2, 4]})
    snakemake(study, "plan")
    text = (study / "results/small/plan.txt").read_text()
    assert re.findall(r"Draws x items +(\d+) x", text) == ["3"] * len(KINDS)


def test_snakemakes_own_report(study):
    snakemake(study, "--report", "workflow.html")
    assert "figure2.png" in (study / "workflow.html").read_text()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"shot": [4]}, 'unknown key "shot"'),
        ({"models": [MODEL | {"model": "no-one/no-model"}]}, "unknown or unreachable model"),
    ],
)
def test_a_bad_config_stops_the_run_before_any_job(tmp_path, change, cause):
    output = snakemake(
        copy_workflow(tmp_path, **CONFIG | change), succeeds=False, HF_HUB_OFFLINE="1"
    )
    assert cause in output
    assert "Traceback" not in output
    assert jobs(output) == {}


def test_the_example_of_own_data_runs(tmp_path):
    example = yaml.safe_load((copy_workflow(tmp_path) / "examples/own_data.yaml").read_text())
    configure(tmp_path, **example, models=[MODEL | {"name": "smollm2-135m"}])  # A quicker one.
    snakemake(tmp_path, "results/own/tables/accuracy.csv")
    assert set(pd.read_csv(tmp_path / "results/own/tables/accuracy.csv").n) == {4}


def test_the_papers_study_is_planned_with_no_network_or_key(tmp_path):
    paper = yaml.safe_load((copy_workflow(tmp_path) / "config/paper.yaml").read_text())
    configure(tmp_path, **paper, gpu_partition="cards")
    defaults = ("--default-resources", "slurm_partition=main", "gpu_model=a100")
    output = snakemake(tmp_path, "-n", *defaults, HF_HUB_OFFLINE="1")
    planned = re.findall(
        r"rule infer:.*?wildcards: model=([\w.-]+).*?resources: ([^\n]*)", output, re.DOTALL
    )
    assert (len(dict(planned)), jobs(output)["download"]) == (7, 5)
    assert [model for model, resources in planned if "gpu=" not in resources] == ["qwen-max"]
    for model, resources in planned:
        placed = re.findall(r"(?:slurm_partition|gpu_model)=(\w+)", resources)
        assert sorted(placed) == (["main"] if model == "qwen-max" else ["a100", "cards"])
    assert paper["conditions"] == list(CONDITIONS)


def test_another_workflow_can_import_this_one(tmp_path):
    inner = copy_workflow(tmp_path / "inner")
    (tmp_path / "Snakefile").write_text(
        f'module mimicry:\n    snakefile: "{inner}/Snakefile"\n    config: config\n\n'
        "use rule * from mimicry as mimicry_*\n"
    )
    configure(tmp_path, **CONFIG)
    snakemake(
        tmp_path, "results/small/prompts/reading.jsonl", "results/published/figures/figure3.pdf"
    )
    assert (tmp_path / "results/published/figures/figure3.png").exists()
    assert jobs(snakemake(tmp_path, "-n", "mimicry_all"))["mimicry_infer"] == 1
