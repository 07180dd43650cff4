"""`logic-or-mimicry run`, on scripted players behind a server."""

import re
import shutil

import pandas as pd
import pytest
import yaml

from mimicry.analysis.display import Display
from mimicry.api import replies
from mimicry.command.configs import config_to_run
from mimicry.core.errors import StudyError
from mimicry.study.scheduling import schedule_of
from mimicry.study.summary import SCREEN, summary
from support.faulty_server import choice, faulty_server
from support.puzzle_players import PLAYERS, Puzzle
from support.workflow import finished, our_command

CAST = ["solver", "fixed_meanings", "copier"]
STUDY = "solver-and-2-more"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def play(number):
        request = server.requests[number - 1]
        prompt = request["messages"][-1]["content"]
        word = PLAYERS[request["model"]](Puzzle(prompt))
        return 200, choice(f"Let me see.\nAnswer: {word}" if "step by step" in prompt else word)

    folder = tmp_path_factory.mktemp("run")
    with faulty_server(play) as server:
        options = ("--base-url", server.url, "--scenes", "16", "--", "all", "keep")
        said = finished(our_command(folder, "run", *CAST, *options))
    return folder, said, server.requests


def test_each_player_gets_its_profile_in_both_modes(run):
    profile = pd.read_csv(run[0] / f"results/{STUDY}/tables/profile.csv")
    assert len(profile) == 3 * 4 * 2 and set(profile["mode"]) == {"at_once", "reasoning"}
    mimics = profile.query("verdict == 'mimics' and logic == 0 and mimicry == 100")
    assert sorted(zip(mimics.model, mimics.cue, strict=True)) == [
        *[("copier", "examples")] * 2,
        *[("fixed_meanings", "definitions")] * 2,
    ]
    assert set(profile.query("model == 'solver'").verdict) == {"reasons"}
    assert len(run[2]) == 3 * 2 * 16 * 22
    sent = set(map(str, replies(run[0] / f"results/{STUDY}").messages))
    assert sent == {str(request["messages"]) for request in run[2]}


def test_the_run_ends_with_a_card_for_each_model(run):
    said = " ".join(run[1].split())
    assert run[1].partition("What this study found")[2].count("\n") < SCREEN
    assert len(re.findall(r"\w+, (?:answering at once|reasoning first)\. It", said)) == 6
    assert said.count("It reasons: it keeps to the logic against every cue.") == 2
    assert "It mimics: it follows the usual meanings of AND and OR, and not the logic." in said
    assert "paper's claims" not in said and "Warning" not in said
    page = (run[0] / f"results/{STUDY}/report.html").read_text()
    assert "It follows the answer to a look-alike example" in page and "<img" in page
    assert "16 scenes" in (run[0] / f"results/{STUDY}/methods.md").read_text()


def test_a_card_that_has_the_screen_to_itself_shows_its_scores_and_a_puzzle(run, tmp_path):
    tables = shutil.copytree(run[0] / f"results/{STUDY}/tables", tmp_path / "tables")
    profile = pd.read_csv(tables / "profile.csv").query("model == 'copier' and mode == 'at_once'")
    profile.to_csv(tables / "profile.csv", index=False)
    said = " ".join(summary(tmp_path, Display()).split())
    assert re.search(r"Examples: MIMICS. It follows [^.]*\. Logic 0 \(.*?\), Mimicry 100 \(", said)
    assert said.count("It got this wrong") == said.count("It got this right") == 1


def test_its_kept_scores_give_the_same_profile(run):
    scores = ("--config", "study=again", f"scores=results/{STUDY}/kept")
    finished(our_command(run[0], *scores, "--", "tables"))
    then, now = (pd.read_csv(run[0] / f"results/{s}/tables/profile.csv") for s in (STUDY, "again"))
    pd.testing.assert_frame_equal(
        *(table.set_index(["model", "mode", "cue"]).sort_index() for table in (then, now))
    )


def test_a_config_that_the_user_edited_is_never_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = ["some/Model", "--base-url", "http://127.0.0.1:1/v1", "--paper"]
    assert config_to_run(arguments)[1] == config_to_run(arguments)[1] == "model.yaml"
    schedule = schedule_of(yaml.safe_load((tmp_path / "model.yaml").read_text()))
    assert list(schedule.treatments("model")) == ["entailment", "connectives", "profile"]
    (tmp_path / "model.yaml").write_text("draws: 3")
    assert config_to_run(arguments)[1] == "model-2.yaml"
    with pytest.raises(StudyError, match="must name an environment variable"):
        config_to_run([*arguments, "--api-key-env", "sk_pasted"])
    assert len(list(tmp_path.iterdir())) == 2
