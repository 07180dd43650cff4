"""Lay accuracies out as the paper's Table 2: a block for each task, a row for each model."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from mimicry import wording
from mimicry.analysis.display import Display
from mimicry.analysis.tables.accuracy import truncation_note
from mimicry.prompts.conditions import CONDITIONS
from mimicry.text.markup import markdown


class Entry(NamedTuple):
    """What Table 2 prints in one cell: the accuracy, its interval and the share unanswered."""

    accuracy: str
    interval: str = ""
    unanswered: str = ""


class Block(NamedTuple):
    """One task's part of Table 2: the facts in its heading, and a row of entries for each model."""

    task: str
    facts: str
    rows: dict[str, list[Entry]]


@dataclass(frozen=True)
class Table2:
    """The contents of Table 2, ready to be written as Markdown or as LaTeX."""

    columns: list[tuple[int, str]]
    blocks: list[Block]
    notes: list[str]


def _entry(row: Any, kind: str, condition: str) -> Entry:
    """Format a row of accuracy.csv as an `Entry`: its accuracy, interval and unanswered percentage.

    A suspect accuracy gets a "?". A row with no interval gives the accuracy alone, and one of
    committed answers has no unanswered percentage. If `row` is None, the entry reads "not run", or
    is blank if `condition` does not apply to this `kind` of task.
    """
    if row is None:
        return Entry("not run" if kind in CONDITIONS[condition].kinds else "")
    accuracy = f"{row.accuracy:.1f}" + ("?" if getattr(row, "suspect", False) else "")
    if pd.isna(row.low):
        return Entry(accuracy)
    unanswered = "" if row.committed else f"({row.unanswered:.0f})"
    return Entry(accuracy, f"[{row.low:.0f}, {row.high:.0f}]", unanswered)


def _block(task: str, rows: pd.DataFrame, columns: list[tuple[int, str]]) -> Block:
    """Give one task's `Block` of Table 2, from its rows of accuracy.csv.

    Each model gets a formatted entry for each of `columns`, which are pairs of a number of shots
    and a condition.
    """
    first = rows.sort_values("shots").iloc[-1]
    found = {(row.model, row.shots, row.condition): row for row in rows.itertuples()}
    return Block(
        task,
        wording.say("captions.table2_task", cell=first.dropna().to_dict()),
        {
            model: [
                _entry(found.get((model, *column)), first.kind, column[1]) for column in columns
            ]
            for model in rows.model.unique()
        },
    )


def lay_out(accuracy: pd.DataFrame, display: Display) -> Table2:
    """Arrange accuracy.csv as a `Table2` of formatted entries, with its caption and notes.

    It has a block for each task, a row for each model, and a column for each number of shots and
    condition. The conditions that define AND and OR are left out. `display` chooses between written
    and committed accuracy.
    """
    order = [name for name, condition in CONDITIONS.items() if not condition.definitions]
    shown = display.shown(accuracy[accuracy.condition.isin(order)])
    ran = set(zip(shown.shots, shown.condition, strict=True))
    columns = sorted(ran, key=lambda column: (column[0], order.index(column[1])))
    has_intervals = shown.low.notna().any()  # The paper's own numbers have none.
    caption = wording.say(
        "captions.table2",
        measure=display.measure_note(shown),
        is_empty=shown.empty,
        left_out=display.listed(accuracy.task[~accuracy.task.isin(shown.task)]),
        has_intervals=has_intervals,
        all_committed=shown.committed.all(),
        truncation=truncation_note(shown, display.name) if has_intervals else "",
        has_suspects="suspect" in shown and shown.suspect.any(),
    )
    blocks = [_block(task, rows, columns) for task, rows in shown.groupby("task", sort=False)]
    return Table2(columns, blocks, [caption, *filter(None, shown.note.unique())])


def as_markdown(table: Table2) -> str:
    """Give Table 2 as Markdown text, with the config's names for tasks, models and conditions."""
    return wording.lay_out("table2.md", table=table, escaped=markdown)
