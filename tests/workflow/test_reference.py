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
from support.browser import PHONE, follow, links, tab, too_narrow
from support.workflow import finished, our_command

REFERENCE = yaml.safe_load(keep_stage.CONFIG.read_bytes())
KEPT = read_folders(["reference"])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redrawn")
    finished(our_command(folder, "reference", "--cores", "2"))
    plan, scores = refresh.COPIES / "reasoning-plan.yaml", f"scores={refresh.COPIES / 'reasoning'}"
    finished(our_command(folder, "--cores", "2", "--configfile", plan, "--config", scores))
    provenance = folder / "results" / refresh.REASONING / "provenance.json"
    assert json.loads(provenance.read_bytes())["from_kept_scores"]
    return folder / "results/reference"


def assert_current(path, regions):
    page = path.read_text("utf-8")
    emptied = re.sub(r"(?s)(-->\n)\n\|.*?(<!-- end)", r"\1\2", page)
    assert emptied != page
    assert filled(emptied, regions) == page, "Run `make refresh-docs`."


def test_the_docs_hold_copies_of_what_the_workflow_makes(results):
    assert_current(refresh.PAGE, refresh.parts(results))
    for copy, table in refresh.copied_tables(results).items():
        pd.testing.assert_frame_equal(pd.read_csv(copy), pd.read_csv(table), obj=copy.name)


def test_it_writes_no_empty_table_and_no_figure_without_a_plot(results):
    assert all(len(pd.read_csv(table)) for table in results.glob("tables/*.csv"))
    captions = list(results.glob("figures/**/*.txt"))
    blank = [path.parts[-2:] for path in captions if not path.read_text("utf-8")]
    # That task ran the conditions of claim 12, but its model exchanged too few words to test it.
    assert len(captions) > 20 and blank == [("connectives_640", "summary.txt")]


def test_the_report_holds_the_prompts_of_its_generated_tasks(results, open_page):
    page = open_page((results / "report.html").read_text("utf-8"))
    asked = {address.partition("&measure")[0] for address in links(page, "#accuracy a.value")}
    assert len(asked) == pd.read_parquet(results / "tables/items.parquet").pipe(
        lambda items: (
            items[items.reply.notna() & items.cue.isna()]
            .groupby(["task", "model", "condition"])
            .ngroups
        )
    )
    for address in sorted(asked):
        follow(page, f"{address}&beside=")
        shown = page.inner_text("#sides")
        if address.endswith("_out"):
            assert "XQuAD" in shown and "CC-BY-SA-4.0" in shown
        else:
            assert page.inner_text("#asked") in page.text_content("#sides .prompt")
        assert not re.search(r"[0-9a-f]{16}", page.inner_text("select[name=item]"))
    assert "FOLIO were kept without text" in page.text_content("#sampled")


def test_each_verdict_on_the_puzzles_leads_to_them(results, open_page):
    page = open_page((results / "report.html").read_text("utf-8"))
    profile, addresses = pd.read_csv(results / "tables/profile.csv"), links(page, "#glance aside a")
    assert len(addresses) == len(profile)
    conflicts = pd.read_parquet(results / "tables/items.parquet").query("arm == 'conflict'")
    for row in profile.itertuples():
        address = f"puzzles?model={row.model}%3A{row.mode}&cue={row.cue}&depth={row.depth}"
        assert address in addresses
        follow(page, address)
        outcomes = page.locator(".puzzle h3 .verdict").all_inner_texts()
        assert 100 * outcomes.count("right") / len(outcomes) == pytest.approx(
            row.conflict, abs=0.01
        )
        asked = conflicts[(conflicts.cue == row.cue) & (conflicts.depth == row.depth)].puzzle
        assert page.inner_text(".puzzle .asked").rstrip().endswith(tuple(asked))


@pytest.mark.parametrize(
    ("size", "models"), [(PHONE, 2), ({"width": 1280, "height": 800}, 4)], ids=["phone", "desktop"]
)
def test_every_tab_fits_and_the_first_screen_has_the_answer(results, open_page, size, models):
    page = open_page((results / "report.html").read_text("utf-8"))
    page.set_viewport_size(size)
    assert page.locator("#glance tbody tr").nth(models - 1).bounding_box()["y"] < 800
    for address in links(page, "nav a"):
        tab(page, address.partition("?")[0])
        assert too_narrow(page) == [], address
    assert page.inner_text("#provenance p").startswith("We follow the design of")


def decimals(text):
    return set(re.findall(r"(?<![\w.])(?<!\w-)\d+\.\d(?![\w]|\.\d)", text))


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


def test_no_table_pools_scores_from_two_versions_of_the_scorer(results):
    items = result_tables.Results(results, refresh.COPIES / "readings.csv").items
    assert items.scorer.nunique() > 1
    assert set(items.groupby("task").scorer.nunique()) == {1}


def test_the_plan_on_generated_entailment_is_a_config_that_runs_no_model():
    schedule = schedule_of(yaml.safe_load(result_tables.GENERATED_PLAN.read_bytes()))
    assert not schedule.running and list(schedule.tasks) == ["entailment"]
    assert schedule.study.claims.measure == REFERENCE["claims"]["measure"]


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
    folders = {path.parent for path in refresh.COPIES.glob("*/*.*.parquet")}
    kept = [each for folder in folders for each in read_folders([folder]).values()]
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
