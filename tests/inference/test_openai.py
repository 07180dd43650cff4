import json
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import httpx
import pandas as pd
import pytest

from mimicry.core.errors import StudyError
from mimicry.inference.local.checkpoints import prefetch
from mimicry.settings import Model
from support.building import prompt_sets_of, quick_model
from support.faulty_server import choice, faulty_server
from support.real_servers import serving
from support.running import hosted, open_run, run_model
from support.workflow import copy_workflow, served_study, snakemake

HEADER = "\nBased on the statements that:"


def replies(model, cache, items=6, budget=24):
    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[1], items=items, difficulty=0)
    return [result.reply for result in run_model(model, prompt_sets, cache, budget)]


@pytest.fixture(scope="module")
def real_server():
    folder = prefetch(quick_model("smollm2-135m"))
    command = [Path(sys.executable).with_name("transformers"), "serve", folder]
    with serving(*command, "--dtype", "float32", "--device", "cpu") as url:
        yield {"model": folder, "base_url": url}


@pytest.mark.parametrize("chat", [True, False])
def test_a_real_server_gives_the_local_backends_replies(real_server, tmp_path, caplog, chat):
    served = Model.of(
        name="served",
        family="F",
        billions=1,
        backend="openai",
        chat=chat,
        concurrency=1,
        omit=("presence_penalty",),
        **real_server,
    )
    local = quick_model("smollm2-135m", chat=chat, max_new_tokens=None, likelihoods=False)
    found, expected = (
        [(r.text, r.stop, r.prompt_tokens) for r in replies(model, tmp_path, items=2)]
        for model in (served, local)
    )
    assert found == expected and "could not check" not in caplog.text


@pytest.mark.stress
def test_a_study_goes_through_batch_files_and_a_real_server_to_its_report(real_server, tmp_path):
    model = {"name": "m", "backend": "batch", "model": real_server["model"], "max_new_tokens": 8}
    study = served_study("", shots=[1], models=[model | {"omit": "presence_penalty"}])
    study["tasks"][0] |= {"items": 1, "difficulty": 0}
    folder = copy_workflow(tmp_path, **study) / "results/s"
    assert "m waits for 2 responses. Submit results/s/batch/m/requests.jsonl" in snakemake(
        tmp_path, "report_page", succeeds=False
    )
    written = []
    with (folder / "batch/m/responses-1.jsonl").open("w") as file:
        for request in map(
            json.loads, (folder / "batch/m/requests.jsonl").read_text().splitlines()
        ):
            url = real_server["base_url"].removesuffix("/v1") + request["url"]
            body = httpx.post(url, json=request["body"], timeout=120).json()
            written.append(body["choices"][0]["message"]["content"])
            response = {"status_code": 200, "body": body}
            print(json.dumps({"custom_id": request["custom_id"], "response": response}), file=file)
    snakemake(tmp_path, "report_page")
    assert list(pd.read_parquet(folder / "tables/items.parquet").reply) == written
    assert "asked for temperature 0" in (folder / "methods.md").read_text()
    assert "Read the replies" in (folder / "report.html").read_text()


@pytest.mark.parametrize(
    "fault",
    [
        (429, "slow down"),
        (500, "oops"),
        (200, {"choices": []}),
        (200, "<html>"),
        (200, choice(None, None)),
        "hang up",
        "stall",
    ],
    ids=str,
)
def test_passing_faults_are_retried_and_never_scored(tmp_path, fault):
    def first_two(number):
        if number <= 2:
            return time.sleep(1.5) if fault == "stall" else fault
        return None

    with faulty_server(first_two) as server:
        found = replies(hosted(server.url, timeout=1), tmp_path / "a")
        assert len(server.requests) == 8
        assert found == replies(hosted(server.url), tmp_path / "b")


def test_retry_after_is_obeyed(tmp_path):
    with faulty_server(lambda n: (429, "", ("Retry-After", 1)) if n == 1 else None) as server:
        replies(hosted(server.url), tmp_path, items=1)
    assert server.times[1] - server.times[0] >= 1


def test_a_short_retry_after_does_not_hurry_the_tries(tmp_path):
    with faulty_server(lambda n: (429, "", ("retry-after-ms", 20)) if n < 3 else None) as server:
        replies(hosted(server.url), tmp_path, items=1)
    assert server.times[2] - server.times[0] > 1.2


def test_concurrency_and_rate_are_bounded(tmp_path):
    with faulty_server(lambda _: time.sleep(0.2)) as server:
        replies(hosted(server.url, concurrency=3), tmp_path)
    assert server.most_busy == 3
    with faulty_server() as server:
        replies(hosted(server.url, requests_per_minute=300), tmp_path)
    assert server.times[-1] - server.times[0] > 0.9


