from itertools import combinations, pairwise
from math import radians, sin
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.container import BarContainer
from matplotlib.text import Text

from calibration import smollm2
from mimicry.analysis.claims.published import published_table
from mimicry.analysis.claims.verdicts import verdict_tables
from mimicry.analysis.frames import read_csv, write_csv
from mimicry.analysis.tables.accuracy import accuracy_table, truncation_note
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.records import plain
from mimicry.figures.canvas import FigureStyle, save
from mimicry.figures.family import family_figure
from mimicry.figures.marks import mark_of
from mimicry.figures.profile import profile_figure, sizes_figure
from mimicry.figures.scale import scale_figure
from mimicry.figures.selection import replacements
from mimicry.figures.summary import summary_figure
from mimicry.prompts.conditions import CONDITIONS
from mimicry.report.table2 import as_markdown, lay_out
from mimicry.report.table2_latex import as_latex
from mimicry.settings import ClaimSettings
from simulation import design, studies
from support.building import items_table, prompt_sets_of

STYLE = FigureStyle()


@pytest.fixture(scope="module")
def accuracy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accuracy")
    half = {"NA": lambda prompts, item: plain(item.reference) if item in prompts.items[:4] else ""}
    items = items_table(folder, prompt_sets_of(conditions=["raw", "text_out"], shots=[2]), half)
    write_csv(accuracy_table(items, {"entailment": "50% of $x_ | <b>"}), folder / "accuracy.csv")
    return read_csv(folder / "accuracy.csv")


def test_the_papers_table_keeps_its_blanks_and_flags():
    table = lay_out(published_table(), STYLE)
    entries = [
        entry.accuracy for block in table.blocks for row in block.rows.values() for entry in row
    ]
    assert sum(map(bool, entries)) == 231
    assert sorted(entry for entry in entries if "?" in entry) == [
        "46.7?",
        "48.2?",
        "65.2?",
        "65.8?",
    ]
    assert "not run" not in entries


def test_text_stays_text(accuracy, tmp_path):
    table = lay_out(accuracy, STYLE)
    assert "| NA | 50.0 [22, 78] (50) |" in as_markdown(table)
    assert r"50% of \$x\_ \| \<b\>" in as_markdown(table)
    assert r"50\% of \$x\_ \textbar{}" in as_latex(table, STYLE, "t")
    save(family_figure(accuracy, "Scripted", STYLE), tmp_path / "f.pdf")
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")


def test_bars_and_whiskers_are_the_tables_numbers(accuracy):
    (axes,) = family_figure(accuracy, "Scripted", STYLE).figure.axes
    bars = [container for container in axes.containers if isinstance(container, BarContainer)]
    assert [bar[0].get_height() for bar in bars] == [50, 50]
    ((_, low), (_, high)) = bars[0].errorbar.lines[2][0].get_segments()[0]
    assert (low, high) == pytest.approx((accuracy.low[0], accuracy.high[0]))


def test_captions_say_what_is_absent(accuracy):
    assert (
        "Not run: Zero-shot, In-domain text," in family_figure(accuracy, "Scripted", STYLE).caption
    )
    assert "Other has no such scores" in family_figure(accuracy, "Other", STYLE).caption
    assert "shows 4 shots, which were not run" in scale_figure(accuracy, STYLE).caption
    assert "no trend" in scale_figure(accuracy, STYLE).caption
    assert "no such scores" in scale_figure(accuracy, STYLE, "another task").caption


def test_the_papers_task_keeps_the_main_figure_and_any_task_has_its_own(accuracy):
    other = accuracy.assign(task="other", kind="reading", accuracy=12.0)
    both = pd.concat([other, accuracy], ignore_index=True)

    def height(table, task):
        return family_figure(table, "Scripted", STYLE, task).figure.axes[0].patches[0].get_height()

    assert [height(both, None), height(both, "other"), height(other, None)] == [50, 12, 12]


def test_the_verdicts_measure_is_shown_and_named(accuracy):
    style = FigureStyle(measure="accuracy_committed")
    chosen = accuracy.assign(
        n_committed=8, accuracy_committed=75, committed_low=1, committed_high=99
    )
    assert "| NA | 75.0 [1, 99] |" in as_markdown(lay_out(chosen, style))
    assert "of committed answers" in family_figure(chosen, "Scripted", style).caption
    assert "| NA | 50.0 [22, 78] (50) |" in as_markdown(lay_out(accuracy, style))


