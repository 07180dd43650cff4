"""Prompt sets that differ only in their items run as one batch, and keep their own results."""

import pytest
from msgspec import structs

from mimicry.core.errors import StudyError
from mimicry.core.replies import Reply, Result
from mimicry.inference.backends import open_backend
from mimicry.inference.batches import joinable
from mimicry.inference.budgets import Budgets
from mimicry.inference.cache.logs import Log
from mimicry.inference.preflight.forecast import forecasts
from mimicry.inference.runner import Run
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.scoring.follow_up import FollowUp
from mimicry.settings.profile import ProfileTask
from support.building import prompt_sets_of
from support.faulty_server import choice, faulty_server
from support.networks import folder_model
from support.running import hosted, open_run

BUDGETS = Budgets({"profile": 8})


def puzzles(scenes, mode="at_once"):
    """One prompt set for each scene."""
    whole = profile_prompt_sets(ProfileTask(scenes=scenes, depth=1))
    return [prompt_set for prompt_set in whole if prompt_set.key.condition == mode]


def test_groups_keep_their_order_and_a_limit_and_never_mix_treatments():
    scored, written = puzzles(24), puzzles(2, "reasoning")
    same_but_request = structs.replace(written[-1], request="loglikelihood")
    drawn = prompt_sets_of(conditions=["raw"], draws=2, items=1)
    prompt_sets = [*scored, *written, same_but_request, *drawn]
    groups = list(joinable(prompt_sets))
    fit = 416 // len(scored[0].items)
    assert list(map(len, groups)) == [fit, 24 - fit, 2, 1, 1, 1]
    assert [prompt_set for group in groups for prompt_set in group] == prompt_sets


def test_scenes_share_trees_and_one_reading_of_the_cache(tmp_path, monkeypatch):
    model, scenes = folder_model(tmp_path / "model"), puzzles(3)
    whole = structs.replace(scenes[0], items=sum((each.items for each in scenes), ()))

    def tokens(prompt_sets):
        wanted = {("profile", 0, "at_once")}
        return forecasts(prompt_sets, [(model, wanted, BUDGETS)], tmp_path)[0].left.prompt_tokens

    assert tokens(scenes) == tokens([whole])
    run = Run(model, open_backend(model, 1), tmp_path, BUDGETS)
    run.fill_cache(scenes)
    reads, read = [], Log.read
    monkeypatch.setattr(Log, "read", lambda log, *rest: reads.append(log) or read(log, *rest))
    found = list(run.results(scenes))
    assert len(reads) == 1
    assert found == [result for each in scenes for result in run.results([each])]
    assert {result.key.seed for result in found} == {0, 1, 2}
    assert all(result.reply.option_logprobs and not result.reply.reply_tokens for result in found)


def test_a_served_model_writes_a_reply_to_a_loglikelihood_request(tmp_path):
    with faulty_server(lambda _: (200, choice("Hm."))) as server:
        model = hosted(server.url)
        Run(model, open_backend(model, 1), tmp_path, BUDGETS).fill_cache(puzzles(2))
    assert {request["max_tokens"] for request in server.requests} == {8}


def test_each_follow_up_in_a_joined_batch_reaches_its_own_item(tmp_path):
    def echo(number):
        return 200, choice(server.requests[number - 1]["messages"][-2]["content"])

    prompt_sets = prompt_sets_of(conditions=["none"], draws=3, items=2)
    assert len(list(joinable(prompt_sets))) == 1
    places = [(each.key, item) for each in prompt_sets for item in each.items]
    texts = [item.choices[0] if n in (0, 3) else f"Hm {n}." for n, (_, item) in enumerate(places)]
    first = [
        Result(key, item.example.id, Reply(text, "end"))
        for (key, item), text in zip(places, texts, strict=True)
    ]
    with faulty_server(echo) as server:
        run = open_run(hosted(server.url), tmp_path)
        second = FollowUp(run.model, run.backend, tmp_path, run.budgets, first)
        second.fill_cache(prompt_sets)
    found = [result.follow_up for result in second.results(prompt_sets)]
    assert found == ["", "Hm 1.", "Hm 2.", "", "Hm 4.", "Hm 5."]


def test_an_error_in_a_joined_batch_names_all_its_draws(tmp_path):
    with faulty_server(lambda _: (401, "")) as server:
        run = open_run(hosted(server.url), tmp_path)
        with pytest.raises(StudyError, match="entailment/none/0 shots/draws 0 to 2"):
            run.fill_cache(prompt_sets_of(conditions=["none"], draws=3, items=1))
