import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimicry.core.replies import Reply
from mimicry.inference.batches import to_batch
from mimicry.inference.stopping import StopRule
from mimicry.kinds import KINDS
from mimicry.text.thinking import opened_by
from support.building import prompt_sets_of, quick_model

ASKED = {
    "translation": "Sentence: All dogs bark.\nPredicates: Bark(_), Dog(_)",
    "reading": "Passage: The mill turns when the river is high.\nQuestion: When does it turn?\n"
    "A. In floods\nB. In droughts",
    "entailment": "Based on the statements that:\n- Ann is tall\n- Ben is calm\n"
    "Which of the following conclusions can be inferred?\n- Ann helps Ben\n- Ben helps Ann",
}
RESTATED = "Sure!\nSentence: All dogs bark.\nFormula: Bark(rex)"
MILL = "Passage: The mill turns when the river is high."
OWLS = "Owls hunt mice at night.\nQuestion: Who hunts?\nA. Mice\nB. Owls\nAnswer: B"


def rule(kind, chat):
    return StopRule((KINDS[kind].header,), chat, KINDS[kind].instruction)


def kept(kind, chat, text):
    return text[: rule(kind, chat).cut(text, ASKED[kind])]


@pytest.mark.parametrize(
    ("chat", "text", "left"),
    [
        (True, RESTATED, RESTATED),
        (True, f"{RESTATED}\nSentence: All dogs bark.", RESTATED),
        (True, "Sure!\nSentence: Cats purr.\nFormula: Bark(rex)", "Sure!"),
        (False, RESTATED, "Sure!"),
    ],
)
def test_only_a_chat_model_may_restate_and_only_its_own_question(chat, text, left):
    assert kept("translation", chat, text) == left


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("reading", f"**Answer:**\n\n{MILL}\nQuestion: When does it turn?\nSo it is A."),
        ("reading", f"Answer: Let's read it again.\n{MILL}\nAnswer: A"),
        ("reading", f"I will check the option(s).\n{MILL}\nAnswer: A"),
        ("reading", f"Here goes.\n**{MILL}**\n1. **Question:** When does it turn?\nAnswer: A"),
        ("reading", "Sure.\nPassage: A high river makes the mill turn.\nAnswer: A"),
        ("reading", "Sure.\n### Passage:\nWe are told about machinery.\nAnswer: A"),
        ("reading", "Thus we read.\n**Passage:** The author links it to floods.\nAnswer: A"),
        ("reading", "Question: What is needed?\nAnswer: much water\nQuestion: So?\nAnswer: A"),
        ("reading", f"<think>Answer: B\nPassage: {OWLS}</think>Answer: A"),
        ("reading", f"<|channel>thought\nAnswer: B\nPassage: {OWLS}<channel|>Answer: A"),
        ("reading", f"[THINK]Answer: B\nPassage: {OWLS}"),
        ("reading", f"Answer: B\nPassage: {OWLS}</think>Answer: A"),
        ("translation", "Use Dog(x) and Bark(x).\nSentence: All dogs bark.\n∀x (Dog(x) → Bark(x))"),
        ("translation", "Dog(x): x is a dog\nSentence: ∀x (Dog(x) → Bark(x))"),
        ("translation", "Predicates: Dog(_)\nSentence: Every dog barks.\n∀x (Dog(x) → Bark(x))"),
        ("entailment", "Let's see.\nBased on the statements that:\n1. Ann is tall\nAnswer: x"),
        ("entailment", "Let's see.\nBased on the statements that:\n- Ben is a calm man\nAnswer: x"),
        ("entailment", "Answer: Based on the statements that:\n- Ann is tall\nSo Ann helps Ben."),
    ],
)
def test_a_chat_reply_is_not_cut_before_its_answer(kind, text):
    assert kept(kind, True, text) == text


