"""A token budget must not decide a result, or cost replies that are already whole."""

import pytest

from mimicry.core.replies import Reply
from mimicry.inference.backends import open_backend
from mimicry.inference.budgets import Budgets
from mimicry.inference.cache.store import Speed, prompt_key
from mimicry.inference.local.engine_interface import Limits
from mimicry.inference.preflight.forecast import Forecast, Work, forecasts
from mimicry.inference.runner import Run
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.settings.profile import ProfileTask
from support.building import prompt_sets_of, quick_model
from support.faulty_server import choice, faulty_server
from support.networks import folder_model
from support.running import budgets, hosted, open_run, run_model


def test_a_larger_budget_redoes_only_cut_replies_and_equals_a_fresh_run(tmp_path, caplog):
    caplog.set_level("INFO")
    model = quick_model("smollm2-135m", likelihoods=False, max_new_tokens=None, committed=True)
    prompt_sets = prompt_sets_of("connectives", ["define_original"], shots=[2], items=4, draws=2)
    fresh = run_model(model, prompt_sets, tmp_path / "fresh", 64)
    short = run_model(
        model, prompt_sets, tmp_path / "grown", min(r.reply.reply_tokens for r in fresh)
    )
    cut = sum(result.reply.stop == "length" for result in short)
    assert 0 < cut < 8
    caplog.clear()
    assert run_model(model, prompt_sets, tmp_path / "grown", 64) == fresh
    assert f"{8 - cut} replies cached, {cut} to generate" in caplog.text


def test_a_budget_for_one_condition(tmp_path):
    def sent(model, **conditions):
        server.requests.clear()
        run_model(
            model, prompt_sets, tmp_path / str(len(list(tmp_path.iterdir()))), 24, **conditions
        )
        return {len(body["messages"]) > 1: body["max_tokens"] for body in server.requests}

    prompt_sets = prompt_sets_of(conditions=["raw", "none"], items=1)
    with faulty_server() as server:
        model = hosted(server.url)
        assert sent(model, none=99) == {True: 24, False: 99}
        assert sent(model.model_copy(update={"max_new_tokens": 500}), none=99) == {
            True: 500,
            False: 500,
        }
        assert sent(model.model_copy(update={"budgets": {"none": 7}}), none=99) == {
            True: 24,
            False: 7,
        }


@pytest.mark.parametrize(
    ("reply", "warning"),
    [
        (choice("Well,", "length"), "ran out of tokens. Give the model a larger `max_new_tokens`"),
        (choice("<think>Well,", "length"), "ended inside a thinking block"),
        (choice("Answer: a"), None),
    ],
)
def test_an_early_warning(tmp_path, caplog, reply, warning):
    with faulty_server(lambda _: (200, reply)) as server:
        prompt_sets = prompt_sets_of(conditions=["raw"], draws=10, items=2)
        run_model(hosted(server.url), prompt_sets, tmp_path)
    warnings = [record.message for record in caplog.records if "early_warnings" in record.name]
    assert len(warnings) == (2 if warning else 0)  # For the condition, and then for the task.
    assert all(warning in message for message in warnings)
    assert not warning or "first 4 replies on entailment under raw" in warnings[0]


def test_a_cached_reply_that_ran_on_is_cut_and_counts_as_ended(tmp_path):
    prompt_sets = prompt_sets_of(conditions=["raw"], items=1)
    short = open_run(hosted("http://127.0.0.1:1"), tmp_path, 24)
    batch = short.batch(prompt_sets[0])
    ran_on = Reply("Answer: A\n\n**Question 2:** Who", "length")
    short.cache.replies(batch).add(prompt_key(batch.prompts[0]), ran_on)
    (result,) = open_run(short.model, tmp_path, 48).results(prompt_sets)
    assert result.reply == Reply("Answer: A", "next_question")


