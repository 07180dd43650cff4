"""One task's scores as matrices: a row for each item in each draw, and a column for each cell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from mimicry.analysis.frames import UNIT
from mimicry.analysis.stats.intervals import Floats, Units
from mimicry.core.errors import StudyError
from mimicry.prompts.conditions import CONDITIONS, CONTROL

# The name that users know each measure by, and its column in items.parquet. Each has its mean in
# accuracy.csv, and its paired differences in differences.csv.
MEASURES = {
    "accuracy": "correct",
    "format_adherence": "format_kept",
    "reference_logprob": "reference_logprob",
    "option_margin": "option_margin",
    "accuracy_committed": "correct_committed",
}
UNBOUNDED = ("reference_logprob", "option_margin")  # The others are shares, shown in percent.
ACCURACIES = ("accuracy", "accuracy_committed")
_COLUMNS = [
    *MEASURES.values(), "markers_copied", "modified", "valid", "truncated", "unanswered", "answer",
    "format_broken", "connective_kept", "answer_line_ended", "exchanged", "restored", "joins_by_or",
]  # fmt: skip


class Column(NamedTuple):
    """The labels of one cell of a task: a model, at a number of shots, under a condition."""

    model: str
    shots: int
    condition: str


@dataclass(frozen=True)
class Grid:
    """One task's scores, as a matrix of units by cells for each score. A unit is an
    item in a draw.
    """

    task: str
    kind: str
    chance: float
    billions: Mapping[str, float]
    columns: Sequence[Column]
    units: Units
    scores: Mapping[str, Floats]  # NaN where a reply has no such score.
    names_option: bool = False  # Whether an answer line gives an option's text.
    format_described: bool = True  # Whether the task's own instruction describes the format.
    _measured: dict[str, list[bool]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, items: pd.DataFrame) -> Self:
        """Arrange one task's rows of items.parquet as a grid. Two scores for one reply are an
        error.
        """
        task, kind = items.task.iloc[0], items.kind.iloc[0]
        row, column = (
            items.groupby(keys, sort=False).ngroup().to_numpy()
            for keys in (UNIT, [*Column._fields])
        )
        units, columns = items[UNIT].drop_duplicates(), items[[*Column._fields]].drop_duplicates()
        if pd.Index(row * len(columns) + column).has_duplicates:
            raise StudyError(
                f"Task {task} has two scores for one item in one cell. Delete the study's "
                "scores folder and run again."
            )
        scores = {}
        for name in filter(items.__contains__, _COLUMNS):
            scores[name] = np.full((len(units), len(columns)), np.nan, order="F")
            scores[name][row, column] = (
                pd.factorize(items.answer)[0] if name == "answer" else items[name]
            )
        return cls(
            task,
            kind,
            items.chance.mean(),
            items.groupby("model", sort=False).billions.first().to_dict(),
            [Column(*labels) for labels in columns.itertuples(index=False)],
            Units.of(*(units[name] for name in UNIT)),
            scores,
            names_option="names_option" in items and bool((items.names_option == 1).any()),
            format_described="format_described" not in items
            or bool((items.format_described == 1).all()),
        )

    def __getitem__(self, score: str) -> Floats:
        """Give a score's matrix, which is all NaN if the task does not have that score."""
        if score in self.scores:
            return self.scores[score]
        return np.broadcast_to(np.nan, (len(self.units.draw), len(self.columns)))

    def accuracy(self, named: str) -> str:
        """Give the accuracy to judge the task by: the one `named`, or as written if it has no
        options.
        """
        return named if self.chance else "accuracy"

    def measured(self, score: str) -> list[bool]:
        """Say for each column whether any of its replies has the score."""
        if score not in self._measured:
            self._measured[score] = ((~np.isnan(self[score])).sum(axis=0) > 0).tolist()
        return self._measured[score]

    def places(self, model: str, condition: str) -> list[int]:
        """Give the indices of a model's columns under one condition, at every number of shots."""
        return [
            i for i, c in enumerate(self.columns) if (c.model, c.condition) == (model, condition)
        ]

    def beside_raw(self, model: str) -> Iterator[tuple[int, int]]:
        """Pair the index of each of a model's columns with that of the `raw` column to compare it
        to.

        That is `raw` at the same number of shots. A zero-shot column is paired with every `raw`
        column.
        """
        own = [(i, column) for i, column in enumerate(self.columns) if column.model == model]
        for j, raw in own:
            if raw.condition == "raw":
                yield from ((i, j) for i, c in own if c.shots in (0, raw.shots) and i != j)


def with_exchanges(items: pd.DataFrame) -> pd.DataFrame:
    """Add what became of each item's connective under a swap, beside the control.

    `exchanged` is defined where the same model kept the connective under the control, so that a
    habit or a quotation is no exchange. `restored` is the reverse: it had exchanged it there.
    `valid` says whether every checked step of a finished chain holds. Where the swap leaves a
    `connectives` answer alone, any marker would pass, so those items do not count.
    """
    key, is_control = ["task", "model", "shots", *UNIT], items.condition == CONTROL
    control = items.loc[is_control, [*key, "modified", "connective_kept"]].drop_duplicates(key)
    before = items[key].merge(control, how="left", on=key).set_index(items.index)
    swapped = items.condition.isin([name for name, c in CONDITIONS.items() if c.swapped])
    checked = (items.steps_valid + items.steps_invalid > 0) & (items.truncated == 0)
    return items.assign(
        exchanged=items.modified.where(swapped & (before.connective_kept == 1)),
        restored=items.connective_kept.where(swapped & (before.modified == 1)),
        valid=(items.steps_invalid == 0)
        .astype(float)
        .where(checked & (items.swap_changes_answer != 0)),
        joins_by_or=(items.connective == "OR").astype(float),
    )


def grids(items: pd.DataFrame) -> list[Grid]:
    """Give a grid for each task in the rows of items.parquet, with the scores for swapped AND and
    OR.
    """
    return [Grid.of(with_exchanges(rows)) for _, rows in items.groupby("task", sort=False)]


def row_means(matrix: Floats) -> Floats:
    """Give the mean of each row, ignoring NaN. A row with no values gives NaN."""
    if matrix.shape[1] == 1:
        return matrix[:, 0]
    if not np.isnan(means := matrix.mean(axis=1)).any():
        return np.asarray(means)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(matrix, axis=1) / (~np.isnan(matrix)).sum(axis=1))
