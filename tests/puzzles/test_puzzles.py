"""The profile's puzzles: their answers, how their arms match, and what solves them."""

import re
from collections import Counter
from itertools import combinations, groupby, islice, pairwise

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mimicry.api import StudyError, add_cue
from mimicry.core.paths import ROOT
from mimicry.inference.batches import to_batch
from mimicry.puzzles import baselines, cues, puzzle
from mimicry.puzzles.prompt_sets import profile_prompt_sets, scene_items
from mimicry.puzzles.proof import check
from mimicry.puzzles.scenes import WORDS, scenes
from mimicry.settings.profile import MOST_DEPTH, ProfileTask
from support.profiles import items_of
from support.puzzle_players import SUGGESTS, Puzzle, rules_in, solver
from support.running import hosted

SEEDS, DEPTHS = st.integers(0, 10**6), st.integers(1, MOST_DEPTH)


def read(seed, depth, count=4):
    """Each puzzle of some scenes, with its place and its answer."""
    for scene in islice(scenes(seed), count):
        for item in scene_items(scene, depth, cues.CUES):
            yield item.arm, item.expected, Puzzle(item.example.given[0])


@settings(max_examples=15)
@given(SEEDS, DEPTHS)
def test_another_solver_agrees_and_each_cue_points_where_its_arm_says(seed, depth):
    for arm, answer, seen in read(seed, depth):
        assert (solver(seen), seen.depth) == (answer, depth)
        suggested = {cue: word for cue, suggest in SUGGESTS.items() if (word := suggest(seen))}
        word = {"agree": answer, "conflict": seen.other(answer)}.get(arm.name)
        assert suggested == ({arm.cue: word} if word else {})


@settings(max_examples=15)
@given(SEEDS, DEPTHS)
def test_every_arm_is_the_control_changed_in_one_way(seed, depth):
    for _, twin in groupby(read(seed, depth), lambda each: (each[0].scene, each[0].twin)):
        (_, answer, control), *others = twin
        for arm, own_answer, seen in others:
            assert (own_answer, seen.options) == (answer, control.options)
            changed = [a for a, b in zip(control.rules, seen.rules, strict=True) if a != b]
            assert len(changed) == (2 if arm.cue == "belief" else 0)
            assert (seen.text == control.text) == (arm.cue in ("examples", "chain"))
            if arm.cue == "chain":
                wrong = [step for step in pairwise(seen.student) if step not in seen.rules]
                assert (len(seen.student), len(wrong)) == (depth + 1, arm.name == "conflict")


@settings(max_examples=15)
@given(SEEDS, st.integers(2, 32))
def test_a_look_alike_shares_its_fact_and_no_rule_in_either_arm(seed, depth):
    for _, _, seen in (each for each in read(seed, depth) if each[0].cue == "examples"):
        assert f" is a {seen.entered()}. In" in seen.before
        assert len(rules_in(seen.before)) == 2 * depth
        assert set(rules_in(seen.before)).isdisjoint(seen.rules)


def test_the_student_crosses_at_every_place():
    places = {
        [step in seen.rules for step in pairwise(seen.student)].index(False)
        for arm, _, seen in read(0, 4, count=32)
        if arm[:2] == ("chain", "conflict")
    }
    assert places == {0, 1, 2, 3}


def test_the_deepest_puzzles_are_proved():
    assert len(items_of(depth=MOST_DEPTH, scenes=2)) == 40


def test_the_proof_refuses_a_wrong_or_an_open_answer():
    text = "Puzzle: Every tove is shy. {} Leo is a tove. Which is Leo: shy or wet?"
    check(text.format("Every wug is wet."), "shy")
    for rule, answer in (("Every wug is wet.", "wet"), ("Every tove is wet.", "shy")):
        with pytest.raises(ValueError, match="proves"):
            check(text.format(rule), answer)
    with pytest.raises(ValueError, match="Cannot read"):
        check(text.format("Most wugs are wet."), "shy")


def test_the_proof_reads_the_definitions_and_the_examples_answer():
    texts = {item.arm[:2]: item for item in items_of(scenes=2, depth=2)[:10]}
    defined, shown = texts["definitions", "conflict"], texts["examples", "agree"]
    usual = re.sub(
        "(?<=with )(AND|OR)", lambda m: ({"AND", "OR"} - {m[1]}).pop(), defined.example.given[0]
    )
    (other,) = set(shown.example.options) - {shown.expected}
    misanswered = shown.example.given[0].replace(f"Answer: {shown.expected}", f"Answer: {other}")
    for text in (usual, misanswered):
        with pytest.raises(ValueError, match="proves"):
            check(text, shown.expected)


