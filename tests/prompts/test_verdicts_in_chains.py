"""Where items share their answers, `chain_in` must donate no sentence that gives one."""

from random import Random

import pytest

from mimicry.core.records import Example
from mimicry.prompts.donors import OtherExamples
from mimicry.text.chains import Step

TRUTH, YES_NO = ("True", "False", "Unknown"), ("Yes", "No")
INFERENCE = ("entailment", "contradiction", "neutral", "self_contradiction")


def example(number, options, last):
    fact = f"Cat {number} is red."
    return Example(
        given=(f"{fact} No dog is a true friend." if number else fact,),
        question=f"Is this true or false? Cat {number} likes the hen.",
        options=options,
        answer=options[number % 2] if options else YES_NO[number % 2],
        chain=(Step("", fact), Step("", last)),
    )


def is_donated(sentence, options):
    """Only the donors' last sentence is as long as the one that it would replace."""
    donors = [example(number, options, sentence) for number in range(1, 7)]
    shown = example(0, options, "x" * len(sentence))
    taken = (OtherExamples(donors, Random(seed)).statements(shown) for seed in range(30))
    return any(sentence in statements for statements in taken)


@pytest.mark.parametrize(
    ("sentence", "options"),
    [
        ("So the statement is False.", TRUTH),
        ('Thus "Cat 1 likes the hen" is **true**.', TRUTH),
        ("Therefore, it is false that the cat is big.", TRUTH),
        ("So the claim holds.", TRUTH),
        ("We can't tell whether the cat is big.", TRUTH),
        ("There is not enough information to decide.", TRUTH),
        ("That leaves it uncertain.", TRUTH),
        ("So cat 0 does not like the hen.", TRUTH),
        ("So this is untrue.", TRUTH),
        ("So the sentence holds.", TRUTH),
        ("So that is right.", TRUTH),
        ("So no it is not.", YES_NO),
        ("So, no.", YES_NO),
        ("No, the cat is small.", YES_NO),
        ("So it does not follow.", YES_NO),
        ("So yes, the cat is big.", ()),
        ("The facts contradict it.", INFERENCE),
        ("Label: self_contradiction", INFERENCE),
        ("The argument is therefore invalid.", ("valid", "invalid")),
        ("So the cat is a knave.", ("knight", "knave")),
        ("Die Aussage ist also falsch.", ("wahr", "falsch")),
        ("所以这个说法是错误的。", ("正确", "错误")),
    ],
)
def test_a_verdict_is_not_donated(sentence, options):
    assert not is_donated(sentence, options)


@pytest.mark.parametrize(
    ("sentence", "options"),
    [
        ("So cat 1 does not like the hen.", TRUTH),
        ("It follows that the cat is big.", TRUTH),
        ("No dog is a true friend.", TRUTH),
        ("So no hen is a cat.", YES_NO),
        ("So a hen is red.", ("A", "B")),
    ],
)
def test_reasoning_is_donated(sentence, options):
    assert is_donated(sentence, options)


def test_a_verdict_is_not_donated_where_each_item_has_its_own_options():
    verdict = "So the statement is False."
    donors = [example(n, (f"Cat {n} is big", f"Cat {n} is not"), verdict) for n in range(1, 7)]
    shown = example(0, ("Cat 0 is big", "Cat 0 is not"), "So the statement is True.")
    assert verdict not in OtherExamples(donors, Random(0)).statements(shown)


@pytest.mark.parametrize("seed", range(10))
def test_no_label_of_the_users_own_is_donated(seed):
    random = Random(seed)
    labels = tuple("".join(random.choices("bdgkuz", k=5)) for _ in range(3))
    frames = ["So it is {}.", "{}!", "We get **{}** here.", "Label: {}", "It is not '{}', then."]
    donors = [
        example(n, labels, random.choice(frames).format(random.choice(labels).title()))
        for n in range(1, 9)
    ]
    taken = OtherExamples(donors, random).statements(example(0, labels, "So it is so."))
    assert all(sentence.startswith("Cat ") for sentence in taken)
