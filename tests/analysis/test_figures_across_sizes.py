"""Figure 4's panels, and the paper's models in Figures 2-4."""

from itertools import combinations, pairwise
from typing import get_args

import pandas as pd
import pytest
from matplotlib.container import BarContainer

from mimicry.analysis.claims.published import published_table
from mimicry.analysis.frames import read_csv
from mimicry.core.paths import ROOT
from mimicry.figures.beside_paper import beside_paper_figure
from mimicry.figures.canvas import FigureStyle
from mimicry.figures.family import family_figure
from mimicry.figures.scale import scale_figure
from mimicry.figures.summary import summary_figure
from mimicry.figures.swap import swap_figure
from mimicry.settings.study import PapersModel

LLAMAS = ["LLaMA2-7B-Chat", "LLaMA2-13B-Chat"]


@pytest.fixture(scope="module")
def granite():
    rows = read_csv(ROOT / "docs/reference/tables/accuracy.csv")
    return rows[(rows.task == "entailment") & (rows.family == "Granite")]


def styled(**settings):
    return FigureStyle.of({}, "accuracy", **settings)


def curves(axes):
    return {curve.get_label(): list(curve[0].get_ydata()) for curve in axes.containers}


def row_names(drawing):
    labels = filter(None, (axes.get_ylabel() for axes in drawing.figure.axes))
    return [label.replace("\n", " ").removesuffix(" Accuracy (%)") for label in labels]


def test_each_replaced_part_has_a_panel_with_the_unchanged_curve(granite):
    style = styled()
    panels = {axes.get_title(): curves(axes) for axes in scale_figure(granite, style).figure.axes}
    conditions = {
        "Zero-shot": ["none", "none_described"],
        "Text": ["text_in", "text_out", "premises_in"],
        "Chain": ["chain_in", "chain_out"],
        "Markers": ["pattern_swap", "pattern_random"],
    }
    by_size = granite.sort_values("billions").groupby("condition").accuracy.agg(list)
    assert panels == {
        title: {style.name(name): by_size[name] for name in ("raw", *names)}
        for title, names in conditions.items()
    }


def test_a_part_that_one_family_did_not_run_says_so(granite):
    few = granite[granite.condition.isin(["raw", "text_in"])]
    other = few.assign(family="Other", model=few.model + "x")
    figure = scale_figure(pd.concat([granite, other], ignore_index=True), styled()).figure
    said = [[text.get_text() for text in axes.texts] for axes in figure.axes]
    assert said == [[], [], [], [], ["not run"], [], ["not run"], ["not run"]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("families", "sizes", "tasks"), [(12, 1, 1), (7, 2, 1), (2, 2, 5), (1, 14, 1)]
)
def test_many_models_or_tasks_stay_readable(granite, families, sizes, tasks):
    one = granite[granite.model == granite.model.iloc[0]]
    rows = pd.concat(
        one.assign(model=f"a-long-name-{f}-{s}b", family=f"f{f}", billions=s + 1, task=f"t{t}")
        for t in range(tasks)
        for f in range(families)
        for s in range(sizes)
    )
    figure = scale_figure(rows.reset_index(drop=True), styled()).figure
    figure.draw_without_rendering()
    assert min(axes.bbox.height for axes in figure.axes) > 0.6 * figure.dpi
    assert min(axes.bbox.width for axes in figure.axes) > 0.9 * figure.dpi
    labels = figure.axes[-1].get_xticklabels()
    assert len(labels) in (sizes, families * sizes)
    for left, right in pairwise(label.get_window_extent() for label in labels):
        assert left.x1 <= right.x0


@pytest.mark.parametrize("families", [2, 9])
def test_checkpoints_stay_in_order_when_their_families_must_share_a_row(granite, families):
    one = granite[granite.model == granite.model.iloc[0]]
    steps = {f"{f}-{step}": step for f in range(families) for step in (30, 1, 10)}
    rows = pd.concat(
        one.assign(model=model, family=model[0], accuracy=step, task=task)
        for task in "abc"
        for model, step in steps.items()
    )
    style = FigureStyle.of({}, "accuracy", steps, axis="step")
    drawing = scale_figure(rows.reset_index(drop=True), style)
    assert row_names(drawing) == list("abc")
    assert {tuple(curve[0].get_ydata()) for curve in drawing.figure.axes[0].containers} == {
        (1, 10, 30)
    }


def test_families_of_one_size_do_not_hide_each_other_on_shared_axes(granite):
    twins = pd.concat([granite, granite.assign(family="Other", model=granite.model + "x")])
    axes = scale_figure(twins.reset_index(drop=True), styled(share_axes=True)).figure.axes[0]
    places = [curve[0].get_xdata()[0] for curve in axes.containers]
    assert len(set(places)) == len(places) == 6


