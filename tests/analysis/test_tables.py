import pandas as pd
import pytest

from calibration import smollm2
from mimicry.analysis.frames import read_csv, read_items, write_csv
from mimicry.analysis.tabulate import tabulate
from mimicry.core.paths import ROOT
from mimicry.scoring.kept.reading import read_file
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.tables import write_rows
from mimicry.settings import ClaimSettings
from simulation import as_items, design, studies


@pytest.fixture(scope="module")
def items():
    return as_items(next(studies(smollm2(), design(40, 8), 1))).assign(dtype="float32")


def table(items, name):
    return tabulate(items, ClaimSettings(), {})[name]


def test_committed_accuracy_stands_beside_the_written_one(items):
    items = items.assign(correct_committed=(1 - items.correct).where(items.condition != "text_in"))
    accuracy = table(items, "accuracy").set_index("condition")
    measured = accuracy.drop("text_in")
    assert list(measured.accuracy_committed) == pytest.approx(list(100 - measured.accuracy))
    assert list(measured.committed_low) == pytest.approx(list(100 - measured.high))
    assert accuracy.loc["text_in", ["accuracy_committed", "committed_high"]].isna().all()
    differences = table(items, "differences").pivot(index="condition", columns="measure").difference
    assert differences.accuracy_committed["none"] == pytest.approx(-differences.accuracy["none"])
    assert pd.isna(differences.accuracy_committed["text_in"])


def test_a_family_of_differences_is_one_task_model_and_measure(items):
    alone = table(items, "differences")
    among = table(
        pd.concat([items, items.assign(model="b"), items.assign(task="u")]), "differences"
    )
    assert set(among.comparisons[among.measure == "accuracy"]) == {6}
    own = among[(among.task == "t") & (among.model != "b")].reset_index(drop=True)
    pd.testing.assert_frame_equal(own, alone)


def test_a_small_p_value_is_not_rounded_to_zero(items, tmp_path):
    write_csv(differences := table(items, "differences"), tmp_path / "d.csv")
    assert differences.p_adjusted.min() < 1e-6
    assert list(read_csv(tmp_path / "d.csv").p_adjusted) == pytest.approx(
        list(differences.p_adjusted), rel=0.01, abs=0
    )


def test_models_are_compared_on_the_cells_that_both_ran(items):
    items = items.assign(answer=items.answer.where(items.correct == 1))
    other = items[items.condition.isin(["none", "raw", "text_out"])].assign(model="int8")
    broken = (other.condition == "text_out") & (other.correct == 1)
    other.loc[broken, ["correct", "answer"]] = [0.0, "wrong"]
    lost = 100 * broken.sum() / 320

    found = table(pd.concat([items, other]), "model_differences")
    assert set(zip(found.model, found.minus_model, strict=True)) == {("int8", "smollm2-1.7b")}
    found = found.set_index(["measure", "condition"])
    accuracy = {"all": -lost / 3, "none": 0, "raw": 0, "text_out": -lost}
    assert found.difference["accuracy"].to_dict() == pytest.approx(accuracy)
    assert (-found.answers_differ["accuracy"]).to_dict() == pytest.approx(accuracy)
    assert found.difference["effect"].to_dict() == pytest.approx({"none": 0, "text_out": -lost})
    assert found.high["accuracy", "all"] < 0
    assert found.low["accuracy", "raw"] < 0 < found.high["accuracy", "raw"]
    assert list(found.significant) == list(found.difference < 0)


@pytest.mark.parametrize(
    ("right_to_wrong", "wrong_to_another", "outcome"),
    [(0, 0, "passes"), (1, 31, "passes"), (0, 33, "fails"), (16, 0, "fails")],
)
def test_a_lower_precision_fails_on_a_shift_or_on_many_changes(
    items, right_to_wrong, wrong_to_another, outcome
):
    exact = items[items.condition == "raw"]
    assert len(exact) == 320
    rough = exact.assign(model="int8", dtype="int8")
    right, wrong = (rough.index[rough.correct == value] for value in (1, 0))
    rough.loc[right[::12][:right_to_wrong], ["correct", "answer"]] = [0.0, "another"]
    rough.loc[wrong[:wrong_to_another], "answer"] = "another"
    three = pd.concat([exact, rough, exact.assign(model="other")])
    found = tabulate(three, ClaimSettings(), {}, (), [["smollm2-1.7b", "int8"]])
    (row,) = found["model_differences"].query("precision_check != ''").itertuples()
    assert (row.model, row.condition, row.precision_check) == ("int8", "all", outcome)
    assert row.answers_differ == pytest.approx((right_to_wrong + wrong_to_another) / 3.2)


def test_a_small_sample_does_not_pass_a_lower_precision(items):
    few = items[items.seed < 19]
    both = pd.concat([few, few.assign(model="int8", dtype="int8")])
    found = tabulate(both, ClaimSettings(), {}, (), [["smollm2-1.7b", "int8"]])
    assert found["model_differences"].precision_check[0] == "needs more items"


def test_replies_with_no_answer_do_not_pass_a_lower_precision(items):
    silent = items.assign(answer=None, correct=0.0)
    both = pd.concat([silent, silent.assign(model="int8", dtype="int8")])
    found = tabulate(both, ClaimSettings(), {}, (), [["smollm2-1.7b", "int8"]])
    assert found["model_differences"].precision_check[0] == "needs more answers"


def test_models_with_no_cell_in_common_are_not_compared(items):
    apart = items.assign(model=items.condition)
    assert table(apart, "model_differences").empty


def test_the_precision_check_goes_by_the_precision_that_ran(items):
    """A model with no `dtype` runs in bfloat16 on a GPU, like its copy that names it."""
    both = pd.concat([items, items.assign(model="copy")]).assign(dtype="bfloat16")
    found = tabulate(both, ClaimSettings(), {}, (), [["smollm2-1.7b", "copy"]])
    assert set(found["model_differences"].precision_check) == {""}


def test_scores_from_before_committed_answers_open_beside_newer_ones(tmp_path):
    released = ROOT / "tests/workflow/released"
    paths = [*released.glob("e8fc277/kept/*"), *released.glob("bfe26b7/kept/e*")]
    rows = (row for path in paths for kept in read_file(path) for row in kept.rows())
    write_rows(tmp_path / "items", SCHEMA, [], rows)
    accuracy = table(read_items(tmp_path / "items"), "accuracy")
    measured = accuracy.groupby("task").accuracy_committed.count() > 0
    assert measured.to_dict() == {"entailment": True, "lsat_lr": False}
