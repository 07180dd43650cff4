"""Our effects stand beside the right ones of the paper, and say what they are."""

import csv
from itertools import combinations
from math import nan

import pandas as pd
import pytest

from mimicry.analysis.display import Display
from mimicry.analysis.frames import CELL, read_csv, write_csv
from mimicry.analysis.stats.grid import grids
from mimicry.analysis.tables.beside_paper import beside_paper_table
from mimicry.analysis.tables.differences import differences_table
from mimicry.analysis.tabulate import tabulate
from mimicry.core.paths import RESOURCES
from mimicry.data.catalog import SOURCES
from mimicry.figures.beside_paper import beside_paper_figure
from mimicry.figures.canvas import FigureStyle
from mimicry.report.page import render
from mimicry.report.provenance import provenance
from mimicry.report.viewer import Sample
from mimicry.settings import ClaimSettings
from simulation import as_items, design, studies, truth

RATES = {"none": 0.5, "raw": 0.8, "text_in": 0.3, "text_out": 0.4, "premises_in": 0.6}
RATES |= {"chain_in": 0.6, "chain_out": 0.7, "pattern_random": 0.8}
KINDS = {"entailment_bank": "entailment", "folio": "translation", "lsat_lr": "reading"}
STYLE = FigureStyle()


def replies(models, shots=(4, 8), rates=RATES, sampling=(20, 2)):
    return as_items(next(studies(truth(models, shots, correct=rates), design(*sampling), 1)))


def on_the_papers_tasks(items):
    return pd.concat([items.assign(task=task, kind=kind) for task, kind in KINDS.items()])


def table(items, source=None, **settings):
    sources = {task: source or task for task in items.task.unique()}
    return beside_paper_table(grids(items), ClaimSettings(**settings), sources, {})


def page_of(items, folder, **sources):
    for name, each in tabulate(items, ClaimSettings(), {}, sources=sources).items():
        write_csv(each, folder / f"{name}.csv")
    page = render(folder, {}, provenance([], {"study": "s"}), Sample(0, 0, {}, {}, []), Display())
    return " ".join(page.replace("&#39;", "'").split())


@pytest.fixture(scope="module")
def every_size():
    return table(on_the_papers_tasks(replies({f"m{b}": b for b in (7, 13, 14, 70, 72, 200)})))


def test_every_effect_of_the_paper_is_its_cell_minus_its_raw_cell(every_size):
    with (RESOURCES / "paper_table2.csv").open() as file:
        cells = {
            (r["task"], r["model"], int(r["shots"]), r["condition"]): float(r["accuracy"])
            for r in csv.DictReader(file)
        }
    expected = {
        (task, model, at, name): accuracy - cells[task, model, at, "raw"]
        for (task, model, shots, name), accuracy in cells.items()
        for at in ([shots] if shots else [4, 8])
        if name != "raw"
    }
    found = every_size.set_index(["paper_task", "paper_model", "shots", "condition"])
    assert len(found) == len(expected) == 7 * 2 * (6 + 4 + 5)
    assert found.paper_difference.to_dict() == pytest.approx(expected)
    assert (found.billions == found.paper_billions).all()
    # These are worked out by hand from the paper's Table 2.
    assert found.paper_difference["entailment_bank", "Qwen-14B-Chat", 8, "text_out"] == (
        pytest.approx(45.8 - 76.6)
    )
    assert found.paper_difference["folio", "LLaMA2-7B-Chat", 8, "none"] == pytest.approx(-14.8)


def test_the_papers_likely_typing_errors_are_flagged(every_size):
    flagged = every_size[every_size.paper_suspect]
    assert sorted(flagged.paper_difference.round(1)) == [-21.1, -19.6, 4.8, 5.4]
    assert set(flagged.caveats) == {"The paper's accuracy here looks like a typing error."}
    assert "question mark" in beside_paper_figure(every_size, STYLE, "lsat_lr").caption


def test_a_model_that_is_the_papers_gets_the_papers_effects():
    """The rates are those of LLaMA2-13B on EntailmentBank, with 4 shots."""
    rates = {"none": 0.722, "raw": 0.767, "text_in": 0.424, "chain_out": 0.652}
    found = table(replies({"m": 13}, (4,), rates, (400, 16)))
    assert found.paper_difference.tolist() == pytest.approx([-4.5, -34.3, -11.5])
    assert found.difference.tolist() == pytest.approx([-4.5, -34.3, -11.5], abs=2.5)


