"""Scores that are kept in stages."""

import json

import pytest
from pyarrow.parquet import read_table

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.report.provenance import provenance, with_kept_scores
from mimicry.scoring.kept.reading import read_file, read_folder
from mimicry.scoring.kept.writing import keep
from support.building import QUICK_MODELS, items_table, prompt_sets_of

CONFIG = {
    "draws": 3,
    "tasks": [{"name": "entailment", "kind": "entailment", "source": "builtin"}],
    "models": [QUICK_MODELS["pythia-70m"] | {"name": "m"}],
}


@pytest.fixture
def add(tmp_path):
    def add(draws, date, **identity):
        prompt_sets = [
            c for c in prompt_sets_of(conditions=["raw"], draws=3, items=2) if c.key.seed in draws
        ]
        (tmp_path / "tables").mkdir(exist_ok=True)
        items_table(tmp_path / "tables", prompt_sets, {"m": lambda prompt_set, item: date})
        identity["backend"] = "transformers"
        run = {"model": "m", "max_new_tokens": {"entailment": 9}, "identity": identity}
        provenance = {"config": CONFIG, "models": [run], "date": date, "commit": "c", "data": {}}
        (tmp_path / "provenance.json").write_text(json.dumps(provenance))
        keep(read_folder(tmp_path).values(), tmp_path / "kept")
        return tmp_path / "kept/entailment.m.parquet"

    return add


def test_each_stage_keeps_its_draws_and_its_provenance(add):
    add((0, 1), "May", revision="a", int8={"weight_levels": 63})
    for _ in range(2):
        kept = read_file(add((2,), "June", revision="a", int8={"weight_levels": 127}))
    assert kept.rows["reply"].to_pylist() == ["May"] * 4 + ["June"] * 2
    assert [(s["date"], s["draws"]) for s in kept.stages] == [("May", [0, 1]), ("June", [2])]
    runs = with_kept_scores(provenance([], {}, CONFIG), [kept])["models"]
    assert [run["identity"]["int8"]["weight_levels"] for run in runs] == [63, 127]


def test_a_run_that_replaces_every_score_is_the_only_stage(add):
    add((0,), "May")
    assert [stage["date"] for stage in read_file(add((0, 1), "June")).stages] == ["June"]


def test_a_stage_from_other_weights_is_refused_and_nothing_is_lost(add):
    before = add((0,), "May", revision="a").read_bytes()
    with pytest.raises(StudyError, match="the model's `revision`"):
        add((1,), "June", revision="b")
    assert add((0,), "May", revision="a").read_bytes() == before


def test_scores_that_the_first_release_kept_open_whole():
    path = ROOT / "tests/workflow/released/e8fc277/kept/lsat_lr.smollm2-360m.parquet"
    kept = read_file(path)
    scores = kept.select(kept.draws_of, range(5))
    assert len(scores) == 480
    assert scores["correct"] == read_table(path)["correct"]
    assert (kept.model.model, kept.task.source) == (
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        "lsat_lr",
    )


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "t.m.parquet").write_bytes(b"PAR1")
    with pytest.raises(StudyError, match=r"t\.m\.parquet is damaged"):
        read_folder(tmp_path)
