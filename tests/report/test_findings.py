"""Each finding is worded once, and reads the same wherever it is shown."""

import subprocess
import sys
from dataclasses import replace
from math import inf
from urllib.parse import unquote

import pandas as pd
import pytest
from jinja2 import meta

from calibration import on_the_edges
from mimicry import wording
from mimicry.analysis.claims.claim import BANDS, Claim, ClaimPart, Side, between
from mimicry.analysis.claims.paper import CLAIMS
from mimicry.analysis.display import Display
from mimicry.analysis.frames import write_csv
from mimicry.analysis.tabulate import tabulate
from mimicry.core.records import Card, Example, Pool
from mimicry.figures.canvas import FigureStyle
from mimicry.figures.summary import summary_figure
from mimicry.power.design import Design
from mimicry.power.effects import papers_truth
from mimicry.power.outlook import plan_text, task_outlook
from mimicry.report.findings import read_findings
from mimicry.report.links import behind_verdict, does_worse
from mimicry.report.page import render
from mimicry.report.provenance import provenance
from mimicry.report.viewer import Sample
from mimicry.settings import ClaimSettings, Comparison
from mimicry.study.fingerprint import SCRIPTS, sources
from mimicry.study.summary import summary
from mimicry.wording import say, shown
from simulation import as_items, design, studies, truth


def replies(models=None, **accuracies):
    return as_items(next(studies(truth(models or {"a": 7}, correct=accuracies), design(40, 8), 1)))


def tables_of(items, comparisons=()):
    return tabulate(items, ClaimSettings(), {}, comparisons)


def written(tables, folder):
    for name, table in tables.items():
        write_csv(table, folder / f"tables/{name}.csv")
    return folder / "tables"


def test_a_claim_is_stated_with_its_effect_reason_and_scope():
    items = replies({"a": 7, "b": 7}, raw=0, text_in=1, options_in=0.5)
    items.loc[(items.condition == "raw") & (items.item % 2 == 0), "correct"] = 1
    claim = tables_of(items)["claims"].set_index("claim").loc[4]
    assert claim.statement_as_tested == "Replacing the text hurts small models"
    assert (claim.verdict, claim.scope, claim.models) == (
        "contradicted",
        "small models only",
        "a b",
    )
    assert claim.effect.startswith(
        "In small models, replacing the demonstrations' text changed accuracy by +50.0 points "
        f"(interval {claim.low:+.1f} to {claim.high:+.1f}). Replacing the options alone changed it"
    )
    assert claim.evidence == (
        f"{claim.effect} The claim needs a fall, and the data rule that out. Replaced vs unchanged "
        "text (large models): untested, because no large model ran it (the line is 14B)."
    )


@pytest.mark.parametrize(
    ("part", "needed"),
    [
        (CLAIMS[1].parts[0], "a rise"),
        (CLAIMS[2].parts[0], "a change of under 5 points either way"),
        (CLAIMS[5].parts[0], "no fall of over 5 points"),
        (CLAIMS[8].parts[1], "over 50%"),
        (CLAIMS[10].parts[0], "under 1%"),
        (CLAIMS[11].parts[1], "35% to 55%"),
        (replace(CLAIMS[1].parts[0], band=between(10, inf)), "a rise of over 10 points"),
        (replace(CLAIMS[1].parts[0], band=between(-inf, -10)), "a fall of over 10 points"),
        (replace(CLAIMS[1].parts[0], band=between(-inf, 3)), "no rise of over 3 points"),
        (replace(CLAIMS[1].parts[0], band=between(-2, 8)), "a change of -2 to +8 points"),
    ],
)
def test_the_reason_gives_the_claims_own_band(part, needed):
    assert say("claims.needed", part=part, band=part.band(5)) == needed


def test_every_part_and_expectation_has_words_of_its_own():
    stricter = as_items(next(studies(on_the_edges({"small": 7, "large": 70}), design(20, 4), 1)))
    parts = tables_of(stricter)["claim_parts"]
    assert parts.part_id.is_unique and parts.evidence.is_unique and parts.label.all()
    assert {"chain_vs_premises", "format_vs_described"} <= set(parts.part_id)
    asked = [Comparison(name=e, task="t", condition="text_in", expect=e) for e in BANDS]
    assert tables_of(stricter, asked)["comparisons"].statement.nunique() == 4


def keys_under(key, entry):
    if isinstance(entry, str):
        return [key]
    return [found for name in entry for found in keys_under(f"{key}.{name}", entry[name])]


@pytest.mark.parametrize("book", sorted(path.stem for path in wording.TEMPLATES.glob("*.yaml")))
def test_every_phrase_compiles_and_includes_only_phrases_that_exist(book):
    """Some are shown only in rare studies, where a slip would stop the tables."""
    for key in keys_under(book, wording._phrase_book(book)):
        wording._PHRASES.get_template(key)
        included = meta.find_referenced_templates(wording._PHRASES.parse(wording._phrase(key)))
        assert all(map(wording._phrase, filter(None, included)))


def test_a_users_text_is_never_read_as_a_template():
    assert "{{ 7 * 7 }}" in say("claims.whose", models=["{{ 7 * 7 }}"])


def test_editing_a_sentence_reruns_no_model():
    for script in ("infer.py", "follow_up.py", "perturb.py", "score.py"):
        assert SCRIPTS / "mimicry/wording/__init__.py" not in sources(script)


