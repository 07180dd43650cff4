"""What the terminal says, on the examples' new kind and condition and a scripted model."""

import json
import re
from collections import Counter

import pandas as pd
import pytest
import yaml

from mimicry.api import replies
from mimicry.command.progress_line import ProgressLine
from mimicry.core.events import Count
from mimicry.core.paths import ROOT
from support.faulty_server import choice, faulty_server
from support.workflow import copy_workflow, finished, our_command, served_study, tables

CONFIG = ("--configfile", "study.yaml")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A model that adds well, unless the demonstrations' reasoning runs backwards."""

    def adder(number):
        *_, shown, asked = server.requests[number - 1]["messages"]
        total = sum(map(int, re.findall(r"\d+", asked["content"])))
        return 200, choice(f"I add.\nAnswer: {total + shown['content'][0].isdigit()} pears")

    with faulty_server(adder) as server:
        config = yaml.safe_load((ROOT / "examples/plugins.yaml").read_text())
        (model,) = served_study(server.url)["models"]
        config |= {"models": [model], "only_models": ["m"], "draws": 20}
        config["tasks"][0]["quote_in_report"] = True
        question = {"name": "Order", "task": "sums", "condition": "chain_reversed"}
        config["comparisons"] = [question | {"expect": "lower"}]
        folder = copy_workflow(tmp_path_factory.mktemp("plugins"), **config)
        said = finished(our_command(folder, *CONFIG, "--", "report_page", "keep"))
    return folder, said, server.requests


def test_a_plugins_kind_and_condition_reach_the_tables_figures_and_report(study):
    results = study[0] / "results/plugins"
    accuracy = pd.read_csv(results / "tables/accuracy.csv").set_index("condition")
    assert accuracy.accuracy.to_dict() == {"raw": 100, "text_out": 100, "chain_reversed": 0}
    assert accuracy.format_adherence.min() == 100
    assert "Sums in words" in (results / "tables/table2.tex").read_text()
    for figure in ("figure2", "figure4", "tasks/sums/figure2"):
        assert "on Sums in words" in (results / f"figures/{figure}.tex").read_text()
    assert "Reversed chain" in (results / "report.html").read_text()
    methods = (results / "methods.md").read_text()
    assert "up to 40 answers from 20 draws" in methods and "served as x" in methods


def test_the_run_ends_with_verdicts_warnings_and_the_reports_path(study):
    ending = " ".join(study[1].partition("What this study found")[2].split())
    assert "SUPPORTED: Order, on Sums in words." in ending and "by -100.0 points" in ending
    assert "Warning: Out-of-domain text is the shipped" in ending
    assert ending.endswith("Report: results/plugins/report.html")
    assert "localrule" not in study[1]


def test_the_printed_prompt_is_one_that_was_sent(study):
    folder, _, requests = study
    said = finished(our_command(folder, "prompt", "chain_reversed", *CONFIG, "--draw", "7"))
    prompt = re.sub(r"(?m)^(sums, chain_reversed|The right answer).*\n", "", said)
    assert len(re.findall(r"«[^»]*\d[^»]*»", prompt)) == 4
    sent = {
        "".join(f"--- {m['role']} ---\n{m['content']}\n" for m in r["messages"]) for r in requests
    }
    assert re.sub("[«»]", "", prompt) in sent
    refused = finished(our_command(folder, "prompt", "pattern_swap", *CONFIG), succeeds=False)
    assert refused == "Error: pattern_swap does not apply to sums.\n"
    unshown = finished(our_command(folder, "prompt", "raw", "--shots=0", *CONFIG), succeeds=False)
    assert unshown.startswith("Error: raw needs at least one shot.")


def test_replies_are_joined_to_the_messages_that_were_sent(study):
    found = replies(study[0] / "results/plugins")
    assert set(map(str, found.messages)) == {str(request["messages"]) for request in study[2]}
    assert all(row.messages[-1]["content"] == row.question for row in found.itertuples())


def test_kept_scores_give_the_same_tables_and_refuse_another_design(study):
    folder = study[0]
    kept = (*CONFIG, "--config", "study=again", "scores=results/plugins/kept")
    finished(our_command(folder, *kept, "--", "tables", "provenance"))
    assert tables(folder, "again") == tables(folder, "plugins")
    then, now = (
        json.loads((folder / f"results/{name}/provenance.json").read_text())
        for name in ("plugins", "again")
    )
    assert all(now[key] == then[key] for key in ("commit", "models", "data"))
    assert now["date"] <= then["date"]  # That of the replies, and not of this run.
    alone = ("--config", "study=alone", "scores=results/plugins/kept")  # With no plugin.
    finished(our_command(folder, *alone, "--", "report_page"))
    assert tables(folder, "alone")["accuracy.csv"] == tables(folder, "plugins")["accuracy.csv"]
    refused = finished(our_command(folder, *kept, "items=3", "--", "tables"), succeeds=False)
    assert "differ from this config in `items`" in refused and "Traceback" not in refused


def test_a_mistake_in_the_config_is_all_that_is_said(tmp_path):
    copy_workflow(tmp_path, shot=[4])
    said = finished(our_command(tmp_path, *CONFIG), succeeds=False)
    assert said.splitlines()[1:] == [
        'Error: config: unknown key "shot". Did you mean "shots"? CHANGELOG.md lists keys that '
        "were removed."
    ]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("# Café\nstudy: a\n".encode("cp1252"), "line 1: this is not UTF-8"),
        ("study: a\n".encode("utf-16"), "is saved as UTF-16"),
        (b"a: " + b"[" * 900 + b"]" * 900, "nested more than 32 deep"),
    ],
)
def test_a_config_that_snakemake_could_not_read_gets_its_cause(tmp_path, saved, cause):
    (tmp_path / "study.yaml").write_bytes(saved)
    (said,) = finished(our_command(tmp_path, *CONFIG), succeeds=False).splitlines()
    assert cause in said


def test_the_time_left_counts_models_that_have_not_begun_and_no_cached_reply():
    line = ProgressLine({"small": 100, "large": 300}, Counter(["small", "large"]), steps=9)
    line.see(Count(1, "small", cached=50, done=0, total=50), now=0)
    line.see(Count(1, "small", cached=50, done=25, total=50), now=60)
    assert line.text(60) == "Step 1 of 9 | about 13 minutes left | 25 of 50 replies of small"