def test_preflight_counts_follow_ups_and_learns_the_speed(tmp_path):
    def lines(draws):
        prompt_sets = prompt_sets_of(conditions=["raw"], draws=draws, items=2)
        (forecast,) = forecasts(
            prompt_sets, [(model, {("entailment", 4, "raw")}, budgets(24))], tmp_path
        )
        return "\n".join(forecast.lines())

    with faulty_server() as server:
        model = hosted(server.url, follow_up=True, price={"input": 1000, "output": 1000})
        assert "time: unknown" in lines(5)
        run_model(model, prompt_sets_of(conditions=["raw"], draws=2, items=2), tmp_path)
    assert "replies: 10, of which 4 are cached" in lines(5)
    assert "time: up to about 1 minute(s)" in lines(5)  # This server counts no tokens.
    assert "so at most 10, for up to" in lines(5)


def test_a_servers_answers_at_once_are_not_taken_for_the_length_of_its_replies(tmp_path):
    at_once = next(profile_prompt_sets(ProfileTask(scenes=2)))
    written = prompt_sets_of(conditions=["raw"], draws=1, items=2)
    usage = {"completion_tokens": 3}
    with faulty_server(lambda _: (200, choice("Answer: yes", usage=usage))) as server:
        model = hosted(server.url, follow_up=False)
        limits = Budgets({at_once.key.task: 24, "entailment": 24})
        run = Run(model, open_backend(model, 1), tmp_path, limits)
        run.fill_cache([at_once])
        run.fill_cache(written)
    speeds = run.cache.speeds().read().values()
    assert [(speed.replies, speed.reply_tokens) for speed in speeds] == [(0, 0), (2, 6)]


def test_hours_grow_with_the_work():
    hour = Speed(3600, replies=10, prompt_tokens=5000, reply_tokens=500, hardware="")
    assert Work(30, 15_000, 30 * 256).hours([hour]) == pytest.approx(3)


def test_a_profile_that_wrote_nothing_does_not_shorten_the_hours():
    profile = Speed(3600, replies=1920, prompt_tokens=6000, reply_tokens=0, hardware="")
    trial = Speed(3600, replies=10, prompt_tokens=5000, reply_tokens=500, hardware="")
    work = Work(30, 15_000, 30 * 250)
    assert work.hours([profile, trial]) == pytest.approx(3)
    assert work.hours([profile]) == pytest.approx(5)
    model = hosted("http://127.0.0.1:1/v1")
    assert "up to about 5.0 hours" in "".join(Forecast(model, left=work, speeds=[profile]).lines())


def test_a_smaller_budget_asks_only_for_the_replies_that_do_not_fit(tmp_path):
    def growing(number):
        budget = server.requests[-1]["max_tokens"]
        return 200, choice("Answer: a", usage={"completion_tokens": min(10 * number, budget)})

    prompt_sets = prompt_sets_of(conditions=["raw"], draws=2, items=2)
    with faulty_server(growing) as server:
        run_model(hosted(server.url, concurrency=1), prompt_sets, tmp_path, 4096)
        lowered = run_model(hosted(server.url), prompt_sets, tmp_path, 35)
    assert [result.reply.stop for result in lowered] == ["end", "end", "end", "length"]
    assert len(server.requests) == 5


def test_switching_likelihoods_writes_no_reply_again(tmp_path, monkeypatch):
    def results(cache, likelihoods):
        return run_model(
            model.model_copy(update={"likelihoods": likelihoods}), prompt_sets, tmp_path / cache, 6
        )

    model = folder_model(tmp_path / "model", committed=True)
    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[1], items=2)
    off, on = results("off", False), results("on", True)
    budgets_seen, reached = set(), Limits.reached
    monkeypatch.setattr(
        Limits, "reached", lambda own, tokens: budgets_seen.add(own[0]) or reached(own, tokens)
    )
    assert results("on", False) == off
    for found, fresh in zip(results("off", True), on, strict=True):
        assert (found.reply.text, found.chosen) == (fresh.reply.text, fresh.chosen)
        assert found.reply.option_logprobs == pytest.approx(fresh.reply.option_logprobs, abs=1e-3)
    assert 6 not in budgets_seen


def test_two_tasks_with_the_same_prompts_and_other_cues_both_run(tmp_path):
    settings = {"conditions": ["none"], "items": 1, "instruction": "Decide."}
    prompt_sets = [*prompt_sets_of(**settings), *prompt_sets_of(**settings, answer_cue="So:")]
    with faulty_server() as server:
        assert len(run_model(hosted(server.url), prompt_sets, tmp_path)) == 2
