"""The methods paragraph of a profile says what really ran."""

import pandas as pd
import pytest
import transformers
from msgspec import to_builtins
from peft import LoraConfig, get_peft_model

from mimicry.analysis.display import Display
from mimicry.analysis.tables.profile import profile_table
from mimicry.inference.backends import open_backend
from mimicry.inference.budgets import Budgets
from mimicry.inference.runner import Run
from mimicry.report.methods import Methods
from mimicry.scoring.origin import without_paths
from mimicry.settings.profile import Profile
from support.networks import folder_model
from support.profiles import played
from support.puzzle_players import solver


@pytest.fixture(scope="module")
def paragraph(tmp_path_factory):
    """A function from the mode of a LoRA's answers to the paragraph."""
    folder = tmp_path_factory.mktemp("methods")
    base = folder_model(folder / "the-base")
    network = transformers.AutoModelForCausalLM.from_pretrained(base.model)
    get_peft_model(network, LoraConfig(r=2)).save_pretrained(folder / "lora")
    model = base.model_copy(update={"model": str(folder / "lora"), "committed": True})
    run = Run(model, open_backend(model, 1), folder, Budgets({"profile": 99}))
    config = {"tasks": [], "models": [model.model_dump()], "profile": Profile().model_dump()}
    runs = [without_paths(to_builtins(run.provenance()))]
    provenance = {"commit": None, "config": config, "models": runs}
    profile = profile_table(played(solver, model=model.name, scenes=2, depth=(1, 8)))
    accuracy = pd.DataFrame(columns=["model", "task", "shots", "condition"])
    return lambda mode: Methods(
        provenance, accuracy, Display(), profile.assign(mode=mode)
    ).as_markdown()


def test_answers_at_once_are_read_from_probabilities_with_no_decoding(paragraph):
    text = paragraph("at_once")
    assert "no text was generated" in text and "at depths 1 and 8" in text
    assert "greedy" not in text and "tokens" not in text


def test_answers_after_reasoning_have_their_decoding_and_budget(paragraph):
    text = paragraph("reasoning")
    assert "Decoding was greedy." in text and "made to choose" in text
    assert "up to 99 tokens at depth 1, and 64 more for each further step." in text
    assert "no text was generated" not in text


def test_an_adapters_base_is_named_without_its_folders(paragraph):
    assert "an adapter merged into the-base at revision" in paragraph("at_once")