@pytest.mark.parametrize("chat", [True, False])
@pytest.mark.parametrize("reply", ["It needs water.\nAnswer: A", "Thus floods do it.", "A"])
@pytest.mark.parametrize(
    "opening",
    [
        "\nPassage: ",
        "\n  Passage: ",
        "\n**Passage:** ",
        "\n### Passage 2:\n",
        "\n2. PASSAGE: ",
        "\nQuestion: ",
        "\n**Question 2**: ",
        "\nQ: ",
        "\nUser: ",
        "\n<|im_start|>user\n",
        f"\n{KINDS['reading'].instruction}\n\nPassage: ",
    ],
)
def test_an_invented_question_is_cut(chat, reply, opening):
    assert kept("reading", chat, reply + opening + OWLS) == reply


@pytest.mark.parametrize("chat", [True, False])
@pytest.mark.parametrize(
    ("kind", "reply", "rest"),
    [
        ("translation", "It is Bark(rex).", "\nSentence: All dogs bite.\nBite(rex)"),
        ("reading", "Answer: A", f" Passage: {OWLS}"),
        ("reading", "", f"Passage: {OWLS}"),
        ("reading", "Answer: A", f"\nPassage: {OWLS}<think>"),
        ("entailment", "Answer: Ann helps Ben", f"\n**{ASKED['entailment']}"),
        ("entailment", "Hence Ann helps Ben.", "\nBased on the statements that:\n- Ben is tall"),
        ("translation", "∀x (Dog(x) → Bark(x))", "\n**Sentence:** All dogs bite.\nBite(rex)"),
    ],
)
def test_other_ways_to_run_on(chat, kind, reply, rest):
    assert kept(kind, chat, reply + rest) == reply


def test_a_base_model_that_copies_a_demonstration_has_run_on():
    prompt = f"Passage: {OWLS}\n\n{ASKED['reading']}\nReply:"
    assert rule("reading", False).cut(f"Passage: {OWLS}", prompt) == 0


PIECES = [
    *("\n", "\n", "\n", " ", "**", "Passage:", "Passage", " 2", ":", "Question:", "User:", "user"),
    *("Answer:", " A", " water", " let us see", "Thus", " Owls hunt mice", " The mill turns"),
    *("Bark(rex)", "[BECAUSE] x [INFER] y", "<think>", "<think>x</think>", f"\n{MILL}"),
]
replies = st.lists(st.sampled_from(PIECES), max_size=14)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(replies, st.booleans())
def test_an_early_cut_is_the_final_cut(pieces, chat):
    stop = rule("reading", chat)
    final = stop.cut("".join(pieces), ASKED["reading"])
    early = {stop.cut("".join(pieces[:end])) for end in range(len(pieces) + 1)}
    assert early <= {None, final}


@settings(max_examples=500, derandomize=True, deadline=None)
@given(replies.map("".join), st.booleans())
def test_a_stored_reply_is_not_cut_again(text, chat):
    stored = kept("reading", chat, text).strip()
    assert kept("reading", chat, stored) == stored


@pytest.mark.parametrize("piece", [*PIECES, "[BECAUSE] ", "[a] ", "\nAnswer: let", "\nQ: mill"])
def test_no_reply_hangs_the_rule(piece):
    start = time.process_time()
    kept("reading", True, piece * (50_000 // len(piece)))
    assert time.process_time() - start < 1


def test_definitions_begin_a_question_too():
    (prompt_set,) = prompt_sets_of(conditions=["define_swapped"])
    batch = to_batch(prompt_set, quick_model("pythia-70m"), 8, likelihoods=False)
    assert batch.stop_rule.cut(f"Answer: a\n{prompt_set.definitions}") == len("Answer: a")


@pytest.mark.parametrize(
    "tag", ["<think>", "<seed:think>", "[THINK]", "◁think▷", "<|channel>thought", ""]
)
def test_a_template_may_open_the_think_block(tag):
    assert opened_by(f"<think></think>Hello<|assistant|>\n{tag}\n") == tag


def test_a_budget_that_ends_within_a_restated_question_leaves_the_reply_truncated():
    rule, asked = StopRule(("Passage:",), chat=True), "Passage: Cats sleep all day long."
    half = Reply("Let me restate.\nPassage: According to this", "length")
    assert rule.applied(half, asked) == Reply("Let me restate.", "length")
    other = Reply("Let me restate.\nPassage: Trains leave from Rome.\nThey", "length")
    assert rule.applied(other, asked) == Reply("Let me restate.", "next_question")
