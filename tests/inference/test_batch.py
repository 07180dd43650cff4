"""A model that is asked through files."""

import json
import re

import pytest

from mimicry.core.errors import StudyError
from mimicry.inference.served import batch_files
from mimicry.settings import Model
from support.building import prompt_sets_of
from support.faulty_server import choice, faulty_server, fixed_reply
from support.running import hosted, run_model

PROMPT_SETS = prompt_sets_of(conditions=["raw"], shots=[1], items=6)


@pytest.fixture
def model(tmp_path):
    return Model.of(name="m", family="F", backend="batch", model="some-id", folder=str(tmp_path))


def waiting(model, cache, said="waits for"):
    with pytest.raises(StudyError, match=said):
        run_model(model, PROMPT_SETS, cache / "cache")
    files = sorted(cache.glob("requests*.jsonl"), key=lambda path: path.stem)
    return [json.loads(line) for path in files for line in path.read_text().splitlines()]


def line(request, body=None, status=200):
    response = {"status_code": status, "body": body or choice(fixed_reply(request["body"]))}
    return json.dumps({"custom_id": request["custom_id"], "response": response, "error": None})


def answer(path, lines):
    path.write_text("".join(f"{each}\n" for each in lines))


def test_responses_in_parts_and_any_order_give_what_a_server_gives(model, tmp_path):
    requests = waiting(model, tmp_path, "waits for 6 responses")
    assert {(each["method"], each["url"]) for each in requests} == {
        ("POST", "/v1/chat/completions")
    }
    answer(tmp_path / "responses.jsonl", map(line, requests[:1:-1]))
    assert waiting(model, tmp_path, "waits for 2 responses") == requests[:2]
    # The first part is cached, so its file may be overwritten.
    answer(tmp_path / "responses.jsonl", map(line, requests[:2] * 2))
    found = run_model(model, PROMPT_SETS, tmp_path / "cache")
    assert not list(tmp_path.glob("requests*"))
    with faulty_server() as server:
        assert found == run_model(
            hosted(server.url, concurrency=1), PROMPT_SETS, tmp_path / "cache"
        )
    assert server.requests == [each["body"] for each in requests]


@pytest.mark.parametrize("changes", [{"revision": "2"}, {"temperature": 1}, {"max_new_tokens": 9}])
def test_responses_to_other_requests_are_not_taken(model, tmp_path, changes):
    answer(tmp_path / "responses.jsonl", map(line, waiting(model, tmp_path)))
    assert len(waiting(model.model_copy(update=changes), tmp_path)) == 6


def test_failures_are_asked_again_and_a_filtered_prompt_is_not(model, tmp_path):
    first, second, third, *_ = requests = waiting(model, tmp_path)
    expired = {"custom_id": first["custom_id"], "response": None, "error": {"code": "expired"}}
    refused = line(second, {"error": {"message": "max_tokens is not supported"}}, 400)
    filtered = line(third, {"error": {"code": "content_filter"}}, 400)
    answer(tmp_path / "responses-1.jsonl", [json.dumps(expired), refused, filtered])
    said = "2 failed before.*line 2.*`token_parameter: max_completion_tokens`"
    assert waiting(model, tmp_path, said) == [*requests[:2], *requests[3:]]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (choice("a", model="another-7b"), "answered as"),
        (choice("a", usage={"prompt_tokens": 9}), "dropped a part"),
        (choice("a", "length", usage={"completion_tokens": 3}), "cut a reply off"),
    ],
)
def test_a_servers_checks_hold_and_nothing_of_the_reply_is_cached(model, tmp_path, body, said):
    requests = waiting(model, tmp_path)
    answer(bad := tmp_path / "responses.jsonl", [line(requests[0]), line(requests[1], body)])
    waiting(model, tmp_path, f"responses.jsonl, line 2: .*{said}")
    bad.unlink()
    assert waiting(model, tmp_path) == requests[1:]


