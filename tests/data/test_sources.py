"""The real loaders, on small model-written files that have the sources' schemas."""

import hashlib
import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml
from huggingface_hub import HfApi

from mimicry.core.errors import StudyError
from mimicry.core.paths import RESOURCES
from mimicry.data.catalog import Download, Request
from mimicry.data.download import fetch
from mimicry.data.filler import wikipedia
from mimicry.data.pools import load_pool
from mimicry.settings import OutOfDomain, Task

SHA = hashlib.sha256(b"content").hexdigest()


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def no_waiting(monkeypatch):
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))


def test_a_download_is_retried_and_checked(tmp_path, no_waiting):
    statuses = [503, 200, 200, 200, 200]

    class Flaky(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(statuses.pop(0))
            self.end_headers()
            self.wfile.write(b"content")

    with HTTPServer(("127.0.0.1", 0), Flaky) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a"
        fetch("a.json", Download(url, SHA), tmp_path / "good", None)
        with pytest.raises(StudyError, match=r"a\.json.*wrong checksum.*`mirror`"):
            fetch("a.json", Download(url, "0" * 64), tmp_path / "bad", None)
        server.shutdown()
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"good": b"content"}


def test_no_network_names_the_file_and_the_mirror(tmp_path, no_waiting):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        download = Download(f"http://127.0.0.1:{closed.getsockname()[1]}/a", SHA)
        with pytest.raises(StudyError, match=r"Cannot download a\.json.*`mirror`"):
            fetch("a.json", download, tmp_path / "out", None)
    with pytest.raises(StudyError, match=r"`mirror` has no a\.json"):
        fetch("a.json", download, tmp_path / "out", str(tmp_path))
    (tmp_path / "a.json").write_bytes(b"content")
    fetch("a.json", download, tmp_path / "out", str(tmp_path))
    assert (tmp_path / "out").read_bytes() == b"content"
    (tmp_path / "a.json").write_bytes(b"edited")
    with pytest.raises(StudyError, match="wrong checksum"):
        fetch("a.json", download, tmp_path / "other", str(tmp_path))
    assert not (tmp_path / "other").exists()


def proof(n):
    premises = {
        "sent1": f"ore{n} is metal{n}",
        "sent2": f"metal{n} melts",
        "sent3": f"heat{n} rises",
    }
    conclusions = {"int1": f"ore{n} melts; slowly", "int2": f"ore{n} flows over heat{n}"}
    return {
        "hypothesis": conclusions["int2"],
        "proof": f"sent1 & sent2 -> int1: {conclusions['int1']}; int1 & sent3 -> hypothesis; ",
        "meta": {"triples": premises, "intermediate_conclusions": conclusions},
    }


def test_entailment_bank(tmp_path):
    restating = proof(99) | {"hypothesis": "the ore0 is a metal0"}
    test = jsonl(tmp_path / "test", [*map(proof, range(6)), restating])
    dev = jsonl(tmp_path / "dev", map(proof, range(5, 12)))
    pool = load_pool(
        Request(
            Task.of(name="eb", kind="entailment", source="entailment_bank", distractors=False),
            [test, dev],
        )
    )
    first = pool.test[0]
    assert [step.marker for step in first.chain] == ["BECAUSE", "AND", "INFER"] * 2
    assert first.chain[3].statement == "ore0 melts; slowly"
    assert len(set(first.options)) == 4
    assert first.answer in first.options
    assert restating["hypothesis"] not in first.options
    assert pool.card.dropped == {"demonstrations: proves a test item's conclusion": 1}


def test_folio(tmp_path):
    story = {
        "premises": ["All cats nap.", "Broken."],
        "premises-FOL": ["∀x (Cat(x) → Nap(x))", "A(b))"],
    }
    validation = [
        story | {"conclusion": "Tom naps.", "conclusion-FOL": "Nap(tom)"},
        story | {"conclusion": "Tom is a cat.", "conclusion-FOL": "Cat(tom)"},
        {
            "premises": ["One.", "Two."],
            "premises-FOL": ["A(b)"],
            "conclusion": "C.",
            "conclusion-FOL": "C(d)",
        },
    ]
    train = [
        {"premises": ["All cats nap.", "Rex barks."], "premises-FOL": ["Nap(cats)", "Bark(rex)"]}
    ]
    files = [jsonl(tmp_path / "validation", validation), jsonl(tmp_path / "train", train)]
    pool = load_pool(Request(Task.of(name="folio", kind="translation", source="folio"), files))
    assert [e.given[0] for e in pool.test] == ["All cats nap.", "Tom naps.", "Tom is a cat.", "C."]
    assert len({e.group for e in pool.test}) == 2
    assert [e.answer for e in pool.demonstrations] == ["Bark(rex)"]
    assert sorted(pool.card.dropped.values()) == [1, 1, 1]


