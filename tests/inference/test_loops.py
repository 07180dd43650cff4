"""A loop is an outcome of its own."""

import time
from random import Random

import pandas as pd
import pytest

from mimicry.core.paths import ROOT
from mimicry.text.loops import loops
from support.building import prompt_sets_of, quick_model
from support.running import run_model

RANDOM = Random(0)


def fresh(words):
    return " ".join(f"w{RANDOM.randrange(10**6)}" for _ in range(words))


@pytest.mark.parametrize("period", [1, 7, 40, 300])
def test_a_loop_of_any_length_is_found_by_its_fourth_round(period):
    assert loops(f"{fresh(50)} " + f"{fresh(period)} " * max(4, 120 // period))


@pytest.mark.parametrize(("premises", "between"), [(40, 5), (100, 20), (300, 10)])
def test_restating_the_premises_is_no_loop_until_nothing_new_is_said(premises, between):
    asked = fresh(premises)
    assert not loops(" ".join(f"Again: {asked} {fresh(between)}" for _ in range(8)), asked)
    assert loops(f"Again: {asked} {fresh(between)} " * 8, asked)


def test_the_reference_studys_replies():
    kept = pd.concat(map(pd.read_parquet, (ROOT / "docs/reference/scores").glob("connectives*")))
    assert not kept.reply[kept.stop == "end"].map(loops).any()
    assert kept.reply[kept.model.str.endswith("thinking")].map(loops).sum() == 27


def test_a_long_reply_is_judged_quickly():
    text, start = fresh(30_000), time.process_time()
    assert not loops(text)
    assert time.process_time() - start < 1


def test_a_real_model_is_stopped_in_its_loop_and_still_commits(tmp_path):
    model = quick_model("pythia-70m", max_new_tokens=None, likelihoods=False, committed=True)
    results = run_model(model, prompt_sets_of(conditions=["none"], items=4), tmp_path, 1000)
    looped = [result for result in results if result.reply.stop == "loop"]
    assert looped and all(r.reply.reply_tokens < 500 and r.chosen is not None for r in looped)
