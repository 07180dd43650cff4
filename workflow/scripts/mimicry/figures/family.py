"""Figures 2 and 3: each replacement's effect on one family of models."""

import pandas as pd

from mimicry.figures import canvas
from mimicry.figures.bars import grouped_bars
from mimicry.figures.canvas import Drawing, FigureStyle
from mimicry.figures.selection import accuracies, footnotes, papers_note, papers_rows, settings


def family_figure(
    accuracy: pd.DataFrame, family: str, style: FigureStyle, task: str | None = None
) -> Drawing:
    """Give Figure 2 or 3 with its caption: bars of one model family's accuracy in each condition.

    `accuracy` is accuracy.csv. With no `task`, it is the study's own figure, which `of_task`
    chooses the tasks of, and which ends with the style's `paper_models`. If `family` has no scores
    there, the result is a placeholder that says so.
    """
    rows = accuracies(accuracy, task, style)
    if (rows := rows[rows.family == family]).empty:
        return canvas.absent(f"{style.name(family)} has no such scores on this task.", style)
    order = rows.assign(step=rows.model.map(style.steps))
    rows = rows.loc[order.sort_values(["billions", "step"], kind="stable").index]
    subject = (
        f"Accuracy of {style.name(family)} models on {settings(rows, style)}, as one part of the "
        "demonstrations at a time is replaced."
    )
    papers = papers_rows(rows, task, style)
    figure = grouped_bars(rows, "accuracy", "Accuracy (%)", style, papers)
    caption = [subject, *footnotes(rows, style), papers_note(papers, task, style)]
    return canvas.finish(figure, caption, style)
