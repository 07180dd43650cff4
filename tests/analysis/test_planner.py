import re

import numpy as np
import pytest

from calibration import PAPER_MODELS, papers_table
from mimicry.analysis.claims.comparisons import comparisons_table
from mimicry.analysis.claims.published import published_grid
from mimicry.analysis.stats.grid import Column
from mimicry.analysis.tables.differences import difference_rows
from mimicry.core.records import Card, Example, Pool
from mimicry.power.chances import comparison_weights, smallest_difference, smallest_margin
from mimicry.power.design import Design
from mimicry.power.effects import papers_truth
from mimicry.power.outlook import plan_text, task_outlook
from mimicry.settings import ClaimSettings, Comparison
from simulation import design, studies, truth


def outlook(draws, items, size=195, kind="entailment", cells=((0, "none"), (4, "raw"))):
    pool = Pool([Example((f"fact {n}",), "a") for n in range(size)], [], Card("", "", "", ""))
    planted = papers_truth(kind, {"m": 1}, [Column("m", *cell) for cell in cells], 14)
    sampling = Design.of(pool, draws, items)
    return plan_text([task_outlook("mine", pool, sampling, planted, ClaimSettings())])


def test_the_smallest_difference_is_found_four_times_in_five():
    sampling = design(40, 8, 195)
    difference = smallest_difference(sampling.units(sampling.deal(np.random.default_rng(0))), 1)
    planted = truth(
        {"m": 1}, correct={"raw": 0.6 + difference / 2, "text_in": 0.6 - difference / 2}
    )
    rows = [
        row for s in studies(planted, sampling, 400) for row in difference_rows(s, "m", "accuracy")
    ]
    assert np.mean([row["significant"] for row in rows]) == pytest.approx(0.8, abs=0.07)


TWO_SIZES = {"small": 1, "large": 70}
BETWEEN = {"models": "large", "minus_models": "small"}


def comparison(**keys):
    usual = {"name": "mine", "task": "t", "condition": ["text_in", "text_out"], "expect": "lower"}
    return Comparison(**usual | keys)


def text_costs(small, large):
    replaced = (0.6 - small / 2, 0.6 - large / 2)
    rates = {"raw": (0.6 + small / 2, 0.6 + large / 2), "text_in": replaced, "text_out": replaced}
    return truth(TWO_SIZES, correct=rates)


def share_supported(asked, planted, sampling, settings):
    verdicts = [
        comparisons_table([study], [asked], settings, {}).verdict[0]
        for study in studies(planted, sampling, 300)
    ]
    return verdicts.count("supported") / 300


@pytest.mark.parametrize("keys", [{}, {"models": "large"}, BETWEEN])
def test_a_comparisons_smallest_difference_is_found_four_times_in_five(keys):
    asked, sampling = comparison(**keys), design(40, 4, 195)
    units = sampling.units(sampling.deal(np.random.default_rng(0)))
    difference = smallest_difference(units, 1, comparison_weights(asked, text_costs(0, 0)))
    planted = text_costs(0 if asked.minus_models else difference, difference)
    assert share_supported(asked, planted, sampling, ClaimSettings()) == pytest.approx(
        0.8, abs=0.07
    )


@pytest.mark.parametrize(
    ("expect", "smallest"), [("same", smallest_margin), ("no_worse", smallest_difference)]
)
def test_the_smallest_margin_is_met_four_times_in_five_with_no_true_difference(expect, smallest):
    asked, sampling, planted = comparison(expect=expect), design(40, 4, 195), text_costs(0, 0)
    units = sampling.units(sampling.deal(np.random.default_rng(0)))
    settings = ClaimSettings(margin=100 * smallest(units, 1, comparison_weights(asked, planted)))
    assert share_supported(asked, planted, sampling, settings) == pytest.approx(0.8, abs=0.07)


@pytest.mark.parametrize(("items", "label", "asked"), [(4, "20 x 4", 80), (None, "20 x 4-5", 87)])
def test_draws_that_do_not_run_take_their_items_with_them(items, label, asked):
    whole = Design(40, items, np.arange(175))
    part = whole.only(range(20))
    assert (part.label, len(set(part.deal(np.random.default_rng(0))))) == (label, asked)
    assert whole.only(range(40)).sizes == whole.sizes


def test_the_plan_has_a_row_for_each_comparison_on_the_task():
    pool = Pool([Example((f"fact {n}",), "a") for n in range(195)], [], Card("", "", "", ""))

    def figures(*asked):
        task = task_outlook(
            "t", pool, Design.of(pool, 40, 4), text_costs(0, 0), ClaimSettings(), asked
        )
        return dict(re.findall(r"  - (\S.*?)  +(\d+|untested)", plan_text([task])))

    alone = comparison(name="alone", models="large")
    found = figures(
        comparison(name="pooled"),
        alone,
        comparison(name="between", **BETWEEN),
        comparison(name="equal", expect="same"),
        comparison(name="absent", condition="chain_in"),
        comparison(name="elsewhere", task="other"),
    )
    assert int(found["pooled"]) < int(found["alone"]) < int(found["between"])
    assert int(found["pooled"]) < int(found["equal (smallest margin)"])
    assert (found["absent"], "elsewhere" in found) == ("untested", False)
    assert int(figures(alone)["alone"]) < int(found["alone"])


def test_the_papers_models_and_their_stand_ins_get_their_own_rows():
    planted, paper = papers_table(), published_grid("entailment")
    ours = [planted.columns.index(Column(model, 8, "text_out")) for model in PAPER_MODELS]
    theirs = [paper.columns.index(Column(model, 8, "text_out")) for model in paper.billions]
    assert list(planted["correct"][0, ours]) == list(paper["correct"][0, theirs])


def test_dealing_uses_every_item_before_any_comes_again():
    uses = np.bincount(design(80, 8, 195).deal(np.random.default_rng(0)))
    assert (len(uses), set(uses)) == (195, {3, 4})


def test_the_plan_sets_the_design_beside_one_of_twice_the_draws():
    text = outlook(10, 32)
    assert re.search(r"Draws x items +10 x 32 +20 x 16\n  Distinct items +195 +195", text)
    assert "No verdict is given where 10 draws of over 16 items each" in text
    now, doubled = re.search(r"1\. Demonstrations raise accuracy +(\d+)% +(\d+)%", text).groups()
    assert int(now) < int(doubled)
    assert "(small models only)" in text
    assert "comparisons" not in text
    assert "leave untested: 2, 3, 4, 5, 6, 7, 8, 10, 11." in text


def test_a_design_of_one_item_is_told_that_it_can_find_nothing():
    text = outlook(1, None, size=1)
    assert re.search(r"with no correction +none\n", text)
    assert re.search(r"raise accuracy +0%\n", text)


def test_a_task_that_the_paper_has_no_table_for_is_planned():
    assert "leave untested: 1, 2" in outlook(20, 4, 80, "connectives", [(4, "define_original")])
