"""Configs, caches and kept scores that each release made. Change the code, never them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from mimicry.core.replies import Reply
from mimicry.inference.cache.logs import Log
from support.workflow import copy_workflow, snakemake

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("release", ["bfe26b7", "0bda433"])
def test_the_same_accuracies_and_no_reply_asked_for_again(tmp_path, release):
    shutil.copytree(RELEASED / release, copy_workflow(tmp_path), dirs_exist_ok=True)
    shutil.copytree(tmp_path / "kept", tmp_path / "results/released/kept")
    # The profile's puzzles are new, so only the paper's tasks can come from the cache.
    tasks = ("--config", "only_tasks=[entailment,own]")
    output = snakemake(tmp_path, "keep" if release == "0bda433" else "tables", *tasks)
    assert ", 0 to generate" in output
    assert "loading weights" not in output
    then = pd.read_csv(tmp_path / "accuracy.csv")
    now = pd.read_csv(tmp_path / "results/released/tables/accuracy.csv")
    assert set(then.columns) <= set(now.columns)
    same = [
        "task",
        "shots",
        "condition",
        "n",
        "accuracy",
        "prompt_tokens",
        "option_margin",
        "accuracy_committed",
    ]
    pd.testing.assert_frame_equal(now[same], then[same])
    assert then.accuracy.nunique() > 1


@pytest.mark.parametrize(
    ("release", "target"),
    [("e8fc277", "report_page"), ("bfe26b7", "methods"), ("0bda433", "tables")],
)
def test_kept_scores_are_a_whole_config_and_give_their_accuracies(tmp_path, release, target):
    kept = RELEASED / release / "kept"
    snakemake(copy_workflow(tmp_path, study="x", scores=str(kept)), target)
    scores = pd.concat(map(pd.read_parquet, kept.iterdir())).query("kind != 'profile'")
    # With no demonstrations, an item that recurs is the same prompt, and counts once.
    scores = scores[(scores.shots > 0) | ~scores.duplicated(["task", "condition", "item"])]
    then = scores.groupby(["task", "shots", "condition"]).correct.agg(["size", "mean"])
    now = pd.read_csv(tmp_path / "results/x/tables/accuracy.csv").set_index(then.index.names)
    assert now.n.to_dict() == then["size"].to_dict()
    assert now.accuracy.to_dict() == pytest.approx((100 * then["mean"]).to_dict(), abs=1e-3)
    for profile in RELEASED.glob(f"{release}/profile.csv"):
        then, now = map(pd.read_csv, (profile, tmp_path / "results/x/tables/profile.csv"))
        pd.testing.assert_frame_equal(now[then.columns], then)
        assert set(zip(now.design, now.depth, strict=True)) == {(1, 1)}


def test_every_reply_in_the_first_releases_cache_opens():
    folders = list(RELEASED.glob("e8fc277/cache/v1/*/*"))
    lines = sum(path.read_text().count("\n") for folder in folders for path in folder.iterdir())
    assert sum(len(Log(folder, Reply, "reader").read()) for folder in folders) == lines > 20
