"""The option that a model picks when it is made to choose."""

from math import exp, log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from mimicry.inference.backends import open_backend
from mimicry.inference.local.commitment import reasoning, scores, to_measure
from mimicry.inference.local.engine.generate import GenerateEngine
from mimicry.scoring.follow_up import FollowUp
from support.building import prompt_sets_of, quick_model, score_rows
from support.faulty_server import choice, faulty_server
from support.networks import folder_model
from support.running import budgets, hosted, open_run, run_model


def chances(lines, chance_of):
    measured = to_measure(lines)
    logprobs = [[log(chance_of(tokens[i])) for i in places] for tokens, places in measured]
    return [exp(score) for score in scores(measured, logprobs)]


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("So it is.\nAnswer: b\nAnd more.", "So it is.\n"),
        ("So it is. **Final answer:** b", "So it is. "),
        ("Cut off in the", "Cut off in the\n"),
        ("", ""),
        ("So.\nAnswer: the mantle is one step below", "So.\n"),
        ("So.\nFinal answer:\nb", "So.\n"),
        ("My answer:\n1. It rains.\n2. So C.", "My answer:\n1. It rains.\n2. So C.\n"),
        ("Answer: Let's think.\nIt rains.", "Answer: Let's think.\nIt rains.\n"),
        ("<think>Answer: a</think>\nAnswer: b", "<think>Answer: a</think>\n"),
        ("<think>Answer: a, or", "<think>Answer: a, or\n</think>\n"),
    ],
)
def test_what_is_kept_of_a_reply(reply, kept):
    assert reasoning(reply) == kept


def test_length_neither_helps_nor_harms_an_option():
    chance_of = {0: 0.9, 1: 0.1, 2: 0.3, 9: 0.01}.get
    assert chances([[0, 1], [0, 2, *[9] * 30]], chance_of) == pytest.approx([0.25, 0.75])
    assert chances([[0, 1, *[9] * 30], [0, 2]], chance_of) == pytest.approx([0.25, 0.75])


def test_a_common_first_word_does_not_carry_an_unlikely_option():
    chance_of = {0: 0.6, 1: 0.001, 2: 0.2, 3: 0.9, 9: 1}.get
    first, second = chances([[0, 1, 9, 9, 9], [2, 3, 9, 9, 9]], chance_of)
    assert second / first == pytest.approx(300)


def test_options_that_part_late_share_what_their_opening_has():
    chance_of = {0: 0.5, 1: 0.5, 2: 0.01, 3: 0.03, 8: 0.1, 9: 1}.get
    lines = [[0, 9, 9, 9, 8, 2], [0, 9, 9, 9, 8, 3], [1, 9, 9, 9]]
    assert chances(lines, chance_of) == pytest.approx([0.125, 0.375, 0.5])


def test_an_option_that_begins_another_can_win_or_lose():
    assert chances([[0], [0, 1]], lambda _: 0.9) == pytest.approx([0.1, 0.9])
    assert chances([[0], [0, 1]], lambda _: 0.2) == pytest.approx([0.8, 0.2])


@settings(derandomize=True, deadline=None)
@given(st.sets(st.lists(st.integers(0, 2), min_size=1, max_size=7).map(tuple), min_size=2))
def test_a_model_that_would_write_an_option_commits_to_it(lines):
    lines = sorted(map(list, lines))
    measured = to_measure(lines)
    for meant in lines:
        logprobs = [
            [log(0.97 if tokens[: i + 1] == meant[: i + 1] else 0.01) for i in places]
            for tokens, places in measured
        ]
        found = scores(measured, logprobs)
        assert lines[found.index(max(found))] == meant


def test_it_is_stored_apart_and_is_the_same_from_a_cached_reply_or_the_slow_path(tmp_path):
    model, prompt_sets = (
        folder_model(tmp_path / "model"),
        prompt_sets_of(conditions=["raw"], shots=[1], items=6),
    )
    committed = model.model_copy(update={"committed": True})
    plain = run_model(model, prompt_sets, tmp_path / "a", 6)
    stored = {path: path.read_bytes() for path in (tmp_path / "a/v1").rglob("*.log")}
    later = run_model(committed, prompt_sets, tmp_path / "a", 6)
    assert {path: path.read_bytes() for path in (tmp_path / "a/v1").rglob("*.log")} == stored
    assert [structs.replace(result, chosen=None) for result in later] == plain

    slow = open_run(committed, tmp_path / "b", 6)
    network = slow.backend.engine.network.from_pretrained(model.model)
    slow.backend.engine = GenerateEngine(network)
    slow.fill_cache(prompt_sets)
    chosen = [result.chosen for result in later]
    assert chosen == [result.chosen for result in slow.results(prompt_sets)]
    assert chosen == [
        result.chosen for result in run_model(committed, prompt_sets, tmp_path / "c", 6)
    ]
    assert len(set(chosen)) > 1


def test_it_is_empty_without_options_or_an_answer_line(tmp_path):
    model = folder_model(tmp_path / "model", committed=True)
    for prompt_sets in (
        prompt_sets_of("translation", ["raw"], items=1),
        prompt_sets_of("entailment", ["raw"], items=1, answer_line=False),
    ):
        (row,) = score_rows("m", prompt_sets, run_model(model, prompt_sets, tmp_path, 2))
        assert row["correct_committed"] is None


def test_a_real_model_commits_to_the_answer_that_it_wrote(tmp_path):
    model = quick_model("smollm2-135m", committed=True, likelihoods=False, max_new_tokens=None)
    prompt_sets = prompt_sets_of("connectives", ["define_original"], items=4)
    rows = list(score_rows("m", prompt_sets, run_model(model, prompt_sets, tmp_path, 64)))
    written = [row for row in rows if row["answer"]]
    assert written
    assert [row["committed"] for row in written] == [row["answer"] for row in written]


def test_a_served_model_is_asked_again_only_where_it_gave_no_answer(tmp_path):
    (prompt_set,) = prompt_sets = prompt_sets_of(conditions=["raw"], items=4)
    right = [f"Answer: {item.expected}" for item in prompt_set.items]
    said = [right[0], "I wonder.", "", "No idea.", right[1], right[2], "Still no idea."]
    with faulty_server(lambda number: (200, choice(said[number - 1]))) as server:
        model = hosted(server.url, concurrency=1, follow_up=True, retries=0)
        first = run_model(model, prompt_sets, tmp_path)
        for _ in range(2):
            again = FollowUp(model, open_backend(model, 1), tmp_path, budgets(24), first)
            again.fill_cache(prompt_sets)
    assert len(server.requests) == 7
    *_, reply, request = server.requests[4]["messages"]
    assert reply == {"role": "assistant", "content": "I wonder."}
    assert right[1] in request["content"]
    assert all(turn["content"] for turn in server.requests[5]["messages"])
    rows = list(score_rows("m", prompt_sets, again.results(prompt_sets)))
    assert [row["correct"] for row in rows] == [True, False, False, False]
    assert [row["correct_committed"] for row in rows] == [True, True, True, False]
