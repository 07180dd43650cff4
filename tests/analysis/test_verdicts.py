"""Simulated studies with planted effects get the verdicts, scopes and advice that they should."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from calibration import smollm2, weak_models
from mimicry.analysis.claims.comparisons import comparisons_table
from mimicry.analysis.claims.evidence import judge_claims, verdict_of
from mimicry.analysis.claims.paper import CLAIMS
from mimicry.analysis.claims.published import paper_difference
from mimicry.analysis.claims.verdicts import verdict_tables
from mimicry.analysis.stats.grid import grids
from mimicry.analysis.tables.accuracy import accuracy_table
from mimicry.analysis.tabulate import tabulate
from mimicry.core.errors import StudyError
from mimicry.settings import ClaimSettings, Comparison
from simulation import as_items, design, studies, truth

BOTH, SMALL = {"small": 7, "large": 70}, {"small": 7}
TEXT = ("text_in", "text_out")
FLAT = dict.fromkeys(
    ("none", "raw", "text_in", "text_out", "chain_in", "chain_out", "pattern_random"), 0.7
)


def sampled(planted, draws=40, items=8, pool=None):
    return as_items(next(studies(planted, design(draws, items, pool), 1)))


def study(models=BOTH, draws=40, items=8, **accuracies):
    return sampled(truth(models, (4, 8), correct=FLAT | accuracies), draws, items)


def tables(items, **settings):
    return verdict_tables(grids(items), ClaimSettings(**settings), {})


def verdicts(items, **settings):
    return tables(items, **settings)["claims"].set_index("claim")


def cut_off(items, where, unanswered=1.0):
    return items.assign(truncated=1.0 * where, unanswered=unanswered * where)


def test_planted_effects_get_the_right_verdicts():
    text = (0.3, 0.7)
    items = study(BOTH, 200, 20, none=(0.5, 0.2), text_in=text, text_out=text, chain_out=(0.4, 0.7))
    claims = verdicts(items)
    assert claims.verdict[[1, 2, 3, 4, 5, 6]].tolist() == ["supported"] * 6
    assert claims.verdict[7] == "contradicted"
    assert (claims.p_adjusted[:7] < 0.05).all()
    assert claims.loc[4, ["scope", "caveats", "to_settle"]].tolist() == [
        "small and large models",
        "",
        "",
    ]


def test_the_tables_say_what_the_simulation_counts():
    grid = next(studies(smollm2(), design(20, 4, 55), 1))
    parts = tables(as_items(grid))["claim_parts"]
    found = judge_claims(grid, ClaimSettings()).values()
    assert parts.verdict.tolist() == [verdict_of(finding) for finding in found]
    assert parts.p_adjusted.dropna().tolist() == pytest.approx(
        [finding.p_adjusted for finding in found if verdict_of(finding) != "untested"]
    )


def test_another_task_changes_no_verdict():
    items = sampled(smollm2(), 10)
    more = tables(pd.concat([items, items.assign(task="other")]))["claims"]
    pd.testing.assert_frame_equal(more[:12], tables(items)["claims"])


def test_two_items_give_no_verdict():
    claims = verdicts(study(draws=1, items=2, none=0, raw=1))
    assert set(claims.verdict) == {"inconclusive", "untested"}


@pytest.mark.parametrize(("draws", "items"), [(1, 400), (10, 96), (19, 17)])
def test_an_unsafe_design_gives_no_verdict_and_says_what_it_needs(draws, items):
    found = tabulate(study(SMALL, draws, items, none=0.1), ClaimSettings(), {})
    claim = found["claims"].iloc[0]
    assert (claim.verdict, claim.p_adjusted < 0.001) == ("inconclusive", True)
    assert "at least 20 draws" in claim.to_settle and "draw" in claim.evidence
    assert not found["differences"].significant.any()


def test_a_study_of_small_models_is_judged_on_what_it_tested():
    items = study({"a": 0.1, "b": 1}, text_in=0.3, text_out=0.3, chain_out=0.3)
    claims = verdicts(items)
    assert claims.verdict[[3, 4, 7]].tolist() == ["untested", "supported", "contradicted"]
    assert claims.scope[[3, 4, 7]].tolist() == ["", "small models only", "small models only"]
    assert "on a model over 14B" in claims.to_settle[3]
    assert "Run `define_swapped` on a model of up to 14B" in claims.to_settle[10]
    assert "under the paper's 7B" in claims.caveats[1]
    assert verdicts(items, small_up_to=0.5).verdict[3] != "untested"
    assert claims.to_settle[claims.verdict.isin(["untested", "inconclusive"])].all()


def test_a_study_of_large_models_shows_the_numbers_of_the_part_that_it_tested():
    row = verdicts(study({"large": 70}, text_in=0.3, text_out=0.3)).loc[4]
    assert (row.verdict, row.scope) == ("contradicted", "large models only")
    assert (row.estimate, row.paper) == (pytest.approx(-40, abs=6), pytest.approx(-1.5, abs=0.1))


@pytest.mark.parametrize(("copying", "verdict"), [(0.95, "inconclusive"), (0.05, "contradicted")])
def test_marker_copying_alone_does_not_support_claim_8(copying, verdict):
    at_floor = dict.fromkeys(FLAT, 0.1)
    planted = truth(SMALL, correct=at_floor, markers_copied={"pattern_random": copying})
    claims = verdicts(sampled(planted))
    assert (claims.verdict[8], claims.scope[8]) == (
        verdict,
        "marker copying only; small models only",
    )
    assert "clearly above chance" in claims.to_settle[8]
    assert claims.verdict[[1, 5, 6]].tolist() == ["untested"] * 3


def test_the_draws_that_are_advised_settle_the_claim():
    planted = truth(SMALL, correct={"none": 0.55, "raw": 0.6, "text_in": 0.6, "text_out": 0.6})
    first = next(
        row
        for grid in studies(planted, design(20, 8), 60)
        if 4.4 < (row := verdicts(as_items(grid)).loc[1]).estimate < 5.6
    )
    more = int(re.search(r"about (\d+) more draws", first.to_settle)[1])
    larger = studies(planted, design(20 + more, 8), 100)
    part = CLAIMS[1].parts[0]
    found = [judge_claims(grid, ClaimSettings())[part].verdict for grid in larger]
    assert 60 <= found.count("supported") <= 97


def rises_by_draw(rises, falls=(), models="a"):
    """Claim 1, if `raw` turns so many of each draw's items right, or wrong for model a alone."""
    replies = study(dict.fromkeys(models, 7), len(rises) + len(falls), 4).query("shots < 8")
    replies = replies[replies.condition.isin(["none", "raw"])]
    change = np.array([*rises, *(-fall for fall in falls)])[pd.factorize(replies.seed)[0]]
    moves = replies.groupby(["model", "condition", "seed"]).cumcount() < abs(change)
    moves &= (change > 0) | (replies.model == "a")
    wrong = moves & ((replies.condition == "none") == (change > 0))
    return verdicts(replies.assign(correct=1.0 - wrong)).loc[1]