def test_a_caption_does_not_call_a_loop_wrong_where_its_committed_answer_counts(accuracy):
    rows = accuracy.assign(n_committed=8, accuracy_committed=75, looped=60)
    rows = rows.assign(committed_low=1, committed_high=99)
    captions = [
        family_figure(rows, "Scripted", FigureStyle(measure=measure)).caption
        for measure in ("accuracy", "accuracy_committed")
    ]
    assert all("60% of replies looped" in caption for caption in captions)
    assert ["count as wrong" in caption for caption in captions] == [True, False]


def test_size_font_and_names_come_from_the_config(accuracy, tmp_path):
    style = FigureStyle.of(
        {"NA": "Mine"}, "accuracy", column_width=3.5, font="STIXGeneral", font_size=9
    )
    drawing = family_figure(accuracy, "Scripted", style)
    texts = {(t.get_text(), t.get_fontname(), t.get_size()) for t in drawing.figure.findobj(Text)}
    assert ("Mine", "STIXGeneral", 9) in texts
    assert (drawing.figure.get_figwidth(), drawing.figure.get_suptitle()) == (3.5, "")
    save(drawing, tmp_path / "f.pdf")
    assert b"/FontFile2" in (tmp_path / "f.pdf").read_bytes()
    with pytest.raises(StudyError, match='"Nonesuch" is not installed'):
        family_figure(accuracy, "Scripted", FigureStyle.of({}, "accuracy", font="Nonesuch"))


def test_bars_of_one_figure_differ_in_grey():
    def grey(mark):
        return sum(w * c for w, c in zip((0.3, 0.59, 0.11), to_rgb(mark.colour), strict=True))

    for defined in (False, True):
        marks = [mark_of(n) for n, c in CONDITIONS.items() if bool(c.definitions) == defined]
        for a, b in combinations(marks, 2):
            assert a.hatch != b.hatch or abs(grey(a) - grey(b)) > 0.1, (a, b)


def test_no_two_conditions_have_the_same_point():
    for defined in (False, True):
        marks = [mark_of(n) for n, c in CONDITIONS.items() if bool(c.definitions) == defined]
        assert len({(mark.colour, mark.shape, mark.filled) for mark in marks}) == len(marks)


def test_the_legend_of_every_condition_is_not_taller_than_the_bars():
    accuracy = read_csv(ROOT / "docs/reference/tables/accuracy.csv")
    one = accuracy[accuracy.model == "smollm2-135m"]
    figure = family_figure(one, "SmolLM", STYLE, "entailment").figure
    figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().height < figure.axes[0].bbox.height


def test_the_summary_draws_each_tested_part_beside_the_papers():
    parts = verdict_tables(list(studies(smollm2(), design(20, 4), 1)), ClaimSettings(), {})
    parts = parts["claim_parts"]
    tested = parts[parts.verdict != "untested"]
    (axes,) = summary_figure(parts, STYLE).figure.axes
    ours = [line for line in axes.lines if line.get_label().lower() in set(tested.verdict)]
    papers = [line.get_xdata()[0] for line in axes.lines if line.get_label() == "The paper"]
    assert [line.get_xdata()[0] for line in ours] == list(tested.estimate)
    assert papers == list(tested.paper.dropna()) != []


def test_a_condition_that_one_model_left_out_is_not_drawn_as_zero(accuracy):
    def marks(table):
        (axes,) = family_figure(table, "Scripted", STYLE).figure.axes
        return [(text.get_text(), text.get_position()[0]) for text in axes.texts]

    cut = accuracy[accuracy.condition == "raw"].assign(model="cut", billions=70)
    assert marks(accuracy) == []
    assert marks(pd.concat([accuracy, cut], ignore_index=True)) == [
        ("not run", pytest.approx(1.21))
    ]


def test_models_that_ran_different_tasks_are_drawn_and_captioned_so(accuracy):
    other = accuracy.assign(task="other", model="large", billions=70, draws=32)
    few = accuracy.assign(draws=20)
    drawing = family_figure(pd.concat([few, other], ignore_index=True), "Scripted", STYLE)
    places = [[text.get_position()[0] for text in axes.texts] for axes in drawing.figure.axes]
    assert places == [[1], [0]]
    assert "in 20 to 32 draws" in drawing.caption


def test_zero_shot_replies_are_not_counted_as_no_draws():
    accuracy = read_csv(ROOT / "docs/reference/tables/accuracy.csv")
    every, alone = (
        family_figure(rows, "Granite", STYLE, "entailment").caption
        for rows in (accuracy, accuracy[accuracy.shots == 0])
    )
    assert "from 80 answers in 20 draws of demonstrations." in every
    assert "from 80 answers." in alone


