"""Refresh the tables of performance.md from docs/reference/bench/."""

import pandas as pd

from mimicry.core.paths import ROOT
from mimicry.text.markup import markdown_table
from regions import filled

KEPT = ROOT / "docs/reference/bench"
PAGES = [ROOT / "docs/performance.md"]

_HEADINGS = {
    "engine": "Engine",
    "setting": "Setting",
    "items_run": "Items run",
    "seconds": "Seconds",
    "time_over_ours": "Time over ours",
    "peak_memory_mb": "Peak MB",
    "equal_to_ours": "Replies equal to ours, %",
    "share_of_peak": "Share of float32 peak, %",
    "weights": "Model",
    "task": "Task",
    "model": "Precision",
    "n": "Items",
    "difference": "Accuracy minus float32's",
    "low": "95% from",
    "high": "to",
    "answers_differ": "Answers changed, %",
    "precision_check": "Check",
}


def _read(name: str) -> pd.DataFrame:
    """As text, so that each number stands as it was written."""
    return pd.read_csv(KEPT / f"{name}.csv", dtype=str, keep_default_na=False)


def _table(rows: pd.DataFrame, labels: str, numbers: str) -> str:
    columns = f"{labels} {numbers}".split()
    headings = [_HEADINGS[column] for column in columns]
    return markdown_table([headings, *rows[columns].to_numpy()], len(numbers.split()))


def parts() -> dict[str, str]:
    timed = "items_run seconds time_over_ours peak_memory_mb equal_to_ours share_of_peak"
    checks = {path.stem: pd.read_csv(path) for path in sorted(KEPT.glob("precision/*.csv"))}
    checked = pd.concat(checks, names=["weights"]).reset_index().query("minus_model == 'float32'")
    checked = checked[checked.precision_check.notna()].round(1).astype(str)
    return {
        "speed": _table(_read("speed"), "engine setting", timed),
        "speed_zen1": _table(_read("speed-zen1"), "engine setting", timed),
        "profile": _table(
            _read("profile"), "engine setting", "items_run seconds time_over_ours equal_to_ours"
        ),
        "precision": _table(
            checked, "weights task model precision_check", "n difference low high answers_differ"
        ),
    }


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page.read_text("utf-8"), parts()), "utf-8")
