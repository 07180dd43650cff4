"""summaries.csv: how each model did on each task, in a few sentences.

One test stands behind each statement. Where a claim compares some conditions with `raw`, that test
is the model's own verdict on the claim. Each other condition is tested as in differences.csv.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mimicry.analysis.claims.advice import obstacle
from mimicry.analysis.claims.claim import BANDS, ClaimPart
from mimicry.analysis.claims.evidence import Finding, gather, judge, judge_claims
from mimicry.analysis.claims.screens import Screen
from mimicry.analysis.frames import TableRow
from mimicry.analysis.stats.grid import Grid
from mimicry.prompts.conditions import CONDITIONS
from mimicry.settings import ClaimSettings
from mimicry.settings.design import MANY_TRUNCATED
from mimicry.wording import say

_RAW = ("raw",)
_ON_SWAP = {"mimics": "worse", "swayed": "worse", "no verdict": "withheld"}  # Each one's outcome.
_HALVES = ("premises_in", "options_in")  # Each is named apart from the text that it is half of.


def _compared_with_raw(part: ClaimPart) -> tuple[str, ...]:
    """Give the names of the conditions whose accuracy a claim's test compares with that of `raw`.

    The tuple is empty unless the test is a difference in accuracy with `raw`, the unchanged
    demonstrations, on exactly one of its sides.
    """
    if part.score != "correct" or not part.minus:
        return ()
    others = [side.conditions for side in (part.side, part.minus) if side.conditions != _RAW]
    return others[0] if len(others) == 1 else ()


def _changed(condition: str) -> str:
    """Give the name of the part of the demonstrations that a condition changes, such as "chain".

    A condition that changes no part, and `premises_in` and `options_in`, give their own names.
    """
    return condition if condition in _HALVES else CONDITIONS[condition].part or condition


def _differences(grid: Grid, model: str, settings: ClaimSettings) -> list[Finding]:
    """Give a finding on whether each of a model's conditions is more accurate than `raw`.

    The tests are corrected together for multiple comparisons, and any that cannot be made is left
    out. `settings.models` must name this model alone, or others are pooled with it.
    """
    parts = [
        ClaimPart.of_conditions(
            (grid.columns[other].condition,), "raw", grid.columns[raw].shots, BANDS["higher"]
        )
        for other, raw in grid.beside_raw(model)
    ]
    findings = judge([gather(grid, part, settings, Screen()) for part in parts])
    return [finding for finding in findings if isinstance(finding, Finding)]


def _tests(
    grid: Grid, settings: ClaimSettings, differences: Sequence[Finding]
) -> Iterator[tuple[str, Finding]]:
    """Yield pairs of what was changed in a model's demonstrations, and the finding on its effect.

    What was changed is a part of the demonstrations, such as "text", or a condition's name. The
    paper's claims that compare conditions with `raw` come first. Each condition that they do not
    cover then has its finding in `differences`, except those that define AND and OR.
    """
    claimed: set[str] = set()
    for finding in judge_claims(grid, settings).values():
        if isinstance(finding, Finding) and (names := _compared_with_raw(finding.evidence.part)):
            claimed.update(names)
            yield _changed(names[0]), finding
    for finding in differences:
        (name,) = finding.evidence.part.side.conditions
        if name not in claimed and not CONDITIONS[name].definitions:
            # Where a claim speaks for the text, say, another change to the text goes by its name.
            yield name if _changed(name) in map(_changed, claimed) else _changed(name), finding


def _rules_out_zero(finding: Finding) -> bool:
    """Say whether a finding's verdict implies that there is an effect, in either direction."""
    low, high = finding.evidence.band
    if finding.verdict == "supported":
        return not low < 0 < high
    return finding.verdict == "contradicted" and low <= 0 <= high


class _Effect(NamedTuple):
    """How far some conditions move a model's accuracy from that with unchanged demonstrations."""

    points: float  # Below zero if it does worse under them. Several conditions are averaged.
    conditions: list[str]
    shots: list[int]  # Of the unchanged demonstrations. Several numbers are averaged too.
    losses: list[str]  # The cells that scored under `raw`, such as "4:text_in", the lowest first.


def _effect(finding: Finding) -> _Effect:
    """Give the `_Effect` of a finding that compares some conditions with `raw`."""
    evidence = finding.evidence
    scores = evidence.grid[evidence.contrast.score]
    means = {evidence.grid.columns[i]: np.nanmean(scores[:, i]) for i in evidence.contrast.weights}
    raw = {cell.shots: mean for cell, mean in means.items() if cell.condition == "raw"}
    changed = {cell: mean for cell, mean in means.items() if cell.condition != "raw"}
    gaps = {
        f"{shots}:{cell.condition}": mean - raw[shots]
        for cell, mean in changed.items()
        for shots in raw
        if cell.shots in (0, shots)
    }
    sign = -1 if evidence.part.side.conditions == _RAW else 1
    return _Effect(
        points=100 * sign * evidence.estimate.mean,
        conditions=list(dict.fromkeys(cell.condition for cell in changed)),
        shots=sorted(raw),
        losses=sorted((cell for cell, gap in gaps.items() if gap < 0), key=gaps.__getitem__),
    )


