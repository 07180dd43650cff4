from collections import Counter
from itertools import islice
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from mimicry.analysis.stats.grid import Column
from mimicry.core.errors import StudyError
from mimicry.core.records import Card, Example, Pool
from mimicry.core.seeding import digest
from mimicry.power.design import Design
from mimicry.power.effects import papers_truth
from mimicry.power.outlook import task_outlook
from mimicry.prompts.dealing import deal
from mimicry.settings import ClaimSettings
from mimicry.text.chains import Step
from support.building import items_table, prompt_sets_of


def examples(name, count, group=lambda number: ""):
    return [
        Example(
            given=(f"{name} {number} is given",),
            answer=f"{name} {number} option {number % 3}",
            options=tuple(f"{name} {number} option {i}" for i in range(3)),
            chain=(Step("BECAUSE", f"{name} {number} holds"),),
            group=group(number),
        )
        for number in range(count)
    ]


def pool_of(items, demonstrations):
    return Pool(examples("item", items), examples("shown", demonstrations), Card("", "", "", ""))


@settings(max_examples=60)
@given(st.integers(1, 30), st.integers(1, 30), st.integers(1, 7))
def test_no_item_comes_again_until_all_are_dealt(size, spare, groups):
    items = examples("item", size + spare - 1, lambda number: f"story {number**2 % groups}")
    times = Counter(dict.fromkeys(items, 0))
    hands = list(islice(deal(items, size), 25))
    for hand in hands:
        assert len(set(hand)) == len(hand) == size
        times.update(hand)
        assert max(times.values()) - min(times.values()) <= 1
    assert hands == list(islice(deal(items[::-1], size), 25))


def test_each_pass_through_the_pool_has_a_new_order():
    hands = islice(deal(examples("item", 40), 8), 20)
    assert len(set(map(frozenset, hands))) == 20


def test_the_first_hands_reach_every_story():
    items = examples("item", 120, lambda number: f"story {number // 6}")
    first = [item for hand in islice(deal(items, 4), 5) for item in hand]
    assert len({item.group for item in first}) == 20


def test_items_of_small_groups_are_not_favoured():
    def share_of_the_large_story(name):
        items = examples(name, 40, lambda number: "large" if number < 20 else "")
        return fmean(item.group == "large" for item in next(deal(items, 10)))

    assert 0.45 < fmean(share_of_the_large_story(f"pool {n}") for n in range(60)) < 0.55


@pytest.mark.parametrize("pool", [None, pool_of(10, 16)], ids=["generated", "file"])
def test_more_draws_shots_or_conditions_change_no_prompt(pool):
    few = prompt_sets_of(conditions=["text_in", "chain_out"], pool=pool, draws=4, items=4)
    many = {
        prompt_set.key: prompt_set
        for prompt_set in prompt_sets_of(shots=[2, 4, 8], pool=pool, draws=6, items=4)
    }
    for own in few:  # The best shallow rule is taken over all draws, and is no part of a prompt.
        assert own == replace(many[own.key], best_shallow=own.best_shallow)


def test_a_small_pool_gives_every_draw_its_own_demonstrations():
    prompt_sets = prompt_sets_of(
        conditions=["text_in"], shots=[4, 8], pool=pool_of(8, 16), draws=80
    )
    assert len({frozenset(prompt_set.demonstration_ids) for prompt_set in prompt_sets}) == 160
    assert all(
        set(prompt_set.donor_ids).isdisjoint(prompt_set.demonstration_ids)
        for prompt_set in prompt_sets
    )


@pytest.mark.parametrize(("usable", "shots", "needed"), [(16, 1, 20), (4, 4, 9), (5, 2, 10)])
def test_a_pool_with_too_few_sets_is_refused_with_the_size_that_works(usable, shots, needed):
    def prompt_sets(size):
        return prompt_sets_of(conditions=["raw"], shots=[shots], pool=pool_of(8, size), draws=20)

    with pytest.raises(StudyError, match=f"has {usable} usable.* It needs about {needed}"):
        prompt_sets(usable)
    assert (
        len({frozenset(prompt_set.demonstration_ids) for prompt_set in prompt_sets(needed)}) == 20
    )


def test_generated_items_differ_across_draws():
    prompt_sets = prompt_sets_of("translation", ["none"], items=20, draws=30)
    assert (
        len({item.example.content for prompt_set in prompt_sets for item in prompt_set.items})
        == 600
    )


def test_matched_items_stay_in_one_draw():
    for prompt_set in prompt_sets_of("connectives", ["define_original"], draws=3, items=8):
        assert list(Counter(item.example.group for item in prompt_set.items).values()) == [4, 4]
    with pytest.raises(StudyError, match="a multiple of 4, such as 8"):
        prompt_sets_of("connectives", ["define_original"], draws=3, items=6)


@pytest.mark.parametrize(("size", "hands"), [(47, {2, 3}), (20, {1}), (200, {10})])
def test_without_items_each_is_asked_once(size, hands):
    prompt_sets = prompt_sets_of(conditions=["raw"], pool=pool_of(size, 16), draws=20, items=None)
    asked = [item.example for prompt_set in prompt_sets for item in prompt_set.items]
    assert len(asked) == len(set(asked)) == size
    assert {len(prompt_set.items) for prompt_set in prompt_sets} == hands


def test_fewer_items_than_draws_leave_no_draw_empty():
    prompt_sets = prompt_sets_of(conditions=["raw"], pool=pool_of(8, 16), draws=20, items=None)
    times = Counter(item.example for prompt_set in prompt_sets for item in prompt_set.items)
    assert len(prompt_sets) == times.total() == 20 and set(times.values()) == {2, 3}


@pytest.mark.parametrize(
    ("size", "draws", "items"), [(195, 40, None), (157, 40, None), (8, 20, None), (195, 40, 4)]
)
def test_the_planner_deals_as_many_items_as_are_asked(size, draws, items):
    pool = pool_of(size, 16)
    prompt_sets = prompt_sets_of(conditions=["raw"], pool=pool, draws=draws, items=items)
    design = Design.of(pool, draws, items)
    places = design.deal(np.random.default_rng(0))
    sizes = np.bincount(design.units(places)[0])
    assert list(sizes) == [len(prompt_set.items) for prompt_set in prompt_sets]
    assert len(set(places)) == len({item for each in prompt_sets for item in each.items})


@pytest.mark.parametrize(
    ("size", "draws", "designs", "faulty"),
    [(195, 40, ["40 x 4-5", "80 x 2-3"], False), (165, 10, ["10 x 16-17", "20 x 8-9"], True)],
)
def test_the_plan_counts_every_item_of_unequal_draws(size, draws, designs, faulty):
    pool, truth = (
        pool_of(size, 0),
        papers_truth("entailment", {"m": 1}, [Column("m", 4, "raw")], 14),
    )
    plan = task_outlook("t", pool, Design.of(pool, draws, None), truth, ClaimSettings())
    assert (plan["distinct_items"], plan["designs"]) == ([str(size)] * 2, designs)
    assert bool(plan["fault"]) == faulty


def test_unequal_draws_keep_their_released_items_and_are_all_scored(tmp_path):
    prompt_sets = prompt_sets_of(conditions=["raw"], pool=pool_of(195, 16), draws=40, items=None)
    hands = [[item.example.id for item in prompt_set.items] for prompt_set in prompt_sets]
    assert digest(hands)[:16] == "d56bd06d5fd676c1"
    scores = items_table(tmp_path, prompt_sets, {"m": lambda _, item: f"Answer: {item.expected}"})
    assert len(scores) == scores.correct.sum() == 195
