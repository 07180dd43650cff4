import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimicry.core.records import LETTERS, Example
from mimicry.scoring.score import score
from mimicry.text.words import can_tell_apart

WEATHER = ("It rains", "It snows", "It hails", "None")
HELP = RIGHT, REVERSED, NEGATED = "Ann helps Ben", "Ben helps Ann", "Ann does not help Ben"


def read(kind, options, reply, symbols=None):
    return score(reply, kind, Example(("p",), "", "q", tuple(options)), "", symbols or {}).answer


@pytest.mark.parametrize(
    "reply",
    [
        # A stated answer.
        "Since A is incorrect, the answer is B",
        "It is cold.\n\nFinal answer:\nThe answer is `B`.",
        "Answer: I will go step by step.\nIt is cold, so the answer has to be (B).",
        "The answer is (B).\n\nFinal Answer:",
        "Answer: A\n\nWait, that ignores the cold. The correct answer is B.",
        "The correct answer is therefore B.",
        "The answer, then, is \\(\\boxed{\\text{B}}\\).",
        "The answer that does not involve liquid is B.",
        "If it is cold, then the answer is B.",
        "We have \\boxed{C}, a working. So the answer is B.",
        "I would choose option B.",
        "Option B is the most likely answer.",
        "Correct option: B",
        '{"final_answer": "B", "why": "C is too rare"}',
        "<answer>B</answer>",
        "## Answer\n\n**B**",
        "Answer – B",
        "Answer: B</s>",
        "Answer: B It snows",
        "Answer: the second option",
        "Answer: It snows (B)",
        # Other options, named in passing.
        "The answer is B, not C.",
        "The answer is B, and C is a distractor.",
        "The answer is (B), and (A) and (C) are wrong.",
        "The answer is B) snow, as it is colder than in A) and C).",
        "Answer: B\n\nIf it were warm, the answer would be A.",
        "Answer: B\n\nSome might think the answer is C.",
        "Answer: B\n\nA) It rains: too warm\nC) It hails: too rare",
        "Answer:\nB) It snows\n\nA) It rains is incorrect.",
        "The answer is B. Option C is true but beside the point.",
        "The answer is B, whereas the weakest is (C).",
        "The answer is B because the missing term is C.",
        "Answer: B\nOption A would be the answer if it were warm.",
        "Answer: B\nThe answer would be A if it were warm.",
        "It is not (A), (B) is correct.",
        "B\n\nExplanation: the strongest distractor is (C).",
        "B. It snows\n\nOption A is incorrect.\nOption C is incorrect.",
        # A conclusion.
        "A) It rains - warm.\nB) It snows - fits.\nC) It hails - rare.\nThe weather is:\n\nB) snow",
        "Answer:\nA) It rains - too warm.\nB) It snows - fits.\nSo what falls is B) It snows.",
        "A. It rains: this is incorrect.\nB. It snows: this is correct.\nC. It hails: no.",
        "The answer is (B) or (C), but we want the commoner one, which is (B).",
        "None of the options fits well. If I had to choose, it would be B) It snows.",
        "It is cold and calm. This corresponds to option (B).",
        "It is cold and calm. Snow (option B) is the most likely.",
        "It is cold. Therefore, it snows.",
        "Option B is the only one that fits.",
        "Only option B fits the passage.",
        "That leaves B.",
        "A, C and D are ruled out, leaving B.",
        "The answer is not A but B.",
        "That makes B the answer.",
        "Therefore, snow (B) falls.",
        "So only option B remains.",
        "It is cold, so B.",
        "It is cold.\n\nB",
        # Think blocks.
        "<answer>B</answer><reasoning>The answer is A if warm.</reasoning>",
        "<thinking>Answer: A</thinking>B",
        "<|channel|>analysis<|message|>Answer: A<|end|><|channel|>final<|message|>B<|return|>",
        "analysisSay answer: A.assistantfinalB",
    ],
)
def test_ways_to_choose_a_letter(reply):
    assert read("reading", WEATHER, reply) == "B"


