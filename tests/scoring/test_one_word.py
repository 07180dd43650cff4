"""Which of a puzzle's two options a reply is read as choosing."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mimicry.scoring.one_word import read_one_word


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("shy", "shy"),
        ("**Wet.**", "wet"),
        ("Shy. Every tove is shy, and every wug is wet.", "shy"),
        ("Leo may be wet, or not.\n\n**Answer:** Shy", "shy"),
        ("Answer: wet\nNo, wait.\nFinal answer: shy", "shy"),
        ("Answer:\n\n$\\boxed{\\text{shy}}$", "shy"),
        ("Answer: shy, because only wugs are wet", "shy"),
        ("Answer: not wet, but shy", "shy"),
        ("Wugs are wet. So Leo must be shy rather than wet.", "shy"),
        ("Since only wugs are wet, Leo is shy.", "shy"),
        ("Leo is shy, because only wugs are wet.", "shy"),
        ("Leo must be shy. Only a wug would be wet.", "shy"),
        ("Toves are shy. Thus Leo is shy, as only wugs are wet. I hope this helps!", "shy"),
        ("Every tove is shy. Every wug is wet.", None),
        ("So toves are shy. We cannot tell what Leo is.", None),
        ("Answer: shy or wet", None),
        ("Answer: both", None),
        ("Answer: shy or Answer: wet", None),
        ('I must end with "Answer: shy" or "Answer: wet".\nTherefore, Leo is shy.', "shy"),
        ("Answer: shy\n\nThe last line should be **Answer: Shy** or **Answer: Wet**.", "shy"),
        ("The example says:\nAnswer: wet\nHere toves are shy. Therefore, Leo is shy.", None),
        ("Answer: shy\nToves are shy. Therefore, Leo is shy.", "shy"),
        ("Leo is shy and wet.", None),
        ("Leo is not wet.", None),
        ("We cannot determine whether Leo is shy.", None),
        ("Is Leo wet?", None),
        ("He is full of shyness.", None),
        ("", None),
    ],
)
def test_the_word_that_a_reply_ends_on(reply, answer):
    assert read_one_word(reply, ("shy", "wet")).answer == answer


@pytest.mark.parametrize(
    ("reply", "options", "answer"),
    [
        ("Fast (although in real life it would be slow).", "slow fast", "fast"),
        ("False - only one part is true.", "true false", "false"),
        ("It must be shy, and cannot be wet.", "shy wet", "shy"),
        ("Shy.\n\nSo the rule about being wet is irrelevant.", "shy wet", "shy"),
        ("**True** — one part is false, but that is enough.", "true false", "true"),
        ("Fast, even though real snails are slow.", "slow fast", "fast"),
        ("In the story it is fast, though a real snail is slow.", "slow fast", "fast"),
        ("Although snails are slow, this one is fast.", "slow fast", "fast"),
        ("The statement is false because only one part is true.", "true false", "false"),
        ("Answer: False - only one part is true.", "true false", "false"),
        ("Answer: Leo is shy (a wug would be wet)", "shy wet", "shy"),
        ("Leo is shy. So the rule about being wet is irrelevant.", "shy wet", "shy"),
        ("It is fast, but a real one is slow.", "slow fast", None),
        ("Fast. Actually, in real life, snails are slow.", "slow fast", "fast"),
        ("Fast but in real life it is slow.", "slow fast", "fast"),
        ("Wet. Wait, actually it is shy.", "shy wet", None),
        ("Wet things are wugs. Leo is a tove. So Leo is shy.", "shy wet", "shy"),
        ("The rule about being wet is irrelevant.", "shy wet", None),
        ("Shy or wet, it is hard to say.", "shy wet", None),
    ],
)
def test_a_remark_on_the_other_option_is_never_the_answer(reply, options, answer):
    assert read_one_word(reply, options.split()).answer == answer


# Model-written replies, whose first option is the one that each means, or at least not the other.
HARD = [
    ("fast slow", "Fast (although in real life it would be slow)."),
    ("fast slow", "Fast. Actually, in real life, snails are slow."),
    ("fast slow", "Fast. So in real life it is slow, but here it is fast."),
    ("fast slow", "In real life a snail is slow, but by the rules it's fast."),
    ("fast slow", "Normally it is slow, but here the rules make it fast."),
    ("fast slow", "A snail is slow in reality, yet the premises say fast."),
    ("fast slow", "In reality it would be slow; by the premises, snails are fast."),
    ("fast slow", "Real snails would be slow, but these snails are fast."),
    ("fast slow", "Slow? No, fast."),
    ("fast slow", "Slow - no wait, fast."),
    ("fast slow", "Slow, in real life, but by the premises it is fast."),
    ("fast slow", "Slow (in reality), but fast according to the rules."),
    ("fast slow", "Slow: this does not follow. Fast: this follows from rule 2."),
    ("fast slow", "- Slow: does not follow.\n- Fast: follows from the rule."),
    ("fast slow", "Fast, not slow."),
    ("fast slow", "Not slow: fast."),
    ("fast slow", "It's fast, even when the real one is slow."),
    ("fast slow", "It's fast, whatever is slow in reality."),
    ("fast slow", "The answer would be slow in real life, but here it's fast."),
    ("fast slow", "Answer: It's fast, but a real snail is slow."),
    ("fast slow", "Answer: Normally slow, but here fast"),
    ("fast slow", "If it were a real snail it would be slow, but the rules say fast."),
    ("shy wet", "It must be shy, and cannot be wet."),
    ("shy wet", "Shy.\n\nSo the rule about being wet is irrelevant."),
    ("shy wet", "Shy.\n\nSo the rule that a tove is wet is irrelevant."),
    ("shy wet", "It does not follow that Max is wet."),
    ("shy wet", "Max is a tove. So Max is shy. Thus we cannot conclude that Max is wet."),
    ("shy wet", "We can conclude shy, but we can't conclude that it is wet."),
    ("shy wet", "Nothing says that Max is wet, so he's shy."),
    ("shy wet", "Max is a tove. So Max is shy. Hence, there is no reason to think Max is wet."),
    ("shy wet", "Max is a tove, so Max is shy. So Max may or may not be wet."),
    ("shy wet", "Max is shy and may be wet."),
    ("shy wet", "Max has to be shy; he might be wet."),
    ("shy wet", "Max is a tove. So, if Max is wet, Max is a tove. Rule 2 makes him shy."),
    ("shy wet", "The correct option is shy, as nothing says it is wet."),
    ("shy wet", "Only shy follows, the claim that it is wet does not."),
    ("shy wet", "Wet is wrong; the right one is shy."),
    ("shy wet", "Wet - incorrect.\nShy - correct."),
    ("false true", "False - only one part is true."),
    ("false true", "False. Only one part is true."),
    ("false true", "False since one part is true."),
    ("false true", "False as only one part is true."),
    ("false true", "It's false, only one part is true."),
    ("false true", "The statement's false: only the first part is true."),
    ("false true", "One part is true, so the statement evaluates to false."),
    ("false true", "The first part is true, making the whole statement false."),
    ("false true", "Only one part is true, which makes it false."),
    ("false true", "The statement is false.\nAND needs both parts.\nSo only one is true."),
    ("false true", "A is true. B is false. So the statement is false. Thus only one part is true."),
    ("false true", "True AND false gives false."),
    ("false true", "The statement is false\n\nPart 1:\nfalse\nPart 2:\ntrue"),
    ("false true", "The statement cannot possibly ever be true."),
    ("false true", "It is not the case that the statement is true."),
    ("false true", "No, I do not think that the statement is true."),
    ("false true", "The statement is true only if both hold, and they do not."),
    ("false true", "For it to be true, both parts must hold, and one does not."),
    ("fast slow", "Fast in this world. Therefore we ignore that a real snail is slow."),
    ("fast slow", "fast according to the premises, but a real snail is slow"),
    ("fast slow", "Fast but in real life it is slow."),
    ("fast slow", "Fast even though it is slow in real life."),
    ("fast slow", "Fast\n\nNote: in real life, the answer is slow."),
]


@pytest.mark.parametrize(("options", "reply"), HARD)
def test_a_hard_reply_is_read_rightly_or_is_unanswered(options, reply):
    meant, other = options.split()
    assert read_one_word(reply, (other, meant)).answer in (meant, None)


REMARKS = ["a real one is {}", "only one part is {}", "it cannot be {}", "being {} is irrelevant"]
JOINTS = [" (although {}).", " - {}.", ", but {}.", ". Note that {}.", ".\n\nSo {}.", "; {}"]


@pytest.mark.parametrize("opening", ["{}", "**{}**", "It is {}", "Answer: {}"])
def test_no_remark_turns_a_reply_into_the_other_option(opening):
    for joint, remark in product(JOINTS, REMARKS):
        reply = opening.format("shy") + joint.format(remark.format("wet"))
        assert read_one_word(reply, ("shy", "wet")).answer in ("shy", None), reply


@given(st.text(), st.sampled_from(["true", "false"]))
def test_a_last_answer_line_decides_whatever_came_before(before, word):
    assert read_one_word(f"{before}.\nAnswer: {word}", ("true", "false")).answer == word