def test_lone_models_share_a_row_whatever_stands_beside_them(granite):
    drawing = scale_figure(granite.assign(family=granite.model), styled(paper_models=LLAMAS))
    assert row_names(drawing) == ["Entailment", "LLaMA2 (paper)"]
    assert [axes.get_xlabel() for axes in drawing.figure.axes[::4]] == ["Model", "Parameters"]


def test_a_family_has_one_marker_in_all_rows_that_share_axes(granite):
    style = styled(share_axes=True, paper_models=[*LLAMAS, "Qwen-7B-Chat"])
    drawing = scale_figure(granite, style)
    legend = drawing.figure.legends[0]
    entries = zip(legend.get_texts(), legend.legend_handles, strict=True)
    handles = {text.get_text(): handle for text, handle in entries}
    families = [
        handles[name].get_marker() for name in ("Granite", "LLaMA2 (paper)", "Qwen (paper)")
    ]
    assert all(one != other for one, other in combinations(families, 2))
    assert {curve[0].get_marker() for curve in drawing.figure.axes[0].containers} == {families[0]}


def test_the_config_knows_the_papers_models():
    assert list(get_args(PapersModel)) == list(published_table().model.unique())


def test_the_papers_bars_stand_beside_ours_and_have_no_baselines(granite):
    drawing = family_figure(granite, "Granite", styled(paper_models=LLAMAS))
    (axes,) = drawing.figure.axes
    bars = {bar.get_label(): bar for bar in axes.containers if isinstance(bar, BarContainer)}
    ours = list(granite[granite.condition == "text_in"].sort_values("billions").accuracy)
    assert [bar.get_height() for bar in bars["In-domain text"]] == [*ours, 42.2, 42.4]
    assert len(bars["In-domain premises"]) == 2
    assert [label.get_text().endswith("(paper)") for label in axes.get_xticklabels()] == [
        0,
        0,
        1,
        1,
    ]
    (chance,) = (line for line in axes.lines if line.get_label() == "Chance")
    assert list(chance.get_xdata()) == [0, 0.5]
    assert "marks the paper's numbers on EntailmentBank" in drawing.caption
    assert "The paper, on EntailmentBank" in axes.get_legend_handles_labels()[1]
    assert "from 80 answers" in drawing.caption


def test_the_papers_curves_have_a_row_of_their_own(granite):
    drawing = scale_figure(granite, styled(paper_models=LLAMAS))
    assert row_names(drawing) == ["Granite", "LLaMA2 (paper)"]
    assert curves(drawing.figure.axes[6]) == {
        "Unchanged": [56.4, 76.7],
        "In-domain chain": [45.5, 44.5],
        "Out-of-domain chain": [49.9, 65.2],
    }


def test_the_papers_models_are_drawn_only_where_they_were_asked_for_and_ran(granite):
    style, two_shots = styled(paper_models=LLAMAS), granite.assign(shots=granite.shots // 2)
    for drawing in (scale_figure(granite, styled()), scale_figure(granite, style, "entailment")):
        assert (row_names(drawing), "paper" in drawing.caption) == (["Granite"], False)
    drawing = scale_figure(two_shots, style)
    assert row_names(drawing) == ["Granite"]
    assert "The paper's models are not shown" in drawing.caption


def test_a_likely_typing_error_of_the_papers_is_named(granite):
    reading = granite.assign(kind="reading", shots=2 * granite.shots)
    caption = scale_figure(reading, styled(paper_models=["Qwen-7B-Chat", *LLAMAS])).caption
    assert "numbers for Qwen-7B-Chat (paper) look like typing errors" in caption


def test_the_config_chooses_the_task_and_its_older_scores_are_shown_too(granite):
    tasks = ["entailment", "entailment_bank", "entailment_bank (scorer 2)"]
    rows = pd.concat([granite.assign(task=task) for task in tasks], ignore_index=True)
    both = ["Granite EntailmentBank", "Granite EntailmentBank (scorer 2)"]
    assert row_names(scale_figure(rows, styled(task="entailment_bank"))) == both
    assert row_names(scale_figure(rows, styled(task="entailment"), "entailment_bank")) == both


@pytest.mark.parametrize(
    ("draw", "table", "task"),
    [
        (summary_figure, "claim_parts", "entailment_bank"),
        (beside_paper_figure, "beside_paper", "entailment_bank"),
        (swap_figure, "swap", "bank_definitions"),
    ],
)
def test_a_tasks_other_figures_show_its_older_scores_too(draw, table, task):
    rows = read_csv(ROOT / f"docs/reference/tables/{table}.csv")
    older = rows.assign(task=rows.task.replace(task, f"{task} (scorer 2)"))
    assert not draw(older, styled(), task).absent
    assert draw(older[~older.task.str.startswith(task)], styled(), task).absent