def test_a_claim_whose_interval_looks_settled_says_why_it_is_not():
    skewed = rises_by_draw([1] * 19, [4])
    assert skewed.verdict == "inconclusive" and skewed.low > 0
    assert "skewed" in skewed.evidence
    assert int(re.search(r"about (\d+) more draw", skewed.to_settle)[1]) > 5
    few = rises_by_draw([1] * 40, [1] * 36, models="abc")
    assert few.verdict == "inconclusive" and few.low > 0
    assert "sign test" in few.evidence
    assert "because" not in rises_by_draw([1] * 11, [1] * 9).evidence
    assert rises_by_draw([1, 2] * 10).evidence.endswith("the data rule out anything else.")


def test_advice_says_when_the_items_have_run_out():
    planted = truth(
        SMALL, correct={"raw": 0.6}, exchanged={"define_original": 0, "define_swapped": 0}
    )
    assert "with new items in each" in verdicts(sampled(planted, pool=100)).to_settle[10]


def test_models_at_the_floor_do_not_dilute_claim_1():
    rates = [{"none": 0.1, "raw": 0.6}, {"none": 0.05, "raw": 0.05}, {"none": 0.05, "raw": 0.05}]
    row = verdicts(sampled(weak_models(rates))).loc[1]
    assert (row.estimate, row.models) == (pytest.approx(50, abs=7), "0")
    assert "at the floor with and without demonstrations: 1, 2." in row.caveats


