"""swap.csv and connectives.csv: does a model follow swapped definitions?"""

import pandas as pd

from mimicry.analysis.frames import CELL, TableRow, cells
from mimicry.analysis.stats.cue_scores import CueScores, right_minus_wrong
from mimicry.analysis.stats.grid import with_exchanges
from mimicry.analysis.stats.intervals import Interval, Rate
from mimicry.prompts.conditions import CONDITIONS, CONTROL

_SWAP_COLUMNS = [
    *CELL,
    *("n", "modification_rate", "low", "high", "control_rate"),
    *("n_and", "and_to_or", "n_or", "or_to_and", "steps_valid", "steps_invalid", "steps_unparsed"),
    *("kind", "n_kept", "exchange_rate", "exchange_low", "exchange_high"),
]
_CONNECTIVES_COLUMNS = [
    *(*CELL, "n_changed", "verdict", "logic", "logic_low", "logic_high"),
    *("mimicry", "mimicry_low", "mimicry_high"),
]


def _defined_cells(items: pd.DataFrame) -> list[tuple[TableRow, pd.DataFrame, pd.DataFrame | None]]:
    """Each cell that has definitions, with its control if that ran."""
    names = [name for name, condition in CONDITIONS.items() if condition.definitions]
    found = list(cells(with_exchanges(items[items.condition.isin(names)])))
    by_key = {tuple(labels.values()): rows for labels, rows in found}
    return [
        (labels, rows, by_key.get(tuple((labels | {"condition": CONTROL}).values())))
        for labels, rows in found
    ]


def _in_percent(name: str, prefix: str, value: float, interval: Interval) -> TableRow:
    low, high = interval.scaled(100)
    return {name: 100 * value, f"{prefix}low": low, f"{prefix}high": high}


def swap_table(items: pd.DataFrame) -> pd.DataFrame:
    table = []
    for labels, rows, control in _defined_cells(items):
        modified, exchanged = Rate.of_series(rows.modified), Rate.of_series(rows.exchanged)
        from_and, from_or = (rows.modified[rows.connective == name] for name in ("AND", "OR"))
        steps = rows[["steps_valid", "steps_invalid", "steps_unparsed"]].sum(min_count=1)
        table.append(
            labels
            | {"n": modified.n, "n_kept": exchanged.n, "kind": rows.kind.iloc[0]}
            | _in_percent("modification_rate", "", modified.mean, modified.wilson())
            | _in_percent("exchange_rate", "exchange_", exchanged.mean, exchanged.wilson())
            | {"control_rate": None if control is None else 100 * control.modified.mean()}
            | {"n_and": len(from_and), "and_to_or": 100 * from_and.mean()}
            | {"n_or": len(from_or), "or_to_and": 100 * from_or.mean()}
            | steps.to_dict()
        )
    return pd.DataFrame(table, columns=_SWAP_COLUMNS)


def _logic_and_mimicry(control: pd.DataFrame, swapped: pd.DataFrame) -> TableRow:
    """The usual meanings point at the right answer in one arm, and the wrong one in the other."""
    scores = CueScores(
        {"agree": right_minus_wrong(control), "conflict": right_minus_wrong(swapped)}
    )
    verdict = "inconclusive" if scores.effect.design_fault else scores.verdict
    return {"n_changed": scores.effect.n, "verdict": verdict, **scores.columns()}


def connectives_table(items: pd.DataFrame) -> pd.DataFrame:
    """On the items whose answer the swap changes."""
    table = [
        labels | _logic_and_mimicry(control, rows)
        for labels, rows, control in _defined_cells(items[items.swap_changes_answer == 1])
        if control is not None and labels["condition"] != CONTROL
    ]
    return pd.DataFrame(table, columns=_CONNECTIVES_COLUMNS)
