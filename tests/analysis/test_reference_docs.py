"""The docs say what the committed scores and timings say, and the scores quote nothing."""

import json
import re
from collections import defaultdict

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import read_table, write_table

import refresh_benchmarks
import simulation_tables
from kept_study import REFERENCE
from mimicry.analysis.claims.evidence import judge_claims, verdict_of
from mimicry.analysis.frames import as_frame, read_items
from mimicry.analysis.stats.grid import grids
from mimicry.analysis.tabulate import tabulate
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.records import PROFILE
from mimicry.scoring.kept.migration import rows_of
from mimicry.scoring.kept.reading import read_file
from mimicry.scoring.kept.writing import without_text
from mimicry.settings import ClaimSettings
from refresh import PAGE, parts
from regions import filled
from support.building import items_table, prompt_sets_of


def assert_current(path, tables):
    page = path.read_text("utf-8")
    emptied = re.sub(r"(?s)(-->\n)\n\|.*?(<!-- end)", r"\1\2", page)
    assert emptied != page
    assert filled(emptied, tables) == page, "Run `make refresh-docs`."


def test_the_results_page_is_current():
    assert_current(PAGE, parts(REFERENCE))


def decimals(text):
    return set(re.findall(r"(?<![\w.-])\d+\.\d(?![\w]|\.\d)", text))


@pytest.mark.parametrize("page", [PAGE, ROOT / "README.md"], ids=lambda page: page.name)
def test_a_finding_quotes_only_numbers_that_the_tables_have(page):
    findings = page.read_text("utf-8").partition("In a clone, with")[0]
    quoted = decimals(filled(findings, defaultdict(str)))
    tables = parts(REFERENCE)
    assert quoted
    assert quoted - decimals(" ".join(tables.values())) == set()


def test_no_settled_claim_rests_on_a_condition_that_is_often_cut_off():
    """A reply that had already broken the format is no doubt about the format, however it ends."""
    settings, items = REFERENCE.plan.study.claims, REFERENCE.items
    settled = [
        finding.evidence
        for grid in grids(items[items.kind != PROFILE])
        for finding in judge_claims(
            grid, settings.but(measure=grid.accuracy(settings.measure))
        ).values()
        if verdict_of(finding) in ("supported", "contradicted")
    ]
    shown = REFERENCE.tables["claim_parts"].query("verdict in ('supported', 'contradicted')")
    assert len(settled) == len(shown) > 0
    for evidence in settled:
        assert max(evidence.cut.values()) <= 0.1, evidence.part


def test_what_the_page_says_of_corrupted_demonstrations_is_so():
    found = REFERENCE.tables["differences"].query("task == 'entailment'")
    falls = found[found.significant.eq(True) & (found.difference < 0)]
    of_text = falls[falls.condition.isin(["text_in", "text_out"])].groupby("measure").model
    assert set(of_text.get_group("accuracy")) == set(found.model)
    families = {
        REFERENCE.plan.models[name].family for name in of_text.get_group("accuracy_committed")
    }
    assert families == {"SmolLM", "Granite"}
    assert of_text.get_group("accuracy_committed").nunique() == 4
    committed = falls.query("measure == 'accuracy_committed'").groupby("condition").model
    for part in ("premises_in", "chain_in"):
        assert list(committed.get_group(part)) == ["smollm2-1.7b"]
    assert falls.query("condition == 'none' and measure == 'accuracy_committed'").empty
    settled = REFERENCE.tables["claims"].query("verdict in ('supported', 'contradicted')")
    assert set(zip(settled.claim, settled.verdict, strict=True)) == {
        (4, "supported"),
        (9, "supported"),
    }


def test_reasoning_mends_the_control_and_not_the_conflicts():
    rows = REFERENCE.tables["profile"].query("model == 'smollm3-3b'").set_index(["mode", "cue"])
    before, after = (rows.loc[mode] for mode in ("at_once", "reasoning"))
    assert before.j_control.max() < after.j_control.min() == 100
    for cue in ("word_order", "definitions"):
        assert after.j_conflict[cue] <= before.j_conflict[cue] < 0


def test_no_planned_effect_is_supported_in_both_families():
    supported = REFERENCE.tables["comparisons"].query("verdict != 'inconclusive'")
    assert set(zip(supported.name, supported.verdict, strict=True)) == {
        ("The text matters to Granite", "supported"),
        ("The premises matter to SmolLM2", "supported"),
        ("The chain matters to SmolLM2", "supported"),
    }


def test_a_model_commits_to_the_option_that_it_wrote():
    """A wrong join of prompt and option would part the two, as a stray space does for Granite."""
    replies = REFERENCE.items.query("kind == 'entailment' and unanswered == 0")
    prompt_sets = [replies.task, replies.model, replies.condition]
    agrees = (replies.answer == replies.committed).groupby(prompt_sets)
    assert agrees.mean()[agrees.size() >= 40].min() > 0.85


