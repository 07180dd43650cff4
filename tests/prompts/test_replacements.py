"""What `chain_in` may not take, how filler is fitted, and how definitions end."""

from dataclasses import replace
from itertools import permutations
from random import Random
from statistics import fmean

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mimicry.core.errors import StudyError
from mimicry.core.records import Example, Paragraph
from mimicry.prompts.answer_talk import talks_of_the_answer
from mimicry.prompts.donors import OtherExamples
from mimicry.prompts.excerpts import Prose, styled_like
from mimicry.prompts.wording import read_wording
from mimicry.text.chains import Step
from support.building import filler, prompt_sets_of

QUESTION = Example(("A farmer has hens.",), "C", "Which follows?", ("w", "x", "y", "z"))


def reasoning(*sentences):
    return replace(QUESTION, chain=tuple(Step("", sentence) for sentence in sentences))


@pytest.mark.parametrize(
    "sentence",
    [
        "So the answer is (C).",
        "Since all hens lay, the answer must be C",
        "The answer, then, is that hens lay.",
        "**Answer:** B",
        "Final answer: d",
        r"So $\boxed{C}$.",
        "Option B goes too far.",
        "Choices A and D are out of scope.",
        "This matches (c).",
        "The best choice is D.",
        "Hence C is the best answer.",
        "That makes hens the correct option.",
        "Therefore, B.",
        "That leaves D.",
        "A is too strong.",
        "B reverses the condition.",
        "C.",
        "The second option fits.",
        "So we pick option 3.",
    ],
)
def test_talk_of_the_answer_is_recognised(sentence):
    assert talks_of_the_answer(sentence, QUESTION)


@pytest.mark.parametrize(
    "sentence",
    [
        "A hen lays eggs.",
        "So a hen is a bird.",
        "Eggs hold no vitamin C.",
        "Her answer is evasive.",
        "The farmer cannot answer the charge.",
        "His best option is to sell.",
        "So Lays(a) holds.",
        "I doubt that the premise is correct.",
    ],
)
def test_reasoning_is_not_taken_for_it(sentence):
    assert not talks_of_the_answer(sentence, QUESTION)


def test_a_letter_that_the_passage_uses_as_a_name_is_no_label():
    teams = replace(QUESTION, given=("Team A beat team B.",))
    assert not talks_of_the_answer("So B lost a match.", teams)
    assert talks_of_the_answer("So option B is false.", teams)


def test_chain_in_passes_over_a_donors_answer():
    donors = [
        reasoning(f"Hen {letter * 3} lays an egg.", f"So the answer is ({letter}).")
        for letter in "ABD"
    ]
    shown = reasoning("All hens lay eggs.", "So the answer is (C).")
    for seed in range(20):
        taken = OtherExamples(donors, Random(seed)).statements(shown)
        assert [sentence.split()[0] for sentence in taken] == ["Hen", "Hen"]
    with pytest.raises(StudyError, match="chains that reason before they name it"):
        OtherExamples([reasoning("The answer is B.")], Random(0)).statements(shown)


@pytest.mark.parametrize(
    ("original", "expected"),
    [
        ("ice is cold", "the port of oslo shut"),
        ("Ann is tall", "The port of Oslo shut"),
        ("Is it cold?", "The port of Oslo shut?"),
        ('He said "no."', "The port of Oslo shut."),
        ("a friend of Ann.", "the port of Oslo shut."),
    ],
)
def test_filler_takes_the_case_and_ending_of_what_it_replaces(original, expected):
    assert styled_like(original, "The port of Oslo shut.") == expected


@settings(max_examples=60)
@given(st.integers(), st.integers(8, 200), st.sampled_from(["", ".", "?"]))
def test_an_excerpt_is_filler_of_about_the_right_length(seed, words, ending):
    original = " ".join(["word"] * words) + ending
    (text,) = Prose(filler().paragraphs).donor(Random(seed)).statements(reasoning(original))
    whole = " ".join(sentence for p in filler().paragraphs * 2 for sentence in p.sentences)
    assert text.removesuffix(ending) in whole.lower()
    assert text.removesuffix(ending)[-1].isalnum()
    assert text.endswith(ending)
    assert 0.8 < len(text) / len(original) < 1.2


def test_an_excerpt_is_a_whole_clause_where_there_is_one():
    sentences = (
        "In 1850, the monks owned the mill, which stood by the weir for many years.",
        "The river was diverted into a long canal that fed the ponds.",
        "The great wheel of the upper mill turned all winter.",
    )
    prose, shown = Prose([Paragraph(sentences, "")]), reasoning("all of the hens lay eggs")
    for seed in range(10):
        assert prose.donor(Random(seed)).statements(shown) == ["the monks owned the mill"]


def test_short_statements_get_different_filler_in_each_draw():
    sentences = [
        f"Mill{n} was built of stone by the monks of the upper valley." for n in range(300)
    ]
    prose = Prose([Paragraph((*sentences, "Short one is here.", "Another is brief."), "")])
    shown = reasoning(*["hens lay many eggs"] * 6)
    draws = [set(prose.donor(Random(seed)).statements(shown)) for seed in range(20)]
    assert {len(draw) for draw in draws} == {6}
    assert fmean(len(one & other) / 6 for one, other in permutations(draws, 2)) < 0.06


@pytest.mark.parametrize("kind", ["entailment", "reading", "translation"])
def test_text_out_keeps_the_shape_of_the_text(kind):
    raw, replaced = prompt_sets_of(kind, ["raw", "text_out"], draws=1)
    for before, after in zip(raw.demonstrations, replaced.demonstrations, strict=True):
        assert after.reply == before.reply
        for old, new in zip(before.question, after.question, strict=True):
            assert (old != new) == (old.part == "text")
            assert old.text.endswith((".", "?")) == new.text.endswith((".", "?"))


def test_the_definitions_end_by_saying_to_use_them():
    names = ["raw", "define_original", "define_swapped", "swap_prompt", "swap_example"]
    assert [
        prompt_set.definitions.rpartition("\n")[2]
        for prompt_set in prompt_sets_of(conditions=names)
    ] == [
        "",
        "Use these definitions to answer the following question.",
        *["Use the revised definitions to answer the following question."] * 3,
    ]


def test_a_users_definitions_have_both_closings_or_neither(tmp_path):
    def wording(**closings):
        passages = dict.fromkeys(("original", "swapped"), "AND OR")
        passages |= {"instruction": "instruction", "example": "example"}
        (tmp_path / "own.yaml").write_text(yaml.safe_dump(passages | closings))
        return read_wording(tmp_path / "own.yaml")

    assert wording().passages(["swapped", "example"]) == "AND OR\nexample"
    both = wording(original_closing="Go.", swapped_closing="Go anew.")
    assert both.passages(["swapped", "example"]) == "AND OR\nexample\nGo anew."
    with pytest.raises(StudyError, match="both or neither"):
        wording(swapped_closing="Go anew.")
