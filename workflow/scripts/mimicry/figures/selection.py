"""Choose the rows that the figures show, and write what their captions share."""

from collections.abc import Iterator

import pandas as pd

from mimicry.analysis.claims.published import published_table
from mimicry.analysis.display import Display, configured_task
from mimicry.analysis.tables.accuracy import truncation_note
from mimicry.figures.canvas import FigureStyle
from mimicry.kinds import KINDS
from mimicry.prompts.conditions import CONDITIONS
from mimicry.wording import say

_PAPERS = " (paper)"  # It follows the name of a model or a family whose numbers are not ours.


def replacements() -> list[str]:
    """Give the names of the conditions of Table 2, which are all that do not define AND and OR."""
    return [name for name, condition in CONDITIONS.items() if not condition.definitions]


def on_task(table: pd.DataFrame, task: str | None) -> pd.DataFrame:
    """Give a table's rows on one task, whichever scorer gave them, or all if `task` is None."""
    return table[table.task.map(configured_task) == task] if task else table


def of_task(accuracy: pd.DataFrame, task: str | None, style: FigureStyle) -> pd.DataFrame:
    """Give one task's rows of accuracy.csv, without the conditions that define AND and OR.

    If `task` is None, it takes the style's `task`. With neither, it gives the rows of all tasks of
    the kind that the paper's figures show, or of the first task if there are none.
    """
    rows = accuracy[accuracy.condition.isin(replacements())]
    if task := task or style.settings.task:
        return on_task(rows, task)
    papers = rows[rows.kind.isin([name for name, kind in KINDS.items() if kind.paper_figures])]
    return on_task(rows, next(map(configured_task, rows.task), None)) if papers.empty else papers


def accuracies(accuracy: pd.DataFrame, task: str | None, style: FigureStyle) -> pd.DataFrame:
    """Give the rows of accuracy.csv to plot for a task, as `of_task` chooses them.

    Their `accuracy`, `low`, `high` and `n` are those of written or of committed answers, as
    `style.shown` decides. If the style is `strict` and asks for committed answers, rows with none
    are left out. The added column `published` is False, which tells them from `papers_rows`.
    """
    rows = of_task(accuracy, task, style).assign(published=False)
    if style.strict and style.measure == "accuracy_committed":
        rows = rows[rows.n_committed > 0]
    return style.shown(rows)


def papers_rows(ours: pd.DataFrame, task: str | None, style: FigureStyle) -> pd.DataFrame:
    """Give the rows of the paper's Table 2 that stand beside `ours`, with `published` set.

    They are of the style's `paper_models`, on the same kind of task and under the same shots and
    conditions. Their models and families are named as the paper's. Only the study's own figure has
    any, so there are none if a `task` is given.
    """
    cell = ["kind", "shots", "condition"]
    rows = published_table().merge(ours[cell].drop_duplicates(), on=cell)
    rows = rows[rows.model.isin(() if task else style.settings.paper_models or ())]
    if not rows.shots.any():  # Its zero-shot accuracy alone shows no effect.
        rows = rows[:0]
    return rows.assign(model=rows.model + _PAPERS, family=rows.family + _PAPERS, published=True)


def papers_note(papers: pd.DataFrame, task: str | None, style: FigureStyle) -> str:
    """Give a caption's sentences on the rows that `papers_rows` gave, or on why it gave none."""
    return say(
        "captions.papers_models",
        tasks=style.listed(papers.task),
        suspect=style.listed(papers.model[papers.suspect]),
        asked=not task and style.settings.paper_models,
    )


def at_shots(rows: pd.DataFrame, shots: int) -> pd.DataFrame:
    """Give the rows at one number of shots, together with the zero-shot rows."""
    return rows[rows.shots.isin((0, shots))]


def shot_counts(rows: pd.DataFrame) -> list[int]:
    """Give the numbers of shots above zero among some rows, in order, or [0] if there are none."""
    return sorted(set(rows.shots) - {0}) or [0]


def setting(task: str, shots: int, display: Display) -> str:
    """Give a panel's title, such as "FOLIO, 4-shot"."""
    return f"{display.name(task)}, {shots}-shot"


def settings(rows: pd.DataFrame, display: Display) -> str:
    """Give a caption's phrase for the tasks and numbers of shots in `rows`.

    An example is "FOLIO with 4 and 8 demonstrations".
    """
    return say("captions.setting", tasks=display.listed(rows.task), shots=shot_counts(rows))


def generation_notes(rows: pd.DataFrame, style: FigureStyle) -> Iterator[str]:
    """Yield a caption's warning for each family whose models in `rows` span several releases.

    A release, or generation, is what `style.generations` gives for a model. Two of them differ in
    training as well as in size.
    """
    for family, models in rows.groupby("family", sort=False).model:
        if len(spanned := models.map(style.generations).dropna().unique()) > 1:
            yield say("captions.generations", family=style.name(str(family)), generations=spanned)


def _extremes(counts: pd.Series) -> list[int]:
    """Give a list of the least and the greatest count: one value if equal, and none if empty."""
    return sorted({counts.min(), counts.max()}) if len(counts) else []


def footnotes(rows: pd.DataFrame, style: FigureStyle) -> Iterator[str]:
    """Yield the sentences that end the caption of a figure of these rows of accuracy.csv.

    They warn of families that mix generations of model, explain the error bars, measure and
    truncation if there are intervals, list the paper's conditions that did not run, and give the
    tasks' notes. Some may be empty.
    """
    yield from generation_notes(rows, style)
    if rows.low.notna().any():
        yield say(
            "captions.error_bars",
            answers=_extremes(rows.n),
            draws=_extremes(rows.draws[rows.shots > 0]),
            measure=style.measure_note(rows),
            truncation=truncation_note(rows, style.name),
            looped=rows.looped.max(),
        )
    papers = [name for name in replacements() if not CONDITIONS[name].control]
    suiting = [name for name in papers if set(rows.kind) & set(CONDITIONS[name].kinds)]
    if missing := [name for name in suiting if name not in set(rows.condition)]:
        yield f"Not run: {style.listed(missing)}."
    yield from rows.note.unique()