def test_the_floor_is_judged_by_the_bounds_in_accuracy_csv():
    rates = [{"none": none, "raw": 0.02} for none in np.linspace(0.1, 0.3, 12)]
    items = sampled(weak_models(rates), 5, 16, 55)
    highest = accuracy_table(items, {}).groupby("model").high.max()
    assert 0 < (highest < 30).sum() < 12
    assert set(verdicts(items).models[1].split()) == set(highest.index[highest >= 30])


def test_a_model_that_demonstrations_ruin_is_not_at_the_floor():
    row = verdicts(sampled(weak_models([{"none": 0.6, "raw": 0.05}]))).loc[1]
    assert row.verdict == "contradicted"


def test_a_model_that_is_hardly_ever_right_does_not_beat_a_chance_of_zero():
    assert verdicts(study(raw=0.02).assign(chance=0)).verdict[5] == "untested"


def test_each_model_is_judged_alone_and_the_config_names_those_that_are_pooled():
    found = tables(study(none=(0.3, 0.95)), models=["large", "absent"])
    alone = found["claims_by_model"].set_index(["model", "claim"]).verdict
    assert (alone["small", 1], alone["large", 1]) == ("supported", "contradicted")
    pooled = found["claims"].iloc[0]
    assert (pooled.verdict, pooled.models) == ("contradicted", "large")
    assert "not run here: absent." in pooled.caveats


@pytest.mark.parametrize("share", [1, 0.8, 0.6])
def test_items_on_which_no_model_moves_do_not_count_in_the_sign_test(share):
    """One model never moves. The other gains on 15 items, and has scores on a share of the 80."""
    items = study({"still": 7, "gains": 7}, 20, 4).query("condition in ('none', 'raw')")
    place, gains = pd.factorize(items.item)[0], items.model == "gains"
    items = items.assign(correct=1.0 - (gains & (items.condition == "none") & (place % 3 == 0)))
    items.loc[place >= 45, "correct"] = 1.0
    (grid,) = grids(items[~gains | (place < 80 * share)])
    finding = judge_claims(grid, ClaimSettings())[CLAIMS[1].parts[0]]
    estimate = finding.evidence.estimate
    assert estimate.mean == pytest.approx(15 / (80 * share) / 2)
    assert (estimate.rises, estimate.falls, finding.verdict) == (15, 0, "supported")


def test_models_are_compared_at_the_same_shots():
    items = study(none=0.2)
    items.loc[(items.model == "small") & (items.shots == 4), "correct"] = 0
    claims = verdicts(items[(items.model == "small") | (items.shots != 4)])
    assert abs(claims.estimate[3]) < 10


def test_the_papers_own_differences():
    def paper(claim, part=0):
        return paper_difference("entailment", CLAIMS[claim].parts[part])

    assert paper(3) == pytest.approx(10.2 - 7.6, abs=0.1)
    assert paper(4) == pytest.approx((-23.8 - 20.4) / 2, abs=0.1)
    assert (paper(7), paper(7, 1)) == pytest.approx((10.0, -1.8), abs=0.1)


def test_a_repeated_score_is_refused():
    with pytest.raises(StudyError, match="two scores for one item"):
        grids(pd.concat([study()] * 2))


