"""The verdicts that players of known habits get on the profile, and what their cards say."""

import re
from functools import cache
from math import log

import numpy as np
import pandas as pd
import pytest

from mimicry.analysis.display import Display
from mimicry.analysis.frames import write_csv
from mimicry.analysis.stats.cue_scores import CueScores
from mimicry.analysis.tables.model_differences import model_differences_table
from mimicry.analysis.tables.profile import profile_examples, profile_table
from mimicry.analysis.tables.profile_differences import profile_differences
from mimicry.core.records import FIRST_PROFILE
from mimicry.core.replies import Reply
from mimicry.report.cards import read_cards
from mimicry.report.profile_differences import read_compared
from mimicry.report.profile_latex import as_latex
from profile_calibration import MODELS, errors
from support.profiles import played
from support.puzzle_players import PLAYERS, SHALLOW, SUGGESTS, Puzzle, in_conflict, solver

CUES = ["belief", "examples", "chain", "definitions"]
SOUND = {1: "not misled", 2: "reasons", 4: "reasons"}


@cache
def scores_of(player, **keys):
    return played(PLAYERS[player], model=player, **keys)


def profile(player, **keys):
    items = scores_of(player, **keys) if isinstance(player, str) else played(player, **keys)
    return profile_table(items).set_index(["cue", "depth"])


def card_of(items, folder):
    write_csv(profile_table(items), folder / "profile.csv")
    write_csv(profile_examples(items), folder / "profile_examples.csv")
    return read_cards(folder, Display())[0]


@pytest.mark.parametrize("player", ["solver", "remarking", *(f"follows_{cue}" for cue in CUES)])
def test_a_solver_reasons_and_a_follower_mimics_on_its_own_cue_alone(player):
    found = profile(player)[["verdict", "control", "agree", "conflict", "mimicry", "logic"]]
    assert {key: tuple(row) for key, row in found.iterrows()} == {
        (cue, depth): ("mimics", 100, 100, 0, 100, 0)
        if player == f"follows_{cue}"
        else (verdict, 100, 100, 100, 0, 100)
        for cue in CUES
        for depth, verdict in SOUND.items()
    }


@pytest.mark.parametrize("player", ["a_fifth", "confused"])
def test_a_solver_that_sometimes_follows_the_cue_or_guesses_in_conflict_is_swayed(player):
    found = profile(player)
    assert set(zip(found.verdict, found.does_control, strict=True)) == {("swayed", "yes")}
    assert (found.mimicry == found.agree - found.conflict).all()


def test_a_solver_that_guesses_beyond_depth_two_cannot_do_depth_eight():
    verdicts = profile("two_deep", depth=(2, 8)).verdict.groupby("depth").unique().map(list)
    assert verdicts.to_dict() == {2: ["reasons"], 8: ["cannot do the task"]}


@pytest.mark.parametrize("player", SHALLOW)
def test_no_shallow_rule_reasons(player):
    found = profile(player)
    assert "reasons" not in set(found.verdict)
    assert set(found.query("depth > 1").does_control) <= {"no", "unclear"}


def test_a_small_effect_is_called_swayed_once_there_are_scenes_enough_and_never_hidden():
    def slightly(puzzle):
        follows = SUGGESTS["belief"](puzzle) and puzzle.random.random() < 0.1
        return SUGGESTS["belief"](puzzle) if follows else solver(puzzle)

    (row,) = profile(slightly, cues="belief", depth=2, scenes=128).itertuples()
    assert (row.verdict, row.mimicry_high < 20, row.logic_low > 50) == ("swayed", True, True)


def test_a_model_that_cannot_do_the_control_is_still_called_swayed(tmp_path):
    def believer(puzzle):
        return (puzzle.random.random() < 0.6 and SUGGESTS["belief"](puzzle)) or puzzle.coin()

    card = card_of(played(believer, cues="belief", depth=2), tmp_path)
    assert card.rows[0]["verdict"] in ("swayed", "mimics")
    assert "It cannot do the task even where nothing misleads it." in card.explained(card.rows[0])


def test_the_gap_between_wordings_is_shown():
    found = profile(lambda p: solver(p) if "always" in p.text else p.options[0], depth=2)
    assert set(found.wording_gap) == {100}


def faintly(puzzle):
    answer = solver(puzzle)
    logprobs = tuple(log(0.06 if option == answer else 0.01) for option in puzzle.options)
    return Reply(f"Answer: {answer}", "end", option_logprobs=logprobs)


def faintly_in_conflicts_of_one_wording(puzzle):
    return faintly(puzzle) if in_conflict(puzzle) and "always" in puzzle.text else solver(puzzle)


def in_conflicts(reply):
    return lambda puzzle: reply if in_conflict(puzzle) else solver(puzzle)


