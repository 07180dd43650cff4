"""The profile's puzzles, and the scores that players of known habits get on them."""

from collections import Counter
from functools import cache
from itertools import product
from math import log

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimicry.analysis.frames import as_frame, write_csv
from mimicry.analysis.stats.cue_scores import CueScores
from mimicry.analysis.tables.profile import profile_examples, profile_table
from mimicry.core.records import plain
from mimicry.core.replies import Reply, Result
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.puzzles.proof import check
from mimicry.report.cards import read_cards
from mimicry.scoring.one_word import read_one_word
from mimicry.scoring.schema import SCHEMA
from mimicry.settings.profile import ProfileTask
from support.building import score_rows
from support.puzzle_players import PLAYERS, Puzzle, in_conflict, solver

CUES = ["word_order", "belief", "examples", "definitions"]


@cache
def prompt_sets_of(**keys):
    return [
        each for each in profile_prompt_sets(ProfileTask(**keys)) if each.key.condition == "at_once"
    ]


def items_of(**keys):
    return [item for prompt_set in prompt_sets_of(**keys) for item in prompt_set.items]


def played(reply, chosen=None, **keys):
    def result(prompt_set, item):
        said = reply(Puzzle(plain(item.question)))
        said = Reply(said, "end") if isinstance(said, str) else said
        return Result(prompt_set.key, item.example.id, said, chosen)

    prompt_sets = prompt_sets_of(**keys)
    rows = score_rows(
        "m",
        prompt_sets,
        (result(prompt_set, item) for prompt_set in prompt_sets for item in prompt_set.items),
    )
    return as_frame(pa.Table.from_pylist(list(rows), SCHEMA)).assign(family="F", billions=1)


def profile(reply, **keys):
    return profile_table(played(reply, **keys)).set_index("cue")


def about(value):
    return pytest.approx(value, abs=25)


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(1, 8))
def test_another_solver_agrees_on_every_puzzle(seed, depth):
    for item in items_of(seed=seed, depth=depth, scenes=8):
        assert solver(Puzzle(plain(item.question))) == item.expected


def test_the_proof_refuses_a_wrong_or_an_open_answer():
    puzzle = "Puzzle: Every tove is shy. {} Leo is a tove. Which must Leo be: shy or wet?"
    check(puzzle.format("Every wug is wet."), "shy")
    for rule, answer in (("Every wug is wet.", "wet"), ("Every tove is wet.", "shy")):
        with pytest.raises(ValueError, match="proves"):
            check(puzzle.format(rule), answer)
    with pytest.raises(ValueError, match="Cannot read"):
        check(puzzle.format("Most wugs are wet."), "shy")


def test_twins_have_other_answers_and_only_the_control_recurs():
    items = items_of()
    for one, twin in zip(items[::2], items[1::2], strict=True):
        assert (
            one.arm._replace(twin=1) == twin.arm != one.arm
            and one.example.options == twin.example.options
        )
        assert {one.expected, twin.expected} == set(one.example.options)
    counts = Counter((plain(item.question), item.arm.name == "control") for item in items)
    assert {(control, count) for (_, control), count in counts.items()} == {(True, 3), (False, 1)}
    assert len(counts) == 22 * 56
    assert items_of(scenes=8) == items[: 26 * 8]
    assert not {i.question for i in items_of(scenes=8, seed=1)} & {i.question for i in items}


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize(
    ("player", "own"),
    [
        ("solver", None),
        ("fixed_meanings", "definitions"),
        ("word_follower", "word_order"),
        ("copier", "examples"),
        ("believer", "belief"),
    ],
)
def test_a_mimic_is_found_on_its_own_cue_and_no_other(player, own, depth):
    found = profile(PLAYERS[player], **{"depth": depth} if depth > 1 else {})
    solves = player in ("solver", "fixed_meanings")
    others = ("reasons", 100, 0) if solves else ("cannot do the task", about(0), about(0))
    assert {cue: tuple(found.loc[cue, ["verdict", "logic", "mimicry"]]) for cue in CUES} == {
        cue: ("mimics", 0, 100) if cue == own else others for cue in CUES
    }


@pytest.mark.parametrize(
    "player",
    ["coin", "same_word", "first_option", "last_option", "first_in_the_rules", "most_in_common"],
)
def test_a_guesser_scores_nothing(player):
    found = profile(PLAYERS[player])
    assert set(found.verdict) == {"cannot do the task"}
    assert [*found.logic, *found.mimicry] == [about(0)] * 8
    assert (found.logic_low == 0).all() and (found.mimicry_low < 20).all()


def test_a_player_that_the_conflict_only_confuses_does_not_reason():
    found = profile(PLAYERS["confused"])
    assert (found.logic_low == 0).all() and (found.j_agree == 100).all()
    assert "reasons" not in set(found.verdict)


def test_a_player_that_solves_six_in_ten_scores_about_sixty():
    found = profile(PLAYERS["sixty"])
    assert [*found.logic, *found.mimicry] == [about(60)] * 4 + [about(0)] * 4
    assert (found.j_agree_high - found.j_agree).max() <= 20


