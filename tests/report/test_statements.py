import shutil
import subprocess
import sys

import pandas as pd
import pytest

from calibration import on_the_edges
from mimicry.analysis.claims.paper import CLAIMS, EXPECTATIONS
from mimicry.analysis.display import Display
from mimicry.core.paths import ROOT
from mimicry.figures.summary import LABELS
from mimicry.report.claim_table import claim_rows, tally
from mimicry.report.portraits import read_portraits
from mimicry.report.statements import EFFECTS, of_claim, of_comparison, read_claims

ROW = {
    "claim": "4",
    "task": "t",
    "statement": "It hurts",
    "measure": "accuracy",
    "models": "a b",
    "verdict": "contradicted",
    "withheld": "False",
    "scope": "small models only",
    "estimate": "12.34",
    "low": "-0.01",
    "high": "20",
    "paper": "-22.0",
    "caveats": "",
    "to_settle": "",
    "part": "text minus raw",
    "size": "small",
    "claimed_low": "-inf",
    "claimed_high": "0.0",
    "is_difference": "True",
    "models_disagree": "False",
    **dict.fromkeys(("why", "each_model", "premises_alone", "options_alone"), ""),
}


def test_a_claim_is_stated_with_its_effect_reason_and_scope():
    untested = {"verdict": "untested", "why": "none ran it"}
    assert str(of_claim(ROW, [ROW, untested])) == (
        "Claim 4 on t is contradicted: Replacing the text hurts small models. "
        "In small models, replacing the demonstrations' "
        "text changed accuracy by +12.3 points (interval +0.0 to +20.0). The claim needs a fall, "
        "and the data rule that out. One part is untested: none ran it. "
        "Scope: small models only (a, b)."
    )
    withheld = ROW | {"verdict": "inconclusive", "why": "replies ran out of tokens"}
    assert "ran out of tokens" in of_claim(withheld, [withheld]).reason


@pytest.mark.parametrize(
    ("number", "index", "needed"),
    [
        (1, 0, "a rise"),
        (2, 0, "a change of under 5 points either way"),
        (5, 0, "no fall of over 5 points"),
        (8, 1, "over 50%"),
        (10, 0, "under 1%"),
        (11, 1, "35% to 55%"),
    ],
)
def test_the_reason_gives_the_claims_own_band(number, index, needed):
    part = CLAIMS[number].parts[index]
    low, high = part.band(5)
    row = ROW | {"part": part.label, "claimed_low": str(low), "claimed_high": str(high)}
    row["is_difference"] = str(part.is_difference)
    assert of_claim(ROW, [row]).reason.startswith(f"The claim needs {needed},")


def test_every_part_and_expectation_has_words():
    parts = [part for claim in CLAIMS.values() for part in claim.parts]
    stricter = on_the_edges({"m": 7})
    labels = {each.label for part in parts for each in (part, part.on(stricter))}
    assert labels == set(EFFECTS) == set(LABELS)
    own = ROW | {"name": "mine", "condition": "x", "minus": "raw"}
    assert len({of_comparison(own | {"expect": name}).claim for name in EXPECTATIONS}) == 4
    assert all(found.reason for found in read_claims(ROOT / "docs/reference/tables"))


def test_claims_are_counted_once_and_worded_for_the_sizes_that_tested_them():
    def on(task, number, verdict, scope="small models only"):
        row = ROW | {"claim": str(number), "task": task, "verdict": verdict, "scope": scope}
        return of_claim(row, [row])

    rows = claim_rows(
        [
            *(on("t", 1, "supported"), on("t", 2, "supported"), on("t", 5, "inconclusive")),
            *(on("u", 1, "inconclusive"), on("u", 2, "contradicted", "large models only")),
        ]
    )
    assert [row.claim for row in rows[:2]] == ["In small models, it hurts.", "It hurts."]
    assert tally(rows) == (
        "Of the paper's 3 claims, 1 is supported, 1 is split between tasks or models and 1 is "
        "inconclusive."
    )


def test_the_terminal_can_import_it_without_numpy():
    code = "import sys, mimicry.report.statements; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_each_models_verdict_leads_and_each_half_of_the_text_follows():
    part = ROW | {"each_model": "The models disagree.", "options_alone": "-40.0"}
    found = of_claim(ROW | {"models_disagree": "True"}, [part])
    assert found.heading == "models disagree"
    assert found.effect.startswith("The models disagree. In small models")
    assert found.effect.endswith("Replacing the options alone changed it by -40.0.")


def test_a_portrait_credits_no_effect_that_cut_off_replies_could_explain(tmp_path):
    bank = Display().name("entailment_bank")

    def on_the_bank(tables):
        portraits = read_portraits(tables, Display())["smollm3-3b"]
        (found,) = (text for text in portraits if text.startswith(f"On {bank} it "))
        return found

    assert on_the_bank(ROOT / "docs/reference/tables").endswith(
        "It does worse when we corrupt their text (by up to 51 points). Replies that ran out of "
        "tokens could explain a change when we corrupt their reasoning."
    )
    tables = shutil.copytree(ROOT / "docs/reference/tables", tmp_path / "tables")
    cut = pd.read_csv(tables / "accuracy.csv").assign(truncated=34)
    cut.to_csv(tables / "accuracy.csv", index=False)
    assert "34% of those replies ran out of tokens" in on_the_bank(tables)