def test_a_puzzle_asks_one_question_and_gives_no_order():
    """Told to work out whether a statement is true, a model often answers "True" or "False"."""
    declarative = {"This", "Here", "Here,", "A", "Every", "Any", "If"}
    for _, _, seen in read(0, 2, count=8):
        _setting, *premises, question = re.split(r"(?<=[.?]) ", seen.text)
        name = re.search(r"which (?:is|must) (\w+)", question)[1]
        assert {premise.split()[0] for premise in premises} <= declarative | {name}
        assert (seen.text + seen.after).count("?") == 1


def test_no_prompt_recurs_and_more_scenes_depths_or_cues_change_none():
    whole = {item.arm: item for item in items_of()}
    assert len({item.question for item in whole.values()}) == len(whole) == 32 * 3 * 20
    for arm, item in whole.items():
        assert item.expected != whole[arm._replace(twin=1 - arm.twin)].expected
    assert all(whole[item.arm] == item for item in items_of(scenes=8, depth=2, cues="chain"))
    assert {i.question for i in items_of(scenes=8, seed=1)}.isdisjoint(
        i.question for i in whole.values()
    )


def test_eight_scenes_cross_the_wordings_with_both_orders():
    crossed = Counter(
        (
            arm.wording,
            seen.options.index(answer),
            seen.text.index(" AND ") < seen.text.index(" OR "),
        )
        for arm, answer, seen in read(0, 1, count=8)
        if (*arm[:2], arm.twin) == ("definitions", "agree", 0)
    )
    assert len(crossed) == 8


def test_the_nouns_suffice_and_do_not_resemble_each_other():
    def one_removed(words):
        return {word[:n] + word[n + 1 :] for word in words for n in range(len(word) + 1)}

    words = yaml.safe_load(WORDS.read_bytes())
    nouns = words["made_up_nouns"]
    assert len(nouns) >= 2 * MOST_DEPTH
    assert len({noun[:3] for noun in nouns}) == len({noun[-3:] for noun in nouns}) == len(nouns)
    assert all(one_removed([a]).isdisjoint(one_removed([b])) for a, b in combinations(nouns, 2))
    assert set(words["traits"]).isdisjoint(word for row in words["beliefs"] for word in row)


def test_a_replys_budget_grows_with_the_depth():
    def budgets(**keys):
        sets = profile_prompt_sets(ProfileTask(scenes=2, depth=[8, 1], **keys))
        model = hosted("http://127.0.0.1:1/v1")
        return {s.items[0].arm.depth: to_batch(s, model, 100, False).max_new_tokens for s in sets}

    assert budgets() == {1: 100, 8: 548}
    assert budgets(tokens_per_step=0) == {1: 100, 8: 100}


def test_from_depth_two_no_baseline_passes_sixty_in_both_arms_and_the_docs_say_so():
    found = list(baselines.baselines(ProfileTask(cues=list(cues.CUES))))
    assert len(found) == 3 * 5
    for depth, cue, _, of_rule, of_classifier in found:
        if depth > 1:
            assert max(min(of_rule), min(of_classifier)) <= 0.6
        elif cue != "definitions":  # One look-up solves these, and both must find it.
            assert min(*of_rule, *of_classifier) == 1
    card = ROOT / "docs/reference/cards/tasks/profile.md"
    # The classifier's last digit may move with the version of scikit-learn.
    now, kept = (
        re.sub(r"(?m)[\d /]+\|$", "", text)
        for text in (baselines.data_card(found), card.read_text("utf-8"))
    )
    assert now == kept


def test_the_baselines_solve_puzzles_whose_rules_are_in_the_order_of_their_proof(monkeypatch):
    def in_order(self):
        steps = zip(*(pairwise(puzzle.predicates(chain)) for chain in self.chains), strict=True)
        return [f"Every {a[2:]} is {b}." for pair in steps for a, b in pair]

    monkeypatch.setattr(puzzle.Puzzle, "rules", property(in_order))
    monkeypatch.setattr(baselines, "SCENES", 24)
    for found in baselines.baselines(ProfileTask(depth=4, cues="belief")):
        assert min(*found.of_rule, *found.of_classifier) == 1


@pytest.fixture
def own_cues():
    ours = dict(cues.CUES)
    yield
    cues.CUES.clear()
    cues.CUES.update(ours)


@pytest.mark.parametrize(
    "write", [lambda puzzle, word: None, lambda puzzle, word: f"{puzzle.text} {puzzle.answer}"]
)
def test_a_plugins_cue_that_gives_no_text_or_suggests_nothing_is_refused(write, own_cues):
    add_cue("mine", write)
    with pytest.raises(StudyError, match='The cue "mine" must return'):
        profile_prompt_sets(ProfileTask(scenes=2, cues="mine"))


@pytest.mark.parametrize("name", ["none", "control", "belief", "raw", "word_order", "My Cue"])
def test_a_plugins_cue_needs_a_name_of_its_own(name, own_cues):
    with pytest.raises(StudyError, match=name):
        add_cue(name, lambda puzzle, word: word)