def test_our_effects_are_those_of_differences_csv_as_written():
    items = replies({"a": 13, "b": 70}).assign(correct_committed=1.0)
    found = table(items, measure="accuracy_committed", models=["a"]).set_index([*CELL, "measure"])
    paired = differences_table(grids(items)).set_index([*CELL, "measure"])
    columns = ["difference", "low", "high", "n", "draws"]
    pd.testing.assert_frame_equal(found[columns], paired.loc[found.index, columns])
    assert len(found) == 2 * 2 * 6 and set(found.index.unique("measure")) == {"accuracy"}


@pytest.mark.parametrize(
    ("billions", "nearest", "far"),
    [
        (0.135, ["LLaMA2-7B-Chat", "Qwen-7B-Chat"], True),
        (8.2, ["LLaMA2-7B-Chat", "Qwen-7B-Chat"], False),
        (12, ["LLaMA2-13B-Chat"], False),
        (14, ["Qwen-14B-Chat"], False),
        (32, ["LLaMA2-70B-Chat"], True),
        (671, ["Qwen-200B-Chat"], True),
    ],
)
def test_the_nearest_models_are_shown_with_both_sizes(billions, nearest, far):
    found = table(replies({"m": billions}, (4,), {"raw": 0.8, "text_in": 0.3}))
    assert found.paper_model.tolist() == nearest
    assert (f"far apart: {billions}B here" in found.model_caveats[0]) == far
    (label,) = beside_paper_figure(found, STYLE).figure.axes[0].get_yticklabels()
    assert label.get_text() == f"m\n({billions}B vs {found.paper_billions[0]}B)"


@pytest.mark.parametrize(
    ("billions", "line", "effects"),
    [
        (14.8, 14, {"Qwen-14B-Chat": -27.8, "LLaMA2-70B-Chat": -1.6}),
        (31, 14, {"Qwen-14B-Chat": -27.8, "LLaMA2-70B-Chat": -1.6}),
        (31, 40, {"Qwen-14B-Chat": -27.8}),
        (32, 40, {"LLaMA2-70B-Chat": -1.6, "Qwen-14B-Chat": -27.8}),
    ],
)
def test_a_nearest_model_across_the_line_is_joined_by_one_on_this_side(billions, line, effects):
    found = table(replies({"m": billions}, (4,), {"raw": 0.8, "text_in": 0.3}), small_up_to=line)
    assert found.set_index("paper_model").paper_difference.to_dict() == pytest.approx(effects)
    assert found.paper_model[found.paper_nearest].tolist() == [*effects][:1]
    (caveats,), caption = set(found.model_caveats), beside_paper_figure(found, STYLE).caption
    for words in (caveats, caption):
        assert ("line between small and large" in words) == (len(effects) == 2)
    assert "two models of 7B" not in caption


@pytest.mark.parametrize("names_option", [True, False])
def test_effects_that_our_prompts_confound_say_so(tmp_path, names_option):
    page = page_of(replies({"m": 13}, (4,)).assign(names_option=names_option), tmp_path)
    found = read_csv(tmp_path / "beside_paper.csv")
    warned = found.condition[found.caveats.str.contains("off its list")]
    assert set(warned) == ({"text_in", "text_out"} if names_option else set())
    for words in (page, beside_paper_figure(found, STYLE).caption):
        assert ("The paper's prompts may not do that." in words) == names_option


def test_a_model_with_no_size_and_shots_that_the_paper_lacks_get_none_of_its_numbers(tmp_path):
    items = replies({"sized": 13, "unsized": nan}, (2, 4))
    page = page_of(items, tmp_path)
    found = read_csv(tmp_path / "beside_paper.csv")
    unsized, two = found.model == "unsized", found.shots == 2
    assert found.difference.notna().all()
    assert (found.paper_difference.isna() == (unsized | two)).all()
    assert "Set its <code>billions</code>" in page and "The paper ran only 4 and 8 shots" in page
    caption = beside_paper_figure(found, STYLE).caption
    assert "no size is stated: unsized." in caption and "did not run them: 2 shots." in caption
    for rows, why in ((unsized, "Set `billions`"), (two & ~unsized, "this study neither")):
        drawing = beside_paper_figure(found[rows], STYLE)
        assert drawing.absent and why in drawing.caption


@pytest.mark.parametrize("source", [*SOURCES, "a_plugins"])
def test_only_the_papers_datasets_pass_for_its_data(source):
    kind = KINDS.get(source, "reading")
    items = replies({"m": 13}, (4,), {"raw": 0.8, "none": 0.5}).assign(task="folio", kind=kind)
    found = table(items, source)
    (heading,) = (
        text.get_text() for text in beside_paper_figure(found, STYLE).figure.axes[0].texts
    )
    same = source in ("entailment_bank", "folio", "logicot")
    assert (found["data"][0] == "same") == same != ("not the paper's data" in found.basis[0])
    assert ("standing in for the paper's LogiCoT" in heading) == (source == "lsat_lr")
    assert ("not the paper's data" in heading) == (not same and source != "lsat_lr")
    assert "effects compare and accuracies do not" in found.basis[0]