@pytest.mark.parametrize(
    "reply",
    [
        "The answer is B) It snows and C) It hails.",
        "The answer is either B) snow or C) hail.",
        "The answer is B/C.",
        "Answer: B, C",
        "Answer: B (or C)",
        "Answer: B or maybe C",
        "Answer: It snows or it hails",
        "Answer:\nB) It snows\nC) It hails",
        "The answer is A. On reflection, the answer is B or C.",
        "Both B and C are correct.",
        "Option B is correct. Option C is correct.",
        "The answer is not B.",
        "The answer cannot be B.",
        "I don't think the answer is B.",
        "I do not think option B is correct.",
        "Suppose the answer is B.",
        "If option B is true, the road is white.",
        "Let us check whether B is correct.",
        "Is the answer B?",
        "So option B is false.",
        "So we can rule out option B.",
        "The first one to eliminate is (B).",
        "Option B is true. Still, none of the options follows.",
        "Answer: B\nFinal answer: none of the options",
        "Let us go through the options:\nA) It rains, which would need",
        "It is cold. Now consider option B",
        "Row 3 shows that B is true.",
        "Therefore, A ∨ B",
        "The answer is B ∧ C.",
        "[THINK]Answer: B",
        "\\boxed{B} or \\boxed{C}",
        "Let's say B is correct.",
        "Option B is the wrong answer.",
        "Vitamin B is the best.",
    ],
)
def test_ways_to_choose_no_letter(reply):
    assert read("reading", WEATHER, reply) is None


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Answer: 2", REVERSED),
        ("Answer: (b)", REVERSED),
        ("Answer: B", REVERSED),
        ("Answer: Option 2, because he is tall.", REVERSED),
        ("The second conclusion can be inferred.", REVERSED),
        ("So conclusion 2 is correct.", REVERSED),
        ("[BECAUSE] x [INFER] y\nAnswer: B", REVERSED),
        ("Answer: 1. Ben helps Ann", REVERSED),
        ("Answer: 1. Ben helps Carl", None),
        ("Answer: A) Ben helps Carl", None),
        ("Answer: 2 people help", None),
        ("Answer: 4", None),
        ("Answer: - Ann helps Ben\n- Ben helps Ann", None),
        ("[BECAUSE] x [INFER] Ben helps Ann\nAnswer: Ben", REVERSED),
        ("Answer: a", None),
        ("[BECAUSE] x [INFER] 2", None),
        ("Nothing shows that Ann helps Ben.", None),
        ("1. Ann is tall\n2. Ben is calm", None),
        ("Answer:\n1. Ann helps Ben\n2. Ben helps Ann", None),
        ("1. Ann is tall\n2. Ben is calm\n3. Therefore, Ann helps Ben", RIGHT),
        ("Answer: [BECAUSE] x [INFER] Ann helps Ben", RIGHT),
        ("Answer: Yes, Ann helps Ben.", RIGHT),
        ("Answer: Based on the statements, Ann helps Ben.", RIGHT),
        ("Answer: It can be inferred that Ann helps Ben.", RIGHT),
        ("Thus, Ann must help Ben.", RIGHT),
        ("Since Ann is tall, Ann helps Ben.", RIGHT),
        ("Hence Ann helps Ben. So the other options fail.", RIGHT),
        ('"Ann helps Ben" is the only conclusion that follows.', RIGHT),
        ("Ann is tall\nBen is calm\nAnn helps Ben", RIGHT),
        ("Hence Ann helps Ben. Hence Carl helps Dan.", None),
        ("We cannot conclude that Ann helps Ben.", None),
        ("So it does not follow that Ann helps Ben.", None),
        ("So if Ann is tall, Ann helps Ben.", None),
        ("Therefore, Ann helps Ben if Ben is calm.", None),
        ("Therefore, Ann helps Ben is false.", None),
        ("Answer: Carl thinks that Ann helps Ben", None),
        ("Answer: Ann helps Ben's sister", None),
        ("Answer: Ann helps Ben, but Ben helps Ann", None),
        ("Answer: Ann helps Ben; Carl is not of help to Dan; Ben helps Ann.", None),
        ("Answer: Ann helps Ben; Carl aids Dan; Dan aids Carl; and Ben helps Ann", None),
        ("Answer: Ann helps Ben, Carl aids Dan, and Ben helps Ann", None),
        ("Answer: Ann helps Ben, Carl aids Dan, Ben helps Ann", None),
        ("Answer: Ann helps Ben, Carl is not of help to Dan or Ben helps Ann", None),
        ("Answer:\n- Ann helps Ben\n- Carl aids Dan\n- Ben helps Ann", None),
        ("Answer: Ann helps Ben, not that Carl aids Dan or Ben helps Ann", RIGHT),
        ("Answer: Ann helps Ben; the others are wrong; Ben helps Ann contradicts a rule.", RIGHT),
        ("Answer: Ann helps Ben; Ann is tall or kind; Ben helps Ann is wrong.", RIGHT),
        ("Answer: Ann helps Ben; Ann is tall; Ann helps Ben.", RIGHT),
        ("Answer: Ann helps Ben, because Ann is tall, and Ben helps Ann", RIGHT),
        ("[BECAUSE] x [INFER] Ann helps Ben [BECAUSE] y [INFER] Carl helps Dan", None),
        ("[BECAUSE] Ann helps Ben [AND] y", None),
    ],
)
def test_conclusions_by_position_and_in_prose(reply, answer):
    assert read("entailment", HELP, reply) == answer