def _changes(
    tests: Sequence[tuple[str, Finding]], differences: Sequence[Finding], shots: int
) -> TableRow:
    """Give a dict on which changes to the demonstrations make a model do worse or better.

    `tests` pairs the name of each change with the finding on it, and `differences` are the findings
    on each single condition, which are named if nothing else was found. `shots` is the number of
    demonstrations behind the accuracy that the summary quotes.

    `changes` has the sentences, which also name the changes that missing data leaves open. They say
    only that the study is too small if any test's design allows no verdict, and are "" if there are
    no tests. `worse` and `outcome` are the columns of summaries.csv.
    """
    if any(finding.evidence.estimate.design_fault for _, finding in tests):
        return {"changes": say("summaries.too_small"), "worse": "", "outcome": "too small"}
    worse: dict[str, list[_Effect]] = defaultdict(list)
    better: dict[str, list[_Effect]] = defaultdict(list)
    for changed, finding in tests:
        if _rules_out_zero(finding):
            effect = _effect(finding)
            (worse if effect.points < 0 else better)[changed].append(effect)
    withheld = {c: obstacle(f) for c, f in tests if f.withheld and c not in worse | better}
    found = {"worse": worse, "better": better, "withheld": withheld, "shots": shots}
    # One condition may differ from `raw` although the claim that covers it is not settled.
    covered = {name for _, finding in tests for name in _compared_with_raw(finding.evidence.part)}
    differing = [_effect(finding) for finding in differences if _rules_out_zero(finding)]
    differing = [effect for effect in differing if effect.conditions[0] in covered]
    hurting = [effect for effects in worse.values() for effect in effects]
    hurting = hurting if worse or better or withheld else [e for e in differing if e.points < 0]
    outcome = "withheld" if withheld else "no loss" if tests else "untested"
    return {
        "changes": say("summaries.changes", **found, differing=differing) if tests else "",
        "worse": " ".join(dict.fromkeys(name for effect in hurting for name in effect.losses)),
        "outcome": "worse" if hurting else outcome,
    }


def _summary(grid: Grid, raw: TableRow, cells: pd.DataFrame, settings: ClaimSettings) -> TableRow:
    """Give a dict with a `summary` of one model's accuracy on a task, and of what changes it.

    `cells` holds all of its rows of accuracy.csv for the task, and `raw` is the one for unchanged
    demonstrations that the text quotes. The dict also has its `worse` and `outcome`.
    """
    model, judged_by = raw["model"], grid.accuracy(settings.measure)
    measure = judged_by if pd.notna(raw[judged_by]) else "accuracy"
    zero_shot = cells[(cells.condition == "none") & cells[measure].notna()].to_dict("records")
    accuracy = say(
        "summaries.accuracy",
        raw=raw,
        zero_shot=zero_shot[0] if zero_shot else None,
        measure=measure,
        low=raw["low" if measure == "accuracy" else "committed_low"],
        often=100 * MANY_TRUNCATED,
    )
    alone = settings.model_copy(update={"models": (model,), "measure": judged_by})
    differences = _differences(grid, model, alone.model_copy(update={"measure": measure}))
    found = _changes(list(_tests(grid, alone, differences)), differences, raw["shots"])
    return found | {"summary": f"{accuracy} {found['changes']}".strip()}


def summaries_table(
    grids: Sequence[Grid],
    accuracy: pd.DataFrame,
    connectives: pd.DataFrame,
    settings: ClaimSettings,
) -> pd.DataFrame:
    """Give summaries.csv, with the columns `model`, `task`, `summary`, `worse` and `outcome`.

    Each model and task that ran `raw` gets a row on its accuracy, and on which changes to the
    demonstrations are shown to move it. One that is in `connectives`, which is connectives.csv,
    gets a row on whether it follows swapped definitions of AND and OR.

    `worse` lists the cells under which the summary says that the model does worse, such as
    "4:text_in". A zero-shot condition has the shots that it is set against. `outcome` is "worse" if
    there are any, and otherwise says why not: "no loss", "withheld", "too small" or "untested".
    """
    by_task, rows = {grid.task: grid for grid in grids}, []
    for (_, task), cells in accuracy.groupby(["model", "task"], sort=False):
        if raw := cells[cells.condition == "raw"].sort_values("shots").to_dict("records"):
            rows.append(raw[0] | _summary(by_task[task], raw[0], cells, settings))
    unsettled = connectives.verdict.isin(["inconclusive", "no verdict"])
    settled_first = pd.concat([connectives[~unsettled], connectives[unsettled]])
    for row in settled_first.drop_duplicates(["model", "task"]).to_dict("records"):
        outcome = _ON_SWAP.get(row["verdict"], "no loss")
        worse = f"{row['shots']}:{row['condition']}" if outcome == "worse" else ""
        summary = say("summaries.connectives", **row)
        rows.append(row | {"summary": summary, "worse": worse, "outcome": outcome})
    return pd.DataFrame(rows, columns=["model", "task", "summary", "worse", "outcome"])