def test_the_forms_of_int8_agree_as_often_as_the_page_says():
    tasks = ("connectives", "connectives_640")
    paths = [REFERENCE.folder / f"scores/{task}.smollm3-3b.parquet" for task in tasks]
    older, newer = (
        read_file(path).stages[-1]["provenance"]["identity"].get("int8") for path in paths
    )
    assert older != newer
    both = pd.merge(*map(read_items, paths), on=["seed", "item", "condition"])
    same = (both.answer_x == both.answer_y).sum()
    assert f"{same} of the {len(both)} prompts" in PAGE.read_text("utf-8")


def test_the_worked_example_is_that_of_the_pilot_s_scores():
    stored, task = (
        read_table(REFERENCE.folder / "bench/pilot.parquet"),
        REFERENCE.plan.tasks["entailment_bank"],
    )
    pilot = as_frame(rows_of(stored, task, {}, {})).assign(family="SmolLM2", billions=1.7)
    right = pilot.groupby(["condition", "seed"]).correct.sum().astype(int).astype(str)
    found = tabulate(pilot, ClaimSettings(), {})["differences"].query("measure == 'accuracy'")
    text, chain = (found.set_index("condition").loc[name] for name in ("text_in", "chain_in"))
    page = simulation_tables.PAGE.read_text("utf-8").replace("\N{MINUS SIGN}", "-")
    for quoted in (
        *(f"`{name}`, of 16 | {' | '.join(right[name])} |" for name in ("raw", "text_in")),
        f"the mean difference, {text.difference:.0f} points",
        f"{text.low:.0f} to {text.high:.0f}.",
        f"`p_adjusted` {text.p_adjusted:.3f}",
        f"`p_adjusted` {chain.p_adjusted:.2f}",
    ):
        assert quoted in page


@pytest.mark.parametrize("page", refresh_benchmarks.PAGES, ids=lambda page: page.name)
def test_the_benchmark_tables_are_current(page):
    assert_current(page, refresh_benchmarks.parts())


def test_the_simulations_tables_are_current():
    assert_current(simulation_tables.PAGE, simulation_tables.parts())
    worst = pd.read_csv(REFERENCE.folder / "bench/screening.csv")
    worst = worst[worst.models.str.startswith("Twelve")].max()
    said = f"{worst.verdicts_no_penalty}% of 500 studies, and with the penalty in at most "
    assert f"{said}{worst.verdicts_ours}%" in simulation_tables.PAGE.read_text("utf-8")


def test_the_committed_scores_of_public_items_hold_no_text():
    tables = [
        read_table(path)
        for path in REFERENCE.folder.glob("*/*.*.parquet")
        if REFERENCE.plan.asked[path.name.partition(".")[0]].source != "builtin"
    ]
    assert tables
    families = {model.family for model in REFERENCE.plan.study.models}
    for table in tables:
        names = [field.name for field in table.schema if field.type == "string"]
        values = {value for name in names for value in table[name].to_pylist() if value}
        assert all(re.fullmatch(r"[\w.-]{1,24}", value) for value in values - families)


def test_removing_the_text_changes_no_number(tmp_path):
    def by_parity(prompt_set, item):
        choices = item.choices or ["Red(ann)", item.example.answer]
        return choices[(int(item.example.id, 16) + prompt_set.swapped) % 2]

    prompt_sets = [*prompt_sets_of("connectives"), *prompt_sets_of("translation", ["raw"])]
    whole = items_table(tmp_path, prompt_sets, {"m": by_parity})
    write_table(without_text(read_table(tmp_path / "items.parquet")), tmp_path / "bare")
    bare = tabulate(read_items(tmp_path / "bare"), ClaimSettings(), {})
    for name, table in tabulate(whole, ClaimSettings(), {}).items():
        assert not table.empty or name.endswith(
            ("differences", "comparisons", "profile", "examples")
        )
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
    with pytest.raises(StudyError, match=r"not from reference\.yaml as it is"):
        REFERENCE.add(tmp_path)


def test_the_kept_scores_give_logic_and_mimicry():
    found = REFERENCE.tables["connectives"].query("condition == 'define_swapped'")
    scores = found.set_index(["task", "model"])[["logic", "mimicry"]].round()
    assert scores.loc["connectives_640", "smollm3-3b"].tolist() == [0, 61]
    assert scores.loc["connectives", "smollm3-3b-thinking"].tolist() == [61, 17]


def test_an_instruction_to_swap_breaks_the_format_more_than_it_exchanges():
    found = REFERENCE.tables["accuracy"].merge(
        REFERENCE.tables["swap"], on=["task", "model", "condition"]
    )
    prompt_sets = found.query("task == 'bank_definitions'").set_index(["condition", "model"])
    original, swapped, told = (
        prompt_sets.loc[name] for name in ("define_original", "define_swapped", "swap_prompt")
    )
    assert swapped.exchange_rate.tolist() == [0, 0]
    assert (swapped.format_adherence - told.format_adherence > told.exchange_rate + 20).all()
    assert told.looped["smollm3-3b"] > 25
    granite = original.loc["granite-3.3-2b"]
    assert granite.accuracy_committed <= granite.best_shallow
