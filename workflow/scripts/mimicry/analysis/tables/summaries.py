"""summaries.csv: how each model did on each task, in a few sentences.

One test stands behind each statement. Where a claim compares some conditions with `raw`, that test
is the model's own verdict on the claim. Each other condition is tested as in differences.csv.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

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
            grid.columns[other].condition, "raw", grid.columns[raw].shots, BANDS["higher"]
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


def _changes(tests: Sequence[tuple[str, Finding]], differences: Sequence[Finding]) -> str:
    """Give sentences on which changes to the demonstrations make a model do worse or better.

    `tests` pairs the name of each change with the finding on it. The text also names the changes
    that missing data leaves open. It says only that the study is too small if any test's design
    allows no verdict, and is "" if there are no tests. `differences` are the findings on each
    single condition, which are named if nothing else was found.
    """
    if any(finding.evidence.estimate.design_fault for _, finding in tests):
        return say("summaries.too_small")
    worse: dict[str, list[float]] = defaultdict(list)
    better: dict[str, list[float]] = defaultdict(list)
    for changed, finding in tests:
        if _rules_out_zero(finding):
            sign = -1 if finding.evidence.part.side.conditions == _RAW else 1
            points = 100 * sign * finding.evidence.estimate.mean
            direction = worse if points < 0 else better
            direction[changed].append(abs(points))
    withheld = {c: obstacle(f) for c, f in tests if f.withheld and c not in worse | better}
    found = {"worse": worse, "better": better, "withheld": withheld}
    # One condition may differ from `raw` although the claim that covers it is not settled.
    covered = {name for _, finding in tests for name in _compared_with_raw(finding.evidence.part)}
    differing = [f.evidence.part.side.conditions[0] for f in differences if _rules_out_zero(f)]
    differing = [name for name in differing if name in covered]
    return say("summaries.changes", **found, differing=differing) if tests else ""


def _summary(grid: Grid, raw: TableRow, cells: pd.DataFrame, settings: ClaimSettings) -> str:
    """Give a few sentences on one model's accuracy on a task, and on what is shown to change it.

    `cells` holds all of its rows of accuracy.csv for the task, and `raw` is the one for unchanged
    demonstrations that the text quotes.
    """
    model, judged_by = raw["model"], grid.accuracy(settings.measure)
    measure = judged_by if pd.notna(raw[judged_by]) else "accuracy"
    zero_shot = cells[(cells.condition == "none") & cells[measure].notna()].to_dict("records")
    accuracy = say(
        "summaries.accuracy",
        raw=raw,
        zero_shot=zero_shot[0] if zero_shot else None,
        measure=measure,
        beats_chance=raw["low" if measure == "accuracy" else "committed_low"] > raw["chance"],
        often=100 * MANY_TRUNCATED,
    )
    alone = settings.model_copy(update={"models": (model,), "measure": judged_by})
    differences = _differences(grid, model, alone.model_copy(update={"measure": measure}))
    return f"{accuracy} {_changes(list(_tests(grid, alone, differences)), differences)}".strip()


def summaries_table(
    grids: Sequence[Grid],
    accuracy: pd.DataFrame,
    connectives: pd.DataFrame,
    settings: ClaimSettings,
) -> pd.DataFrame:
    """Give summaries.csv, whose columns are `model`, `task` and a `summary` of a few sentences.

    Each model and task that ran `raw` gets a row on its accuracy, and on which changes to the
    demonstrations are shown to move it. One that has a settled verdict in
    `connectives`, which is connectives.csv, gets a row on whether it follows swapped definitions of
    AND and OR.
    """
    by_task, rows = {grid.task: grid for grid in grids}, []
    for (model, task), cells in accuracy.groupby(["model", "task"], sort=False):
        if raw := cells[cells.condition == "raw"].sort_values("shots").to_dict("records"):
            rows.append((model, task, _summary(by_task[task], raw[0], cells, settings)))
    settled = ~connectives.verdict.isin(["inconclusive", "no verdict"])
    judged = connectives[settled].drop_duplicates(["model", "task"])
    for row in judged.to_dict("records"):
        rows.append((row["model"], row["task"], say("summaries.connectives", **row)))
    return pd.DataFrame(rows, columns=["model", "task", "summary"])
