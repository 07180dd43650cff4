"""Whatever changed, and however it did, a result is the one that a fresh folder would give."""

import json
import os
import py_compile
import shutil
from random import Random

import pandas as pd
import pytest

from mimicry.inference.backends import BACKENDS
from mimicry.study import fingerprint
from mimicry.study.fingerprint import SCRIPTS, sources
from support.faulty_server import choice, faulty_server
from support.profiles import players_server
from support.workflow import configure, copy_workflow, jobs, served_study, snakemake, tables

LIBRARY = "workflow/scripts/mimicry"
DATA = "my {data}.jsonl"
# A plugin's own module. It reads a file through pyarrow, which Python itself does not see.
ENDINGS = """
import pyarrow
ENDING = ';'
def read():
    return pyarrow.OSFile('ending.txt').read().decode()
"""


def replace_text(path, old, new):
    """With a date far in the past, as `mv`, `cp -p` and unzip can leave one."""
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    os.utime(path, (1, 1))


class Project:
    def __init__(self, folder, url):
        task = {"name": "t", "kind": "entailment", "source": "file", "test": DATA, "items": 3}
        self.config = served_study(url, tasks=[task], plugins=["examples/reversed_chain.py"])
        self.config["conditions"] = ["raw", "chain_reversed"]
        self.folder, self.edits = copy_workflow(folder, **self.config), 0
        rows = (
            {
                "premises": [f"box {n} is red"],
                "options": [f"box {n} is {colour}" for colour in ("red", "blue", "tan", "grey")],
                "answer": "A",
                "chain": f"[BECAUSE] box {n} is red [INFER] it is red",
            }
            for n in range(24)
        )
        replace_text(
            folder / "examples/reversed_chain.py",
            "other.statement",
            "other.statement + endings.ENDING + endings.read()",
        )
        replace_text(
            folder / "examples/reversed_chain.py",
            "from dataclasses",
            "import sys\nsys.path.append('.')\nimport endings\nfrom dataclasses",
        )
        (folder / "endings.py").write_text(ENDINGS)
        py_compile.compile(folder / "endings.py")
        (folder / "ending.txt").write_text(".")
        (folder / DATA).write_text("".join(json.dumps(row) + "\n" for row in rows))

    def change_data(self):
        replace_text(self.folder / DATA, "box", "a box")

    def change_config(self):
        self.config["draws"] = 5 - self.config["draws"]
        configure(self.folder, **self.config)

    def change_plugin(self):
        path = self.folder / "examples/reversed_chain.py"
        replace_text(path, "other.statement", "other.statement + '!'")

    def change_what_the_plugin_reads(self):
        replace_text(self.folder / "ending.txt", ".", "..")

    def change_what_the_plugin_imports(self):
        replace_text(self.folder / "endings.py", ";", ";;")

    def change_wording(self):
        replace_text(self.folder / LIBRARY / "kinds/entailment.py", "Decide", "Now Decide")

    def change_analysis(self):
        replace_text(
            self.folder / LIBRARY / "analysis/tables/accuracy.py", '"low": ', '"low": 1 + '
        )

    def lose_snakemakes_records(self):
        shutil.rmtree(self.folder / ".snakemake", ignore_errors=True)

    def run_half(self):
        snakemake(self.folder, "results/s/prompts/t.jsonl")

    def result(self, folder=None):
        snakemake(folder := folder or self.folder, "tables")
        items = pd.read_parquet(folder / "results/s/tables/items.parquet")
        prompts = (folder / "results/s/prompts/t.jsonl").read_text()
        return tables(folder, "s"), list(items.reply), prompts

    def fresh_result(self):
        self.edits += 1
        unmade = shutil.ignore_patterns("results", ".snakemake", "__pycache__")
        fresh = self.folder.with_name(f"fresh {self.edits}")
        return self.result(shutil.copytree(self.folder, fresh, ignore=unmade))


CHANGES = [getattr(Project, name) for name in vars(Project) if name.startswith("change_")]


@pytest.mark.stress
@pytest.mark.parametrize(("seed", "rounds"), [(0, 1), (1, 6), (2, 6)])
def test_random_changes_give_the_results_of_a_fresh_folder(tmp_path, seed, rounds):
    random = Random(seed)
    with faulty_server() as server:
        project = Project(tmp_path / "mine", server.url)
        earlier = project.result()
        for change in random.sample(CHANGES, rounds):
            change(project)
            for mishap in random.sample([Project.run_half, Project.lose_snakemakes_records], 2):
                if random.random() < 0.6:
                    mishap(project)
            result = project.result()
            assert earlier != result == project.fresh_result(), change
            earlier = result


def test_each_change_is_seen_with_old_dates_and_no_snakemake_folder(tmp_path):
    with faulty_server() as server:
        project = Project(tmp_path / "mine", server.url)
        project.config |= {"plugins": None, "conditions": ["raw"]}
        configure(project.folder, **project.config)
        snakemake(project.folder, "tables")
    project.lose_snakemakes_records()
    assert jobs(snakemake(project.folder, "-n", "tables")) == {}
    for change in CHANGES[:2]:
        project.folder = shutil.copytree(tmp_path / "mine", tmp_path / change.__name__)
        change(project)
        assert {"perturb", "infer", "tables"} <= jobs(
            snakemake(project.folder, "-n", "tables")
        ).keys()


