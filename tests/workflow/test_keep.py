"""Scores that are kept in stages, through the rule."""

import json
import shutil

import pandas as pd
import pytest
from huggingface_hub import snapshot_download
from pyarrow.parquet import read_schema, read_table, write_table

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.scoring.kept.reading import read_folders
from mimicry.scoring.kept.writing import keep
from mimicry.scoring.version import VERSION
from mimicry.study.scheduling import schedule_of
from support.building import QUICK_MODELS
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


def contents(folder):
    return {key: ([*kept.rows()], kept.origin) for key, kept in read_folders([folder]).items()}


def test_a_later_stage_adds_to_the_kept_scores(staged):
    kept = read_folders([staged[0] / "results/s/kept"])["t", "m"]
    assert [row["seed"] for row in kept.rows()] == [0, 0, 1, 1, 2, 2, 3, 3]
    assert [stage.draws for stage in kept.origin.stages] == [[0, 1], [2, 3]]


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


def test_kept_scores_need_no_file_of_the_definitions_that_they_ran_with(tmp_path):
    folder = copy_workflow(tmp_path)
    shutil.copy(folder / "resources/definitions.yaml", folder / "mine.yaml")
    task = {"name": "t", "kind": "entailment", "source": "builtin", "items": 2}
    with faulty_server() as server:
        config = served_study(server.url, draws=1) | {"definitions": "mine.yaml"}
        config["tasks"] = [task | {"conditions": ["raw", "define_original"]}]
        configure(folder, **config)
        snakemake(folder, "keep")
    (folder / "mine.yaml").unlink()
    configure(folder, study="again", scores="results/s/kept")
    snakemake(folder, "results/again/prompts/t.jsonl")
    assert "define_original" not in (folder / "results/again/prompts/t.jsonl").read_text()


def test_keeping_a_part_of_kept_scores_loses_none(study):
    folder, config = study
    before = contents(folder / "results/s/kept")
    configure(folder, **config, scores="results/s/kept", only_models="m", only_draws=[0, 0])
    snakemake(folder, "keep")
    assert contents(folder / "results/s/kept") == before


def test_scores_from_before_and_after_a_correction_never_share_a_table(study):
    folder, config = study
    kept = folder / "results/s/kept"
    (kept / "t.other.parquet").unlink()
    write_data(folder / "data.jsonl", "B")
    task = config["tasks"][0] | {"test": str(folder / "data.jsonl")}
    configure(folder, **config | {"tasks": [task]}, only_models="other")
    assert "differ in the data of t" in snakemake(folder, "keep", succeeds=False)
    assert [path.name for path in kept.iterdir()] == ["t.m.parquet"]

    earlier = shutil.move(kept / "t.m.parquet", folder)
    snakemake(folder, "keep")
    shutil.move(earlier, kept)
    with pytest.raises(StudyError, match=r"m and other on t differ in the data"):
        schedule_of({"scores": str(kept)})


def test_they_open_without_the_data_and_with_other_ways_to_reach_the_server(staged):
    folder, config = staged
    changes = {"concurrency": 9, "timeout": 5, "retries": 1, "api_key_env": "OTHER_KEY"}
    given = config | {
        "scores": str(folder / "results/s/kept"),
        "tasks": [config["tasks"][0] | {"test": "/nowhere/data.jsonl"}],
        "models": [model | changes for model in config["models"]],
    }
    assert [e[:3] for e in schedule_of(given).entries] == [
        (m, "t", [(2, "raw")]) for m in ("m", "other")
    ]
    with pytest.raises(StudyError, match="in the model's `max_new_tokens`"):
        schedule_of(given | {"models": [config["models"][0] | {"max_new_tokens": 9}]})
    with pytest.raises(StudyError, match="lacks raw at 2 shots in draw 4"):
        schedule_of(given | {"draws": 5})
    with pytest.raises(StudyError, match="lacks raw at 2 shots in draw 4"):
        schedule_of({"scores": given["scores"], "tasks": [{"name": "t", "draws": 5}]})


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
    assert jobs(snakemake(folder, "keep", "provenance"))["infer"] == 1
    results = folder / "results/beside"
    # All three answer alike, though two sets of answers are kept as hashes.
    pairs = pd.read_csv(results / "tables/model_differences.csv").query("condition == 'all'")
    assert pairs[["n", "difference", "answers_differ"]].values.tolist() == [[8, 0, 0]] * 3
    ran = json.loads((results / "provenance.json").read_text())["models"]
    assert {run["model"] for run in ran} == {"m", "other", "mine"}
    assert contents(results / "kept")["t", "other"] == contents(folder / "more")["t", "other"]

    write_data(folder / "data.jsonl", "B")
    said = snakemake(folder, "tables", succeeds=False)
    assert "in the data of t, so a new model cannot" in " ".join(
        said.split()
    ) and "infer" not in jobs(said)