def test_running_out_of_tokens_is_said_beside_the_numbers(accuracy):
    roomy = [accuracy.assign(model=name, truncated=0) for name in "abcd"]
    cramped = pd.concat([accuracy.assign(truncated=[10, 11]), *roomy])
    note = "ran out of tokens. At worst, on Entailment: Out-of-domain text 11% (NA)."
    assert note in as_markdown(lay_out(cramped, STYLE))
    assert note in family_figure(cramped, "Scripted", STYLE).caption


def test_among_several_models_the_one_that_ran_out_of_tokens_most_is_named(accuracy):
    both = pd.concat([accuracy.assign(model=m, truncated=cut) for m, cut in (("a", 11), ("b", 34))])
    assert truncation_note(both).endswith("entailment: raw 34% (b), text_out 34% (b).")
    assert truncation_note(both[both.model == "a"]).endswith("entailment: raw 11%, text_out 11%.")


def test_a_question_mark_is_explained_only_where_one_stands():
    for table in (published_table(), published_table().query("not suspect")):
        page = as_markdown(lay_out(table, STYLE))
        assert ("question mark" in page) == ("?" in page)


def test_published_figures_are_marked():
    for figure in (
        family_figure(published_table(), "Qwen", STYLE),
        scale_figure(published_table(), STYLE),
    ):
        assert "The paper's numbers" in figure.caption


@pytest.mark.parametrize("name", ["SmolLM2-{}35M", "WWWW-MMMM-{}B", "a-model-with-a-long-name-{}"])
@pytest.mark.parametrize("count", [3, 7])
def test_the_names_under_the_bars_are_whole_and_apart(name, count):
    raw = published_table().query("task == 'entailment_bank' and condition == 'raw' and shots == 4")
    names = [name.format(number) for number in range(count)]
    table = raw.head(count).assign(model=names, family="f", billions=range(1, count + 1))
    figure = family_figure(table, "f", STYLE).figure
    figure.draw_without_rendering()
    labels = figure.axes[0].get_xticklabels()
    assert [label.get_text().replace("\n", "") for label in labels] == names
    for left, right in pairwise(label.get_window_extent() for label in labels):
        assert right.x0 - left.x1 > 4 / 72 * figure.dpi


def test_six_slanted_sizes_are_a_line_apart():
    profile = pd.read_csv(ROOT / "docs/reference/tables/profile.csv")
    sixth = profile[profile.model == "smollm2-360m"].assign(model="sixth", billions=0.135)
    figure = sizes_figure(pd.concat([profile, sixth], ignore_index=True), STYLE).figure
    figure.draw_without_rendering()
    axes = figure.axes[-1]
    labels = axes.get_xticklabels()
    points_apart = axes.bbox.width / len(labels) * 72 / figure.dpi
    assert len(labels) == 6
    assert points_apart * sin(radians(labels[0].get_rotation())) > labels[0].get_fontsize()


def test_a_long_legend_fills_the_width_and_the_label_stays_beside_its_axis():
    table = published_table().query("task == 'entailment_bank' and shots != 8 and billions == 7")
    figure = family_figure(table, table.family.iloc[0], STYLE).figure
    figure.draw_without_rendering()
    (axes,), (legend,) = figure.axes, figure.legends
    assert 0.6 < legend.get_window_extent().width / figure.bbox.width < 1
    assert axes.yaxis.label.get_window_extent().y0 > axes.bbox.y0
    assert axes.get_ylabel() == "Accuracy (%)"


def test_a_caption_names_the_generations_of_the_models_that_it_shows():
    rows = published_table().query("task == 'entailment_bank' and family == 'LLaMA2'")
    *older, newer = rows.model.unique()
    style = FigureStyle.of(
        {}, "accuracy", generations=dict.fromkeys(older, "Two") | {newer: "Three"}
    )
    for drawing in (family_figure(rows, "LLaMA2", style), scale_figure(rows, style)):
        assert "LLaMA2 spans the generations Two and Three," in drawing.caption
    assert "generation" not in scale_figure(rows[rows.model != newer], style).caption


def checkpoints():
    rows = published_table().query("task == 'entailment_bank' and family == 'LLaMA2'")
    steps = dict(zip(rows.model.unique(), (3000, 0, 143_000), strict=True))
    return rows.assign(billions=1.0), steps


