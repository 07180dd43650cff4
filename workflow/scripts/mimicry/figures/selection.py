"""Choose the rows that the figures show, and write what their captions share."""

from collections.abc import Iterator

import pandas as pd

from mimicry.analysis.display import Display
from mimicry.analysis.tables.accuracy import truncation_note
from mimicry.figures.canvas import FigureStyle
from mimicry.kinds import KINDS
from mimicry.prompts.conditions import CONDITIONS
from mimicry.text.words import listed


def replacements() -> list[str]:
    return [name for name, condition in CONDITIONS.items() if not condition.definitions]


def of_task(accuracy: pd.DataFrame, task: str | None) -> pd.DataFrame:
    """With no task named: those of the paper's kind, or else the first that has replacements."""
    rows = accuracy[accuracy.condition.isin(replacements())]
    if task:
        return rows[rows.task == task]
    papers = rows[rows.kind.isin([name for name, kind in KINDS.items() if kind.paper_figures])]
    return rows[rows.task.isin(rows.task[:1])] if papers.empty else papers


def accuracies(accuracy: pd.DataFrame, task: str | None, style: FigureStyle) -> pd.DataFrame:
    rows = of_task(accuracy, task)
    if style.strict and style.measure == "accuracy_committed":
        rows = rows[rows.n_committed > 0]
    return style.shown(rows)


def at_shots(rows: pd.DataFrame, shots: int) -> pd.DataFrame:
    """`none` belongs beside every number of shots."""
    return rows[rows.shots.isin((0, shots))]


def shot_counts(rows: pd.DataFrame) -> list[int]:
    return sorted(set(rows.shots) - {0}) or [0]


def setting(task: str, shots: int, display: Display) -> str:
    return f"{display.name(task)}, {shots}-shot"


def settings(rows: pd.DataFrame, display: Display) -> str:
    """Such as "FOLIO with 4 and 8 demonstrations"."""
    counts = " and ".join(map(str, shot_counts(rows)))
    noun = "demonstration" if counts == "1" else "demonstrations"
    return f"{display.listed(rows.task)} with {counts} {noun}"


def generation_notes(rows: pd.DataFrame, style: FigureStyle) -> Iterator[str]:
    for family, models in rows.groupby("family", sort=False).model:
        if len(spanned := models.map(style.generations).dropna().unique()) > 1:
            yield (
                f"{style.name(str(family))} spans the generations {listed(spanned)}, which differ "
                "in training as well as in size."
            )


def _span(counts: pd.Series) -> str:
    return " to ".join(map(str, sorted({counts.min(), counts.max()})))


def _in_draws(rows: pd.DataFrame) -> str:
    if (draws := rows.draws[rows.shots > 0]).empty:
        return ""
    counted = "one draw" if draws.max() == 1 else f"{_span(draws)} draws"
    return f" in {counted} of demonstrations"


def footnotes(rows: pd.DataFrame, style: FigureStyle) -> Iterator[str]:
    yield from generation_notes(rows, style)
    if rows.low.notna().any():
        yield f"Error bars are 95% intervals, from {_span(rows.n)} answers{_in_draws(rows)}."
        yield from (style.measure_note(rows), truncation_note(rows, style.name))
        if rows.looped.max() > 0:
            yield f"Up to {rows.looped.max():.0f}% of replies looped, with no written answer."
    papers = [name for name in replacements() if not CONDITIONS[name].control]
    suiting = [name for name in papers if set(rows.kind) & set(CONDITIONS[name].kinds)]
    if missing := [name for name in suiting if name not in set(rows.condition)]:
        yield f"Not run: {style.listed(missing)}."
    yield from rows.note.unique()
