"""comparisons.csv: the user's own primary comparisons, judged as one family."""

from collections.abc import Mapping, Sequence

import pandas as pd

from mimicry.analysis.claims.claim import BANDS, ClaimPart
from mimicry.analysis.claims.contrasts import UntestedError
from mimicry.analysis.claims.evidence import Evidence, gather, judge
from mimicry.analysis.claims.parts import absent_models, joined, part_row
from mimicry.analysis.claims.screens import unreadable
from mimicry.analysis.frames import TableRow
from mimicry.analysis.stats.grid import ACCURACIES, MEASURES, Grid
from mimicry.settings import ClaimSettings, Comparison
from mimicry.wording import say

_COLUMNS = [
    "name", "task", "condition", "minus", "measure", "expect", "verdict", "scope", "estimate",
    "low", "high", "p_adjusted", "withheld", "n", "draws", "detectable", "models", "evidence",
    "caveats", "to_settle", "why", "statement", "effect", "amounts",
]  # fmt: skip


class _Question:
    """One of the user's comparisons, with the measure that it is judged on and its evidence."""

    def __init__(self, asked: Comparison, grid: Grid | None, settings: ClaimSettings):
        self.asked, self.grid, self.settings = asked, grid, settings
        usual = grid.accuracy(settings.measure) if grid else settings.measure
        self.measure = asked.measure or usual
        self.part = ClaimPart.of_conditions(
            condition=asked.condition,
            minus=asked.minus,
            shots=asked.shots,
            band=BANDS[asked.expect],
            score="correct" if self.measure in ACCURACIES else MEASURES[self.measure],
        )

    def evidence(self) -> Evidence | UntestedError:
        """Estimate the comparison on its own models, leaving out only the unreadable ones."""
        if not self.grid:
            return UntestedError("task_not_run", task=self.asked.task)
        own = self.settings.model_copy(
            update={"models": self.asked.models, "measure": self.measure}
        )
        return gather(self.grid, self.part, own, unreadable(self.grid))

    def columns(self) -> TableRow:
        """Give the columns that say what was asked, whatever the answer."""
        statement = say(
            "claims.of_a_comparison",
            condition=self.asked.condition,
            minus=self.asked.minus,
            part=self.part,
            band=self.part.band(self.settings.margin),
            score=MEASURES[self.measure],
        )
        return vars(self.asked) | {"measure": self.measure, "statement": statement}


def comparisons_table(
    grids: Sequence[Grid],
    comparisons: Sequence[Comparison],
    settings: ClaimSettings,
    notes: Mapping[str, str],
) -> pd.DataFrame:
    """Give a row with a verdict for each comparison. `notes` are caveats, by task."""
    by_task = {grid.task: grid for grid in grids}
    questions = [_Question(asked, by_task.get(asked.task), settings) for asked in comparisons]
    rows = []
    for question, finding in zip(questions, judge([q.evidence() for q in questions]), strict=True):
        row = question.columns() | part_row(question.part, finding, settings)
        absent = absent_models(question.grid, question.asked.models) if question.grid else ""
        rows.append(
            row | {"caveats": joined([absent, *row["caveats"], notes.get(row["task"], "")])}
        )
    return pd.DataFrame(rows, columns=_COLUMNS)
