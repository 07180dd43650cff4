"""Claims 4 and 6 are judged on the paper's contrast, and again with the options kept."""

import re

import pandas as pd
import pytest

from mimicry.analysis.display import Display
from mimicry.analysis.frames import write_csv
from mimicry.analysis.tabulate import tabulate
from mimicry.core.records import Card, Example, Pool
from mimicry.figures.canvas import FigureStyle
from mimicry.figures.summary import summary_figure
from mimicry.power.design import Design
from mimicry.power.effects import papers_truth
from mimicry.power.outlook import plan_text, task_outlook
from mimicry.report.page import render
from mimicry.report.provenance import provenance
from mimicry.report.viewer import Sample
from mimicry.settings import ClaimSettings
from mimicry.study.summary import summary
from simulation import as_items, design, studies, truth

CONFOUND = "off its list of options, which could explain its result"
both_claims = pytest.mark.parametrize("claim", [4, 6])


def replies(models=None, items=8, **accuracies):
    planted = truth(models or {"a": 7}, correct={"raw": 0.8, "chain_in": 0.8} | accuracies)
    return as_items(next(studies(planted, design(40, items), 1))).assign(names_option=True)


def tables_of(items):
    return tabulate(items, ClaimSettings(), {})


def row_of(items, claim):
    return tables_of(items)["claims"].set_index("claim").loc[claim]


@both_claims
@pytest.mark.parametrize(
    ("text", "premises", "verdicts", "differ"),
    [
        (0.3, 0.3, ("supported", "supported"), False),
        (0.3, 0.8, ("supported", "inconclusive"), True),
        (0.3, 0.99, ("supported", "contradicted"), True),
        (0.8, 0.3, ("inconclusive", "supported"), True),
        (0.8, 0.8, ("inconclusive", "inconclusive"), False),
    ],
)
def test_each_contrast_has_its_own_verdict(claim, text, premises, verdicts, differ):
    row = row_of(replies(text_in=text, premises_in=premises), claim)
    assert (row.verdict, row.controlled_verdict) == verdicts
    sign = -1 if claim == 4 else 1
    expected = [100 * sign * (0.8 - rate) for rate in (text, premises)]
    assert [row.estimate, row.controlled_estimate] == pytest.approx(expected, abs=8)
    words = row.both_contrasts
    assert ("get different verdicts" in words) == (verdicts[0] != verdicts[1])
    assert ("So the two contrasts differ" in words) == differ
    assert ("does not show the two contrasts to differ" in words) != differ
    assert (CONFOUND in words) == (verdicts[0] == "supported" != verdicts[1])
    gap = float(re.search(r"by ([-+][\d.]+) points", words)[1])
    assert gap == pytest.approx(sign * (row.estimate - row.controlled_estimate), abs=0.051)


@both_claims
def test_two_verdicts_that_differ_do_not_show_that_the_contrasts_do(claim):
    """The whole text costs 20 of 160 items, and the premises cost 14 others and win 4."""
    items = replies(items=4, text_in=1, premises_in=1)
    wrong = {"raw": range(1, 17, 4), "chain_in": range(1, 17, 4)}
    wrong |= {"text_in": [*range(1, 17, 4), *range(0, 160, 8)], "premises_in": range(2, 114, 8)}
    lost = [item in wrong[name] for item, name in zip(items.item, items.condition, strict=True)]
    row = row_of(items.assign(correct=1.0 - pd.Series(lost)), claim)
    assert (row.verdict, row.controlled_verdict) == ("supported", "inconclusive")
    assert row.controlled_low < 0 < row.controlled_high
    assert "supported on the paper's, and inconclusive with the options kept" in row.both_contrasts
    assert "does not show the two contrasts to differ" in row.both_contrasts


@both_claims
def test_a_controlled_contrast_that_did_not_run_leaves_the_papers_verdict_whole(claim):
    items = replies(text_in=0.3)
    row = row_of(items, claim)
    assert (row.verdict, row.scope) == ("supported", "small models only")
    assert row.controlled_verdict == "untested" and "`premises_in`" in row.controlled_to_settle
    assert "premises" not in row.evidence + row.to_settle
    assert CONFOUND in row.both_contrasts
    assert row_of(items.assign(names_option=False), claim).both_contrasts == ""


@both_claims
def test_the_controlled_contrast_never_stands_in_for_the_papers(claim):
    row = row_of(replies(premises_in=0.3), claim)
    assert (row.verdict, row.controlled_verdict) == ("untested", "supported")
    assert pd.isna(row.estimate)


def test_all_four_tests_are_corrected_together():
    items = replies(text_in=0.6, premises_in=0.7)
    four = tables_of(items)["claim_parts"].dropna(subset="estimate")
    two = tables_of(items[items.condition != "premises_in"])["claim_parts"]
    assert four.controlled.tolist() == [False, True, False, True]
    assert four.p_adjusted.min() == pytest.approx(2 * two.p_adjusted.min())


@both_claims
def test_contrasts_on_other_models_are_compared_on_those_that_they_share(claim):
    items = replies({"a": 7, "b": 7}, text_in=0.3, premises_in=0.3)
    items.loc[(items.model == "b") & (items.condition == "text_in"), "correct"] = 1.0
    row = row_of(items[(items.model == "a") | (items.condition != "premises_in")], claim)
    assert "do not rest on the same models" in row.both_contrasts
    assert "does not show the two contrasts to differ" in row.both_contrasts