@pytest.mark.parametrize(
    ("claim", "condition", "score", "verdict"),
    [
        (1, "none", "correct", "supported"),
        (4, "text_in", "correct", "supported"),
        (7, "chain_out", "correct", "contradicted"),
        (9, "none", "format_kept", "supported"),
        (10, "define_swapped", "modified", "supported"),
    ],
)
def test_a_verdict_that_truncation_could_explain_is_withheld(claim, condition, score, verdict):
    planted = truth(
        SMALL,
        correct=FLAT | {"none": 0.2, "text_in": 0.2, "chain_out": 0.2},
        format_kept={"none": 0.1, "raw": 0.9},
        exchanged={"define_original": 0, "define_swapped": 0},
    )
    items = sampled(planted, 80, 10)
    items.loc[items.condition == "define_swapped", "connective_kept"] = 0  # It wrote none.
    assert verdicts(items).verdict[claim] == verdict
    row = verdicts(cut_off(items, (items.condition == condition) & (items[score] == 0))).loc[claim]
    assert (row.verdict, row.withheld, row.p_adjusted < 0.05) == ("inconclusive", True, True)
    assert "withheld, because replies that ran out of tokens could explain" in row.evidence
    assert "`max_new_tokens`" in row.to_settle
    assert f"`budgets: {{{condition}: N}}`" in row.to_settle


def test_an_effect_that_is_all_truncation_gets_no_verdict():
    flat = truth(SMALL, correct={"none": 0.7, "raw": 0.7})
    found = []
    for grid in studies(flat, design(40, 8), 60):
        cut = np.zeros_like(grid["correct"])
        cut[::2, 0] = grid["correct"][::2, 0]  # Half of the replies that would have been right.
        scores = {"correct": grid["correct"] - cut, "truncated": cut, "unanswered": cut}
        found.append(
            judge_claims(replace(grid, scores=scores), ClaimSettings())[CLAIMS[1].parts[0]]
        )
    assert all(finding.p_adjusted < 0.05 for finding in found)
    assert sum(not finding.withheld for finding in found) <= 4


def test_truncation_that_cannot_explain_a_verdict_leaves_it_standing():
    items = study(SMALL, none=0.2)
    wrong_under = {name: (items.condition == name) & (items.correct == 0) for name in FLAT}
    for harmless in (
        cut_off(items, wrong_under["raw"]),  # It works against the claim.
        cut_off(items, wrong_under["none"] & (items.seed < 4)),  # There is too little of it.
        cut_off(items, wrong_under["none"], unanswered=0.0).assign(answer_line_ended=1.0),
    ):
        assert verdicts(harmless).verdict[1] == "supported"


def test_an_answer_read_from_unfinished_prose_is_no_outcome():
    items = study(SMALL, none=0.2)
    cut = cut_off(items, (items.condition == "none") & (items.correct == 0), unanswered=0.0)
    assert verdicts(cut.assign(answer_line_ended=0.0)).withheld[1]


def test_a_model_whose_replies_are_all_cut_off_is_not_called_weak():
    items = study(SMALL).assign(correct=0.0)
    assert "max_new_tokens" not in verdicts(items).to_settle[1]
    claims = verdicts(cut_off(items, items.correct == 0)).loc[[1, 4]]
    assert claims.evidence.str.contains("ran out of tokens").all()
    assert claims.to_settle.str.contains("Raise `max_new_tokens` for small").all()


def test_a_reply_that_had_shown_its_form_before_the_cut_withholds_nothing():
    planted = truth(
        SMALL,
        correct=FLAT,
        format_kept={"none": 0.1, "raw": 0.9},
        markers_copied={"pattern_random": 0.9},
        exchanged={"define_original": 0, "define_swapped": 0},
    )
    items = sampled(planted, 80, 10).assign(truncated=1.0)
    items.loc[items.condition == "define_swapped", "connective_kept"] = 0  # It wrote none.
    unknown = tables(items)["claim_parts"].set_index("part").withheld
    assert unknown[unknown].index.tolist() == [
        "format adherence, raw minus none",
        "exchange rate, define_swapped",
    ]
    shown = items.assign(format_broken=1 - items.format_kept, connective_kept=1 - items.modified)
    assert verdicts(shown).verdict[[9, 10]].tolist() == ["supported"] * 2


@pytest.mark.parametrize("shots", [4, 8])
def test_truncation_on_either_side_can_explain_a_likeness(shots):
    items = study(SMALL, 200, 20)
    assert verdicts(items).verdict[2] == "supported"
    claims = verdicts(cut_off(items, (items.shots == shots) & (items.correct == 0)))
    assert "withheld" in claims.evidence[2]