def test_lsat_items_with_a_rationale_are_never_tested(tmp_path):
    rows = [
        {"passage": p, "question": "Q?", "options": ["(A)Yes.", "(B)No."], "label": "B"}
        for p in "PR"
    ]
    key = hashlib.sha256(b"P\nQ?\n(A)Yes.\n(B)No.").hexdigest()[:16]
    (tmp_path / "why").write_text(json.dumps({key: ["It is so."]}))
    pool = load_pool(
        Request(
            Task.of(name="l", kind="reading", source="lsat_lr"),
            [jsonl(tmp_path / "l", rows), tmp_path / "why"],
        )
    )
    assert [(e.given, e.options) for e in pool.test] == [(("R",), ("Yes.", "No."))]
    assert [e.chain[0].statement for e in pool.demonstrations] == ["It is so."]
    assert len(yaml.safe_load((RESOURCES / "lsat_rationales.yaml").read_text())) >= 24


def logicot_row(town, output):
    return {
        "instruction": "Instructions: You will be presented with a passage and a question.",
        "input": f"\nPassage: Town {town} floods.\nQuestion: Why did plan A. fail?\nA. Rain\n"
        "B. Snow\nC. Tide\nD. Dam\nAnswer and reasoning step by step:",
        "output": output,
    }


@pytest.mark.parametrize("form", ["parquet", "pretty"])
def test_logicot(tmp_path, form):
    reasoning = "A thaw melts snow. It runs off."
    openings = ["B. ", "B. B. ", "B. Answer: B\n\nReasoning: "]
    rows = [logicot_row(n, openings[n % 3] + reasoning) for n in range(60)]
    rows += [logicot_row(n, "B. D. It broke.") for n in range(100, 120)]
    rows += [logicot_row(n, "B. It rose. So the answer is C.") for n in range(200, 220)]
    rows.append(logicot_row(99, "A careful reader sees it."))
    rows.append({"instruction": "Translate.", "input": "x", "output": "y"})
    if form == "parquet":
        pd.DataFrame(rows).to_parquet(tmp_path / "train.parquet")
    else:
        (tmp_path / "train.jsonl").write_text(json.dumps(rows, indent=2))
    pool = load_pool(
        Request(Task.of(name="l", kind="reading", source="logicot", dataset=str(tmp_path)))
    )
    examples = pool.test + pool.demonstrations
    assert {(e.question, e.options, e.answer) for e in examples} == {
        ("Why did plan A. fail?", ("Rain", "Snow", "Tide", "Dam"), "B")
    }
    chains = {tuple(step.statement for step in e.chain) for e in pool.demonstrations}
    assert chains == {("A thaw melts snow.", "It runs off.")}
    assert pool.card.dropped == {
        "rows of other tasks": 1,
        "no letter opens the output": 1,
        "demonstrations: GPT-4's reasoning names another answer": 100 - len(examples),
    }
    assert "need not be GPT-4's answer" in pool.card.notes[0]


def logicot_pool(folder, output):
    rows = [logicot_row(n, output) for n in range(20)]
    for row in rows:
        row["input"] = row["input"].replace("Snow", "Snow fell on 6, 000 roofs. Then it thawed")
    (folder / "train.jsonl").write_text(json.dumps(rows))
    task = Task.of(name="l", kind="reading", source="logicot", dataset=str(folder))
    return load_pool(Request(task))