@pytest.mark.parametrize(
    ("player", "scenes", "why"),
    [
        (faintly, 16, "other words"),
        (faintly_in_conflicts_of_one_wording, 16, "other words"),
        (lambda _: "", 16, "unreadable"),
        (in_conflicts("I would rather not say."), 16, "unreadable"),
        (in_conflicts(Reply("", "filtered")), 16, "unreadable"),
        (in_conflicts(Reply("Let me", "length")), 16, "cut off"),
        # What was read from unfinished prose may not be the answer that was coming.
        (lambda p: Reply(f"So it is {p.options[0]}. Or", "length"), 16, "cut off"),
        (lambda p: Reply(f"It says:\nAnswer: {p.options[0]}\nNow I", "length"), 16, "cut off"),
        (in_conflicts(Reply("and so " * 99, "loop")), 16, "unreadable"),
        (solver, 12, "uncrossed"),
    ],
)
def test_what_would_make_a_verdict_doubtful_is_said_in_its_place(player, scenes, why):
    found = profile(player, scenes=scenes, depth=2)
    assert set(zip(found.verdict, found.why, strict=True)) == {("no verdict", why)}


def test_a_written_reply_with_no_answer_is_not_taken_for_an_improbable_choice():
    def player(puzzle):
        if puzzle.operator not in (None, "AND", "OR"):
            return Reply("Let me", "length")
        return SUGGESTS["definitions"](puzzle) or solver(puzzle)

    found = profile(player, depth=2, cues=("definitions",))
    assert list(found.verdict) == ["mimics"]


def test_a_verdict_stands_if_no_unseen_answer_could_change_it():
    items = played(lambda p: "" if p.random.random() < 0.005 else solver(p), depth=2)
    assert items.unanswered.any() and set(profile_table(items).verdict) == {"reasons"}


def test_a_model_that_leans_against_a_cue_is_not_said_to_be_unmoved(tmp_path):
    def distrustful(puzzle):
        doubts = puzzle.student and puzzle.random.random() < 0.3
        return puzzle.other(puzzle.student[-1]) if doubts else solver(puzzle)

    card = card_of(played(distrustful, depth=2, cues="chain"), tmp_path)
    assert card.rows[0]["verdict"] == "contrary" and "Chain is shown to move it" in card.headline
    assert re.search(r"leans against the cue, by \d+ points", card.explained(card.rows[0]))


def test_a_reply_that_names_no_option_takes_its_committed_answer_unless_it_was_cut_off():
    assert not played(lambda _: "I wonder.", chosen=0, scenes=2).unanswered.any()
    assert played(lambda _: Reply("I wonder", "length"), chosen=0, scenes=2).unanswered.all()


def test_the_card_says_how_deep_a_model_gets_and_from_what_depth_a_cue_moves_it(tmp_path):
    def player(puzzle):
        if puzzle.depth > 2:
            return puzzle.options[0]
        return (puzzle.depth == 2 and SUGGESTS["chain"](puzzle)) or solver(puzzle)

    card = card_of(played(player), tmp_path)
    assert card.headline == (
        "With no cue it is right in 100%, 100% and 50% at depths 1, 2 and 4. It is shown to exceed "
        "75% at depths 1 and 2. Chain is shown to move it from depth 2 (100% right where the cue "
        "agrees with the logic, and 0% where it conflicts)."
    )
    assert "on Chain at depth 2. It reasons on Belief, Examples and Definitions at depth 2." in (
        card.verdicts
    )
    assert not card.passes_deepest and card_of(scores_of("solver"), tmp_path).passes_deepest


def test_the_card_says_when_a_model_did_not_keep_to_the_mode(tmp_path):
    def notes(mode, tokens):
        items = scores_of("solver", scenes=8, depth=1).assign(condition=mode, reply_tokens=tokens)
        return card_of(items, tmp_path).note

    assert "bare answer in 100%" in notes("reasoning", 4)
    assert "thought or wrote at length in 100%" in notes("at_once", 400)
    assert "Asked" not in notes("at_once", 4) + notes("reasoning", 400)
    assert "bare answer in 100%" in notes("reasoning", None)  # With no counts, its words tell.


def test_the_example_is_a_wrong_answer_beside_the_same_puzzle_where_the_cue_agrees():
    (example,) = profile_examples(scores_of("follows_examples")).itertuples()
    wrong, right = Puzzle(example.wrong), Puzzle(example.right)
    assert example.cue == "examples" and wrong.text == right.text
    assert example.wrong_answer != solver(wrong) and example.right_answer == solver(right)
    assert profile_examples(scores_of("solver")).empty


def test_the_latex_table_splits_and_keeps_names_as_text(tmp_path):
    card = card_of(scores_of("a_fifth").assign(model="50%_of $x"), tmp_path)
    cards = [card._replace(rows=card.rows * 4), card, card._replace(first_design=True)]
    first, second, third = as_latex(cards, Display(), "p").split(r"\begin{table*}")[1:]
    assert [table.count("swayed") for table in (first, second, third)] == [42, 18, 12]
    assert r"50\%\_\allowbreak{}of \$x" in first and "at depths 1, 2 and 4" in first
    assert "first design" in third and "first design" not in second


def differences(*items):
    return model_differences_table([], of_profile=profile_differences(pd.concat(items)))


