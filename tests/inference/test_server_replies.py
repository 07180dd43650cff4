"""What a server leaves out of a reply is missing data, and what it may have sampled is a sample."""

import json
from itertools import count

import pytest
import yaml

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.replies import Reply
from mimicry.inference.cache.store import prompt_key
from mimicry.study.scheduling import schedule_of
from mimicry.study.start import check_start
from support.building import HOSTED, QUICK_MODELS, prompt_sets_of
from support.faulty_server import choice, faulty_server, fixed_reply
from support.running import hosted, open_run, run_model

PROMPT_SETS = prompt_sets_of(conditions=["raw"], shots=[1], items=6)
SPENT = "Could not finish the message because max_tokens or model output limit was reached."


def finished_run(model, cache, budget=24):
    run = open_run(model, cache, budget)
    run.fill_cache(PROMPT_SETS)
    return run, [result.reply for result in run.results(PROMPT_SETS)]


@pytest.mark.parametrize(
    ("keys", "asked_again"),
    [
        ({"omit": ["temperature"]}, 6),
        ({"extra_body": {"temperature": 0.7}}, 6),
        ({"extra_body": {"temperature": None}}, 6),
        ({"extra_body": {"options": {"temperature": 1}}}, 6),
        ({"extra_body": {"do_sample": True}}, 6),
        ({"omit": ["top_p"], "extra_body": {"repetition_penalty": 1, "api_key": "k"}}, 3),
        ({"temperature": 0}, 3),
    ],
)
def test_a_larger_budget_redraws_every_reply_unless_they_are_greedy(tmp_path, keys, asked_again):
    with faulty_server(lambda n: (200, choice("So", "length" if n % 2 else "stop"))) as server:
        for budget in (24, 48):
            finished_run(hosted(server.url, **keys), tmp_path, budget)
    assert len(server.requests) == 6 + asked_again


@pytest.mark.parametrize(
    "model",
    [
        HOSTED | {"base_url": "http://127.0.0.1:1/v1", "temperature": 1},
        HOSTED | {"base_url": "http://127.0.0.1:1/v1", "omit": ["temperature"]},
        HOSTED | {"backend": "batch", "extra_body": {"temperature": 1}},
        QUICK_MODELS["pythia-70m"] | {"temperature": 1},
    ],
)
def test_one_sampling_model_under_two_names_needs_two_replicates(model):
    with pytest.raises(StudyError, match=r"a and b .* same samples.*`replicate: 1`"):
        schedule_of({"models": [model | {"name": "a"}, model | {"name": "b"}]})
    twice = [model | {"name": "a"}, model | {"name": "b", "replicate": 1}]
    assert list(schedule_of({"models": twice}).running) == ["a", "b"]


@pytest.mark.parametrize(
    "spelling",
    [
        {"max_new_tokens": 256},
        {"base_url": "http://127.0.0.1:1/v1/"},
        {"temperature": None, "extra_body": {"temperature": 0.7, "api_key": "k"}},
        {"omit": ["presence_penalty", "top_p"]},
    ],
)
def test_another_spelling_of_a_sampling_model_is_the_same_model(spelling):
    keys = {"temperature": 0.7, "omit": ["top_p", "presence_penalty"]}
    model = HOSTED | {"base_url": "http://127.0.0.1:1/v1"} | keys
    with pytest.raises(StudyError, match="same samples"):
        schedule_of({"models": [model, model | {"name": "b"} | spelling]})


def test_a_greedy_model_may_have_two_names():
    model = HOSTED | {"base_url": "http://127.0.0.1:1/v1"}
    assert len(schedule_of({"models": [model, model | {"name": "b"}]}).running) == 2


def test_a_servers_replicates_are_drawn_apart_and_each_is_cached(tmp_path):
    with faulty_server(lambda n: (200, choice(f"Sample {n}"))) as server:
        models = [hosted(server.url, temperature=1, replicate=n) for n in (0, 1, 0)]
        first, second, again = ({r.text for r in finished_run(m, tmp_path)[1]} for m in models)
    assert first == again and first.isdisjoint(second)


@pytest.mark.parametrize(
    "empty",
    [
        choice(" \n"),
        choice(None, "eos?"),
        choice("", "length", usage={"prompt_tokens": 900, "completion_tokens": 0}),
        choice("<think>\n\n</think>"),
    ],
)
def test_an_empty_reply_is_shown_as_missing_and_asked_for_by_the_next_run(tmp_path, caplog, empty):
    def a_third_empty(number):
        return (200, empty) if server.requests[number - 1]["messages"] in unlucky else None

    with faulty_server(a_third_empty) as server:
        model = hosted(server.url, check_usage=False)
        unlucky = [p.content for p in open_run(model, tmp_path).batch(PROMPT_SETS[0]).prompts[:2]]
        assert [r.is_empty for r in finished_run(model, tmp_path)[1]] == [True] * 2 + [False] * 4
        assert "2 of hosted's replies are empty" in caplog.text
        unlucky, server.requests[:] = [], []
        for _ in range(2):
            assert all("Answer" in reply.text for reply in finished_run(model, tmp_path)[1])
    assert len(server.requests) == 2


def test_an_empty_reply_is_asked_for_again_at_once(tmp_path):
    with faulty_server(lambda n: None if n % 3 else (200, choice(""))) as server:
        assert all(r.text for r in finished_run(hosted(server.url, concurrency=1), tmp_path)[1])


def test_a_study_with_empty_replies_outlives_its_server_but_an_unfinished_one_stops(tmp_path):
    with faulty_server(lambda n: (200, choice("" if n < 3 else "So"))) as server:
        model = hosted(server.url, retries=0)
        _, replies = finished_run(model, tmp_path)
    run, again = finished_run(model, tmp_path)
    assert again == replies and run.empty == 2
    with pytest.raises(StudyError, match="no connection"):
        run_model(model, prompt_sets_of(conditions=["raw"], shots=[1, 2], items=6), tmp_path)