@pytest.mark.parametrize(
    ("axis", "title", "first"),
    [(None, "Training step", "0"), ("name", "Model", "LLaMA2-7B-Chat")],
)
def test_checkpoints_are_drawn_over_their_steps_or_names(axis, title, first):
    rows, steps = checkpoints()
    axes = scale_figure(rows, FigureStyle.of({}, "accuracy", steps, axis=axis)).figure.axes[0]
    assert (axes.get_xlabel(), axes.get_xticklabels()[0].get_text()) == (title, first)
    (raw,) = (curve[0] for curve in axes.containers if curve.get_label() == "Unchanged")
    assert list(raw.get_ydata()) == ([56.4, 76.7, 83.9] if axis else [76.7, 56.4, 83.9])


def test_families_can_share_their_axes():
    drawing = scale_figure(published_table(), FigureStyle.of({}, "accuracy", share_axes=True))
    sizes = [[label.get_text() for label in axes.get_xticklabels()] for axes in drawing.figure.axes]
    assert sizes == 4 * [["7B", "13B", "14B", "70B", "72B", "200B"]]
    named = {text.get_text() for text in drawing.figure.legends[0].get_texts()}
    assert {"LLaMA2", "Qwen", "Unchanged"} <= named


def test_no_two_conditions_look_alike_and_a_plugins_has_its_own_colour(monkeypatch):
    ours = [mark_of(name) for name in replacements()]
    assert len({(mark.colour, mark.hatch) for mark in ours}) == len(ours)
    assert len({(mark.colour, mark.shape, mark.line) for mark in ours}) == len(ours)
    for name in ("none", "text_in"):
        monkeypatch.setitem(CONDITIONS, f"my_{name}", CONDITIONS[name])
    theirs = {mark_of(f"my_{name}").colour for name in ("none", "text_in")}
    assert len(theirs - {mark.colour for mark in ours}) == 2


def test_a_figure_of_committed_answers_shows_only_those():
    rows, _ = checkpoints()
    rows = rows.assign(accuracy_committed=11.0, committed_low=rows.low, committed_high=rows.high)
    rows = rows.assign(n=9, n_committed=(rows.model != "LLaMA2-7B-Chat") * 9)
    style = FigureStyle().for_file(Path("figure3_committed.pdf"))
    drawing = family_figure(rows, "LLaMA2", style)
    assert {bar.get_height() for bar in drawing.figure.axes[0].patches} == {11}
    assert len(drawing.figure.axes[0].get_xticklabels()) == 2


def profile_rows():
    scores = ("control", "conflict", "logic", "mimicry")
    return pd.DataFrame(
        {"model": model, "billions": size, "family": "F", "cue": cue, "mode": "at_once"}
        | {"depth": depth, "verdict": "swayed", "why": "", "scenes": 8, "design": 2}
        | {f"{s}{end}": 80.0 - depth for s in scores for end in ("", "_low", "_high")}
        | {"control": 90.0 - depth, "answering": "at_once"}
        for model, size in (("a", 1), ("b", 2))
        for cue in ("belief", "chain")
        for depth in (1, 8)
    )


def curves(axes):
    return {bars.get_label(): list(bars.lines[0].get_ydata()) for bars in axes.containers}


def test_the_profile_is_drawn_over_depth_without_the_scores_in_doubt(tmp_path):
    rows = profile_rows()
    rows.loc[3, ["verdict", "why"]] = "no verdict", "cut off"
    save(drawing := profile_figure(rows, STYLE), tmp_path / "a.pdf")
    save(sizes_figure(rows, STYLE), tmp_path / "b.pdf")
    first, second = drawing.figure.axes
    assert curves(second) == {
        "No cue": [89, 82],
        "Against Belief": [79, 72],
        "Against Chain": [79, 72],
    }
    assert pd.isna(curves(first)["Against Chain"]).tolist() == [False, True]
    assert [label.get_text() for label in first.get_xticklabels()] == ["1", "8"]
    assert "at depths 1 and 8" in drawing.caption and "left out, for a." in drawing.caption


def test_the_first_design_is_never_drawn_beside_the_second():
    rows = profile_rows()
    drawing = profile_figure(rows.assign(design=rows.billions), STYLE)
    assert [axes.get_title() for axes in drawing.figure.axes] == ["b\nat once"]
    assert "first design: a." in drawing.caption
    assert sizes_figure(rows.assign(design=rows.billions), STYLE).absent
    assert "first design" in profile_figure(rows.assign(design=1), STYLE).caption
