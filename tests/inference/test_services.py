"""The ways in which hosted services differ, each played by a scripted server."""

import json
import os
import time
from dataclasses import replace

import pytest

from mimicry.core.errors import StudyError
from mimicry.core.replies import Reply
from mimicry.inference.cache.store import prompt_key
from support.building import prompt_sets_of
from support.faulty_server import choice, faulty_server, free_port
from support.running import hosted, open_run, run_model

PROMPT_SETS = prompt_sets_of(conditions=["raw"], shots=[1], items=1)


def reply(model, cache):
    return run_model(model, PROMPT_SETS, cache)[0].reply


@pytest.mark.parametrize("code", ["content_filter", "data_inspection_failed"])
def test_a_prompt_that_a_filter_refuses_is_counted_and_not_sent_again(tmp_path, caplog, code):
    with faulty_server(lambda _: (400, {"error": {"code": code}})) as server:
        assert [reply(hosted(server.url), tmp_path).stop for _ in range(2)] == ["filtered"] * 2
    assert len(server.requests) == 1
    assert "content filter withheld 1 of" in caplog.text


@pytest.mark.parametrize(
    ("said", "line"),
    [
        ('Unknown name "frequency_penalty"', "omit: [frequency_penalty, presence_penalty]"),
        ("Penalty is not enabled for this model", "omit: [frequency_penalty, presence_penalty]"),
        ("`temperature` and `top_p` cannot both be specified", "omit: [top_p]"),
        ("Unsupported parameter: 'max_tokens'", "token_parameter: max_completion_tokens"),
        ("This model only support stream mode", "stream: true"),
    ],
)
def test_a_refusal_names_the_line_that_mends_it(tmp_path, said, line):
    with faulty_server(lambda _: (400, said)) as server, pytest.raises(StudyError) as caught:
        reply(hosted(server.url), tmp_path)
    assert f"give hosted `{line}`" in str(caught.value)


def test_a_stream_is_joined_and_one_that_breaks_off_is_asked_again(tmp_path):
    chunks = [{"choices": [{"delta": {"content": text}}], "model": "some-id-0613"} for text in "ab"]
    chunks += [{"choices": [{"delta": {}, "finish_reason": "stop"}]}]
    chunks += [{"choices": [], "usage": {"completion_tokens": 2}}]
    events = [f"data: {json.dumps(chunk)}\n\n" for chunk in chunks] + ["data: [DONE]\n\n"]
    with faulty_server(lambda n: (200, "".join(events[: 1 if n == 1 else None]))) as server:
        run = open_run(hosted(server.url, stream=True), tmp_path)
        run.fill_cache(PROMPT_SETS)
    assert [result.reply for result in run.results(PROMPT_SETS)] == [
        Reply("ab", "end", None, 2, finish_reason="stop", reported_model="some-id-0613")
    ]
    assert [request["stream"] for request in server.requests] == [True, True]
    assert run.provenance().reported_models == {"some-id-0613": 1}


def test_an_azure_address_and_a_proxy_that_loopback_never_meets(tmp_path, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "CUSTOM_HEADERS"):
        monkeypatch.setenv(f"OPENAI_{name}", "X-Own: for another server")
    with faulty_server() as server, faulty_server() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")
        reply(hosted(f"{server.url}?api-version=2024-10-21"), tmp_path)
    assert (server.paths, server.keys) == ({"/v1/chat/completions?api-version=2024-10-21"}, {None})
    assert not proxy.requests and "another server" not in str(server.headers)


def test_the_timeout_limits_a_reply_that_trickles_in(tmp_path):
    with faulty_server() as server, pytest.raises(StudyError, match=r"no whole reply in 0\.5 s"):
        server.drip, start = 0.1, time.monotonic()
        reply(hosted(server.url, timeout=0.5, retries=0), tmp_path)
    assert time.monotonic() - start < 3


def test_a_server_that_moved_keeps_its_replies_if_the_config_says_so(tmp_path):
    with faulty_server() as server:
        first = reply(hosted(server.url), tmp_path)
    moved = hosted(f"http://127.0.0.1:{free_port()}/v1", retries=0)
    assert reply(moved.model_copy(update={"moved_from": server.url}), tmp_path) == first
    with pytest.raises(StudyError, match="no connection"):
        reply(moved, tmp_path)