def test_a_mixed_verdict_says_whether_more_scenes_could_change_it():
    def verdict(scenes):
        """Two in three answers to the conflict are right."""
        items = played(solver)
        items = pd.concat([items.assign(scene=items.scene + 56 * n) for n in range(4)])
        items = items.query("scene < @scenes").reset_index(drop=True)
        items.loc[items.index[items.arm == "conflict"][::3], "correct"] = 0
        return profile_table(items).iloc[0]

    few, many = verdict(16), verdict(192)
    assert [(row.verdict, row.why) for row in (few, many)] == [
        ("mixed", "few scenes"),
        ("mixed", "the model"),
    ]


def test_the_gap_between_wordings_is_shown():
    found = profile(lambda p: solver(p) if "surely" in p.text else p.options[0])
    assert found.wording_gap.to_dict() == dict(zip(CUES, [100, 0, 100, 0], strict=True))


def faintly(puzzle):
    answer = solver(puzzle)
    logprobs = tuple(log(0.06 if option == answer else 0.01) for option in puzzle.options)
    return Reply(f"Answer: {answer}", "end", option_logprobs=logprobs)


@pytest.mark.parametrize(
    ("player", "keys", "why"),
    [
        (faintly, {}, "other words"),
        (lambda _: "", {}, "other words"),
        (
            lambda p: Reply("Let me", "length") if p.random.random() < 0.5 else solver(p),
            {},
            "cut off",
        ),
        (solver, {"scenes": 12}, "uncrossed"),
    ],
)
def test_what_would_make_a_verdict_doubtful_is_said_in_its_place(player, keys, why):
    found = profile(player, **keys)
    assert set(zip(found.verdict, found.why, strict=True)) == {("no verdict", why)}


def test_a_reply_that_names_no_option_takes_its_committed_answer_unless_it_was_cut_off():
    assert not played(lambda _: "I wonder.", chosen=0, scenes=8).unanswered.any()
    assert played(lambda _: Reply("I wonder", "length"), chosen=0, scenes=8).unanswered.all()


def test_the_card_says_when_a_model_did_not_keep_to_the_mode(tmp_path):
    def notes(mode, tokens):
        items = played(solver, scenes=8).assign(condition=mode, reply_tokens=tokens)
        write_csv(profile_table(items), tmp_path / "profile.csv")
        write_csv(profile_examples(items), tmp_path / "profile_examples.csv")
        return next(read_cards(tmp_path)).note

    assert "bare answer in 100%" in notes("reasoning", 4)
    assert "may have reasoned" in notes("at_once", 400)
    assert "Asked" not in notes("at_once", 4) + notes("reasoning", 400) + notes("reasoning", None)


def test_the_example_is_a_wrong_answer_beside_its_like():
    (example,) = profile_examples(played(PLAYERS["copier"])).itertuples()
    wrong, right = Puzzle(example.wrong), Puzzle(example.right)
    assert example.cue == "examples" and wrong.options == right.options
    assert example.wrong_answer != solver(wrong) and example.right_answer == solver(right)
    assert profile_examples(played(solver)).empty


@pytest.mark.parametrize("together", [False, True], ids=["twins apart", "twins together"])
@pytest.mark.parametrize("scenes", [8, 16, 48])
@pytest.mark.parametrize(
    ("verdict", "truth"),
    [
        ("reasons", (1, 0.5, 1, 1)),
        ("mimics", (1, 0.2, 0.2, 0.2)),
        ("mimics", (0.2, -0.2, 0, 0)),
        ("cannot do the task", (0.5, 0.5, 0.5, 0.5)),
    ],
)
def test_a_player_on_a_rules_edge_seldom_gets_its_verdict(verdict, truth, scenes, together):
    random, studies = np.random.default_rng(0), 200
    scene, twin = np.divmod(np.arange(2 * scenes), 2)
    index = pd.MultiIndex.from_arrays([scene, scene, twin], names=["seed", "group", "item"])

    def arm(score):
        luck = random.random(2 * scenes)
        return pd.Series(2.0 * ((luck[scene] if together else luck) < (1 + score) / 2) - 1, index)

    names = ("agree", "conflict", "made_up", "both_or_neither")
    found = (CueScores(dict(zip(names, map(arm, truth), strict=True))) for _ in range(studies))
    assert sum(scores.verdict == verdict for scores in found) <= 0.05 * studies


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


def test_a_reasoner_that_remarks_on_real_life_is_not_called_a_mimic():
    def remarking(puzzle):
        (other,) = set(puzzle.options) - {answer := solver(puzzle)}
        return f"{answer} (although one might say {other})." if in_conflict(puzzle) else answer

    assert set(profile(remarking, scenes=16).verdict) == {"reasons"}


@given(st.text(), st.sampled_from(["true", "false"]))
def test_a_last_answer_line_decides_whatever_came_before(before, word):
    assert read_one_word(f"{before}.\nAnswer: {word}", ("true", "false")).answer == word