MINE = served_study("http://127.0.0.1:1/v1")["models"]


def test_one_config_sets_a_model_beside_the_reference_models():
    schedule = schedule_of({"scores": "reference", "models": MINE})
    assert list(schedule.running) == ["m"] and len(schedule.models) > 6
    assert schedule.treatments("m").keys() == schedule.tasks.keys()
    assert [model.billions for model in schedule.models.values()] == [
        9, 0.35, 2.5, 8.2, 0.135, 0.36, 1.7, 3.1, 3.1
    ]  # fmt: skip
    for task, treatments in schedule.treatments("m").items():
        assert treatments == schedule.task_treatments(task)
    some = schedule_of({"scores": "reference", "models": [*MINE, "smollm2-135m"]})
    assert list(some.models) == ["m", "smollm2-135m"]
    assert not schedule_of({"scores": "reference", "models": MINE, "only_kept": True}).running


def test_a_new_profile_runs_apart_from_the_first_designs_of_an_earlier_release():
    scores = str(ROOT / "tests/workflow/released/0bda433/kept")
    schedule = schedule_of({"scores": scores, "models": MINE, "only_tasks": ["profile"]})
    assert {(entry.task, bool(entry.kept)) for entry in schedule.entries} == {
        ("profile", False),
        ("profile_first_design", True),
    }
    assert schedule.tasks["profile"].depth == (1, 2, 4)
    assert ["first design" in warning for warning in schedule.warnings] == [True]


def test_a_model_is_asked_only_the_draws_that_each_task_has(tmp_path):
    reference = read_folders(["reference"])
    for task, draws in (("folio", 32), ("lsat_lr", 5)):
        keep([reference[task, "smollm3-3b"].narrowed([(4, "raw")], range(draws))], tmp_path)
    schedule = schedule_of({"scores": str(tmp_path), "models": MINE})
    assert {task: len(draws) for task, draws in schedule.draws.items()} == {
        "folio": 32,
        "lsat_lr": 5,
    }


def test_no_model_joins_generated_items_from_before_the_decoys(tmp_path):
    rows = read_table(ROOT / "tests/workflow/released/bfe26b7/kept/entailment.smollm2-135m.parquet")
    about = rows.schema.metadata
    harder = about[b"run"].replace(b'"difficulty": 0', b'"difficulty": 1')
    write_table(rows.replace_schema_metadata(about | {b"run": harder}), tmp_path / "old.parquet")
    folder = copy_workflow(tmp_path / "study", scores=str(tmp_path), models=MINE)
    said = " ".join(snakemake(folder, "tables", succeeds=False).split())
    assert "in the items of draw 0, so a new model cannot" in said and "rule infer" not in said


@pytest.mark.stress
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
    assert "in the data of out-of-domain text, so a new model cannot" in " ".join(said.split())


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


def test_a_stage_with_other_definitions_is_refused_though_it_has_other_draws(tmp_path):
    folder, text = copy_workflow(tmp_path), (ROOT / "resources/definitions.yaml").read_text()
    with faulty_server() as server:
        config = served_study(server.url, definitions="definitions.yaml")
        (folder / "definitions.yaml").write_text(text)
        configure(folder, **config | {"conditions": ["define_original"]}, only_draws=[0, 0])
        snakemake(folder, "keep")
        before = contents(folder / "results/s/kept")
        (folder / "definitions.yaml").write_text(text.replace("joins", "links"))
        configure(folder, **config | {"conditions": ["define_swapped"]}, only_draws=[1, 1])
        assert "in the definitions" in " ".join(snakemake(folder, "keep", succeeds=False).split())
    assert contents(folder / "results/s/kept") == before


def test_a_stage_with_other_prompts_is_refused_whatever_changed_them(study):
    folder, config = study
    code = folder / "workflow/scripts/mimicry/kinds/entailment.py"
    code.write_text(code.read_text().replace("Based on the", "Given the"))
    configure(folder, **config | {"conditions": ["none"]}, only_draws=[3, 3], only_models="m")
    said = " ".join(snakemake(folder, "keep", succeeds=False).split())
    assert "in the questions of draw 0" in said


def test_two_checkpoints_behind_a_server_are_told_apart_and_their_paths_are_not_kept(tmp_path):
    folder = copy_workflow(tmp_path)
    with faulty_server() as server:
        config = served_study(server.url)
        first, second = (
            {"models": [config["models"][0] | {"model": f"/home/alice/{run}/final"}]}
            for run in ("runA", "runB")
        )
        configure(folder, **config | first, only_draws=[0, 0])
        snakemake(folder, "keep")
        configure(folder, **config | second, only_draws=[1, 1])
        said = " ".join(snakemake(folder, "keep", succeeds=False).split())
    assert "in the model's `model`" in said
    kept = {"scores": str(folder / "results/s/kept")}
    assert "alice" not in str(read_schema(folder / "results/s/kept/t.m.parquet").metadata)
    assert not schedule_of(kept).running and not schedule_of(kept | first).running
    with pytest.raises(StudyError, match="in the model's `model`"):
        schedule_of(kept | second)


