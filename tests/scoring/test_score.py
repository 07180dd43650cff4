import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mimicry.core.records import Example, plain
from mimicry.core.replies import Reply, Result
from mimicry.data.catalog import SOURCES
from mimicry.kinds import KINDS
from mimicry.kinds.translation import translation_example
from mimicry.scoring.form import goes_past_answer_line
from mimicry.scoring.score import score
from mimicry.scoring.validity import check_chain
from support.building import prompt_sets_of, score_rows

RIGHT, REVERSED, NEGATED = "Ann helps Ben", "Ben helps Ann", "Ann does not help Ben"
GOLD = "∀x (Cat(x) → Likes(x, tom))"
EXAMPLES = {
    "short_answer": Example((), "42", question="How many?"),
    "entailment": Example(("p",), RIGHT, options=(RIGHT, REVERSED, NEGATED)),
    "reading": Example(("p",), "B", "q", ("It rains", "It snows", "It hails", "None")),
    "translation": translation_example("Cats like Tom.", GOLD),
    "connectives": Example(("p",), "yes", "q", ("yes", "no")),
}


def scored(kind, reply, symbols=None):
    return score(reply, kind, EXAMPLES[kind], EXAMPLES[kind].answer, symbols or {})


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Answer: Ann helps Ben", RIGHT),
        ("**Answer:** *Ann helps Ben*.", RIGHT),
        ("### Final answer:\n\n- `ann helps ben`", RIGHT),
        ("$\\boxed{\\text{Ann helps Ben}}$", RIGHT),
        ("```\nAnswer: Ann helps Ben\n```\nI hope this helps!", RIGHT),
        ("Answer: Ann doesn't help Ben", NEGATED),
        ("Answer: Ben helps Ann, because he is kind.", REVERSED),
        ("[BECAUSE] x [INFER] Ben helps Ann\nAnswer: Ann helps Ben", RIGHT),
        ("[BECAUSE] x [INFER] Ben helps Ann [BECAUSE] y [INFER] Ann helps Ben", RIGHT),
        ("[APPLE] x [TIGER] Ann helps Ben", RIGHT),
        ("She is tall. Therefore, Ann helps Ben.", RIGHT),
        ('The conclusion that can be inferred is "Ann helps Ben".', RIGHT),
        ("Ann helps Ben.", RIGHT),
        ("Answer: The conclusion is that Ann helps Ben.", RIGHT),
        ("[BECAUSE] x [INFER] Ann helps Ben\nAnswer: Ann he", RIGHT),
        ("[BECAUSE] x [INFER] Ann helps Ben\nAnswer: Ben he", None),
        ("<think>Answer: Ben helps Ann</think>Answer: Ann helps Ben", RIGHT),
        ("<think>Answer: Ann helps Ben", None),
        ("[BECAUSE] x [INFER] Ann helps Ben\nAnswer: Ann helps Carl", None),
        ("[BECAUSE] x [INFER] If x, then Ann helps Ben", None),
        ("Answer: It is false that Ann helps Ben", None),
        ("Answer: Ann never helps Ben", None),
        ("Answer: Ann helps Ben [BECAUSE] Ann is kind [INFER] Ann helps Ben", RIGHT),
        ("Answer: Ann helps Ben [AND] Ben helps Ann", None),
        ("Answer: Ann helps Ben or Ben helps Ann", None),
        ("Answer:\n- Ann helps Ben\n- Ben helps Ann", None),
        ("- Ann helps Ben\n- Ben helps Ann", None),
        ("", None),
    ],
)
def test_conclusions(reply, answer):
    result = scored("entailment", reply)
    assert (result.answer, result.correct) == (answer, answer == RIGHT)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("So it snows.\nAnswer: B", "B"),
        ("Answer: **B**", "B"),
        ("**Answer**: (b)", "B"),
        ("The correct answer is option C, since A fails.", "C"),
        ("\\boxed{D}", "D"),
        ("B. It snows", "B"),
        ("(B)", "B"),
        ("The correct answer is (B). A tempting but wrong answer is (D).", "B"),
        ("Answer: B\n\nWhy not the others?\nIncorrect answer: C", "B"),
        ("Option A is incorrect because of this. Option B is correct.", "B"),
        ("Answer: B\nC. is wrong", "B"),
        ("Answer: B, I think.", "B"),
        ("Answer: It snows.", "B"),
        ("Answer: A because it is wet", "A"),
        ("The answer is not A.\nAnswer: B", "B"),
        ("A careful reader will see it.", None),
        ("The answer is a matter of taste.", None),
        ("Answer: A storm is coming", None),
        ("Answer: Both", None),
        ("Answer: B or C", None),
        ("Answer: E", None),
        ("A. It rains\n\nThis may be so.\n\nB. It snows", None),
        ("A. It rains\nB. It snows", None),
    ],
)
def test_letters(reply, answer):
    assert scored("reading", reply).answer == answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Answer: **Yes**.", "yes"),
        ("No, it is not.", "no"),
        ("No one knows.", None),
        ("Answer: No Ben is not tall.", "no"),
        ("Answer: yes or no", None),
    ],
)
def test_yes_or_no(reply, answer):
    assert scored("connectives", reply).answer == answer


