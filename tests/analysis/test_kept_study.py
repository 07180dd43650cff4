"""What is published of a study that is run in stages."""

import json
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import yaml
from pyarrow.parquet import read_table, write_table

import result_tables
from kept_study import REFERENCE, KeptStudy
from mimicry.scoring.kept.reading import read_file
from mimicry.study.plan import Plan
from support.building import HOSTED, items_table, prompt_sets_of

URL = "http://127.0.0.1:1/v1"
SWAP = ["define_original", "define_swapped"]


def by_the_original_meaning(prompt_set, item):
    return f"Answer: {item.example.answer}"


def kept(folder, draws_done, reply=by_the_original_meaning):
    """A study of 8 draws, of which each model has done some. It has one comparison for each."""
    compared = {"task": "connectives", "condition": SWAP[1], "minus": SWAP[0], "expect": "lower"}
    config = {
        "draws": 8,
        "shots": [4],
        "conditions": SWAP,
        "tasks": [{"name": "connectives", "kind": "connectives", "source": "builtin", "items": 8}],
        "models": [HOSTED | {"name": m, "base_url": URL} for m in draws_done],
        "comparisons": [compared | {"name": m, "models": [m]} for m in draws_done],
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    study = KeptStudy(folder / "config.yaml", folder)
    prompt_sets = prompt_sets_of("connectives", SWAP, draws=8)
    for model, done in draws_done.items():
        items_table(
            folder,
            [prompt_set for prompt_set in prompt_sets if prompt_set.key.seed < done],
            {model: reply},
        )
        rows = read_table(folder / "items.parquet")
        run = json.dumps({"identity": {"backend": "openai", "endpoint": URL, "decoding": {}}})
        rows = rows.replace_schema_metadata(rows.schema.metadata | {b"provenance": run})
        write_table(rows, folder / "stage.parquet")
        study.keep([read_file(folder / "stage.parquet")])
    return study


def test_a_model_is_not_judged_before_its_last_draw(tmp_path):
    tables = (study := kept(tmp_path, {"done": 8, "nearly": 7})).tables
    assert set(tables["accuracy"].model) == set(tables["claims_by_model"].model) == {"done"}
    redrawn = yaml.safe_load(study.config.read_text()) | {"scores": str(tmp_path / "scores")}
    assert list(Plan(redrawn | {"only_kept": True}).models) == ["done"]

    (waiting,) = (tmp_path / "unfinished").iterdir()
    first, whole = read_file(waiting), read_file(tmp_path / "scores/connectives.done.parquet")
    last = whole.rows.filter(pc.field("seed") == 7).to_pandas().assign(model="nearly")
    study.keep([replace(first, rows=pa.Table.from_pandas(last, first.rows.schema))])
    assert not waiting.exists()
    assert KeptStudy(study.config, tmp_path).tables["accuracy"].n.tolist() == [64] * 4


@pytest.mark.parametrize(("draws", "verdicts"), [(7, []), (8, ["supported"] * 2)])
def test_the_planned_comparisons_wait_for_one_another(tmp_path, draws, verdicts):
    tables = kept(tmp_path, {"first": 8, "second": draws}).tables
    assert list(tables["comparisons"].verdict) == verdicts


def test_a_model_that_ignores_the_swap_is_shown_not_to_follow_it(tmp_path):
    *_, original, swapped = result_tables.meanings(kept(tmp_path, {"m": 8})).splitlines()
    assert "| Original definitions | 64 | 0.0 | 100.0 " in original
    assert "| Swapped definitions | 64 | 0.0 | 50.0 " in swapped
    logic, mimicry, verdict = swapped.strip("| ").split(" | ")[-3:]
    assert (logic[:4], mimicry[:6], verdict) == ("0.0 ", "100.0 ", "mimics")


def labelled(study, right, wrong):
    """Label replies that were scored right, and replies that were scored wrong."""
    items = study.items[["task", "model", "seed", "shots", "condition", "item", "correct"]]
    sample = [
        items[items.correct == correct].head(len(labels)).assign(label=labels)
        for correct, labels in ((1, right), (0, wrong))
    ]
    return pd.concat(sample).drop(columns="correct")


def test_readings_are_counted_by_how_they_differ_from_the_scores(tmp_path):
    study = kept(tmp_path, {"m": 8})
    labels = labelled(study, ["right", "right", "wrong"], ["wrong", "right", "right", "unanswered"])
    labels.to_csv(tmp_path / "readings.csv", index=False)
    assert result_tables.readings(study).endswith("| Connectives | 7 | 3 | 2 | 1 |\n")


def test_a_reading_of_a_reply_that_is_not_kept_is_an_error(tmp_path):
    study = kept(tmp_path, {"m": 8})
    labelled(study, ["right"], ["wrong"]).assign(seed=99).to_csv(tmp_path / "readings.csv")
    with pytest.raises(KeyError, match="99"):
        result_tables.readings(study)


def test_a_planned_comparison_is_shown_with_its_verdict(tmp_path):
    row = result_tables.comparisons(kept(tmp_path, {"m": 8})).splitlines()[-1]
    assert row.startswith("| m | supported | -50.0 ")


def test_every_claim_is_listed_and_a_tested_one_has_its_numbers():
    rows = result_tables.verdicts(REFERENCE).splitlines()[2:]
    prompt_sets = [[prompt_set.strip() for prompt_set in row.split("|")[1:-1]] for row in rows]
    assert [int(claim.partition(".")[0]) for claim, *_ in prompt_sets if claim] == list(
        range(1, 13)
    )
    assert all(bool(ours) != (verdict == "untested") for _, _, verdict, _, ours, _ in prompt_sets)