def test_claims_are_counted_once_and_worded_for_the_sizes_that_tested_them(tmp_path):
    small = replies(none=0.2, raw=0.7, text_in=0.2, chain_in=0.2, chain_out=0.6)
    large = replies({"b": 70}, raw=0.7, text_in=0.2).assign(task="u")
    found = read_findings(written(tables_of(pd.concat([small, large])), tmp_path), Display())
    assert [found.claims[number - 1].statement for number in (1, 4)] == [
        "In small models, demonstrations raise accuracy",
        CLAIMS[4].statement,
    ]
    assert found.tally == (
        "Of the paper's 12 claims, 2 are supported, 1 is split between tasks or models, 1 is "
        "inconclusive and 8 are untested."
    )


def test_each_models_verdict_leads_where_they_disagree(tmp_path):
    tables = tables_of(replies({"a": 7, "b": 70}, none=(0.2, 0.95), raw=0.6))
    first = read_findings(written(tables, tmp_path), Display()).claims[0]
    assert (first.verdict, first.by_task["t"]["heading"]) == ("split", "models disagree")
    assert first.by_task["t"]["effect"].startswith("The models disagree")


def test_a_model_that_is_inconclusive_does_not_disagree_with_those_that_support(tmp_path):
    tables = tables_of(replies({"a": 7, "b": 70}, none=(0.2, 0.8), raw=0.8))
    own = tables["claims_by_model"].query("claim == 1").verdict
    assert list(own) == ["supported", "inconclusive"]
    first = read_findings(written(tables, tmp_path), Display()).claims[0]
    assert (first.verdict, first.by_task["t"]["heading"]) == ("supported", "supported")
    assert first.by_task["t"]["effect"].startswith("The size of the effect differs")


def test_a_sentence_rounds_a_number_as_it_would_from_the_table():
    assert shown(61.25000000000001, ".1f") == shown(61.25, ".1f") == "61.2"


def test_each_side_of_a_claim_names_its_cells():
    rows = tables_of(replies(none=0.3, raw=0.8, text_in=0.4, text_out=0.4))["claims"]
    sides = rows.set_index("claim")[["cells", "minus_cells"]]
    assert list(sides.loc[1]) == ["4:raw", "0:none"]
    assert list(sides.loc[4]) == ["4:text_in 4:text_out", "4:raw"]


def test_every_part_of_a_claim_has_a_link():
    rates = {
        "correct": {"raw": 0.8, "pattern_random": 0.8},
        "markers_copied": {"pattern_random": 0.1},
    }
    items = as_items(next(studies(truth({"a": 7}, **rates), design(40, 8), 1)))
    row = tables_of(items)["claims"].set_index("claim").loc[8]
    (links,) = behind_verdict(row, {("t", "a", 4, "raw"), ("t", "a", 4, "pattern_random")}).values()
    assert [link.score for link in links.values()] == ["correct", "markers_copied"]


@pytest.mark.parametrize(
    ("rates", "view"),
    [
        (
            {"raw": 0.8, "text_in": 0.8, "text_in@8": 0.1},
            "8:text_in&show=split&beside=8:raw",
        ),
        ({"none": 0.4, "raw": 0.4, "raw@8": 0.9}, "0:none&show=split&beside=8:raw"),
    ],
)
def test_a_loss_leads_to_the_number_of_shots_that_shows_it(rates, view):
    planted = truth({"a": 7}, (4, 8), correct=rates)
    rows = tables_of(as_items(next(studies(planted, design(40, 8), 1))))["summaries"]
    held = {("t", *column) for column in planted.columns}
    (address,) = does_worse(rows.to_dict("records"), held)["a"].values()
    assert unquote(address).endswith(view)


def test_a_summary_says_why_it_names_no_loss():
    def outcome(items):
        return tables_of(items)["summaries"].outcome.item()

    assert outcome(replies(raw=0.8)) == "untested"
    assert outcome(replies(raw=0.8, text_in=0.8)) == "no loss"
    assert outcome(replies(raw=0.8, text_in=0.2).query("seed == 0")) == "too small"


def test_the_terminal_can_import_it_without_numpy():
    code = "import sys, mimicry.study.summary; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_new_claim_needs_only_its_entry_to_appear_everywhere(monkeypatch, tmp_path):
    part = ClaimPart(
        id="chain",
        name="chain_in minus raw",
        label="Another chain vs its own",
        effect="borrowing the reasoning changed {measure} by {amount}",
        band=BANDS["lower"],
        side=Side(("chain_in",)),
        minus=Side(("raw",)),
    )
    claim = Claim("Borrowed chains hurt", [part], by_size={"small": "They hurt small models"})
    monkeypatch.setitem(CLAIMS, 20, claim)
    tables = tables_of(replies(raw=0.8, chain_in=0.3))
    folder = written(tables, tmp_path)

    for name in ("claims", "claim_parts", "claims_by_model"):
        row = pd.read_csv(folder / f"{name}.csv").set_index("claim").loc[20]
        assert row.verdict == "supported" and "Borrowing the reasoning changed" in row.evidence
    (axes,) = summary_figure(tables["claim_parts"], FigureStyle()).figure.axes
    assert "20. Another chain vs its own" in [text.get_text() for text in axes.get_yticklabels()]
    page = render(folder, {}, provenance([], {"study": "s"}), Sample(0, 0, {}, {}, []), Display())
    assert "20. They hurt " in page and "Borrowing the reasoning changed" in page
    terminal = " ".join(summary(tmp_path, Display()).split())
    assert "Claim 20: They hurt small models. SUPPORTED on t. Borrowing the reasoning" in terminal
    pool = Pool([Example((f"fact {n}",), "a") for n in range(99)], [], Card("", "", "", ""))
    columns = truth({"a": 7}, correct={"raw": 0, "chain_in": 0}).columns
    assumed = papers_truth("entailment", {"a": 7}, columns, 14)
    outlook = task_outlook("t", pool, Design.of(pool, 20, 4), assumed, ClaimSettings())
    assert "20. Borrowed chains hurt" in plan_text([outlook])