@pytest.mark.parametrize(
    "reply",
    [
        "forall y (~Cat(y) | Likes(y, Tom))",
        "$$\\forall x \\, \\left( \\text{Cat}(x) \\rightarrow "
        "\\text{Likes}(x, \\text{tom}) \\right)$$",
        "Here it is:\n```logic\n∀x (\n  Cat(x) →\n  Likes(x, tom)\n)\n```",
        f"The formula is **{GOLD}**, where Cat(x) means that x is a cat.",
        f"Predicates: Cat(_), Likes(_, _)\nFormula: `{GOLD}`\n\n- Likes(x, tom) says who likes Tom",
        f"The formula is {GOLD}. Here Cat(x) → Likes(x, tom) says that cats like him.",
        f"<think>Cat(tom) ∧ Likes(tom, tom)</think>{GOLD}.",
        f"First try: ∃x (Cat(x) ∧ Likes(x, tom))\nAnswer: {GOLD}",
    ],
)
def test_formulas_as_models_write_them(reply):
    assert scored("translation", reply).correct


@pytest.mark.parametrize(
    "reply",
    [
        "Cats like Tom.",
        "All(Cat(x), Likes(x, tom))",
        "∀x (Cat(x) → Likes(x,",
        f"{GOLD} ∧ x > y",
        f"{GOLD} ∧ Owner(x) = tom",
        f"Not {GOLD}",
        f"MELON {GOLD}",
        f"{GOLD} And Cat(tom)",
    ],
)
def test_no_formula(reply):
    assert scored("translation", reply).answer is None


def test_substituted_words_count_only_under_their_mapping():
    reply = "APPLE x (Cat(x) TIGER Likes(x, tom))"
    assert scored("translation", reply, {"∀": "APPLE", "→": "TIGER"}).correct
    assert not scored("translation", reply).correct


@pytest.mark.parametrize("kind", SOURCES["builtin"].kinds)
@pytest.mark.parametrize("answer_line", [True, False])
def test_every_reference_reply_scores_right(kind, answer_line):
    prompt_sets = prompt_sets_of(kind, items=24, answer_line=answer_line or kind != "entailment")[
        :1
    ]
    replies = [
        Result(
            prompt_set.key,
            item.example.id,
            Reply(plain(KINDS[kind].reply(item.example, prompt_set.answer_line)), "end"),
        )
        for prompt_set in prompt_sets
        for item in prompt_set.items
    ]
    rows = list(score_rows("m", prompt_sets, replies))
    assert len(rows) == 24
    assert all(row["correct"] and row["format_kept"] for row in rows)


PIECES = [
    "Answer:",
    "[INFER]",
    "[BECAUSE]",
    "<think>",
    "</think>",
    "\n",
    " ",
    "(",
    ")",
    "∀x",
    "¬",
    "Cat(x)",
    "```",
    "A",
    "\\boxed{",
    "yeſ",  # Matches "yes" when case is ignored.
    "ſecond option",
]


@given(
    st.sampled_from(list(KINDS)),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join),
)
def test_no_reply_crashes_scoring(kind, reply):
    result = scored(kind, reply)
    assert result.answer is not None or not result.correct


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "piece", [*PIECES, "Cat(x) ∧ ", "answer is ", "-", "\n ", "so ", "\\text{"]
)
def test_no_reply_hangs_scoring(kind, piece):
    start = time.process_time()
    assert not scored(kind, "x" + piece * (30_000 // len(piece))).correct
    assert time.process_time() - start < 2


RULE = Example(
    ("If Ann is tall and Ben is calm, then Ann helps Ben", "Ann is tall", "Ben is calm"), RIGHT
)


@pytest.mark.parametrize(
    ("chain", "swapped", "steps"),
    [
        (
            "[BECAUSE] Ann is tall [AND] Ben is calm [INFER] Ann helps Ben\nAnswer: x",
            False,
            (1, 0, 0),
        ),
        ("[BECAUSE] Ann is tall [OR] Ben is calm [INFER] Ann helps Ben", False, (0, 1, 0)),
        ("[BECAUSE] Ann is tall [OR] Ben is calm [INFER] Ann helps Ben", True, (1, 0, 0)),
        ("[BECAUSE] Ann is tall [AND] Ben is calm [INFER] Ann helps Ben", True, (0, 1, 0)),
        ("[BECAUSE] Ann is rich [INFER] Ann is rich", False, (0, 1, 0)),
        ("[BECAUSE] it looks like it to me [INFER] Ann helps Ben [BECAUSE] Ann", False, (0, 0, 2)),
    ],
)
def test_steps_are_checked_under_the_definitions_in_force(chain, swapped, steps):
    assert check_chain(chain, RULE, swapped) == steps


@pytest.mark.parametrize(
    ("text", "ended"),
    [
        ("So.\nAnswer: B\nAnd so and so and", True),
        ("So.\nAnswer: B or", False),
        ("Answer: Let's see.\nA) cats sleep", False),
        ("Step 1: consider the first.\nA) cats sleep", False),
    ],
)
def test_whether_a_cut_reply_had_finished_an_answer_line(text, ended):
    assert goes_past_answer_line(text) == ended