@both_claims
def test_truncation_does_not_make_the_contrasts_differ(claim):
    items = replies(text_in=0.3, premises_in=0.8)
    cut = 1.0 * ((items.condition == "text_in") & (items.correct == 0))
    words = row_of(items.assign(truncated=cut, unanswered=cut), claim).both_contrasts
    assert "truncated replies could explain that" in words and "contrasts differ" not in words


def shown(items, folder):
    tables = tables_of(items)
    for name, table in tables.items():
        write_csv(table, folder / f"tables/{name}.csv")
    record, viewer = provenance([], {"study": "s"}), Sample(0, 0, {}, {}, [])
    page = render(folder / "tables", {}, record, viewer, Display())
    terminal = " ".join(summary(folder, Display()).split())
    return page, terminal, summary_figure(tables["claim_parts"], FigureStyle())


def test_both_verdicts_are_shown_wherever_the_claim_is(tmp_path):
    page, terminal, drawing = shown(replies(text_in=0.3, premises_in=0.8), tmp_path)
    assert terminal.count("SUPPORTED on t (inconclusive with the options kept).") == 2
    assert "2 are supported" in terminal
    assert page.count('<p class="contrasts">') == 2
    for claim in (4, 6):
        assert f"Claim {claim} with the options kept, on t: inconclusive" in page
    labels = [text.get_text() for text in drawing.figure.axes[0].get_yticklabels()][1:]
    assert [(label[0], "†" in label) for label in labels] == [
        *(("4", False), ("4", True), ("6", False), ("6", True))
    ]
    assert "A dagger marks" in drawing.caption and "untested on" not in drawing.caption


@pytest.mark.parametrize(
    ("accuracies", "line"),
    [
        ({"text_in": 0.8, "premises_in": 0.3}, "INCONCLUSIVE on t (supported with the options"),
        ({"text_in": 0.8, "premises_in": 0.8}, "(inconclusive with the options kept)"),
        ({"text_in": 0.3}, "SUPPORTED on t (untested with the options kept)"),
    ],
)
def test_the_terminal_gives_the_controlled_verdict_whatever_the_papers(tmp_path, accuracies, line):
    _, terminal, drawing = shown(replies(**accuracies), tmp_path)
    assert terminal.count(line) == 2
    assert ("It is untested on t." in drawing.caption) == ("premises_in" not in accuracies)


@pytest.mark.parametrize("names_option", [True, False])
def test_the_confound_is_named_only_where_our_prompts_have_it(tmp_path, monkeypatch, names_option):
    monkeypatch.setattr("mimicry.study.summary.SCREEN", 0)  # The terminal leaves out every detail.
    page, terminal, drawing = shown(
        replies(text_in=0.3).assign(names_option=names_option), tmp_path
    )
    for words in (page, terminal, drawing.caption):
        assert ("lower accuracy. That is so on t." in words) == names_option
        assert ("off its list" in words) == names_option
    inline = re.findall(r'<p class="contrasts">.*</p>', page)
    assert [CONFOUND in line for line in inline] == [True, True] * names_option


@both_claims
def test_the_domain_does_not_make_the_contrasts_differ(claim):
    items = replies(text_in=0.6, text_out=0.1, premises_in=0.6)
    means, words = (
        100 * items.groupby("condition").correct.mean(),
        row_of(items, claim).both_contrasts,
    )
    gap = float(re.search(r"both in-domain, changed accuracy by ([-+][\d.]+)", words)[1])
    assert gap == pytest.approx(means.premises_in - means.text_in, abs=0.051)
    assert "does not show the two contrasts to differ" in words


def test_a_gap_to_out_of_domain_text_says_so():
    words = row_of(replies(text_out=0.1, premises_in=0.6), 4).both_contrasts
    assert "perhaps only because the text was out-of-domain" in words


@pytest.mark.parametrize(("kind", "flagged"), [("reading", {6, 7}), ("entailment", set())])
def test_a_value_of_the_papers_that_includes_a_likely_typing_error_says_so(kind, flagged):
    tables = tables_of(replies(text_in=0.3, chain_out=0.8).assign(kind=kind))
    claims, parts = tables["claims"], tables["claim_parts"]
    assert set(claims.claim[claims.caveats.str.contains("typing errors")]) == flagged
    assert set(parts.claim[parts.paper_suspect]) == flagged
    assert ("typing error" in summary_figure(parts, FigureStyle()).caption) == bool(flagged)


def plan(*conditions):
    pool = Pool([Example((f"fact {n}",), "a") for n in range(320)], [], Card("", "", "", ""))
    columns = truth({"a": 13}, correct=dict.fromkeys(conditions, 0)).columns
    assumed = papers_truth("entailment", {"a": 13}, columns, 14)
    return plan_text([task_outlook("t", pool, Design.of(pool, 40, 8), assumed, ClaimSettings())])


def test_the_plan_has_both_contrasts():
    both = plan("raw", "text_in", "premises_in", "chain_in")
    assert re.findall(r"(\d)\. With the options kept", both) == ["4", "6"]
    assert "will not test" not in both
    papers = plan("raw", "text_in", "chain_in")
    assert re.findall(r"(?m)^ +(\d)\. ", papers) == ["4", "6"]
    assert "will not test with the options kept: 4, 6." in papers
