"""Choose the rows that the figures show, and write what their captions share."""

from collections.abc import Iterator

import pandas as pd

from mimicry.analysis.display import Display
from mimicry.analysis.tables.accuracy import truncation_note
from mimicry.figures.canvas import FigureStyle
from mimicry.kinds import KINDS
from mimicry.prompts.conditions import CONDITIONS
from mimicry.wording import say


def replacements() -> list[str]:
    """Give the names of the conditions of Table 2, which are all that do not define AND and OR."""
    return [name for name, condition in CONDITIONS.items() if not condition.definitions]


def of_task(accuracy: pd.DataFrame, task: str | None) -> pd.DataFrame:
    """Give one task's rows of accuracy.csv, without the conditions that define AND and OR.

    If `task` is None, it gives the rows of all tasks of the kind that the paper's figures show, or
    of the first task if there are none.
    """
    rows = accuracy[accuracy.condition.isin(replacements())]
    if task:
        return rows[rows.task == task]
    papers = rows[rows.kind.isin([name for name, kind in KINDS.items() if kind.paper_figures])]
    return rows[rows.task.isin(rows.task[:1])] if papers.empty else papers


def accuracies(accuracy: pd.DataFrame, task: str | None, style: FigureStyle) -> pd.DataFrame:
    """Give the rows of accuracy.csv to plot for a task, as `of_task` chooses them.

    Their `accuracy`, `low`, `high` and `n` are those of written or of committed answers, as
    `style.shown` decides. If the style is `strict` and asks for committed answers, rows with none
    are left out.
    """
    rows = of_task(accuracy, task)
    if style.strict and style.measure == "accuracy_committed":
        rows = rows[rows.n_committed > 0]
    return style.shown(rows)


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
