"""A study names exactly those tables and figures that its scores can fill."""

import pytest

from mimicry.analysis.tabulate import tabulate
from mimicry.core.errors import StudyError
from mimicry.figures.beside_paper import beside_paper_figure
from mimicry.figures.canvas import FigureStyle
from mimicry.figures.family import family_figure
from mimicry.figures.scale import scale_figure
from mimicry.figures.summary import summary_figure
from mimicry.figures.swap import swap_figure
from mimicry.study import outputs
from mimicry.study.scheduling import schedule_of
from support.building import HOSTED, items_table, prompt_sets_of

SWAP = ["define_original", "define_swapped"]


def copies_the_chain(prompt_set, item):
    chain = " ".join(f"[{marker}] {statement}" for marker, statement in item.example.chain)
    return f"{chain}\nAnswer: {item.expected}"


@pytest.mark.parametrize(
    ("kind", "conditions", "shots", "models"),
    [
        ("entailment", ["raw"], 4, 1),
        ("entailment", ["none", "text_in"], 4, 2),
        ("entailment", ["raw", "text_in"], 2, 1),
        ("entailment", ["none", "raw", *SWAP], 4, 2),
        ("entailment", ["raw", "chain_removed"], 4, 1),
        ("entailment", ["raw", "none_described"], 4, 1),
        ("connectives", SWAP, 4, 1),
    ],
)
def test_what_is_named_is_what_has_something_to_show(tmp_path, kind, conditions, shots, models):
    names = [f"m{number}" for number in range(models)]
    task = {"name": kind, "kind": kind, "source": "builtin", "conditions": conditions}
    served = HOSTED | {"family": "Scripted", "billions": 7, "base_url": "http://127.0.0.1:9/v1"}
    config = {"study": "s", "draws": 2, "shots": [shots], "tasks": [task]}
    schedule = schedule_of(config | {"models": [served | {"name": name} for name in names]})
    prompt_sets = prompt_sets_of(kind, conditions, [shots], draws=2)
    items = items_table(tmp_path, prompt_sets, dict.fromkeys(names, copies_the_chain))
    tables, style = tabulate(items, schedule.study.claims, {}), FigureStyle()

    filled = {name for name, table in tables.items() if len(table)}
    assert set(outputs.tables(schedule)) - {"table2"} == filled
    drawings = {
        "figure2": family_figure(tables["accuracy"], "Scripted", style),
        "figure4": scale_figure(tables["accuracy"], style),
        "swap": swap_figure(tables["swap"], style),
        "beside_paper": beside_paper_figure(tables["beside_paper"], style),
    }
    summary = summary_figure(tables["claim_parts"], style)
    assert summary.absent or "summary" in outputs.figures(schedule)
    # The summary is named if a claim's conditions ran, whatever their scores leave to draw.
    named = {name for name in outputs.figures(schedule) if "/" not in name} - {"summary"}
    assert named == {name for name, drawing in drawings.items() if not drawing.absent}


def test_the_chosen_task_decides_which_families_get_a_figure_of_the_study():
    served = HOSTED | {"base_url": "http://127.0.0.1:9/v1"}
    config = {
        "study": "s",
        "tasks": [
            {"name": kind, "kind": kind, "source": "builtin"} for kind in ("entailment", "reading")
        ],
        "models": [
            served | {"name": "a", "family": "A", "tasks": ["entailment"]},
            served | {"name": "b", "family": "B", "tasks": ["reading"]},
        ],
    }
    usual, chosen = (
        set(outputs.figures(schedule_of(config | {"figures": figures})))
        for figures in ({}, {"task": "reading"})
    )
    assert (usual - chosen, chosen - usual) == ({"figure2"}, {"figure3"})


@pytest.mark.parametrize("task", ["profile", "connectives"])
def test_a_task_that_the_figures_cannot_show_is_refused(task):
    tasks = [{"name": "connectives", "kind": "connectives", "source": "builtin"}]
    config = {"study": "s", "profile": True, "tasks": tasks, "figures": {"task": task}}
    with pytest.raises(StudyError, match=f"figures.task: {task} has no condition"):
        schedule_of(config | {"models": [{"model": "mine", "backend": "batch"}]})
