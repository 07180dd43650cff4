from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimicry.core.records import MARKERS, plain
from mimicry.inference.batches import content
from mimicry.kinds import KINDS
from mimicry.prompts.conditions import CONDITIONS
from mimicry.settings import Task
from support.building import generated_pool, prompt_sets_of

seeds = st.integers(0, 10**6)
kinds = st.sampled_from(["entailment", "reading", "translation"])
few = settings(max_examples=15)


def by_condition(kind, seed, **options):
    """The seed picks which of the generated demonstrations the draw chooses among."""
    pool = generated_pool(Task.of(name=kind, kind=kind, source="builtin", items=8))
    pool = replace(pool, demonstrations=Random(seed).sample(pool.demonstrations, 96))
    prompt_sets = prompt_sets_of(
        kind,
        pool=replace(pool, test=[replace(e, seed=None) for e in pool.test]),
        draws=1 + seed % 3,
        **options,
    )
    return {prompt_set.key.condition: prompt_set for prompt_set in prompt_sets}


def part(turn, name):
    return [span.text.strip() for span in (*turn.question, *turn.reply) if span.part == name]


@few
@given(kinds, seeds)
def test_a_condition_changes_its_own_part_and_no_other(kind, seed):
    prompt_sets = by_condition(kind, seed)
    raw = prompt_sets.pop("raw")
    assert prompt_sets.pop("none").demonstrations == ()
    if described := prompt_sets.pop("none_described", None):
        assert (described.demonstrations, described.items) == ((), raw.items)
        assert (
            described.instruction.startswith(raw.instruction) and "[INFER]" in described.instruction
        )
    for name, prompt_set in prompt_sets.items():
        assert (prompt_set.items, prompt_set.instruction) == (raw.items, raw.instruction)
        assert prompt_set.demonstration_ids == raw.demonstration_ids
        changed = CONDITIONS[name].part
        for turn, original in zip(prompt_set.demonstrations, raw.demonstrations, strict=True):
            kept = {"text", "chain", "pattern", "answer"} - {changed}
            for other in kept - ({"pattern"} if name == "chain_removed" else set()):
                assert part(turn, other) == part(original, other), (name, other)
            if changed in ("text", "chain", "pattern"):
                assert part(turn, changed) != part(original, changed), name


def test_the_two_halves_of_text_in_come_from_its_donor():
    prompt_sets = prompt_sets_of(
        conditions=["raw", "text_in", "premises_in", "options_in"], shots=[8]
    )
    for turns in zip(*(prompt_set.demonstrations for prompt_set in prompt_sets), strict=True):
        raw, both, premises, options = (plain(turn.question).split("?") for turn in turns)
        assert (premises, options) == ([both[0], raw[1]], [raw[0], both[1]])


@few
@given(kinds, seeds)
def test_replacements_are_about_as_long_as_the_original(kind, seed):
    prompt_sets = by_condition(kind, seed, shots=[8])

    def length(name, which):
        return sum(len(" ".join(part(turn, which))) for turn in prompt_sets[name].demonstrations)

    for name in {"text_in", "text_out", "chain_in", "chain_out"} & prompt_sets.keys():
        which = CONDITIONS[name].part
        assert 0.8 < length(name, which) / length("raw", which) < 1.2, name


@few
@given(seeds)
def test_one_marker_mapping_holds_for_a_whole_prompt(seed):
    prompt_sets = by_condition("entailment", seed, shots=[8])
    for name in ("pattern_swap", "pattern_random"):
        pairs = {
            pair
            for raw, turn in zip(
                prompt_sets["raw"].demonstrations, prompt_sets[name].demonstrations, strict=True
            )
            for pair in zip(part(raw, "pattern"), part(turn, "pattern"), strict=True)
        }
        assert len(pairs) == len(dict(pairs)) == len({new for _, new in pairs})
        assert all(old != new for old, new in pairs)
        assert {new.strip("[]") in MARKERS for _, new in pairs} == {name == "pattern_swap"}


@few
@given(kinds, seeds)
def test_four_shots_begin_eight_and_the_three_sets_are_disjoint(kind, seed):
    four, eight = by_condition(kind, seed), by_condition(kind, seed, shots=[8])
    for name, prompt_set in four.items():
        assert eight[name].demonstrations[:4] == prompt_set.demonstrations
    prompt_set = eight["text_in"]
    ids = [
        *prompt_set.demonstration_ids,
        *prompt_set.donor_ids,
        *(item.example.id for item in prompt_set.items),
    ]
    assert len(set(ids)) == 24


def test_more_items_or_conditions_change_no_demonstration():
    (small,) = prompt_sets_of(conditions=["chain_out"], items=3)
    large = prompt_sets_of(conditions=["text_out", "chain_out"], items=8, draws=2)
    assert large[1].demonstrations == small.demonstrations != large[-1].demonstrations
    assert set(small.items) < set(large[1].items)
    assert set(large[1].items).isdisjoint(large[-1].items)


def test_demonstrations_spread_their_answers():
    (prompt_set,) = prompt_sets_of("reading", ["raw"])
    assert sorted(turn.reply[-1].text for turn in prompt_set.demonstrations) == list("ABCD")


@pytest.mark.parametrize("kind", KINDS)
def test_the_instruction_names_no_marker(kind):
    assert not any(marker in KINDS[kind].instruction for marker in (*MARKERS, "[", "∀"))


def test_definitions_stand_just_before_the_item():
    raw, swapped = prompt_sets_of(conditions=["raw", "swap_example"])
    turns = content(swapped, "ITEM", chat=True)
    assert turns[:-1] == content(raw, "ITEM", chat=True)[:-1]
    assert turns[-1]["content"] == f"{swapped.definitions}\n\nITEM"
    assert content(swapped, "ITEM", chat=False).endswith(f"{swapped.definitions}\n\nITEM\nReply:")


def test_the_bare_format_has_no_answer_line():
    (prompt_set,) = prompt_sets_of(conditions=["raw"], answer_line=False)
    assert "Answer" not in content(prompt_set, "", chat=False) + plain(
        prompt_set.items[0].reference
    )
