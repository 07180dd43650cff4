"""A server must be what the config says. Each test plants one way in which it is not."""

import anyio
import pytest
from anyio.lowlevel import checkpoint

from mimicry.core.errors import StudyError
from mimicry.inference.served.client import Client
from mimicry.inference.served.model_ids import is_same_model
from support.building import prompt_sets_of
from support.faulty_server import choice, faulty_server
from support.running import hosted, open_run, run_model

PROMPT_SETS = prompt_sets_of(conditions=["raw"], shots=[4, 8], items=2)


def cached(folder):
    return sum(path.read_text().count("\n") for path in folder.glob("v1/**/*.log"))


def answering(**fields):
    return faulty_server(lambda _: (200, choice("Answer: a", **fields)))


@pytest.mark.parametrize(
    ("asked", "reported", "same"),
    [
        ("big-7b", "tiny-0.5b.gguf", False),
        ("big-7b", "big-72b", False),
        ("gpt-4o", "gpt-4o-2024-08-06", True),
        ("gpt-4o", "gpt-4o-mini-2024-07-18", False),
        ("gpt-4o-2024-08-06", "gpt-4o", True),
        ("gpt-4o-2024-08-06", "gpt-4o-2024-05-13", False),
        ("gpt-4", "gpt-4-0613", True),
        ("gpt-4", "gpt-4.1", False),
        ("claude-sonnet-4", "claude-sonnet-4-20250514", True),
        ("claude-sonnet-4", "claude-sonnet-4-5-20250929", False),
        ("mistral-large-latest", "mistral-large-2411", True),
        ("gemini-2.5-flash", "models/gemini-2.5-flash-001", True),
        ("gemini-2.5-flash", "gemini-2.5-flash-lite", False),
        ("Qwen/Qwen3-8B", "/models/qwen3-8b-Q4_K_M.gguf", True),
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B@main", True),
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B-Base", False),
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-0.6B", False),
        ("llama3.1:8b", "meta-llama/Llama-3.1-8B", True),
        ("llama3.1:8b", "meta-llama/Meta-Llama-3.1-8B-Instruct", False),
        ("Llama-3.1-8B", "Llama-3.1-8B-Instruct", False),
        ("Llama-3.1-8B-Instruct", "Llama-3.1-8B", False),
        ("gpt-4", "gpt-4-turbo", False),
        ("my-model", "my-model-dpo", False),
        ("my-model", "dpo-my-model", False),
        ("my-model", "my-model-2000", False),
        ("my-model", "my-model/checkpoint-500", False),
        ("gpt-4o", "ft:gpt-4o:acme::a1b2", False),
        ("qwen2.5-7b", "qwen2-57b", False),
        ("/ckpt/runA/final", "/ckpt/runB/final", False),
        ("runA/final", "/ckpt/runA/final", True),
        ("./runA/final", "/ckpt/runB/final", False),
        ("Qwen/Qwen3-8B", "/models/Qwen3-8B", True),
        ("command-r", "command-r+", False),
        ("alice/tuned", "bob/tuned", False),
        ("tuned-Q8_0.gguf", "tuned-Q4_K_M.gguf", False),
        ("Qwen/Qwen3-8B", "Qwen_Qwen3-8B-IQ4_XS-00001-of-00002.gguf", True),
        ("Qwen/Qwen3-8B", "unsloth/Qwen3-8B-GGUF:UD-Q4_K_XL", True),
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B-AWQ", True),
        ("Qwen/Qwen3-8B", "/hub/models--Qwen--Qwen3-8B/snapshots/0a1b2c3d", True),
        ("command-r", "command-r-08-2024", True),
        ("meta-llama/llama-3.1-8b-instruct:free", "meta-llama/llama-3.1-8b-instruct", True),
    ],
)
def test_which_ids_name_one_model(asked, reported, same):
    assert is_same_model(asked, reported) == same


def test_another_model_stops_the_run_unless_the_config_expects_it(tmp_path):
    with answering(model="tiny-0.5b.gguf") as server:
        model = hosted(server.url, concurrency=1)
        with pytest.raises(StudyError, match=r'as "tiny-0\.5b\.gguf", not as "some-id"'):
            run_model(model, PROMPT_SETS, tmp_path)
        assert (len(server.requests), cached(tmp_path)) == (1, 0)
        assert (
            len(
                run_model(
                    model.model_copy(update={"reported_as": ["tiny-0.5b.gguf"]}),
                    PROMPT_SETS,
                    tmp_path,
                )
            )
            == 4
        )


def test_an_id_that_changes_between_two_runs_stops_the_second(tmp_path):
    with answering(model="some-id-2025-01-01") as server:
        run_model(hosted(server.url), PROMPT_SETS[:1], tmp_path)
        server.fault = lambda _: (200, choice("Answer: a", model="some-id-2026-01-01"))
        with pytest.raises(StudyError, match=r"2025-01-01.* and now as .*2026-01-01"):
            run_model(hosted(server.url), PROMPT_SETS, tmp_path)
    assert cached(tmp_path) == 2