def test_a_result_that_could_have_ended_on_either_side_of_its_band_is_withheld():
    """Claim 2 would be contradicted if they had all ended right, and also if all wrong."""
    items = study(SMALL, raw=0.5)
    eight = items.shots == 8
    items.loc[eight, "correct"] = 0.0
    assert verdicts(items).verdict[2] == "contradicted"
    assert verdicts(cut_off(items, eight)).withheld[2]


def test_other_models_do_not_hide_one_that_runs_out_of_tokens():
    items = study(dict.fromkeys("abcdef", 7))
    assert "ran out of tokens" in verdicts(cut_off(items, items.model == "a", 0.0)).caveats[1]


def test_verdicts_rest_on_the_named_measure_and_say_when_the_other_disagrees():
    items = sampled(
        truth(
            SMALL,
            correct={"none": 0.2, "raw": 0.7},
            correct_committed={"none": 0.95, "raw": 0.7},
            format_kept={"none": 0.2, "raw": 0.9},
        )
    )
    written, committed = verdicts(items), verdicts(items, measure="accuracy_committed")
    assert (written.verdict[1], committed.verdict[1]) == ("supported", "contradicted")
    assert (written.measure[1], committed.measure[1]) == ("accuracy", "accuracy_committed")
    assert "by committed answers it is contradicted." in written.caveats[1]
    assert "by answers as written it is supported." in committed.caveats[1]
    assert "disagrees" not in written.caveats[9]
    assert "disagrees" not in verdicts(items.assign(correct_committed=items.correct)).caveats[1]


def test_a_model_without_the_named_measure_is_left_out_by_name():
    items = study(none=(0.2, 0.99))
    items["correct_committed"] = items.correct.where((items.model == "small") & (items.seed > 0))
    claims = verdicts(items, measure="accuracy_committed")
    assert (claims.estimate[1], claims.models[1]) == (pytest.approx(50, abs=7), "small")
    assert "no committed answer was recorded: large." in claims.caveats[1]
    assert "no committed answer: 16 of the replies" in claims.caveats[1]
    assert claims.verdict[3] == "untested"
    assert "`follow_up: true`" in claims.to_settle[3]


def test_a_task_with_no_options_is_judged_as_written():
    items = study(none=(0.2, 0.2)).assign(chance=0.0, correct_committed=float("nan"))
    claims = verdicts(items, measure="accuracy_committed")
    assert (claims.verdict[1], claims.measure[1]) == ("supported", "accuracy")


def test_a_users_comparisons_are_a_family_of_their_own():
    items = study(text_in=(0.4, 0.7), none=0.3, **{"chain_in@8": 0.2})
    lower = Comparison(
        name="text", task="t", condition="text_in", expect="lower", models=("small",)
    )
    mine = [
        lower,
        Comparison(name="shots", task="t", condition="none", expect="higher", minus="raw", shots=4),
        Comparison(
            name="chain", task="t", condition="chain_in", expect="lower", minus="text_in", shots=8
        ),
        lower.model_copy(update={"task": "not run"}),
    ]
    table, alone = (
        comparisons_table(grids(items), c, ClaimSettings(), {}) for c in (mine, [lower])
    )
    assert table.verdict.tolist() == ["supported", "contradicted", "supported", "untested"]
    assert table.estimate[:3].tolist() == pytest.approx([-30, -40, -35], abs=6)
    assert table.scope[0] == "small models only"
    assert 1 <= round(table.p_adjusted[0] / alone.p_adjusted[0], 6) <= 3
    assert table.low[0] < alone.low[0]


def test_a_comparison_is_of_the_conditions_that_it_names():
    """Claim 6 also sets `chain_in` against `premises_in`, but the user did not ask to."""
    items = study(SMALL, text_in=0.2, premises_in=0.7).assign(names_option=True)
    asked = Comparison(name="a", task="t", condition="chain_in", minus="text_in", expect="higher")
    (estimate,) = comparisons_table(grids(items), [asked], ClaimSettings(), {}).estimate
    assert estimate == pytest.approx(50, abs=8)


def test_a_comparison_names_its_models_that_did_not_run():
    whole = Comparison(name="a", task="t", condition="text_in", expect="lower", models=("small",))
    asked = [whole, whole.model_copy(update={"models": ("small", "late")})]
    table = comparisons_table(grids(study(text_in=0.4)), asked, ClaimSettings(), {})
    assert table.caveats.fillna("").str.contains("not run here: late.").tolist() == [False, True]