def test_a_server_is_kept_busy_across_small_prompt_sets(tmp_path):
    def wait(_):
        sixteen.wait(20)

    sixteen = threading.Barrier(16)
    prompt_sets = prompt_sets_of(conditions=["raw", "text_in"], draws=8, items=2)
    with faulty_server(wait) as server:
        run_model(hosted(server.url, concurrency=16, retries=0), prompt_sets, tmp_path)
    assert (server.most_busy, len(server.requests)) == (16, 32)


def test_a_run_cut_short_has_whole_draws_first(tmp_path):
    prompt_sets = prompt_sets_of(conditions=["raw", "text_in", "chain_in"], draws=4, items=2)
    with faulty_server(lambda number: (401, "") if number > 13 else None) as server:
        run = open_run(hosted(server.url, concurrency=1), tmp_path)
        with pytest.raises(StudyError):
            run.fill_cache(prompt_sets)
    done = Counter(c.key.seed for c in prompt_sets for s in run.stored(run.batch(c)) if s.complete)
    assert done == {0: 6, 1: 6, 2: 1}


@pytest.mark.parametrize("status", [400, 401, 404])
def test_a_refusal_is_not_retried_and_what_is_in_flight_is_kept(tmp_path, monkeypatch, status):
    monkeypatch.setenv("MY_KEY", "sk-secret\n")

    def third_fails(number):
        return (status, "bad key sk-secret") if number == 3 else time.sleep(0.3)

    with faulty_server(third_fails) as server:
        model = hosted(server.url, api_key_env="MY_KEY", concurrency=3)
        with pytest.raises(StudyError, match=rf"HTTP {status}: bad key \[key\]"):
            replies(model, tmp_path)
        assert len(server.requests) == 3
        replies(model, tmp_path)
    assert len(server.requests) == 7
    assert server.keys == {"Bearer sk-secret"}


def test_giving_up_and_a_missing_key_are_clear(tmp_path):
    with faulty_server(lambda _: (503, "down")) as server:
        with pytest.raises(StudyError, match="failed 2 times, last with HTTP 503: down"):
            replies(hosted(server.url, retries=1), tmp_path)
        with pytest.raises(StudyError, match="NO_SUCH_KEY is not set"):
            replies(hosted(server.url, api_key_env="NO_SUCH_KEY"), tmp_path)


@pytest.mark.parametrize(
    ("sent", "text", "stop"),
    [
        (choice(None, "length"), "", "length"),
        (choice("a", "model_length"), "a", "length"),
        (choice("a", "max_tokens"), "a", "length"),
        (choice("a", "out_of_steam"), "a", "unknown"),
        (choice(None), "", "end"),
        (choice([{"type": "thinking"}, {"type": "text", "text": "a"}, {"text": "b"}]), "ab", "end"),
        (choice(None, "content_filter"), "", "filtered"),
        (choice("a", "content_filter: PROHIBITED_CONTENT"), "a", "filtered"),
        (choice(f"a\n\nb{HEADER} Answer: c", "length"), "a\n\nb", "next_question"),
        (choice(f"<think>a{HEADER}</think>b"), f"<think>a{HEADER}</think>b", "end"),
        (choice(f"Answer: a{HEADER}"), "Answer: a", "next_question"),
        (choice(f"{HEADER} so b"), f"{HEADER} so b".strip(), "end"),
    ],
)
def test_why_a_reply_ended(tmp_path, sent, text, stop):
    with faulty_server(lambda _: (200, sent)) as server:
        (reply,) = replies(hosted(server.url, retries=0), tmp_path, items=1)
    assert (reply.text, reply.stop, len(server.requests)) == (text, stop, 1)


def test_each_setting_reaches_the_server_and_the_cache_key(tmp_path):
    with faulty_server() as server:
        for settings in (
            {},
            {"omit": ("temperature",)},
            {"token_parameter": "max_completion_tokens"},
            {"revision": "2"},
            {"chat_template_kwargs": {"enable_thinking": False}},
        ):
            replies(hosted(server.url, **settings), tmp_path, items=1)
        replies(hosted(server.url), tmp_path, items=1, budget=23)  # Its length is not known.
        replies(hosted(server.url, concurrency=1), tmp_path, items=1)
    plain, omitted, renamed, _, unthinking, shorter = server.requests
    assert (plain["temperature"], plain["max_tokens"], shorter["max_tokens"]) == (0, 24, 23)
    assert unthinking == plain | {"chat_template_kwargs": {"enable_thinking": False}}
    assert "temperature" not in omitted
    assert renamed.keys() ^ plain.keys() == {"max_tokens", "max_completion_tokens"}
