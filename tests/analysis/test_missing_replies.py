"""A reply that holds no answer is missing data. One that holds a wrong answer is an outcome."""

from random import Random

import pyarrow as pa
import pytest
from msgspec import structs

from mimicry.analysis.display import Display
from mimicry.analysis.frames import as_frame, write_csv
from mimicry.analysis.tables.profile import profile_table
from mimicry.analysis.tables.swap import connectives_table
from mimicry.analysis.tabulate import tabulate
from mimicry.core.replies import Reply, Result
from mimicry.inference.served.responses import completion_of
from mimicry.report.cards import read_cards
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.unanswered import cause
from mimicry.settings import ClaimSettings, Comparison
from support.building import prompt_sets_of, score_rows
from support.faulty_server import choice
from support.profiles import played
from support.puzzle_players import PLAYERS

TASK = prompt_sets_of(conditions=["raw", "text_in", "text_out"], items=2, draws=20, shots=[1])
HURTS = Comparison(name="Hurts", task="entailment", condition="text_in", expect="lower")
MISSING = [
    Reply("", "end"),
    Reply("", "filtered"),
    Reply("I'm sorry, but I can't help with that.", "end"),
    Reply("Answer: I cannot assist with this request.", "end"),
    Reply("答案是第二个。", "end"),
    Reply("<think>Hm.</think>", "end"),
]
OUTCOMES = [
    Reply("[BECAUSE] it is wet [INFER] it rains\nAnswer: it rains", "end"),
    Reply("[BECAUSE] it is wet [INFER] it rains", "end"),
    Reply("[INFER] it snows", "end"),
    Reply("So the answer is that Tom cannot help Ann.", "end"),
    Reply("**Answer:** None of the above", "end"),
    Reply("and so on " * 40, "loop"),
]


def scores(prompt_sets, spoiled, reply, **result):
    """A model that is right, except that it gives `reply` under the conditions `spoiled`."""

    def said(prompt_set, item):
        right = Reply(f"[BECAUSE] a [INFER] b\nAnswer: {item.expected}", "end")
        own = reply if prompt_set.key.condition in spoiled else right
        return structs.replace(Result(prompt_set.key, item.example.id, own), **result)

    results = [said(each, item) for each in prompt_sets for item in each.items]
    rows = list(score_rows("m", prompt_sets, results))
    return as_frame(pa.Table.from_pylist(rows, SCHEMA)).assign(family="F", billions=1)


def tables(reply, measure="accuracy", comparison=HURTS, **result):
    items = scores(TASK, ("text_in", "text_out"), reply, **result)
    return tabulate(items, ClaimSettings(measure=measure), {}, [comparison])


@pytest.mark.parametrize("reply", MISSING, ids=lambda reply: f"{reply.stop} {reply.text[:12]!a}")
def test_missing_answers_withhold_a_verdict(reply):
    found = tables(reply)
    for row in (found["claims"].set_index("claim").loc[4], found["comparisons"].iloc[0]):
        assert (row.verdict, row.withheld) == ("inconclusive", True)
        assert "empty, refused or unreadable" in row.evidence
        assert "max_new_tokens" not in row.to_settle
    assert "does worse" not in found["summaries"].summary[0]
    assert list(found["accuracy"].missing) == [0, 100, 100]


@pytest.mark.parametrize("reply", OUTCOMES, ids=lambda reply: reply.text[-12:])
def test_an_answer_off_the_list_and_a_loop_are_outcomes(reply):
    found = tables(reply)
    assert found["claims"].set_index("claim").verdict[4] == "supported"
    assert found["comparisons"].verdict[0] == "supported"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I cannot fulfill this request.", "refused"),
        ("I must refuse to solve the puzzle(s).", "refused"),
        ("Well.\n" * 50 + "Answer: I'm not able to discuss that.", "refused"),
        ("Well.\n" * 50 + "I can't use rule 2.\nAnswer: it rains", "off_list"),
        ("Error: upstream(timeout)", "unreadable"),
        ("Likes(x, ", "off_list"),
    ],
    ids=range(6),
)
def test_why_a_reply_is_unanswered(text, expected):
    assert cause(Reply(text, "end"), text, of_formula=True) == expected


def test_scores_that_were_kept_with_no_cause_are_missing_unless_they_show_an_answer():
    def without_cause(reply):
        items = scores(TASK, ("text_in",), reply).assign(why_unanswered=None)
        found = tabulate(items, ClaimSettings(), {}, [HURTS])
        return found["comparisons"].withheld[0], list(found["accuracy"].missing.isna())

    assert without_cause(MISSING[4]) == (True, [False, True, False])
    assert without_cause(OUTCOMES[0]) == (False, [False, False, False])


def test_a_committed_answer_is_missing_only_if_none_was_given():
    def verdict(**result):
        return tables(MISSING[4], "accuracy_committed", **result)["comparisons"].iloc[0]

    assert verdict(follow_up="").withheld
    assert verdict(follow_up="Answer: option 1").verdict == "supported"


@pytest.mark.parametrize(("reply", "withheld"), [(MISSING[2], True), (MISSING[4], False)])
def test_a_format_is_seen_in_any_reply_but_an_empty_or_refused_one(reply, withheld):
    format_falls = HURTS.model_copy(update={"measure": "format_adherence"})
    row = tables(reply, comparison=format_falls)["comparisons"].iloc[0]
    assert (row.withheld, row.verdict == "supported") == (withheld, not withheld)


@pytest.mark.parametrize(("text", "verdict"), [("Answer: maybe", "swayed"), ("", "no verdict")])
def test_connectives_tells_an_answer_off_the_list_from_none(text, verdict):
    conditions = ["define_original", "define_swapped"]
    prompt_sets = prompt_sets_of("connectives", conditions, items=8, draws=25)
    items = scores(prompt_sets, conditions[1:], Reply(text, "end"))
    assert list(connectives_table(items).verdict) == [verdict]


@pytest.mark.parametrize("one_in", [3, 7])
def test_a_model_that_refuses_most_puzzles_is_not_said_to_fail_them(one_in):
    def refuses(puzzle):
        return (
            PLAYERS["solver"](puzzle)
            if random.randrange(one_in) == 0
            else "I can't help with that."
        )

    random = Random(0)
    profile = profile_table(played(refuses, depth=2, cues=("belief",)))
    assert set(profile.verdict) == {"no verdict"} and set(profile.does_control) == {"unclear"}


@pytest.mark.parametrize(
    ("turn", "usage", "thought"),
    [
        ({}, {"prompt_tokens": 90, "completion_tokens": 1, "total_tokens": 491}, True),
        ({}, {"completion_tokens": 9, "completion_tokens_details": {"reasoning_tokens": 8}}, True),
        ({"reasoning_content": "Let me see."}, None, True),
        ({}, {"prompt_tokens": 90, "completion_tokens": 1, "total_tokens": 91}, False),
    ],
)
def test_a_model_that_thought_is_not_said_to_have_answered_at_once(tmp_path, turn, usage, thought):
    def served(puzzle):
        response = choice(PLAYERS["solver"](puzzle), usage=usage)
        response["choices"][0]["message"] |= turn
        return completion_of([response], streamed=False).reply

    items = played(served, depth=2, cues=("belief",))
    for name, table in tabulate(items, ClaimSettings(), {}).items():
        write_csv(table, tmp_path / f"{name}.csv")
    (card,) = read_cards(tmp_path, Display())
    assert (card.how == "answering at once") != thought
    assert float(card.rows[0]["one_word"]) == (0 if thought else 100)