def test_a_file_from_windows_that_was_cut_short_is_read_as_far_as_it_goes(model, tmp_path):
    requests = waiting(model, tmp_path)
    text = "\r\n\r\n".join(map(line, requests))[:-20]
    (tmp_path / "responses.jsonl").write_bytes(text.encode("utf-8-sig"))
    assert waiting(model, tmp_path) == requests[-1:]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"<html>\n", "line 1: it is not JSON"),
        (b'\n{"custom_id": "a", "body": {}}\n', "line 2: it is no batch response"),
        (b"[1]\n", "line 1: it is no batch response"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_another_kind_of_file_is_named(model, tmp_path, content, said):
    (tmp_path / "responses.jsonl").write_bytes(content)
    assert not waiting(model, tmp_path, said)


@pytest.mark.parametrize(("limit", "value"), [("MOST_REQUESTS", 4), ("MOST_BYTES", 7000)])
def test_requests_are_split_at_the_services_limits(model, tmp_path, monkeypatch, limit, value):
    whole = waiting(model, tmp_path)
    monkeypatch.setattr(batch_files, limit, value)
    assert waiting(model, tmp_path, "requests.jsonl and .*requests-2.jsonl") == whole
    for text in (path.read_bytes() for path in tmp_path.glob("requests*")):
        assert (text.count(b"\n") if limit == "MOST_REQUESTS" else len(text)) <= value


def test_no_secret_reaches_the_files():
    with pytest.raises(ValueError, match="could be a secret"):
        Model.of(name="m", family="F", backend="batch", model="m", extra_body={"key": "sk-1"})


def test_a_budget_that_is_spent_on_thinking_is_not_asked_for_again(model, tmp_path):
    error = {"error": {"message": "Could not finish the message because max_tokens was reached."}}
    answer(tmp_path / "responses.jsonl", [line(r, error, 400) for r in waiting(model, tmp_path)])
    assert {r.reply.stop for r in run_model(model, PROMPT_SETS, tmp_path / "cache")} == {"length"}


def test_an_empty_response_is_missing_until_a_later_file_mends_it(model, tmp_path, caplog):
    first, *others = waiting(model, tmp_path)
    answer(tmp_path / "responses-1.jsonl", [line(first, choice("")), *map(line, others)])
    assert not run_model(model, PROMPT_SETS, tmp_path / "cache")[0].reply.text
    assert json.loads((tmp_path / "requests.jsonl").read_text()) == first
    answer(tmp_path / "responses-2.jsonl", [line(first)])
    assert all(result.reply.text for result in run_model(model, PROMPT_SETS, tmp_path / "cache"))
    assert "differently" not in caplog.text


def test_responses_that_fit_no_request_are_said_before_more_are_paid_for(model, tmp_path):
    requests = waiting(model, tmp_path)
    answer(tmp_path / "responses-1.jsonl", map(line, requests[:2]))
    for _ in range(2):  # Those that were read before are not among them.
        waiting(model, tmp_path, "^(?!.*fit no request)")
    answer(tmp_path / "responses-2.jsonl", map(line, requests[2:5]))
    changed = model.model_copy(update={"max_new_tokens": 9, "revision": "2"})
    waiting(changed, tmp_path, r"3 saved responses fit no request.*responses-2\.jsonl, line 1")


@pytest.mark.parametrize("read_between", [False, True])
def test_two_answers_to_one_request_are_said(model, tmp_path, caplog, read_between):
    requests = waiting(model, tmp_path)
    answer(tmp_path / "responses-1.jsonl", map(line, requests))
    if read_between:
        run_model(model, PROMPT_SETS, tmp_path / "cache")
    answer(tmp_path / "responses-2.jsonl", [line(requests[0]), line(requests[1], choice("Other"))])
    assert "Other" not in str(run_model(model, PROMPT_SETS, tmp_path / "cache"))
    assert re.search(r"1 request.* differently.*responses-2\.jsonl, line 2", caplog.text)


def test_two_models_in_one_folder_and_the_users_own_files_lose_nothing(model, tmp_path):
    mine = [tmp_path / f"requests{end}.jsonl" for end in ("", "-1-sent", "-submitted", "-3")]
    for path in mine:
        path.write_text('{"custom_id": "mine"}\n')
    other = model.model_copy(update={"model": "other-id"})
    for each in (model, other, model):
        requests = [request for request in waiting(each, tmp_path) if "body" in request]
    assert sorted(r["body"]["model"] for r in requests) == ["other-id"] * 6 + ["some-id"] * 6
    answer(tmp_path / "responses.jsonl", [line(r) for r in requests if "other-id" in str(r)])
    waiting(model, tmp_path, "^(?!.*fit no request)")
    answer(tmp_path / "responses.jsonl", map(line, requests))
    for each in (model, other):
        assert len(run_model(each, PROMPT_SETS, tmp_path / "cache")) == 6
    assert sorted(tmp_path.glob("requests*")) == sorted(mine)
    assert {path.read_text() for path in mine} == {'{"custom_id": "mine"}\n'}
