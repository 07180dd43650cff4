from collections import Counter
from statistics import fmean

import pytest

from mimicry.core.records import plain
from mimicry.core.seeding import stream
from mimicry.data.generated import grammar
from mimicry.data.generated.grammar import Lexicon, World
from mimicry.data.generated.shortcuts import RULE_MEASURES
from mimicry.data.shortcuts import baselines
from mimicry.kinds import KINDS
from mimicry.scoring.baselines import overlap
from support.building import prompt_sets_of


@pytest.mark.parametrize("difficulty", [1, 2, 5])
def test_no_shallow_rule_solves_entailment(difficulty):
    (prompt_set,) = prompt_sets_of(conditions=["none"], items=160, difficulty=difficulty)
    examples = [item.example for item in prompt_set.items]
    assert fmean(overlap(item, KINDS["entailment"]) for item in prompt_set.items) < 0.35
    assert 0.3 < prompt_set.best_shallow <= (0.6 if difficulty == 1 else 0.45)
    assert max(Counter(e.options.index(e.answer) for e in examples).values()) < 56
    assert 0.35 < fmean(" not " in e.answer for e in examples) < 0.65
    assert {step.marker for e in examples for step in e.chain} == {"BECAUSE", "AND", "OR", "INFER"}
    assert {len(e.chain) for e in examples} == {3 * difficulty}


def test_the_card_would_show_a_shallow_rule_that_solved_it():
    (prompt_set,) = prompt_sets_of(conditions=["none"], items=20, difficulty=0)
    found = baselines(
        [item.example for item in prompt_set.items], KINDS["entailment"], RULE_MEASURES
    )
    assert found["Clauses of its rule that are facts"] == (1, 0)


def test_z3_catches_a_grammar_that_drops_its_negations(monkeypatch):
    monkeypatch.setattr(grammar.Fact, "__invert__", lambda fact: fact)
    lexicon = Lexicon(["Ann", "Ben"], ["tall", "calm", "kind", "rich", "neat"], ["help"])
    with pytest.raises(AssertionError, match="z3 rejects"):
        grammar.entailment(World(lexicon, stream(0)), 1, 1)


def test_connectives_are_balanced_and_matched():
    (prompt_set,) = prompt_sets_of("connectives", ["define_original"], items=40)
    examples = [item.example for item in prompt_set.items]
    assert set(Counter((e.answer, e.swapped_answer) for e in examples).values()) == {10}
    assert set(Counter(e.group for e in examples).values()) == {4}


def test_copying_solves_difficulty_0_which_only_some_kinds_have():
    (prompt_set,) = prompt_sets_of(conditions=["none"], items=40, difficulty=0)
    for example in (item.example for item in prompt_set.items):
        given = " ".join(example.given)
        assert [option for option in example.options if option in given] == [example.answer]
    assert {len(item.example.chain) for item in prompt_set.items} == {3}
    with pytest.raises(ValueError, match="from 1 to 5 for translation"):
        prompt_sets_of("translation", difficulty=0)


def test_a_list_of_difficulties_gives_each_draw_every_level_with_both_connectives():
    def is_easy(example):
        return len(example.given) <= 3

    prompt_sets = prompt_sets_of(conditions=["raw"], items=4, draws=20, difficulty=[0, 1])
    for prompt_set in prompt_sets:
        easy = [item.example for item in prompt_set.items if is_easy(item.example)]
        assert sorted(example.chain[1].marker for example in easy) == ["AND", "OR"]
    shown = [
        plain(turn.question).count("If ")
        for prompt_set in prompt_sets
        for turn in prompt_set.demonstrations
    ]
    assert set(shown) == {1, 4}
    assert 0.35 < shown.count(1) / len(shown) < 0.65
    with pytest.raises(ValueError, match="from 1 to 5 for translation"):
        prompt_sets_of("translation", difficulty=[1, 0])
