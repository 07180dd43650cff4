"""Refresh the tables of performance.md from docs/reference/bench/."""

import pandas as pd

from mimicry.core.paths import ROOT
from mimicry.text.markup import markdown_table
from regions import filled

KEPT = ROOT / "docs/reference/bench"
PAGES = [ROOT / "docs/performance.md"]

_HEADINGS = {
    "work": "Work",
    "engine": "Engine",
    "setting": "Setting",
    "seconds": "Seconds, median",
    "range": "Range",
    "over_float32": "Time over ours in float32",
    "over_int8": "Time over ours in int8",
    "peak_gb": "Peak GB",
    "equal_to_first": "Replies equal to ours in float32, %",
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


def _timed(name: str, work: str) -> pd.DataFrame:
    """Return a benchmark's rows as text, with each median time over ours in both precisions."""
    rows = pd.read_csv(KEPT / f"{name}.csv")
    ours = rows[rows.engine.isin(["ours", "ours-fast"])].set_index("setting").seconds
    return rows.assign(
        work=work,
        engine=rows.engine.str.removesuffix("-choices"),
        seconds=rows.seconds.map("{:.0f}".format),
        range=[f"{row.fastest:.0f} to {row.slowest:.0f}" for row in rows.itertuples()],
        over_float32=(rows.seconds / ours["float32"]).map("{:.2f}".format),
        over_int8=(rows.seconds / ours["int8"]).map("{:.2f}".format),
    ).astype(str)


def _table(rows: pd.DataFrame, labels: str, numbers: str) -> str:
    columns = f"{labels} {numbers}".split()
    headings = [_HEADINGS[column] for column in columns]
    return markdown_table([headings, *rows[columns].to_numpy()], len(numbers.split()))


def parts() -> dict[str, str]:
    timed = pd.concat([_timed("speed", "A study"), _timed("profile", "The profile")])
    checks = {path.stem: pd.read_csv(path) for path in sorted(KEPT.glob("precision/*.csv"))}
    checked = pd.concat(checks, names=["weights"]).reset_index().query("minus_model == 'float32'")
    checked = checked[checked.precision_check.notna()].round(1).astype(str)
    return {
        "speed": _table(
            timed,
            "work engine setting",
            "seconds range over_float32 over_int8 peak_gb equal_to_first",
        ),
        "precision": _table(
            checked, "weights task model precision_check", "n difference low high answers_differ"
        ),
    }


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page.read_text("utf-8"), parts()), "utf-8")
