"""One task's scores as matrices: a row for each item in each draw, and a column for each cell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from mimicry.analysis.frames import UNIT
from mimicry.analysis.stats.intervals import Floats, Units
from mimicry.analysis.stats.missing import with_missing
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
    "silent", "missing", "never_committed",
]  # fmt: skip


class Column(NamedTuple):
    """The labels of one cell of a task: a model, at a number of shots, under a condition."""

    model: str
    shots: int
    condition: str


@dataclass(frozen=True)
class Grid:
    """One task's scores, with a matrix for each kind of score.

    A row, or unit, is one test item in one draw of demonstrations. A column, or cell, is one model
    at one number of shots under one condition.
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
        """Arrange one task's rows of items.parquet, one for each reply, as a grid of matrices.

        Each score gets a matrix with a row for each item in each draw, a column for each model,
        number of shots and condition, and NaN where there is no score. Answers become integer
        codes, with -1 for no answer. Raises `StudyError` if two rows fall in the same place.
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
        """Give the name of the accuracy measure by which to judge this task.

        That is `named`, which is "accuracy" or "accuracy_committed". A task with no options to
        choose from has no committed answers, and always gets "accuracy".
        """
        return named if self.chance else "accuracy"

    def measured(self, score: str) -> list[bool]:
        """Give a flag for each column: whether any of its replies has a value for `score`."""
        if score not in self._measured:
            self._measured[score] = ((~np.isnan(self[score])).sum(axis=0) > 0).tolist()
        return self._measured[score]

    def places(self, model: str, condition: str) -> list[int]:
        """Give the indices of a model's columns under one condition, at every number of shots."""
        return [
            i for i, c in enumerate(self.columns) if (c.model, c.condition) == (model, condition)
        ]

    def beside_raw(self, model: str) -> Iterator[tuple[int, int]]:
        """Yield pairs of column indices: one of a model's columns, then its `raw` baseline.

        `raw` is the condition with unchanged demonstrations. Each other column is paired with `raw`
        at the same number of shots, if that ran. A zero-shot column is paired with every `raw`
        column of the model.
        """
        own = [(i, column) for i, column in enumerate(self.columns) if column.model == model]
        for j, raw in own:
            if raw.condition == "raw":
                yield from ((i, j) for i, c in own if c.shots in (0, raw.shots) and i != j)


def with_exchanges(items: pd.DataFrame) -> pd.DataFrame:
    """Return a copy of the per-reply scores, with four columns on swapping AND and OR.

    Each is 1 or 0, or NaN where it does not apply. The first two apply only to prompts that swap
    the words' definitions, and compare a reply with the control: the same model's reply to the same
    item under the original definitions.

    `exchanged` says whether the reply used the opposite connective to the reference's, where the
    control kept it. So a habit or a quotation is no exchange. `restored` says whether the reply
    kept the connective, where the control had exchanged it.

    `valid` says whether every checked reasoning step holds, in a reply that was not truncated. It
    leaves out `connectives` items whose answer the swap does not change, since any marker would
    pass there. `joins_by_or` says whether the item's connective is OR.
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
    """Give a list with one `Grid` of score matrices for each task in the rows of items.parquet.

    The grids include the scores that `with_exchanges` and `with_missing` derive. Raises
    `StudyError` if a reply has two rows.
    """
    return [
        Grid.of(with_exchanges(with_missing(rows))) for _, rows in items.groupby("task", sort=False)
    ]


def row_means(matrix: Floats) -> Floats:
    """Give the mean of each row, ignoring NaN. A row with no values gives NaN."""
    if matrix.shape[1] == 1:
        return matrix[:, 0]
    if not np.isnan(means := matrix.mean(axis=1)).any():
        return np.asarray(means)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(matrix, axis=1) / (~np.isnan(matrix)).sum(axis=1))
