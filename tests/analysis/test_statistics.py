import numpy as np
import pandas as pd
import pytest

from calibration import SIZES, coverage, false_findings, sample, study
from mimicry.analysis.claims import CLAIMS
from mimicry.analysis.published import published_table
from mimicry.analysis.verdicts import paper_difference, verdict_tables
from mimicry.settings import ClaimSettings


@pytest.mark.parametrize("items", SIZES)
@pytest.mark.parametrize("recurring", [True, False])
def test_intervals_cover_the_truth(items, recurring):
    assert min(coverage(items, recurring).values()) >= 93


@pytest.mark.parametrize("values", [[1], [0, 0], [1] * 20, [0] * 500])
def test_agreement_never_gives_a_zero_width(values):
    found = sample(values)
    for low, high in (found.interval(), found.share_interval(), found.interval(bound=np.inf)):
        assert high - low > 0.005


def test_repeating_the_same_items_adds_no_certainty():
    once = sample([1, 0, 0, 1] * 5)
    five = sample([1, 0, 0, 1] * 25, np.repeat(range(5), 20), np.tile(range(20), 5))
    assert five.effective_n() <= once.effective_n() == pytest.approx(20)


def verdicts(items, **settings):
    claims, _ = verdict_tables(items, published_table(), ClaimSettings(**settings), {})
    return claims.set_index("claim")


def test_planted_effects_get_the_right_verdicts():
    planted = {
        "none": (0, -1),
        "text_in": (-0.6, 0.6),
        "text_out": (-0.6, 0.6),
        "chain_in": (0.6, 0.6),
        "chain_out": (-0.4, 0.6),
    }
    claims = verdicts(study(0, 2000, draw_sd=0.02, **planted))
    assert claims.verdict[[1, 2, 3, 4, 5, 6]].tolist() == ["supported"] * 6
    assert claims.verdict[7] == "contradicted"
    assert claims.caveats[1] == ""


def test_large_planted_effects_survive_noisy_draws():
    claims = verdicts(study(0, none=(-1.2, -1.2), text_in=(0.6, 0.6), chain_in=(-1, -1)))
    assert claims.verdict[[1, 6]].tolist() == ["supported", "contradicted"]


def test_with_no_effect_few_studies_report_one():
    studies = 60
    assert max(false_findings(studies).values()) <= 5 + 2 * np.sqrt(5 * 95 / studies)


def test_two_items_give_no_verdict():
    claims = verdicts(study(0, items=2, draws=1, none=(-9, -9), raw=(9, 9)))
    assert set(claims.verdict) == {"inconclusive", "untested"}


def test_what_a_study_lacks_is_untested():
    items = study(0, draws=1, models={"a": 0.1, "b": 1})
    claims = verdicts(items)
    assert claims.verdict[[3, 4, 7, 10]].tolist() == ["untested"] * 4
    assert "fewer than five" in claims.caveats[1]
    assert "under the paper's 7B" in claims.caveats[1]
    assert verdicts(items, small_up_to=0.5).verdict[3] != "untested"
    at_floor = verdicts(study(0, raw=(-1, -1)))
    assert at_floor.verdict[[5, 6]].tolist() == ["untested"] * 2


def test_other_models_do_not_hide_one_that_runs_out_of_tokens():
    items = study(0, models=dict.fromkeys("abcdef", 7))
    assert "ran out of tokens" in verdicts(items.assign(truncated=items.model == "a")).caveats[1]


def test_the_papers_own_differences():
    def paper(claim, part=0):
        return paper_difference(published_table(), "entailment", CLAIMS[claim].parts[part])

    assert paper(3) == pytest.approx(10.2 - 7.6, abs=0.1)
    assert paper(4) == pytest.approx((-23.8 - 20.4) / 2, abs=0.1)
    assert (paper(7), paper(7, 1)) == pytest.approx((10.0, -1.8), abs=0.1)


def test_models_are_compared_at_the_same_shots():
    items = study(0, none=(-1, -1))
    items.loc[(items.model == "small") & (items.shots == 4), "correct"] = 0
    claims = verdicts(items[(items.model == "small") | (items.shots != 4)])
    assert abs(claims.estimate[3]) < 10


def test_a_model_that_is_hardly_ever_right_is_at_the_floor():
    claims = verdicts(study(0, items=400, raw=(-2.5, -2.5)).assign(chance=0))
    assert claims.verdict[5] == "untested"


def test_two_lone_chains_do_not_outvote_two_hundred():
    rows = study(0, draws=1, items=200, models={"a": 7}).query("condition == 'raw' and shots == 4")
    many = rows.assign(condition="swap_prompt", modified=1, steps_valid=0, steps_invalid=1)
    lone = [many[n : n + 1].assign(model=str(n), steps_valid=1, steps_invalid=0) for n in (0, 1)]
    assert verdicts(pd.concat([many, *lone], ignore_index=True)).verdict[12] == "inconclusive"