def test_an_empty_reply_in_a_released_cache_is_replaced_once(tmp_path):
    with faulty_server() as server:
        run = open_run(model := hosted(server.url), tmp_path)
        batch = run.batch(PROMPT_SETS[0])
        run.cache.replies(batch).add(prompt_key(batch.prompts[0]), Reply("", "end"))
        for _ in range(2):
            assert all(reply.text for reply in finished_run(model, tmp_path)[1])
    assert len(server.requests) == 6


def counted(server, number, **usage):
    request = server.requests[number - 1]
    usage = {"prompt_tokens": len(json.dumps(request["messages"])), "completion_tokens": 3} | usage
    return 200, choice(fixed_reply(request), usage=usage, model="some-id")


@pytest.mark.parametrize(
    ("usage", "keys", "unchecked"),
    [
        ({}, {}, {}),
        ({"prompt_tokens": None}, {}, {"prompt": 6}),
        ({"prompt_tokens": 0, "completion_tokens": 0}, {}, {"prompt": 6, "budget": 6}),
        ({}, {"check_usage": False}, {"prompt": 6, "budget": 6}),
    ],
)
def test_the_checks_that_could_not_run_are_named(tmp_path, caplog, usage, keys, unchecked):
    with faulty_server(lambda n: counted(server, n, **usage)) as server:
        run, _ = finished_run(hosted(server.url, **keys), tmp_path)
    assert run.provenance().unchecked == unchecked
    assert ("could not check that the server read" in caplog.text) == bool(unchecked)


def test_a_reply_with_no_id_is_not_said_to_be_the_models(tmp_path):
    with faulty_server() as server:
        assert finished_run(hosted(server.url), tmp_path)[0].provenance().unchecked["model"] == 6


@pytest.mark.parametrize("form", ["400", "200", "stream"])
def test_a_budget_that_is_spent_on_thinking_is_a_truncated_reply(tmp_path, form):
    error = {"error": {"message": SPENT, "type": "invalid_request_error"}}
    forms = {"400": (400, error), "200": (200, error)}
    spent = forms.get(form, (200, f"data: {json.dumps(error)}\n\n"))

    def thinker(number):
        return spent if server.requests[number - 1]["max_tokens"] < 40 else counted(server, number)

    with faulty_server(thinker) as server:
        model = hosted(server.url, retries=0)
        assert {(r.text, r.stop) for r in finished_run(model, tmp_path)[1]} == {("", "length")}
        assert {r.stop for r in finished_run(model, tmp_path, budget=48)[1]} == {"end"}


def test_a_thinking_model_is_still_caught_dropping_a_part_of_its_prompt(tmp_path):
    def thinker(number):
        spent = server.requests[number - 1]["max_tokens"] < 20
        return (400, SPENT) if spent else counted(server, number, prompt_tokens=4000)

    with faulty_server(thinker) as server, pytest.raises(StudyError, match="drops a part"):
        finished_run(hosted(server.url), tmp_path)


def test_provenance_names_the_software_that_wrote_the_replies(tmp_path, monkeypatch):
    releases = count(1)
    with faulty_server() as server:

        def software(prompt_sets):
            release = str(next(releases))
            monkeypatch.setattr("mimicry.inference.provenance.version", lambda _: release)
            run = open_run(hosted(server.url), tmp_path)
            run.fill_cache(prompt_sets)
            list(run.results(prompt_sets))
            return run.provenance().software

        assert software(PROMPT_SETS) == software(PROMPT_SETS) == {"openai": "1"}
        more = prompt_sets_of(conditions=["raw"], shots=[1, 2], items=6)
        assert software(more) == {"openai": "1; 3"}
        run = open_run(hosted(server.url), tmp_path)
        (released,) = prompt_sets_of(conditions=["raw"], shots=[3], items=1)
        batch = run.batch(released)
        run.cache.replies(batch).add(prompt_key(batch.prompts[0]), Reply("So", "end"))
        assert software([released]) == {}
        assert software([*PROMPT_SETS, released]) == {"openai": "1; not recorded"}


def test_the_papers_study_asks_for_its_served_models_id_before_any_job(tmp_path, monkeypatch):
    def served():
        config = yaml.safe_load((ROOT / "config/paper.yaml").read_bytes())
        return schedule_of(config).models["qwen-max"]

    monkeypatch.chdir(tmp_path)
    with pytest.raises(StudyError, match=r"qwen-max.*`model`.*QWEN_MAX_ID"):
        check_start("results/paper", [served()])
    monkeypatch.setenv("QWEN_MAX_ID", "qwen-max-2027-01-01")
    check_start("results/paper", [served()])
    assert served().model == "qwen-max-2027-01-01"


def documented(name):
    text = (ROOT / "docs/services.md").read_text().partition("```yaml")[2].partition("```")[0]
    (entry,) = (each for each in yaml.safe_load(text)["models"] if each["name"] == name)
    return {key: entry[key] for key in entry.keys() & {"omit", "extra_body"}}


def test_the_documented_entries_suit_their_services(tmp_path):
    def claude(number):
        refused = server.requests[number - 1].keys() & {"temperature", "top_p"}
        return (400, "`temperature` is deprecated for this model.") if refused else None

    with faulty_server(claude) as server:
        assert len(finished_run(hosted(server.url, **documented("claude")), tmp_path)[1]) == 6
    paper = yaml.safe_load((ROOT / "config/paper.yaml").read_bytes())["models"][-1]
    for entry in (documented("dashscope"), paper):
        assert entry["extra_body"] == {"repetition_penalty": 1}
