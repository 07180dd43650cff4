"""The paper's study for a user's models: its shipped config, and `run --paper`."""

import os
import re
import signal
import sys
from pathlib import Path

import pandas as pd
import pytest

from mimicry import cli
from mimicry.analysis.claims.claim import ClaimPart
from mimicry.analysis.claims.paper import CLAIMS
from mimicry.command.configs import PAPER_TASKS, config_to_run
from mimicry.command.preflight import check_first
from mimicry.core.errors import StudyError
from mimicry.core.paths import RESOURCES, ROOT
from mimicry.core.yaml_files import read_config
from mimicry.prompts.conditions import CONDITIONS, CONTROL
from mimicry.study.scheduling import schedule_of
from mimicry.study.summary import SCREEN
from support.building import QUICK_MODELS
from support.faulty_server import faulty_server
from support.workflow import finished, our_command, wait_for

SERVED = ["--base-url", "https://service.invalid/v1"]  # Only ever written to a config.
MODELS = [{"model": "m", "billions": 7, "backend": "batch"}]
STUDY = schedule_of(read_config(PAPER_TASKS) | {"models": MODELS})
TABLE2 = pd.read_csv(RESOURCES / "paper_table2.csv").replace({"task": {"mrc": "lsat_lr"}})
# Generated data stands in for the downloads.
OFFLINE = (
    *("--config", "out_of_domain={source: builtin}"),
    "tasks=[{name: t, kind: entailment, source: builtin, items: 2}]",
)


