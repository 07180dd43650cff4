"""What a cut reply is said to have ruled out, no ending brings back."""

import pytest

from mimicry.data.catalog import SOURCES
from mimicry.kinds import KINDS
from mimicry.scoring import form
from support.building import prompt_sets_of


def replies(item):
    worked = "\n".join(f"[{marker}] {text}" for marker, text in item.example.chain if marker)
    worked += f"\nAnswer: {item.example.answer}"
    swapped = worked.replace("[AND]", "[or]").replace("[OR]", "[AND]").replace("[or]", "[OR]")
    return [worked, swapped, f"Let us see. {worked}"]


@pytest.mark.parametrize("kind", SOURCES["builtin"].kinds)
def test_no_ending_undoes_what_a_start_ruled_out(kind):
    broken = kept = 0
    for prompt_set in prompt_sets_of(kind, ["raw", "define_original"]):
        for item in prompt_set.items[:6]:
            for whole in replies(item):
                for start in (whole[:end] for end in range(0, len(whole), 7)):
                    if form.breaks_format(start, prompt_set):
                        broken += 1
                        assert not KINDS[kind].keeps_format(whole, prompt_set)
                    if form.keeps_connective(start, item):
                        kept += 1
                        assert not form.is_modified(whole, prompt_set, item)
    assert bool(broken) == bool(kept) == (kind in ("entailment", "connectives"))


@pytest.mark.parametrize("kind", ["entailment", "connectives"])
def test_every_exchanged_reference_counts_as_modified(kind):
    (prompt_set,) = prompt_sets_of(kind, ["swap_example"], items=16)
    for item in prompt_set.items:
        worked, swapped, _ = replies(item)
        assert form.is_modified(worked, prompt_set, item) is False
        assert form.is_modified(swapped, prompt_set, item)
        assert form.is_modified(f"Let us see.\n{swapped}\nI hope that helps.", prompt_set, item)


@pytest.mark.parametrize(
    "reply",
    [
        "1. Ann is red [OR] Ann is big\n2. Ben is red [OR] Ben is big\nAnswer: Ann is red",
        "[OR] Ann is red [OR] Ann is big\nAnswer: Ann is red",
        "[BECAUSE] Ann is red [INFER] Ann is big [OR] Ann is big\nAnswer: Ann is big",
        "[BECAUSE] Ann is red [OR] [INFER] Ann is big\nAnswer: Ann is big",
        "[BECAUSE] it is dark [OR] it is cold [INFER] we stay in\nAnswer: Ann is big",
    ],
    ids=["options", "bullets", "afterthought", "no ground", "the worked example"],
)
def test_a_connective_that_joins_no_grounds_of_its_own_is_no_modification(reply):
    (prompt_set,) = prompt_sets_of("connectives", ["swap_example"])
    assert form.is_modified(reply, prompt_set, prompt_set.items[0]) is False
