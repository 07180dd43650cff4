"""Scores that are kept in stages, through the rule."""

import json
import shutil

import pandas as pd
import pyarrow.compute as pc
import pytest
from pyarrow.parquet import read_schema, read_table, write_table

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.scoring.kept.reading import read_folder
from mimicry.study.plan import Plan
from support.faulty_server import choice, faulty_server
from support.workflow import configure, copy_workflow, jobs, served_study, snakemake, tables


def write_data(path, answer):
    rows = [
        {
            "premises": [f"private box {n} is red"],
            "options": [f"private box {n} is {colour}" for colour in ("red", "tan", "grey", "ash")],
            "answer": answer if n else "no such confidential option",
            "chain": f"[BECAUSE] private box {n} is red [INFER] it is red",
        }
        for n in range(40)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    """Two models on private data, behind a gateway that takes its key in the path."""
    folder = copy_workflow(tmp_path_factory.mktemp("alices-home"))
    write_data(data := folder / "data.jsonl", "A")
    task = {"name": "t", "kind": "entailment", "source": "file", "test": str(data), "items": 2}
    with faulty_server() as server:
        config = served_study(server.url.replace("/v1", "/t0ken/v1"), draws=4)
        config["tasks"] = [task | {"skip_bad_rows": True}]
        config["models"] += [config["models"][0] | {"name": "other"}]
        for stage in ([0, 1], [2, 3]):
            configure(folder, **config, only_draws=stage)
            snakemake(folder, "keep")
        assert server.paths == {"/t0ken/v1/chat/completions"}
        yield folder, config


@pytest.fixture
def study(staged, tmp_path):
    return shutil.copytree(staged[0], tmp_path / "copy"), staged[1]


def test_a_later_stage_adds_to_the_kept_scores(staged):
    kept = read_folder(staged[0] / "results/s/kept")["t", "m"]
    assert kept.rows["seed"].to_pylist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert [stage["draws"] for stage in kept.stages] == [[0, 1], [2, 3]]


def test_nothing_private_is_in_what_is_published(study):
    folder, _ = study
    snakemake(folder, "report_page")
    kept = folder / "results/s/kept/t.m.parquet"
    published = [
        str(read_schema(kept).metadata) + pd.read_parquet(kept).to_csv(),
        *((folder / "results/s" / name).read_text() for name in ("report.html", "provenance.json")),
    ]
    for secret in ("private box", "confidential", "t0ken", "alices-home"):
        assert not [text for text in published if secret in text], secret
    assert "quote_in_report: true" in published[1]


def test_keeping_a_part_of_kept_scores_loses_none(study):
    folder, config = study
    before = read_folder(folder / "results/s/kept")
    configure(folder, **config, scores="results/s/kept", only_models="m", only_draws=[0, 0])
    snakemake(folder, "keep")
    after = read_folder(folder / "results/s/kept")
    assert {k: (s.rows.to_pylist(), s.stages) for k, s in after.items()} == {
        k: (s.rows.to_pylist(), s.stages) for k, s in before.items()
    }


def test_scores_from_before_and_after_a_correction_never_share_a_table(study):
    folder, config = study
    kept = folder / "results/s/kept"
    (kept / "t.other.parquet").unlink()
    write_data(folder / "data.jsonl", "B")
    task = config["tasks"][0] | {"test": str(folder / "data.jsonl")}
    configure(folder, **config | {"tasks": [task]}, only_models="other")
    assert "differ in the data (data.jsonl)" in snakemake(folder, "keep", succeeds=False)
    assert [path.name for path in kept.iterdir()] == ["t.m.parquet"]

    earlier = shutil.move(kept / "t.m.parquet", folder)
    snakemake(folder, "keep")
    shutil.move(earlier, kept)
    with pytest.raises(StudyError, match=r"m and other on t differ in the data"):
        Plan({"scores": str(kept)})


def test_they_open_without_the_data_and_with_other_ways_to_reach_the_server(staged):
    folder, config = staged
    changes = {"concurrency": 9, "timeout": 5, "retries": 1, "api_key_env": "OTHER_KEY"}
    given = config | {
        "scores": str(folder / "results/s/kept"),
        "tasks": [config["tasks"][0] | {"test": "/nowhere/data.jsonl"}],
        "models": [model | changes for model in config["models"]],
    }
    assert Plan(given).treatments == {name: {"t": [(2, "raw")]} for name in ("m", "other")}
    with pytest.raises(StudyError, match="another `max_new_tokens`"):
        Plan(given | {"models": [config["models"][0] | {"max_new_tokens": 9}]})
    with pytest.raises(StudyError, match="lacks raw at 2 shots in draw 4"):
        Plan(given | {"draws": 5})
    with pytest.raises(StudyError, match="lacks raw at 2 shots in draw 4"):
        Plan({"scores": given["scores"], "tasks": [{"name": "t", "draws": 5}]})


def test_a_finished_studys_own_folder_opens_as_scores(study):
    folder, _ = study
    configure(folder, study="again", scores="results/s")
    snakemake(folder, "tables")
    assert tables(folder, "again") == tables(folder, "s")


def test_a_model_with_no_kept_scores_runs_beside_those_of_several_folders(study):
    folder, config = study
    (folder / "more").mkdir()
    shutil.move(folder / "results/s/kept/t.other.parquet", folder / "more")
    beside = {
        "study": "beside",
        "scores": ["results/s/kept", "more"],
        "tasks": [config["tasks"][0] | {"test": str(folder / "data.jsonl")}],
        "models": [config["models"][0] | {"name": "mine", "model": "another"}],
    }
    configure(folder, **beside)
    assert jobs(snakemake(folder, "keep"))["infer"] == 1
    results = folder / "results/beside"
    # All three answer alike, though two sets of answers are kept as hashes.
    pairs = pd.read_csv(results / "tables/model_differences.csv").query("condition == 'all'")
    assert pairs[["n", "difference", "answers_differ"]].values.tolist() == [[8, 0, 0]] * 3
    ran = json.loads((results / "provenance.json").read_text())["models"]
    assert {run["model"] for run in ran} == {"m", "other", "mine"}
    assert read_folder(results / "kept")["t", "other"].rows.equals(
        read_folder(folder / "more")["t", "other"].rows
    )

    write_data(folder / "data.jsonl", "B")
    said = snakemake(folder, "tables", succeeds=False)
    assert "in the data (data.jsonl), so a new model cannot" in " ".join(
        said.split()
    ) and "infer" not in jobs(said)


MINE = served_study("http://127.0.0.1:1/v1")["models"]


def test_one_config_sets_a_model_beside_the_reference_models():
    plan = Plan({"scores": "reference", "models": MINE})
    assert list(plan.running) == ["m"] and len(plan.models) > 6
    for task in plan.tasks:
        assert plan.treatments["m"][task] == plan.treatments[plan.kept_on(task)[0]][task]
    some = Plan({"scores": "reference", "models": [*MINE, "smollm2-135m"]})
    assert list(some.models) == ["m", "smollm2-135m"]
    assert not Plan({"scores": "reference", "models": MINE, "only_kept": True}).running


def test_a_profile_stands_beside_the_six_of_the_reference():
    plan = Plan({"scores": "reference", "models": MINE, "only_tasks": ["profile"]})
    assert [model.billions for model in plan.models.values()] == [
        9, 0.35, 2.5, 0.135, 0.36, 1.7, 3.1
    ]  # fmt: skip
    assert (plan.profile.scenes, plan.warnings) == (32, [])


def test_a_model_is_asked_only_the_draws_that_each_task_has(tmp_path):
    for task, draws in (("folio", 32), ("lsat_lr", 5)):
        rows = read_table(ROOT / "docs/reference/scores" / (name := f"{task}.smollm3-3b.parquet"))
        write_table(rows.filter(pc.field("seed") < draws), tmp_path / name)
    plan = Plan({"scores": str(tmp_path), "models": MINE})
    assert {task: len(draws) for task, draws in plan.draws.items()} == {"folio": 32, "lsat_lr": 5}


def test_no_model_joins_generated_items_from_before_the_decoys(tmp_path):
    rows = read_table(ROOT / "tests/workflow/released/bfe26b7/kept/entailment.smollm2-135m.parquet")
    about = rows.schema.metadata
    harder = about[b"run"].replace(b'"difficulty": 0', b'"difficulty": 1')
    write_table(rows.replace_schema_metadata(about | {b"run": harder}), tmp_path / "old.parquet")
    tasks = [{"name": "entailment"}, {"name": "new", "kind": "entailment", "source": "builtin"}]
    plan = Plan({"scores": str(tmp_path), "models": MINE, "tasks": tasks})
    assert list(plan.treatments["m"]) == ["new"]
    assert "No model runs entailment" in plan.warnings[0]


def test_a_model_does_not_join_scores_from_other_filler(tmp_path):
    folder, filler = copy_workflow(tmp_path), tmp_path / "filler.txt"
    filler.write_text(text := (ROOT / "resources/filler.txt").read_text())
    with faulty_server() as server:
        own = {"source": "file", "path": str(filler)}
        config = served_study(server.url, conditions=["text_out"], out_of_domain=own)
        configure(folder, **config)
        snakemake(folder, "provenance")
        filler.write_text(text.replace(" the ", " a "))
        mine = [config["models"][0] | {"name": "mine"}]
        configure(folder, **config | {"study": "beside", "scores": "results/s", "models": mine})
        said = snakemake(folder, "tables", succeeds=False)
    assert "in the data (filler.txt), so a new model cannot" in " ".join(said.split())


def test_a_model_that_copies_its_prompt_publishes_none_of_a_users_files(tmp_path):
    folder = copy_workflow(tmp_path)
    filler = (ROOT / "resources/filler.txt").read_text()
    (folder / "filler.txt").write_text(filler.replace(" the ", " the confidential "))
    definitions = (ROOT / "resources/definitions.yaml").read_text()
    (folder / "definitions.yaml").write_text(definitions.replace(" the ", " the unpublished "))

    def copy(number):
        turns = server.requests[number - 1]["messages"]
        return 200, choice(
            " ".join(" ".join(turn["content"] for turn in turns[1:]).split()).replace(":", "")
        )

    with faulty_server(copy) as server:
        config = served_study(
            server.url,
            conditions=["raw", "text_out", "chain_out", "define_swapped"],
            out_of_domain={"source": "file", "path": "filler.txt"},
            definitions="definitions.yaml",
        )
        configure(folder, **config)
        snakemake(folder, "keep")
    replies = pd.read_parquet(folder / "results/s/tables/items.parquet").to_csv()
    kept = folder / "results/s/kept/t.m.parquet"
    published = str(read_schema(kept).metadata) + pd.read_parquet(kept).to_csv()
    for secret in ("confidential", "unpublished"):
        assert secret in replies and secret not in published
