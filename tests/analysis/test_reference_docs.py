"""The docs say what the committed scores and timings say, and the scores quote nothing."""

import json
import re

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import read_table, write_table

import refresh_benchmarks
import simulation_tables
from kept_study import REFERENCE, STUDIES, keep_run
from mimicry.analysis.frames import read_items
from mimicry.analysis.kept import without_text
from mimicry.analysis.tables import tabulate
from mimicry.core.errors import StudyError
from mimicry.settings import ClaimSettings
from refresh import parts
from regions import filled
from support.building import cells_of, items_table


def assert_current(path, tables):
    page = path.read_text("utf-8")
    emptied = re.sub(r"(?s)(-->\n)\n\|.*?(<!-- end)", r"\1\2", page)
    assert emptied != page
    assert filled(emptied, tables) == page, "Run `make refresh-docs`."


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.page.name)
def test_a_study_s_page_is_current(study):
    assert_current(study.page, parts(study))


@pytest.mark.parametrize("page", refresh_benchmarks.PAGES, ids=lambda page: page.name)
def test_the_benchmark_tables_are_current(page):
    assert_current(page, refresh_benchmarks.parts())


def test_the_simulations_tables_are_current():
    assert_current(simulation_tables.PAGE, simulation_tables.parts())


def test_the_committed_scores_of_public_items_hold_no_text():
    tables = [
        read_table(path)
        for study in STUDIES
        for path in (study.folder / "scores").iterdir()
        if study.plan.tasks[path.name.partition(".")[0]].source != "builtin"
    ]
    assert tables
    for table in tables:
        names = [field.name for field in table.schema if field.type == "string"]
        values = {value for name in names for value in table[name].to_pylist() if value}
        assert all(re.fullmatch(r"[\w.-]{1,24}", value) for value in values)


def test_removing_the_text_changes_no_number(tmp_path):
    def by_parity(cell, item):
        choices = item.choices or ["Red(ann)", item.example.answer]
        return choices[(int(item.example.id, 16) + cell.swapped) % 2]

    cells = [*cells_of("connectives"), *cells_of("translation", ["raw"])]
    whole = items_table(tmp_path, cells, {"m": by_parity})
    write_table(without_text(read_table(tmp_path / "items.parquet")), tmp_path / "bare")
    bare = tabulate(read_items(tmp_path / "bare"), ClaimSettings(), {})
    for name, table in tabulate(whole, ClaimSettings(), {}).items():
        assert not table.empty or name in ("differences", "model_differences", "comparisons")
        pd.testing.assert_frame_equal(bare[name], table)


def test_a_committed_answer_is_hashed_too():
    quoted = pa.table(
        {name: ["a b"] for name in ("reply", "expected", "reason", "answer", "committed")}
    )
    (row,) = without_text(quoted).to_pylist()
    assert row["committed"] == row["answer"] != "a b"


def test_a_trial_run_is_not_kept(tmp_path):
    trial = {"config": REFERENCE.plan.shareable_config | {"items": 2}}
    (tmp_path / "provenance.json").write_text(json.dumps(trial))
    with pytest.raises(StudyError, match=r"not from reference\.yaml or replication\.yaml"):
        keep_run(tmp_path)