def count(turns):
    return sum(len(turn["content"]) // 4 + 3 for turn in turns)


def dropping_turns(turns, context):
    return next(n for start in range(len(turns)) if (n := count(turns[start:])) <= context)


def reading(tokens):
    def reply(number):
        usage = {"prompt_tokens": tokens(server.requests[number - 1]["messages"])}
        return 200, choice("Answer: a", usage=usage | {"completion_tokens": 3})

    with faulty_server(reply) as server:
        yield server


@pytest.mark.parametrize("short_by", [0.1, 0.4, 0.8])
@pytest.mark.parametrize("cut", [lambda turns, most: min(count(turns), most), dropping_turns])
def test_a_server_that_drops_a_part_of_the_longest_prompt_is_caught(tmp_path, cut, short_by):
    longest = (
        open_run(hosted("http://127.0.0.1:1"), tmp_path).batch(PROMPT_SETS[1]).prompts[0].content
    )
    for server in reading(lambda turns: cut(turns, int(count(longest) * (1 - short_by)))):
        with pytest.raises(StudyError, match=r"drop.* a part.*OLLAMA_CONTEXT_LENGTH"):
            run_model(hosted(server.url), PROMPT_SETS, tmp_path)
    assert cached(tmp_path) == 0


@pytest.mark.parametrize(
    ("tokens", "probes"), [(count, 2), (lambda turns: count(turns) + 900, 2), (lambda _: 0, 0)]
)
def test_a_server_that_reads_it_all_or_counts_nothing_is_let_through(tmp_path, tokens, probes):
    for server in reading(tokens):
        for _ in range(2):
            assert len(run_model(hosted(server.url), PROMPT_SETS, tmp_path)) == 4
        assert len(server.requests) == 4 + probes


@pytest.mark.parametrize("reason", ["stop", None])
def test_a_reply_that_fills_its_budget_is_truncated(tmp_path, reason):
    with answering(finish_reason=reason, usage={"completion_tokens": 24}) as server:
        assert {r.reply.stop for r in run_model(hosted(server.url), PROMPT_SETS, tmp_path)} == {
            "length"
        }
        run_model(hosted(server.url), PROMPT_SETS, tmp_path, budget=48)
    assert len(server.requests) == 8


@pytest.mark.parametrize(
    ("reason", "written", "cause"),
    [("length", 9, "cut a reply off after 9 tokens"), ("stop", 90, "ignores `max_tokens`")],
)
def test_a_server_with_a_budget_of_its_own_stops_the_run(tmp_path, reason, written, cause):
    sent = answering(finish_reason=reason, usage={"completion_tokens": written})
    with sent as server, pytest.raises(StudyError, match=cause):
        run_model(hosted(server.url), PROMPT_SETS, tmp_path)
    assert cached(tmp_path) == 0


@pytest.mark.parametrize(("reason", "text"), [("stop", "Answer: a"), ("length", "")])
def test_a_finished_reply_is_read_from_reasoning_content(tmp_path, reason, text):
    turn = {"content": None, "reasoning_content": "Answer: a"}
    sent = {"choices": [{"message": turn, "finish_reason": reason}]}
    with faulty_server(lambda _: (200, sent)) as server:
        assert run_model(hosted(server.url), PROMPT_SETS, tmp_path)[0].reply.text == text


def test_retries_outlast_a_rate_limit_of_a_minute(tmp_path, monkeypatch):
    async def count_the_pause(seconds):
        waited.append(seconds)

    waited = []
    monkeypatch.setattr(anyio, "sleep", count_the_pause)
    # Our own least pause has passed once the package has slept, which here takes no time.
    monkeypatch.setattr(Client, "_pause", lambda *_: checkpoint())
    with faulty_server(lambda _: (429, "") if sum(waited) < 120 else None) as server:
        assert len(run_model(hosted(server.url, concurrency=1), PROMPT_SETS, tmp_path)) == 4


def test_vllm_gets_no_penalty_and_that_is_recorded(tmp_path):
    with faulty_server() as server:
        server.owner = "vllm"
        run = open_run(hosted(server.url), tmp_path)
        run.fill_cache(PROMPT_SETS)
    assert {request["repetition_penalty"] for request in server.requests} == {1}
    assert len(list(run.results(PROMPT_SETS))) == 4
    assert run.provenance().served_by == {"vLLM, with repetition_penalty 1": 4}


def test_ollama_is_not_left_to_ignore_a_templates_arguments(tmp_path):
    with answering(system_fingerprint="fp_ollama") as server:
        model = hosted(server.url, chat_template_kwargs={"enable_thinking": False})
        with pytest.raises(StudyError, match="Ollama ignores `chat_template_kwargs`"):
            run_model(model, PROMPT_SETS, tmp_path)


def test_several_providers_are_counted_and_named(tmp_path, caplog):
    with faulty_server(lambda n: (200, choice("a", provider="AB"[n % 2]))) as server:
        run_model(hosted(server.url, concurrency=1), PROMPT_SETS, tmp_path)
    assert 'replies come from "B" and "A"' in caplog.text


@pytest.mark.parametrize(("text", "warned"), [("", True), ("Hm, who knows.", True), (None, False)])
def test_unreadable_replies_are_questioned_early(tmp_path, caplog, text, warned):
    def fault(number):
        assert number < 10 or ("give no answer" in caplog.text) == warned
        return None if text is None else (200, choice(text))

    with faulty_server(fault) as server:
        model = hosted(server.url, concurrency=1, retries=0)
        run_model(model, prompt_sets_of(conditions=["raw"], items=12), tmp_path)
    assert (f'give no answer, such as "{text}"' in caplog.text) == warned