def parts_in(value):
    """Every part of a claim, with those that stand in for it or beside it."""
    if isinstance(value, ClaimPart):
        yield value
        yield from parts_in(list(vars(value).values()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from parts_in(each)


def written(*arguments):
    path = config_to_run(arguments)[1]
    return path, schedule_of(read_config(path))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("task", ["entailment_bank", "folio", "lsat_lr"])
def test_it_runs_table_2_and_what_the_claims_need_and_nothing_else(task):
    rows = TABLE2[TABLE2.task == task]
    needed = set(zip(rows.shots, rows.condition, strict=True))
    for part in parts_in(list(CLAIMS.values())):
        sides = filter(None, (part.side, part.minus))
        names = {name for side in sides for name in side.conditions}
        names |= {CONTROL} if part.score == "exchanged" else set()
        if all(CONDITIONS[name].applies_to(STUDY.tasks[task]) for name in names):
            needed |= {(CONDITIONS[name].shots(n), name) for name in names for n in (4, 8)}
    assert set(STUDY.task_treatments(task)) == needed


def test_the_study_of_the_papers_own_models_has_the_same_design():
    theirs = schedule_of(read_config(ROOT / "config/paper.yaml"))
    assert list(STUDY.tasks) == ["entailment_bank", "folio", "lsat_lr"]
    for name, task in STUDY.tasks.items():
        assert task == theirs.tasks[name]
        assert set(STUDY.task_treatments(name)) < set(theirs.task_treatments(name))


def test_alone_it_asks_for_models():
    with pytest.raises(StudyError, match=r"^config.models: this study has no models\. Put yours"):
        schedule_of(read_config(PAPER_TASKS))


def test_run_writes_that_study_whole_and_apart_from_the_profile():
    path, schedule = written("m", *SERVED, "--paper", "--billions", "7")
    assert read_config(path) | {"models": []} == read_config(PAPER_TASKS)
    assert schedule.entries == STUDY.entries and schedule.study.out_of_domain.source == "xquad"
    assert (path, written("m", *SERVED, "--billions", "7")[0]) == ("m-paper.yaml", "m.yaml")


def test_its_options_change_the_design_and_add_the_profile():
    _, schedule = written(
        "--shots", "2", "4", "m", *SERVED, "--paper", "--draws", "3", "--scenes=8"
    )
    assert list(schedule.tasks) == [*STUDY.tasks, "profile"]
    assert (schedule.draws["folio"], schedule.study.shots) == ([0, 1, 2], (2, 4))


def test_long_names_leave_each_config_its_own_results():
    models = ["a" * 64, "b"]
    options = [[], ["--paper"], ["--paper", "--shots", "2"], ["--paper", "--draws", "2"]]
    stems = [Path(written(*models, *SERVED, *each)[0]).stem for each in options]
    assert len({stem[:64] for stem in stems}) == 4


def test_each_model_gets_its_own_name_size_and_price():
    first = ["--name", "small", "--billions", "7", "--price", "1", "2"]
    second = ["--name", "large", "--size", "70", "--price", "3", "4"]
    path, schedule = written("a", "b", *SERVED, *first, *second, "--family", "F", "--revision", "r")
    assert path == "small-and-1-more.yaml"
    assert [
        (m.name, m.model, m.billions, m.family, m.revision, m.price.input, m.price.output)
        for m in schedule.models.values()
    ] == [("small", "a", 7, "F", "r", 1, 2), ("large", "b", 70, "F", "r", 3, 4)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--billions", "7"], r"--billions is given 1 time\(s\), for 2 model\(s\)"),
        (["--name", "x"], "--name is given 1"),
        (["--price", "1", "2"], "--price is given 1"),
        (["--family", "F"] * 3, "--family is given 3"),
        (["--name", "x"] * 2, 'the name "x" is repeated'),
        (["--billions", "0"] * 2, "billions: must be greater than 0"),
        (["--draws", "2"], "Add --paper"),
        (["--paper", "--draws", "0"], "draws: must be greater"),
        (["--paper", "--shots", "many"], "shots: must be"),
        (["--paper", "--configfile=mine.yaml"], "takes no --configfile"),
    ],
)
def test_a_mistake_in_the_options_is_named_and_leaves_no_file(options, cause, tmp_path):
    with pytest.raises(StudyError, match=cause):
        config_to_run(["a", "b", *SERVED, *options])
    assert not any(tmp_path.iterdir())


def test_a_model_with_no_size_is_warned_of_where_a_claim_needs_one():
    def warnings(*options):
        return [w for w in written("m", *SERVED, *options)[1].warnings if "no size" in w]

    (warning,) = warnings("--paper")
    assert "(3, 4, 7, 10, 11)" in warning and "--billions" in warning
    assert warnings("--paper", "--billions", "7") == warnings() == []


def checked_with(*options):
    """The arguments that `check_first` gives to Snakemake, which here fails, or else None."""
    found = []

    def command(arguments):
        found.append(" ".join(arguments))
        return [sys.executable, "-c", "raise SystemExit(1)"]

    try:
        check_first(["--configfile", "m.yaml", "--cores", "1", *options], command)
    except SystemExit as stop:
        assert "No model was asked anything" in str(stop) and "edit m.yaml" in str(stop)
    return found[0] if found else None


@pytest.mark.parametrize(
    "options", [["-n"], ["-np"], ["--dry-run"], ["--dag"], ["--", "preflight"], ["plan"]]
)
def test_nothing_is_checked_first_if_no_model_would_be_asked(options):
    assert checked_with(*options) is None


def test_the_check_takes_the_options_that_set_up_the_study_and_none_that_add_jobs(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    kept = "--config mirror=data items=2 --profile slurm --use-conda"
    found = checked_with("-R", "tables", *kept.split(), "-p", "--", "plan", "figure2")
    assert found == f"--configfile m.yaml --cores 1 {kept} --logger mimicry -- preflight"
    with pytest.raises(StudyError, match=r"No such option: --draw\b"):
        checked_with("--draw", "2")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--configfile mine.yaml paper", "--configfile mine.yaml {0}/config/paper.yaml"),
        (
            "--configfiles paper-tasks mine.yaml",
            "--configfiles {0}/config/paper-tasks.yaml mine.yaml",
        ),
        ("--configfile=paper open", "--configfile={0}/config/paper.yaml open"),
        ("--configfile quick -- paper", "--configfile quick -- paper"),
        ("--profile=slurm --config paper", "--profile={0}/profiles/slurm --config paper"),
    ],
)
def test_a_short_name_works_wherever_a_config_file_can_stand(typed, meant, monkeypatch, tmp_path):
    for own in ("mine.yaml", "quick"):
        (tmp_path / own).write_text("draws: 2")
    (tmp_path / "paper").mkdir()  # A researcher may well have a folder of this name.
    started = []
    monkeypatch.setattr(os, "execv", lambda _, command: started.extend(command))
    monkeypatch.setattr("sys.argv", ["logic-or-mimicry", *typed.split()])
    cli.main()
    assert " ".join(started).endswith(meant.format(ROOT))