def test_a_key_in_extra_body_reaches_the_server_and_keeps_its_released_cache_key(tmp_path):
    body = {"auth": {"api_key": "sk-secret"}, "seed": 3}
    with faulty_server() as server:
        model = hosted(server.url, extra_body=body)
        assert "sk-secret" not in f"{model.model_dump()}{open_run(model, tmp_path).provenance()}"
        reply(model.model_copy(update={"extra_body": body}), tmp_path)  # As release 0.1.0 held it.
        reply(model, tmp_path)
        reply(model, tmp_path / "empty")
    assert [request["auth"] for request in server.requests] == [body["auth"]] * 2


def test_a_released_cache_s_reply_that_filled_its_budget_is_truncated(tmp_path):
    with faulty_server(lambda _: (200, choice("Whole."))) as server:
        run = open_run(hosted(server.url), tmp_path, budget=24)
        batch, cut = run.batch(PROMPT_SETS[0]), Reply("So the", "end", 900, 24)
        run.cache.replies(batch).add(prompt_key(batch.prompts[0]), cut)
        assert reply(run.model, tmp_path) == replace(cut, stop="length")
        assert run_model(run.model, PROMPT_SETS, tmp_path, budget=48)[0].reply.text == "Whole."


def test_a_secret_can_be_a_variable_and_a_plain_setting_stays_in_view(tmp_path, monkeypatch):
    body = {"max_thinking_token": 512, "reasoning_effort": "low", "auth": "Bearer ${MY_KEY}"}
    with faulty_server(lambda _: (401, "bad key hunter2")) as server:
        model = hosted(server.url, extra_body=body)
        assert model.extra_body == body
        with pytest.raises(StudyError, match="MY_KEY, which is not set"):
            reply(model, tmp_path)
        monkeypatch.setenv("MY_KEY", "hunter2")
        with pytest.raises(StudyError, match=r"bad key \[key\]"):
            reply(model, tmp_path)
    assert server.requests[0]["auth"] == "Bearer hunter2"


@pytest.mark.parametrize("query", ["", "?api-version=2024-10-21"])
def test_only_the_key_that_the_config_names_is_sent(tmp_path, monkeypatch, query):
    for name in ("OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "AZURE_OPENAI_API_KEY"):
        monkeypatch.setenv(name, "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: foreign\napi-key: foreign")
    monkeypatch.setenv("OPENAI_API_KEY", "named")
    with faulty_server(lambda n: (500, "") if n == 1 else None) as server:
        reply(hosted(server.url + query, api_key_env="OPENAI_API_KEY"), tmp_path)
    assert server.keys == {"Bearer named"}
    assert server.headers.get("api-key") == ("named" if query else None)
    assert "foreign" not in str(server.headers)
    assert os.environ["OPENAI_ADMIN_KEY"] == "foreign"


def test_no_key_is_sent_if_the_config_names_none(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "foreign")
    with faulty_server() as server:
        reply(hosted(server.url), tmp_path)
    assert "authorization" not in {name.lower() for name in server.headers}


def test_an_error_inside_a_stream_is_retried_unless_it_is_a_filter_s(tmp_path):
    def stream(number):
        error = {"code": "overloaded" if number == 1 else "content_filter"}
        events = ({"choices": [{"delta": {"content": "a"}}]}, {"error": error})
        return 200, ": alive\n\n" + "".join(f"data: {json.dumps(each)}\n\n" for each in events)

    with faulty_server(stream) as server:
        found = reply(hosted(server.url, stream=True), tmp_path)
    assert (found.text, found.stop, len(server.requests)) == ("", "filtered", 2)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ((200, {"choices": []}), "no reply in HTTP 200"),
        ((200, "{", ("Transfer-Encoding", "chunked")), "no connection"),
    ],
)
def test_a_response_that_is_never_whole_is_given_up(tmp_path, fault, said):
    failure = pytest.raises(StudyError, match=f"failed 2 times, last with {said}")
    with faulty_server(lambda _: fault) as server, failure:
        reply(hosted(server.url, retries=1), tmp_path)
    assert len(server.requests) == 2


def test_a_refusal_ends_the_retries_of_other_requests(tmp_path):
    def refusing_the_second(number):
        return time.sleep(0.1) or ((401, "no") if number == 2 else (503, "busy"))

    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[1], items=4)
    with faulty_server(refusing_the_second) as server, pytest.raises(StudyError, match="HTTP 401"):
        run_model(hosted(server.url, concurrency=2), prompt_sets, tmp_path)
    assert len(server.requests) == 2