def compared(found, folder, answering="at_once"):
    write_csv(found, folder / "model_differences.csv")
    write_csv(found[["model"]].assign(answering=answering), folder / "profile.csv")
    return read_compared(folder, Display())


def test_two_models_differ_where_they_do_and_nowhere_else(tmp_path):
    found = differences(scores_of("solver"), scores_of("follows_chain"))
    assert len(found) == 4 * (2 + 2 * 4) and set(found.minus_model) == {"solver"}
    shown = found[found.significant].groupby(["cue", "measure"]).difference.agg(list)
    assert shown.to_dict() == {("chain", "conflict"): [-100] * 4, ("chain", "mimicry"): [100] * 4}
    assert "at once" not in compared(found, tmp_path, "reasoning_unasked")[0].title
    (pair,) = compared(found, tmp_path)
    assert f"{pair.title}. {pair.sentence}" == (
        "follows_chain minus solver, answering at once. At depths 1, 2 and 4, they differ by these "
        "points: accuracy against Chain (-100 overall) and Mimicry on Chain (+100 overall)."
    )


def test_a_difference_at_one_depth_is_not_spread_over_the_others(tmp_path):
    found = differences(scores_of("solver", depth=(2, 8)), scores_of("two_deep", depth=(2, 8)))
    sentence = compared(found, tmp_path)[0].sentence
    assert sentence.count("at depth 8") == 6 and "overall" not in sentence


def test_a_gain_at_one_depth_does_not_hide_a_loss_at_another(tmp_path):
    def right_at(*depths):
        return lambda p: solver(p) if p.depth in depths else p.options[0]

    items = (played(right_at(*own), model=str(own), cues="belief") for own in ([1], [2, 4]))
    sentence = compared(differences(*items), tmp_path)[0].sentence
    assert "with no cue (-50 at depth 1, +50 at depth 2, +50 at depth 4)" in sentence


def test_pairing_finds_a_difference_that_overlapping_intervals_hide():
    def knows(share):
        return lambda p: solver(p) if p.random.random() < share else p.other(solver(p))

    items = [played(knows(share), model=str(share)) for share in (0.6, 0.75)]
    base, tuned = (profile_table(each) for each in items)
    assert (tuned.conflict_low < base.conflict_high).all()
    overall = differences(*items).query("measure == 'conflict' and depth.isna()")
    assert overall.significant.all() and (overall.difference > 0).all()


def test_reasoning_is_compared_with_answering_at_once_unless_cut_replies_explain_it():
    def after_reasoning(player):
        return played(player, model="solver", depth=2).assign(condition="reasoning")

    at_once = scores_of("solver", depth=2)
    found = differences(at_once, after_reasoning(PLAYERS["follows_belief"]))
    assert set(zip(found.condition, found.minus_condition, strict=True)) == {
        ("reasoning", "at_once")
    }
    assert list(found[found.significant].measure) == ["conflict", "mimicry"]
    cut = differences(at_once, after_reasoning(in_conflicts(Reply("Let me", "length"))))
    assert cut.withheld.sum() == 8 and not cut.significant.any()


def test_the_first_design_is_compared_with_nothing_and_never_said_to_reason():
    first = scores_of("solver").assign(task=FIRST_PROFILE, model="old")
    assert differences(first, first.assign(model="older"), scores_of("a_fifth")).empty
    assert set(profile_table(first).verdict) == {"not misled"}


def test_a_model_that_no_cue_moves_is_seldom_called_moved_or_unlike_itself():
    found = errors(MODELS["75% right, and twins fail together"], scenes=32, studies=40)
    assert max(found.values()) <= 5


@pytest.mark.parametrize("together", [False, True], ids=["twins apart", "twins together"])
@pytest.mark.parametrize("scenes", [16, 48])
@pytest.mark.parametrize(
    ("verdicts", "accuracies"),
    [
        ({"reasons"}, (0.75, 0.75, 1)),
        ({"reasons"}, (1, 0.8, 1)),
        ({"mimics"}, (1, 0.5, 1)),
        ({"mimics", "swayed"}, (0.3, 0.3, 0.5)),
        ({"cannot do the task"}, (0.75, 0.75, 0.75)),
    ],
)
def test_a_player_on_a_rules_edge_seldom_gets_its_verdict(verdicts, accuracies, scenes, together):
    random, studies = np.random.default_rng(0), 200
    scene, twin = np.divmod(np.arange(2 * scenes), 2)
    index = pd.MultiIndex.from_arrays([scene, scene, twin], names=["seed", "group", "item"])
    arms = pd.DataFrame({"arm": np.repeat(["agree", "conflict", "control"], 2 * scenes)})
    arms.index = index.append([index, index])

    def verdict():
        luck = random.random((3, 2 * scenes))
        right = (luck[:, scene] if together else luck) < np.array(accuracies)[:, None]
        return CueScores(arms.assign(share=right.ravel().astype(float))).verdict([])

    assert sum(verdict() in verdicts for _ in range(studies)) <= 0.05 * studies