def asking(items, **keys):
    asked = Comparison(**{"name": "a", "task": "t", "condition": TEXT, "expect": "lower"} | keys)
    return comparisons_table(grids(items), [asked], ClaimSettings(), {}).iloc[0]


def test_a_comparison_of_several_conditions_is_of_their_mean():
    items = study(SMALL, text_in=0.2, text_out=0.6)
    means = 100 * items.groupby("condition").correct.mean()
    row = asking(items)
    assert row.estimate == pytest.approx(means[list(TEXT)].mean() - means["raw"])
    assert (row.verdict, row.condition) == ("supported", "text_in text_out")
    assert row.statement.startswith("Using `text_in` or `text_out` in place of `raw`, on average,")


@pytest.mark.parametrize("shots", [(4, 8), (8,)])
def test_a_model_that_lacks_one_of_the_averaged_conditions_is_left_out(shots):
    items = study(text_in=0.2)
    gap = (items.model == "large") & (items.condition == "text_out") & items.shots.isin(shots)
    row, alone = asking(items[~gap]), asking(items[~gap], models="large")
    assert (row.models, row.estimate) == ("small", asking(items, models="small").estimate)
    assert "did not all run at the same numbers of shots: large." in row.caveats
    assert alone.verdict == "untested"
    assert asking(items[~gap], shots=4).models == ("small" if 4 in shots else "small large")


def test_an_effect_in_one_model_is_compared_with_the_effect_in_another():
    """The large model is better under every condition, which is no difference in the effect."""
    sides = {"models": "large", "minus_models": "small", "expect": "higher"}
    items = study(raw=(0.6, 0.9), text_in=(0.2, 0.8), text_out=(0.4, 0.8))
    large, small = (asking(items, models=model).estimate for model in ("large", "small"))
    row = asking(items, **sides)
    assert (row.verdict, row.minus_models) == ("supported", "small")
    assert row.estimate == pytest.approx(large - small) == pytest.approx(20, abs=6)
    assert row.statement.endswith("lowers accuracy less, or raises it more, in large than in small")
    assert row.effect.startswith(
        f"It changed accuracy by {large:+.1f} points in large, and by {small:+.1f} in small. "
        f"The first minus the second is {large - small:+.1f} points"
    )
    assert asking(items, models="small", minus_models="large").verdict == "supported"
    level = study(raw=(0.6, 0.9), text_in=(0.3, 0.6), text_out=(0.3, 0.6))
    assert asking(level, **sides).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("expect", "statement", "needs"),
    [
        ("lower", "accuracy more, or raises it less, in large than", "a difference below 0,"),
        ("same", "alike in large and in small, to within 5 points", "under 5 points either way"),
        ("no_worse", "costs large at most 5 points more of accuracy", "a difference above -5,"),
    ],
)
def test_each_expectation_of_a_difference_between_models_is_worded(expect, statement, needs):
    row = asking(study(), models="large", minus_models="small", expect=expect)
    assert statement in row.statement
    assert needs in row.evidence


def test_an_effect_of_the_shots_does_not_pass_for_one_of_the_models_or_conditions():
    items = study(**{"text_in@4": 0.3, "text_out@4": 0.3})
    sides = {"models": "large", "minus_models": "small", "expect": "higher"}
    uneven = items[(items.model == "large") | (items.shots != 8)]
    assert "ran different numbers of shots" in asking(uneven, **sides).why
    assert asking(uneven, **sides, shots=4).verdict == "inconclusive"
    assert asking(items[(items.condition != "raw") | (items.shots != 8)]).verdict == "untested"
    assert asking(uneven, **sides, condition="none").verdict == "untested"


def test_models_that_share_no_items_are_not_compared():
    items = study(text_in=0.3)
    apart = items[(items.model == "large") == (items.seed < 20)]
    assert "no item has a score on both" in asking(apart, models="large", minus_models="small").why
    assert verdicts(apart).verdict[3] == "untested"