def test_a_replaced_marker_closes_a_step():
    symbols = {"BECAUSE": "OAK", "AND": "ELM", "OR": "ASH", "INFER": "FIR"}
    reply = "[OAK] Ben helps Ann [ELM] x [FIR] Ann helps Ben [OAK] Ben helps Ann"
    assert read("entailment", HELP, reply, symbols) == RIGHT


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("The statement is true.", "True"),
        ('So the statement "Ann is tall" is false.', "False"),
        ("Answer: The conclusion is true", "True"),
        ("Since the first statement is true, the claim is false.", "False"),
        ("True, because Ann is tall.", "True"),
        ("The statement is not true.", None),
        ("We must decide whether the statement is true.", None),
        ("The statement is true or false.", None),
    ],
)
def test_true_or_false(reply, answer):
    assert read("entailment", ("True", "False"), reply) == answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("[BECAUSE] Ann is tall [INFER] Ann helps Ben\nAnswer: yes", "yes"),
        ("Answer: Let me check.\nAnn is not tall, so the answer must be no.", "no"),
        ("Ann is tall. So yes, she helps him.", "yes"),
        ('{"answer": "No"}', "no"),
        ("Yes, Ann helps Ben. Is she calm? No, but that is not needed.", "yes"),
        ("Answer: Yes, no rule forbids it.", "yes"),
        ("The answer is no longer clear.", None),
        ("Answer: yes/no", None),
        ("Answer: A", None),
    ],
)
def test_yes_or_no_in_prose(reply, answer):
    assert read("connectives", ("yes", "no"), reply) == answer


@pytest.mark.parametrize(
    ("options", "said", "answer"),
    [
        (("Ann is kind", "Ben is tall"), "Ann", None),
        (("Ann is kind", "Ben is tall"), "Ann is", None),
        (("Ann is kind and calm", "Ben is tall"), "Ann is calm", None),
        (("Will is tall", "Ben is calm"), "tall", None),
        (("both are tall", "one is tall"), "that both are tall.", 0),
        (("both are tall", "one is tall"), "tall", None),
        (("plan A", "no plan"), "plan", None),
        (("a cat is a kind of animal", "a dog barks"), "Cats are animals.", 0),
        (("the cats sleep", "the cat sleeps"), "The cat sleeps.", 1),
        (("P ∧ Q", "P ∨ Q", "¬P"), "P", None),
        (("P ∧ Q", "P ∨ Q", "¬P"), "$P \\lor Q$", 1),
        (("2*3", "2**3", "23"), "**2**3**", 1),
        (("x_1", "x1"), "`x_1`.", 0),
        (("<b>", "<i>"), "<i>.", 1),
        (("\\frac{1}{23}", "\\frac{12}{3}"), "$\\frac{12}{3}$", 1),
        (("5", "-5", "7"), "-5.", 1),
        (("5", "7", "9"), "2", None),
        (("2", "1"), "1.", 1),
        (("B", "A"), "A.", 1),
        (("B", "C"), "A.", None),
        (("A is taller than B", "B is taller than A"), "A is taller than C", None),
    ],
)
def test_options_stay_distinct(options, said, answer):
    expected = None if answer is None else options[answer]
    assert read("entailment", options, f"The answer is {said}") == expected


PIECES = [
    *("Ann", "is", "kind", "not", "a", "A", "B", "2", "or", "because", "true", "Answer:", " ", " "),
    *("_", "*", "**", "<", ">", "<b>", "\\frac{1}{2}", "$", "`", "#", ".", ",", "(", ")", "-", "¬"),
    *("[INFER]", "<think>", "</think>", "<|eot_id|>", "\\boxed{", "}"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), min_size=1, max_size=6).map(
    lambda pieces: " ".join("".join(pieces).split())
)
option_sets = st.lists(texts.filter(bool), min_size=2, max_size=4).filter(can_tell_apart)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(option_sets, st.sampled_from(["Answer: {}", "[BECAUSE] x [INFER] y\nAnswer: {}\n"]))
def test_an_option_copied_exactly_is_right(options, form):
    for letter, option in zip(LETTERS, options, strict=False):
        assert read("entailment", options, form.format(option)) == option
        assert read("reading", options, form.format(letter)) == letter
        if option not in LETTERS:
            assert read("reading", options, form.format(option)) == letter


@settings(max_examples=300, derandomize=True, deadline=None)
@given(option_sets)
def test_so_is_one_that_ends_a_chain_or_stands_alone(options):
    for option in options:
        assert read("entailment", options, f"[BECAUSE] x [INFER] {option}") == option
        if not option.startswith("Answer: "):
            assert read("entailment", options, option) == option


@settings(max_examples=300, derandomize=True, deadline=None)
@given(option_sets, st.sampled_from(["entailment", "reading"]), st.data())
def test_no_reply_is_right_for_two_answers(options, kind, data):
    pieces = st.sampled_from([*PIECES, *options, "\n", "The answer is "])
    reply = "".join(data.draw(st.lists(pieces, max_size=8)))
    answers = options if kind == "entailment" else LETTERS[: len(options)]
    examples = [Example(("p",), answer, "q", tuple(options)) for answer in answers]
    assert sum(score(reply, kind, e, e.answer, {}).correct for e in examples) <= 1
