"""A small, seeded run of benchmarks/calibration.py. Each limit allows for its few studies."""

from math import sqrt

import numpy as np
import pandas as pd
import pytest

from calibration import (
    BANK,
    errors,
    false_differences,
    on_the_edges,
    papers_design,
    papers_table,
    power,
    screening,
    smollm2,
    true_value,
    weak_models,
)
from mimicry.analysis.claims.evidence import Finding, judge_claims
from mimicry.analysis.claims.paper import CLAIMS
from mimicry.settings import ClaimSettings
from mimicry.settings.design import DEFAULT_DRAWS
from simulation import SCENARIOS, design, studies, truth


def luck(runs):
    """Two standard errors of a 5% rate, in points."""
    return 2 * sqrt(5 * 95 / runs)


def test_the_simulation_plants_what_it_says():
    planted = on_the_edges({"small": 7, "large": 70})
    (study,) = studies(planted, design(4000, 4), 1, SCENARIOS["some draws fail"])
    for name, rates in planted.scores.items():
        np.testing.assert_allclose(study[name].mean(axis=0), rates[0], atol=0.015)
    for finding in judge_claims(study, ClaimSettings()).values():
        assert isinstance(finding, Finding)
        true = true_value(planted, finding.evidence)
        off = 0.025 if finding.evidence.part in CLAIMS[4].controlled.parts else 0
        assert min(abs(true - edge) for edge in finding.evidence.band) == pytest.approx(off)


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_intervals_cover_the_truth_and_false_verdicts_are_rare(scenario):
    sampling, runs = design(40, 8, BANK), 150
    found = errors(on_the_edges({"m": 7}), sampling, scenario, runs)
    assert found["mean_coverage"] >= 94
    assert found["lowest_coverage"] >= 95 - 1.5 * luck(runs)
    assert found["false_verdicts"] <= 5 + luck(runs)
    assert false_differences(sampling, scenario, runs) <= 5 + luck(runs)


def test_both_contrasts_share_the_five_percent():
    """Nothing has any effect, so claims 4 and 6 are on their edges under both contrasts."""
    flat = dict.fromkeys(("raw", "text_in", "premises_in", "chain_in"), 0.6)
    found = errors(truth({"m": 7}, correct=flat), design(40, 8, BANK), SCENARIOS["as fitted"], 300)
    assert 0 < found["false_verdicts"] <= 5 + luck(300)


def test_the_simulation_can_tell_an_unsafe_design():
    found = errors(on_the_edges({"m": 7}), design(10, 96), SCENARIOS["only failing draws"], 100)
    assert found["lowest_coverage"] < 90
    assert found["false_verdicts"] == 0


def test_the_default_design_is_safe_on_a_large_pool_too():
    """With no `items`, a pool of 4,000 gives each of the 40 draws a hundred."""
    sampling, scenario = design(DEFAULT_DRAWS, 100), SCENARIOS["only failing draws"]
    assert errors(on_the_edges({"m": 7}), sampling, scenario, 100)["false_verdicts"] <= 5


def test_leaving_out_weak_models_makes_no_false_verdicts():
    planted = weak_models([{"none": 0.2, "raw": 0.2}] * 12)
    found = screening(planted, 1, design(40, 8, BANK), 300)
    assert found["verdicts_ours"] <= 5 + luck(300)
    assert found["verdicts_ours"] < found["verdicts_no_penalty"]


@pytest.mark.parametrize(("draws", "items"), [(5, 16), (40, 8)])
def test_a_small_models_effects_are_found_as_often_as_planned(draws, items):
    found = pd.DataFrame(power(smollm2(), design(draws, items, BANK), 200)).set_index("claim")
    assert (found.planned - found.any_verdict).abs().max() <= 10
    assert draws < 40 or found.supported[[1, 4, 5, 6, 7, 9]].min() >= 90


def test_the_papers_effects_are_found_as_often_as_planned():
    sampling = papers_design("entailment_bank", BANK)
    found = pd.DataFrame(power(papers_table(), sampling, 150)).set_index("claim")
    assert (found.planned - found.any_verdict).abs().max() <= 10
    assert found.supported.loc[:8].sum() / 100 >= 3.4