def test_equal_effects_seldom_differ_at_the_size_of_the_reference_study():
    accuracies = {"raw": (0.6, 0.8), "text_in": (0.3, 0.5), "text_out": (0.4, 0.6)}
    asked = Comparison(
        name="a", task="t", condition=TEXT, models="large", minus_models="small", expect="higher"
    )
    found = [
        comparisons_table([grid], [asked], ClaimSettings(), {}).verdict[0]
        for grid in studies(truth(BOTH, (4,), correct=accuracies), design(20, 4), 300)
    ]
    assert found.count("inconclusive") >= 0.93 * len(found)


def test_cut_off_replies_of_the_subtracted_model_withhold_the_verdict():
    items = study(text_in=(0.3, 0.7), text_out=(0.3, 0.7))
    failed = (items.model == "small") & items.condition.isin(TEXT) & (items.correct == 0)
    sides = {"models": "large", "minus_models": "small", "expect": "higher"}
    assert asking(items, **sides).verdict == "supported"
    assert asking(cut_off(items, failed), **sides).withheld


@pytest.mark.parametrize("key", ["models", "minus_models"])
def test_a_difference_between_models_is_untested_if_one_side_did_not_run(key):
    sides = {"models": "large", "minus_models": "small"} | {key: "late"}
    row = asking(study(text_in=0.2), **sides)
    assert row.verdict == "untested"
    assert f"none of its `{key}` ran" in row.why


def swapping(before, after, models=SMALL, condition="define_swapped"):
    """`before` and `after` give, from a random value for each reply, whether it is modified."""
    planted = truth(models, (4,), correct=dict.fromkeys(("define_original", condition), 0.5))
    items = sampled(planted, 80, 16)
    own, fresh = items.item / items.item.max(), np.random.default_rng(1).random(len(items))
    is_control = items.condition == "define_original"
    modified = np.where(is_control, before(own, fresh), after(own, fresh)).astype(float)
    return items.assign(modified=modified, connective_kept=1 - modified)


def habit(own, fresh):
    return own < 0.4


def slips(rate):
    return lambda own, fresh: fresh < rate


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (slips(0), slips(0), "supported"),
        (habit, habit, "supported"),
        (slips(0), habit, "contradicted"),
        (habit, lambda own, fresh: own < 0.7, "contradicted"),
        (slips(0.05), slips(0.05), "untested"),
        (slips(0.5), slips(0.5), "untested"),
        (slips(0.05), slips(0.4), "contradicted"),
    ],
)
def test_claim_10_counts_no_habit_and_no_slip(before, after, verdict):
    claim = verdicts(swapping(before, after)).loc[10]
    assert claim.verdict == verdict


def test_a_large_models_slips_do_not_support_claim_11():
    for before, verdict in ((0, "supported"), (0.45, "untested")):
        items = swapping(slips(before), slips(0.45), {"large": 70}, "swap_example")
        assert verdicts(items).verdict[11] == verdict


@pytest.mark.parametrize(
    ("exchanges", "valid", "verdict"),
    [
        (0.5, lambda items: items.modified == 0, "supported"),
        (0.5, lambda items: items.modified == 1, "contradicted"),
        (0.5, lambda items: items.modified < 0, "inconclusive"),  # None of either sort is valid.
        (0.01, lambda items: items.modified == 0, "untested"),
    ],
)
def test_claim_12_sets_exchanged_chains_beside_the_others(exchanges, valid, verdict):
    items = swapping(slips(0), slips(exchanges))
    items = items.assign(steps_valid=1, steps_invalid=1.0 - valid(items))
    assert verdicts(items).verdict[12] == verdict


def test_wrong_answers_do_not_support_claim_12():
    """Exchanged chains are more often wrong, and a wrong one is invalid, exchanged or not."""
    items = swapping(slips(0), slips(0.5))
    right = np.random.default_rng(1).random(len(items)) < 0.8 - 0.6 * items.modified
    items = items.assign(correct=1.0 * right, steps_valid=1, steps_invalid=1.0 - right)
    claim = verdicts(items).loc[12]
    assert (claim.verdict, claim.estimate) == ("inconclusive", 0)