@pytest.mark.stress
def test_the_cost_comes_before_any_request_and_ctrl_c_stops_either_stage(tmp_path):
    def stopped_when(condition):
        process = our_command(tmp_path, *command)
        wait_for(condition)
        os.killpg(process.pid, signal.SIGINT)
        said = finished(process, succeeds=False)
        assert "Stopped." in said and "Traceback" not in said
        return said

    slow = True
    results = tmp_path / "results/m-paper-2-draws"
    with faulty_server(lambda number: wait_for(lambda: number < 20 or not slow)) as server:
        options = ("--base-url", server.url, "--price", "1000", "2000", "--draws", "2")
        command = ("run", "m", "--paper", *options, *OFFLINE, "--", "tables")
        assert "Starting" not in stopped_when((results / "logs").exists)
        assert not server.requests
        before = stopped_when(lambda: len(server.requests) >= 20).partition("Starting")[0]
        slow = False
        said = finished(our_command(tmp_path, *command))
    assert "replies: 96, of which 0 are cached" in before and before.count("\n") < SCREEN
    assert re.search(
        r"tokens to compute: about [\d,]+ .*cost: up to about [1-9]", before, re.DOTALL
    )
    assert (
        "results/m-paper-2-draws/plan.txt gives" in before and "Smallest difference" not in before
    )
    assert "Resuming" in said and re.search(r"replies: 96, of which [1-9]\d* are cached", said)
    assert said.count("has no size") == before.count("has no size") == 1
    assert len(pd.read_csv(results / "tables/accuracy.csv").query("shots == 8")) == 11


@pytest.mark.stress
def test_a_model_that_is_not_ready_stops_the_run_with_the_way_out(tmp_path):
    model = QUICK_MODELS["smollm2-135m"]
    options = ("--revision", model["revision"], "--draws", "2", "--name", "m")
    too_long = (*OFFLINE[:-1], OFFLINE[-1].replace("items", "max_new_tokens: 7800, items"))
    command = our_command(tmp_path, "run", model["model"], "--paper", *options, *too_long)
    said = finished(command, succeeds=False)
    assert "m: NOT READY" in said and "cannot fit" in said and "Starting" not in said
    assert "add --shots 4" in said and "--configfile m-paper-2-draws.yaml" in said
    assert not (tmp_path / "results/m-paper-2-draws/logs/infer").exists()


@pytest.mark.parametrize(
    "command",
    [
        "--paper --config mirror=x a",
        "a --paper b",
        "a --billions 7 b --billions 70",
        "a -k --paper b",
        "a -k b --paper",
        "a --use-conda b",
    ],
)
def test_a_model_is_never_taken_for_a_target_nor_a_setting_for_a_model(
    command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StudyError, match="Name all the models first"):
        config_to_run([*command.split(), *SERVED])
    assert not list(tmp_path.iterdir())
    in_order = ["a", *SERVED, "--paper", "--draws", "2", "-j", "2", "--config", "seed=2", "-k"]
    assert config_to_run(in_order)[4:] == in_order[-5:]