def test_scores_of_an_older_scorer_keep_their_source():
    items = replies({"a": 7, "b": 7}, (4,), {"raw": 0.8, "none": 0.5})
    items = items.assign(scorer=items.model.map({"a": "1", "b": "2"}))
    found = tabulate(items, ClaimSettings(), {}, sources={"t": "entailment_bank"})["beside_paper"]
    assert found.groupby("task")["data"].first().to_dict() == {"t": "same", "t (scorer 1)": "same"}


@pytest.mark.parametrize("lost", [{"truncated": 1.0}, {"why_unanswered": "refused"}])
def test_an_effect_that_missing_replies_could_explain_is_marked(lost):
    items = replies({"m": 13}, (4,), {"raw": 1, "text_in": 1, "chain_in": 0})
    where = (items.condition == "text_in") & (items.item < 10)
    for column, value in (lost | {"unanswered": 1.0, "correct": 0.0}).items():
        items.loc[where, column] = value
    found = table(items)
    assert found[["difference", "least", "most"]].to_numpy().tolist() == [[-25, -25, 0], [-100] * 3]
    assert found.uncertain.tolist() == [True, False]
    assert "from -25.0 to +0.0" in found.caveats[0]
    drawing = beside_paper_figure(found, STYLE)
    faces = [axes.lines[1].get_markerfacecolor() == "white" for axes in drawing.figure.axes]
    assert faces == [True, False] and "hollow circle" in drawing.caption


def test_a_model_at_chance_and_an_unsafe_design_are_named():
    found = table(replies({"m": 13}, (4,), {"raw": 0.25, "text_in": 0.25}, (1, 40)))
    assert "not shown to beat chance" in found.model_caveats[0]
    caption = beside_paper_figure(found, STYLE).caption
    assert "A star marks" in caption and "Do not rely on the intervals where one draw" in caption


def test_the_figure_and_the_report_hold_the_tables_numbers(tmp_path):
    items = replies({"m": 8}, (4,), {"raw": 0.8, "text_in": 0.3})
    page = page_of(items, tmp_path, t="entailment_bank")
    found = read_csv(tmp_path / "beside_paper.csv")
    drawing = beside_paper_figure(found, STYLE)
    drawn = {
        line.get_marker(): list(line.get_xdata())
        for line in reversed(drawing.figure.axes[0].lines)
        if len(line.get_xdata())
    }
    ours = found.iloc[0]
    assert drawn == {
        "None": [ours.low, ours.high],
        "o": [ours.difference],
        "v": [-14.2],
        "^": [-17.1],
    }
    assert "LLaMA2-7B-Chat: <b>-14.2</b>" in page and "Qwen-7B-Chat: <b>-17.1</b>" in page
    assert f'{ours.difference:+.1f}</span> <span class="note">{ours.low:.1f} to' in page
    for text in (page, drawing.caption):
        assert "effects compare and accuracies do not" in text and "answers as written" in text


@pytest.mark.parametrize(
    "items",
    [
        lambda: replies({"m": 7}, rates={"raw": 0.8, "premises_in": 0.5}),
        lambda: replies({"m": 7}, rates={"none": 0.8, "text_in": 0.5}),
        lambda: replies({"m": 7}).assign(kind="short_answer"),
    ],
)
def test_a_study_with_nothing_to_compare_says_what_it_lacks(items, tmp_path):
    assert 'id="beside"' not in page_of(items(), tmp_path)
    drawing = beside_paper_figure(read_csv(tmp_path / "beside_paper.csv"), STYLE)
    assert drawing.absent and "needs `raw` and another condition" in drawing.caption


def test_ten_models_fit_a_page_and_the_papers_data_comes_first(every_size):
    own = every_size[every_size.model == "m7"]
    ten = pd.concat([own.assign(model=f"a-model-{n}b-instruct") for n in range(10)])
    generated = ten[ten.task == "folio"].assign(task="mine", data="other")
    drawing = beside_paper_figure(pd.concat([generated, ten]), STYLE)
    assert "Left out for room, each with a figure of its own: mine." in drawing.caption
    figure = drawing.figure
    figure.draw_without_rendering()
    texts = [text for axes in figure.axes for text in (*axes.get_yticklabels(), axes.xaxis.label)]
    boxes = [text.get_window_extent() for text in texts if text.get_text()]
    assert len(boxes) == 30 + 6 + 4 + 5 and figure.get_figheight() < 7.5
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
