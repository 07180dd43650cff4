"""comparisons.csv: the user's own primary comparisons, judged as one family."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mimicry.analysis.claims.claim import BANDS, ClaimPart, Side
from mimicry.analysis.claims.contrasts import UntestedError
from mimicry.analysis.claims.evidence import Evidence, Finding, gather, judge
from mimicry.analysis.claims.parts import absent_models, joined, part_row
from mimicry.analysis.claims.screens import Screen, unreadable
from mimicry.analysis.frames import TableRow
from mimicry.analysis.stats.grid import ACCURACIES, MEASURES, Grid
from mimicry.settings import ClaimSettings, Comparison
from mimicry.wording import say

_COLUMNS = [
    "name", "task", "condition", "minus", "measure", "expect", "verdict", "scope", "estimate",
    "low", "high", "p_adjusted", "withheld", "n", "draws", "detectable", "models", "evidence",
    "caveats", "to_settle", "why", "statement", "effect", "amounts", "cells", "minus_cells",
    "score", "minus_models",
]  # fmt: skip


def _shots(grid: Grid, model: str, side: Side) -> set[frozenset[int]]:
    """Give the distinct sets of numbers of shots at which a model ran each of a side's conditions.

    There is one set if it ran them all alike. A condition that it did not run gives an empty one.
    """
    ran = ({grid.columns[i].shots for i in grid.places(model, name)} for name in side.conditions)
    return {frozenset(n for n in shots if side.shots in (None, n)) for shots in ran}


def _ran_alike(grid: Grid, models: Iterable[str], part: ClaimPart) -> bool:
    """Say whether some models all ran a test's conditions at the same numbers of shots.

    Otherwise an effect of the shots would pass for one of the conditions or of the models. A side
    that is zero-shot is set aside, as it cannot match the other.
    """
    sides = [side for side in (part.side, part.minus) if side and side.shots != 0]
    found = {shots for model in models for side in sides for shots in _shots(grid, model, side)}
    return len(found) <= 1


def _each_sides_effect(evidence: Evidence) -> str:
    """Give a sentence with the effect in each of the two pools of models that are compared.

    Both are over the items that the pools share, so their difference is the comparison's estimate.
    """
    contrast = evidence.contrast
    scores = evidence.grid[contrast.score]
    shared = ~np.isnan(contrast.values(scores)[0])
    effects = (replace(contrast, pools=[pool]).values(scores[shared])[0] for pool in contrast.pools)
    return say(
        "claims.each_sides_effect",
        score=contrast.score,
        pools=contrast.pools,
        points=[100 * np.nanmean(each) for each in effects],
    )


class Question:
    """One of the user's comparisons, with the measure that it is judged on and its evidence."""

    def __init__(self, asked: Comparison, grid: Grid | None, settings: ClaimSettings):
        self.asked, self.grid, self.settings = asked, grid, settings
        usual = grid.accuracy(settings.measure) if grid else settings.measure
        self.measure = asked.measure or usual
        self.part = ClaimPart.of_conditions(
            conditions=asked.condition,
            minus=asked.minus,
            shots=asked.shots,
            band=BANDS[asked.expect],
            score="correct" if self.measure in ACCURACIES else MEASURES[self.measure],
        )
        if asked.minus_models:
            effect = "the first minus the second is {amount}"
            self.part = replace(self.part, minus_models=asked.minus_models, effect=effect)

    def evidence(self) -> Evidence | UntestedError:
        """Estimate the comparison, and return its `Evidence`.

        It pools the models that the comparison names, or else all. Weak models count, but not those
        that nearly never give a readable answer, or that ran only some of its conditions. If it
        cannot be tested, as when its task did not run, an `UntestedError` is returned, not raised.
        """
        if not self.grid:
            return UntestedError("task_not_run", task=self.asked.task)
        own = self.settings.model_copy(
            update={"models": self.asked.named_models, "measure": self.measure}
        )
        grid, part = self.grid, self.part
        incomplete = {m: "incomplete" for m in grid.billions if not _ran_alike(grid, [m], part)}
        found = gather(grid, part, own, Screen({**unreadable(grid).unfit, **incomplete}))
        if not (isinstance(found, Evidence) and part.minus_models):
            return found
        alike = _ran_alike(grid, found.contrast.models, part)
        return found if alike else UntestedError("other_shots")

    def columns(self) -> TableRow:
        """Give a dict of the comparison's settings, with the `measure` used and a `statement`.

        The statement is a sentence that says what the user expects.
        """
        statement = say(
            "claims.of_a_comparison",
            asked=self.asked,
            part=self.part,
            band=self.part.band(self.settings.margin),
            score=MEASURES[self.measure],
        )
        return vars(self.asked) | {
            "condition": " ".join(self.asked.condition),
            "minus_models": " ".join(self.asked.minus_models or ()),
            "measure": self.measure,
            "statement": statement,
        }


def comparisons_table(
    grids: Sequence[Grid],
    comparisons: Sequence[Comparison],
    settings: ClaimSettings,
    notes: Mapping[str, str],
) -> pd.DataFrame:
    """Give comparisons.csv, with a row and a verdict for each of the user's own comparisons.

    All are corrected together by Holm's method, across tasks. One that the scores cannot test gets
    the verdict "untested". `notes` maps a task's name to a caveat on its rows.
    """
    by_task = {grid.task: grid for grid in grids}
    questions = [Question(asked, by_task.get(asked.task), settings) for asked in comparisons]
    rows = []
    for question, finding in zip(questions, judge([q.evidence() for q in questions]), strict=True):
        row = question.columns() | part_row(question.part, finding, settings)
        if isinstance(finding, Finding) and question.part.minus_models:
            effects = _each_sides_effect(finding.evidence)
            row |= {key: f"{effects} {row[key]}" for key in ("effect", "evidence")}
        absent = absent_models(question.grid, question.asked.named_models) if question.grid else ""
        rows.append(
            row | {"caveats": joined([absent, *row["caveats"], notes.get(row["task"], "")])}
        )
    return pd.DataFrame(rows, columns=_COLUMNS)
