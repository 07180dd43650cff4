"""The tables of statistics.md, from what the two calibration benchmarks wrote."""

from collections.abc import Mapping

import pandas as pd

from mimicry.core.paths import ROOT
from mimicry.text.markup import markdown_table

KEPT, PAGE = ROOT / "docs/reference/bench", ROOT / "docs/statistics.md"


def _text(value: object) -> str:
    return "" if pd.isna(value) else f"{value:.1f}" if isinstance(value, float) else str(value)


def _table(rows: pd.DataFrame, headings: Mapping[str, str], labels: int) -> str:
    body = ([*map(_text, row)] for row in rows[[*headings]].itertuples(index=False))
    return markdown_table([[*headings.values()], *body], len(headings) - labels)


def _errors() -> str:
    """Each design's worst scenario."""
    designs = pd.read_csv(KEPT / "errors.csv").groupby(["design", "models", "studies"], sort=False)
    worst = designs.max().assign(lowest_coverage=designs.lowest_coverage.min())
    headings = {
        "design": "Draws × items",
        "models": "Models",
        "studies": "Studies in each scenario",
        "lowest_coverage": "Lowest coverage",
        "false_verdicts": "Any false verdict",
        "false_differences": "Any false difference",
    }
    return _table(worst.reset_index(), headings, 1)


def _power() -> str:
    claims = [*range(1, 10)]
    rows = [["Planted truth", "Draws × items", *map(str, claims), "Of 1 to 8", "Planner's miss"]]
    cases = pd.read_csv(KEPT / "power.csv", index_col="claim")
    for labels, case in cases.groupby(["truth", "design"], sort=False):
        shares = [f"{case.supported[claim]:.0f}" if claim in case.index else "" for claim in claims]
        miss = (case.planned - case.any_verdict).abs().max()
        rows.append([*labels, *shares, f"{case.supported.loc[:8].sum() / 100:.2f}", f"{miss:.0f}"])
    return markdown_table(rows, len(claims) + 2)


def _profile() -> str:
    headings = {
        "model": "Simulated model",
        "scenes": "Scenes",
        "studies": "Studies",
        "moved": "A cue moves it",
        "differ": "Two copies differ",
    }
    return _table(pd.read_csv(KEPT / "profile-errors.csv"), headings, 1)


def parts() -> dict[str, str]:
    return {"errors": _errors(), "power": _power(), "profile": _profile()}