def test_whatever_a_plugin_imports_or_reads_reaches_its_prompts(tmp_path):
    project = Project(tmp_path, "http://127.0.0.1:1")
    project.run_half()
    project.change_what_the_plugin_imports()
    project.change_what_the_plugin_reads()
    project.run_half()
    assert "red;;.." in (tmp_path / "results/s/prompts/t.jsonl").read_text()


def test_a_server_is_asked_again_for_another_deployment_or_an_empty_reply_only(tmp_path):
    def asked(**variables):
        server.requests.clear()
        said = snakemake(tmp_path, "results/s/replies/m/0.jsonl", **variables)
        return len(server.requests) if jobs(said) else None

    with faulty_server(lambda n: None if n > 3 else (200, choice(""))) as server:
        study = served_study(server.url + "/${DEPLOY}")
        study["models"][0] |= {"extra_body": {"api_key": "${SOME}"}, "concurrency": 1}
        copy_workflow(tmp_path, **study)
        assert asked(DEPLOY="a", SOME="1") == 3 + 3
        server.fault = lambda _: None
        assert asked(DEPLOY="a", SOME="2") == 1
        assert asked(DEPLOY="a", SOME="3") is None
        assert asked(DEPLOY="b", SOME="3") == 4
    assert server.paths == {f"/v1/{name}/chat/completions" for name in "ab"}


def test_no_output_of_an_earlier_config_is_left_and_every_other_file_is(tmp_path):
    folder = tmp_path / "results/s"
    with players_server() as server:
        server.fault, play = lambda _: None, server.fault
        copy_workflow(tmp_path, **served_study(server.url))
        snakemake(tmp_path, "table2", "plan", "keep")
        mine = [
            folder / name
            for name in ("cards/tasks/notes.md", "tables/mine.csv", "tables/table2.md")
        ]
        for path in mine:
            path.write_text("Mine.")
        server.fault, model = play, {"model": "solver", "base_url": server.url}
        profile = {"scenes": 2, "depth": 1, "cues": "belief", "modes": "at_once"}
        configure(tmp_path, study="s", models=[model], profile=profile)
        said = snakemake(tmp_path, "tables")
    assert "Removed" in said and "tables/table2.md is of an earlier config, and stays" in said
    left = {path for path in folder.rglob("*") if path.is_file() and ".stamps" not in path.parts}
    earlier = {p for p in left if {"t", "m", "plan", "table2"} & {*p.with_suffix("").parts}}
    assert earlier <= {*mine} and left >= {*mine, folder / "kept/t.m.parquet"}
    assert not (folder / "examples").exists()


def test_a_second_clone_runs_its_own_code(tmp_path):
    """The environment has this checkout installed, and the copy is the second clone."""
    copy_workflow(tmp_path, **served_study("http://127.0.0.1:1"))
    replace_text(tmp_path / LIBRARY / "kinds/entailment.py", "Decide", "EDITED")
    snakemake(tmp_path, "results/s/prompts/t.jsonl", PYTHONPATH="")
    assert "EDITED which" in (tmp_path / "results/s/prompts/t.jsonl").read_text()


def test_a_backend_depends_on_no_other():
    for name, backend in BACKENDS.items():
        reached = {path.name for path in sources("infer.py", backend.module)}
        assert {file for file in reached if file.endswith("_backend.py")} <= {
            f"{name}_backend.py",
            "local_backend.py",
            "remote_backend.py",
        }
        assert f"{name}_backend.py" in reached
    assert not [p for p in sources("infer.py") if p.is_relative_to(SCRIPTS / "mimicry/scoring")]


def test_relative_imports_are_followed(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprint, "SCRIPTS", tmp_path)
    files = {
        "own.py": "import package.inner.a",
        "package/inner/a.py": "from . import b\nfrom ..c import name",
        "package/inner/b.py": "",
        "package/c.py": "",
        "package/unused.py": "",
    }
    (tmp_path / "package/inner").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert {path.stem for path in sources("own.py")} == {"a", "b", "c"}


def test_a_folder_is_known_by_what_it_holds(tmp_path):
    for name, text in (("a", "1"), ("b", "1"), ("c", "2")):
        (tmp_path / name / "data").mkdir(parents=True)
        (tmp_path / name / "data/rows.json").write_text(text)
    a, b, c = (fingerprint.contents(tmp_path / name) for name in "abc")
    assert a == b != c


def test_a_measure_is_added_in_two_files(tmp_path):
    """As CONTRIBUTING.md describes it."""
    with faulty_server() as server:
        copy_workflow(tmp_path, **served_study(server.url, conditions=["raw", "chain_in"]))
        entry = '"one_line": (_FLAG, lambda a: len(a.text.splitlines()) == 1), "position":'
        replace_text(tmp_path / LIBRARY / "scoring/measures.py", '"position":', entry)
        entry = '"one_line_replies": "one_line", "accuracy": "correct"'
        replace_text(tmp_path / LIBRARY / "analysis/stats/grid.py", '"accuracy": "correct"', entry)
        snakemake(tmp_path, "tables")
    folder = tmp_path / "results/s/tables"
    assert pd.read_parquet(folder / "items.parquet").one_line.all()
    assert pd.read_csv(folder / "accuracy.csv").one_line_replies.tolist() == [100, 100]
    differences = pd.read_csv(folder / "differences.csv").set_index("measure")
    assert differences.difference["one_line_replies"] == 0
