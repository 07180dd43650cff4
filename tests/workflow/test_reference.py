"""The docs' tables are those that the committed replies and timings give."""

import json
import re
from collections import defaultdict

import pandas as pd
import pytest
import yaml

import keep_stage
import refresh
import refresh_benchmarks
import result_tables
import simulation_tables
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.scoring.kept.reading import read_folders
from mimicry.scoring.schema import SCHEMA
from mimicry.study.presentation import shareable_config
from mimicry.study.scheduling import schedule_of
from regions import filled
from support.workflow import finished, our_command

REFERENCE = yaml.safe_load(keep_stage.CONFIG.read_bytes())
# All that the docs copy. The report, and the figures that only it shows, are left out.
TARGETS = [
    "table2",
    "provenance",
    "figure2",
    "figure3",
    "figure4",
    "figure_profile",
    "figure_summary",
    "figure_beside_paper",
    "published_figure4",
]
KEPT = read_folders(["reference"])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redrawn")
    finished(our_command(folder, "reference", "--cores", "2", "--", *TARGETS))
    return folder / "results/reference"


def assert_current(path, regions):
    page = path.read_text("utf-8")
    emptied = re.sub(r"(?s)(-->\n)\n\|.*?(<!-- end)", r"\1\2", page)
    assert emptied != page
    assert filled(emptied, regions) == page, "Run `make refresh-docs`."


def test_the_docs_hold_copies_of_what_the_workflow_makes(results):
    assert_current(refresh.PAGE, refresh.parts(results))
    for table in results.glob("tables/*.csv"):
        copy = pd.read_csv(refresh.COPIES / "tables" / table.name)
        pd.testing.assert_frame_equal(copy, pd.read_csv(table), obj=table.name)


def decimals(text):
    return set(re.findall(r"(?<![\w.-])\d+\.\d(?![\w]|\.\d)", text))


@pytest.mark.parametrize("page", [refresh.PAGE, ROOT / "README.md"], ids=lambda page: page.name)
def test_a_finding_quotes_only_numbers_that_the_tables_have(results, page):
    before_any_command = page.read_text("utf-8").partition("```")[0]
    findings = re.sub(r"Python \S+", "", filled(before_any_command, defaultdict(str)))
    assert decimals(findings) - decimals(" ".join(refresh.parts(results).values())) == set()
    assert decimals(findings)


@pytest.mark.parametrize("page", refresh_benchmarks.PAGES, ids=lambda page: page.name)
def test_the_benchmark_tables_are_current(page):
    assert_current(page, refresh_benchmarks.parts())


def test_the_simulations_tables_are_current():
    assert_current(simulation_tables.PAGE, simulation_tables.parts())


def test_every_claim_is_listed_and_a_tested_one_has_its_numbers(results):
    rows = refresh.parts(results)["verdicts"].splitlines()[2:]
    cells = [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]
    assert [int(claim.partition(".")[0]) for claim, *_ in cells if claim] == list(range(1, 13))
    assert all(bool(ours) != (verdict == "untested") for _, _, verdict, _, ours, _ in cells)


def test_readings_are_counted_by_how_they_differ_from_the_scores(results, tmp_path):
    study = result_tables.Results(results, tmp_path / "readings.csv")
    items = study.items.query("task == 'connectives' and unanswered == 0")
    given = {1: ["right", "right", "wrong"], 0: ["wrong", "right", "right", "unanswered"]}
    labels = pd.concat(
        items[items.correct == correct].head(len(own)).assign(label=own)
        for correct, own in given.items()
    )
    labels.to_csv(study.readings)
    assert result_tables.readings(study).endswith("| 7 | 3 | 2 | 1 |\n")
    labels.assign(seed=99).to_csv(study.readings)
    with pytest.raises(KeyError, match="99"):
        result_tables.readings(study)


def test_the_committed_scores_of_public_items_hold_no_text():
    kept = read_folders({path.parent for path in refresh.COPIES.glob("*/*.*.parquet")}).values()
    public = [each for each in kept if each.origin.experiment.task.source != "builtin"]
    assert public
    for each in public:
        values = {value for row in each.rows() for value in row.values() if isinstance(value, str)}
        assert all(re.fullmatch(r"[\w.-]{0,24}", value) for value in values)


def test_a_model_is_not_judged_before_its_last_draw(tmp_path):
    whole, schedule = KEPT["lsat_lr", "smollm3-3b"], schedule_of(REFERENCE)
    treatments, draws = schedule.task_treatments("lsat_lr"), schedule.draws["lsat_lr"]
    keep_stage.keep_stage([whole.narrowed(treatments, draws[:-1])], schedule, tmp_path)
    assert [path.parent.name for path in tmp_path.glob("*/*")] == ["unfinished"]
    keep_stage.keep_stage([whole.narrowed(treatments, draws[-1:])], schedule, tmp_path)
    assert [path.parent.name for path in tmp_path.glob("*/*")] == ["scores"]
    (joined,) = read_folders([tmp_path / "scores"]).values()
    assert list(joined.rows()) == [dict.fromkeys(SCHEMA.names) | row for row in whole.rows()]


def test_a_trial_run_is_not_kept(tmp_path):
    schedule = schedule_of(REFERENCE)
    trial = {"config": shareable_config(schedule.study) | {"items": 2}}
    (tmp_path / "provenance.json").write_text(json.dumps(trial))
    with pytest.raises(StudyError, match=r"not from reference\.yaml as it is"):
        keep_stage.keep_run(tmp_path, schedule, tmp_path)