@pytest.mark.parametrize(
    "opening",
    [
        "B. B. Snow fell on 6, 000 roofs. Then it thawed\n\nReasoning: ",
        "B. B. Snow fell on 6,000 roofs. Then it thawed.\n\n",
        "B. Snow fell on 6, 000 roofs. Then it thawed. ",
        "B. B. It snowed, and thawed Reasoning: ",
        "B. B. It snowed, and thawed Step-by-step reasoning: ",
        "B. The correct answer is B.\n\n**Explanation:**\n",
        "B. Answer: (B) Snow fell on 6, 000 roofs. Then it thawed\n",
        "B. Step-by-step reasoning:\nOption B is correct. ",
    ],
)
def test_a_logicot_chain_opens_with_the_reasoning(tmp_path, opening):
    reasoning = ("Snow on roofs melts in this reasoning: it is warm.", "So the answer is B.")
    pool = logicot_pool(tmp_path, opening + " ".join(reasoning))
    assert {tuple(step.statement for step in e.chain) for e in pool.demonstrations} == {reasoning}


def test_a_late_heading_drops_none_of_a_logicot_chain(tmp_path):
    pool = logicot_pool(tmp_path, "B. " + "Warm air melts ice. " * 9 + "Explanation: It is spring.")
    assert {example.chain[0].statement for example in pool.demonstrations} == {
        "Warm air melts ice."
    }


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("B. B. Snow fell on 6, 000 roofs. Then it thawed", "no reasoning"),
        ("B. Tide\n\nReasoning: The sea rose.", "GPT-4's reasoning names another answer"),
        ("B. D. Dam\n\nReasoning: It broke.", "GPT-4's reasoning names another answer"),
    ],
)
def test_a_logicot_row_that_does_not_reason_to_its_key_is_only_tested(tmp_path, output, reason):
    pool = logicot_pool(tmp_path, output)
    assert not pool.demonstrations and list(pool.card.dropped) == [f"demonstrations: {reason}"]
    assert {example.answer for example in pool.test} == {"B"}


def test_an_unreachable_dataset_says_how_to_get_access(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    code = (
        "from mimicry.data import catalog; from mimicry.data.sources import logicot\n"
        "from mimicry.settings import Task\n"
        "task = Task.of(name='l', kind='reading', source='logicot', dataset='no-one/no-data')\n"
        "logicot.load(catalog.Request(task))"
    )
    stderr = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert (
        "accept its terms at https://huggingface.co/datasets/no-one/no-data and set HF_TOKEN"
        in stderr
    )


@pytest.mark.parametrize("suffix", ["parquet", "jsonl"])
def test_wikipedia_is_sampled_from_all_over_every_shard(tmp_path, suffix):
    prose = (
        "The town lies on a river, and " + "its people fish there and " * 4 + "sell it. It is old."
    )
    text = f"History\n\n{prose}\n\n{{| table |}}\n 1990 births"
    for shard in range(4):
        rows = [
            {"id": str(n), "url": f"{shard}/{n}", "title": "T", "text": text} for n in range(1000)
        ]
        path = tmp_path / f"train-0000{shard}-of-00004.{suffix}"
        if suffix == "parquet":
            pd.DataFrame(rows).to_parquet(path, row_group_size=50)
        else:
            jsonl(path, rows)

    def sample(seed):
        settings = OutOfDomain.of(
            source="wikipedia", paragraphs=40, seed=seed, dataset=str(tmp_path)
        )
        return wikipedia.load(settings, []).paragraphs

    paragraphs = sample(0)
    places = pd.DataFrame(
        [map(int, p.source.split("/")) for p in paragraphs], columns=["shard", "row"]
    )
    assert places.shard.value_counts().tolist() == [10] * 4
    assert 300 < places.row.mean() < 700
    assert {p.sentences[1] for p in paragraphs} == {"It is old."}
    assert paragraphs == sample(0) != sample(1)


def test_a_hub_that_never_answers_soon_gets_an_error_that_offers_xquad(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hub = HfApi(endpoint=f"http://127.0.0.1:{silent.getsockname()[1]}", token=False)
        monkeypatch.setattr(wikipedia, "dataset_info", hub.dataset_info)
        monkeypatch.setattr(wikipedia, "_SECONDS_TO_ANSWER", 0.2)
        with pytest.raises(StudyError, match=r"(?s)timed out.*'out_of_domain={source: xquad}'"):
            wikipedia.load(OutOfDomain.of(source="wikipedia"), [])