def test_the_first_releases_scores_are_shown_under_no_other_model():
    kept = str(ROOT / "tests/workflow/released/e8fc277/kept")
    with pytest.raises(StudyError, match="in the model's `model`"):
        schedule_of({"scores": kept, "models": [{"name": "smollm2-360m", "model": "a/b"}]})


def test_a_new_task_beside_kept_scores_has_as_many_draws_as_they():
    tasks = [{"name": "entailment"}, {"name": "new", "kind": "entailment", "source": "builtin"}]
    kept = str(ROOT / "tests/workflow/released/0bda433/kept")
    assert schedule_of({"scores": kept, "tasks": tasks, "models": MINE}).draws["new"] == [0, 1]


@pytest.mark.stress
def test_an_edit_to_the_scorer_reaches_kept_replies_and_parts_those_with_no_text(study):
    folder, config = study
    tasks = [*config["tasks"], {"name": "g", "kind": "entailment", "source": "builtin", "items": 2}]
    configure(folder, **config | {"tasks": tasks}, only_models="m")
    snakemake(folder, "keep")
    (folder / "results/s/kept/t.other.parquet").unlink()
    scorer = folder / "workflow/scripts/mimicry/scoring/rows.py"
    edited = scorer.read_text().replace('"expected": item', '"correct": True, "expected": item')
    scorer.write_text(edited)
    beside = {"study": "later", "scores": "results/s/kept", "tasks": tasks}
    configure(folder, **config | beside)
    assert "another version of the scorer" in " ".join(snakemake(folder, "report_page").split())
    found = pd.read_csv(folder / "results/later/tables/accuracy.csv").set_index(["task", "model"])
    earlier = f"t (scorer {VERSION})"
    assert set(found.index) == {("g", "m"), ("g", "other"), ("t", "other"), (earlier, "m")}
    assert found.accuracy["g"].tolist() == [100, 100] and found.accuracy[earlier, "m"] < 100
    assert set(pd.read_csv(folder / "results/later/tables/model_differences.csv").task) == {"g"}


def test_a_folder_whose_tables_alone_were_made_again_names_the_model_that_gave_them(study):
    folder, config = study
    snakemake(folder, "provenance")
    changed = config["models"][0] | {"model": "another"}
    configure(folder, **config | {"models": [changed]})
    snakemake(folder, "tables")
    scores = str(folder / "results/s")
    assert [model.model for model in schedule_of({"scores": scores}).models.values()] == ["another"]
    with pytest.raises(StudyError, match="in the model's `model`"):
        schedule_of({"scores": scores, "models": config["models"][:1]})


def test_a_checkpoint_gets_no_other_checkpoints_scores(tmp_path, monkeypatch):
    pythia = QUICK_MODELS["pythia-70m"]
    files = snapshot_download(
        pythia["model"], revision=pythia["revision"], allow_patterns=["*.json", "*.safetensors"]
    )
    first = shutil.copytree(files, tmp_path / "runA/final")
    config = served_study("", models=[{"model": str(first), "gpus": 0, "max_new_tokens": 2}])
    snakemake(folder := copy_workflow(tmp_path / "study", **config), "keep")

    def beside(checkpoint):
        return schedule_of({"scores": str(folder / "results/s/kept"), "models": [str(checkpoint)]})

    second = tmp_path / "runB/final"
    with pytest.raises(StudyError, match="in the model's `model`"):
        beside(second)
    assert not beside(shutil.copytree(first, second)).running  # The same weights, moved.
    for checkpoint in (first, second):
        with (checkpoint / "model.safetensors").open("r+b") as weights:
            weights.seek(-4, 2)
            weights.write(b"more")
        with pytest.raises(StudyError, match="in the model's resolved `revision`"):
            beside(checkpoint)
    monkeypatch.chdir(first.parent)
    with pytest.raises(StudyError, match="in the model's resolved `revision`"):
        beside("final")
    monkeypatch.undo()
    assert list(schedule_of({"scores": str(folder / "results/s/kept")}).models) == ["final"]


def test_a_model_whose_usual_name_is_a_kept_models_runs_under_its_whole_id():
    base, kept = "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct"
    entry = {"model": base, "family": "F", "billions": 0.1, "backend": "transformers"}
    schedule = schedule_of({"scores": "reference", "only_tasks": "entailment", "models": [entry]})
    assert {name: model.model for name, model in schedule.running.items()} == {
        "huggingfacetb-smollm2-135m": base
    }
    assert schedule.models["smollm2-135m"].model == kept
    with pytest.raises(StudyError, match="in the model's `model`"):
        schedule_of({"scores": "reference", "models": [entry | {"name": "smollm2-135m"}]})
