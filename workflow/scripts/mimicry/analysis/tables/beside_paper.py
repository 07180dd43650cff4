"""beside_paper.csv: each model's effects, next to those of the paper's model of nearest size."""

from collections.abc import Iterator, Mapping, Sequence
from math import isnan, nan

import pandas as pd

from mimicry.analysis.claims.claim import BANDS, ClaimPart, size_of
from mimicry.analysis.claims.evidence import Evidence, gather
from mimicry.analysis.claims.parts import joined
from mimicry.analysis.claims.published import nearest_models, paper_difference, published_grid
from mimicry.analysis.claims.screens import Screen, screens
from mimicry.analysis.frames import CELL, TableRow
from mimicry.analysis.stats.grid import Column, Grid
from mimicry.settings import ClaimSettings
from mimicry.wording import say

_COLUMNS = [
    *CELL, "billions", "measure", "difference", "low", "high", "paper_difference", "paper_model",
    "paper_billions", "paper_task", "data", "paper_suspect", "n", "draws", "least", "most",
    "uncertain", "too_weak", "design_fault", "model_caveats", "caveats", "basis", "note",
    "paper_nearest", "confounded",
]  # fmt: skip
# The paper scored what its models wrote, and never made them choose.
_MEASURE = "accuracy"
# How a source's items stand to the paper's. Those of any other source are "other".
_DATA = {"entailment_bank": "same", "folio": "same", "logicot": "same", "lsat_lr": "stand-in"}
_FAR = 2  # Beyond this ratio, two sizes are said to be far apart.


def _ours(evidence: Evidence, margin: float) -> TableRow:
    """Give a dict of one effect and its plain 95% interval, in percentage points.

    `least` and `most` are what the effect could have been, had no reply been truncated or missing.
    It is `uncertain` if either is over `margin` points from the estimate.
    """
    estimate = evidence.estimate
    possible = [100 * each.mean for each in evidence.possible_estimates()]
    return {
        "difference": 100 * estimate.mean,
        **estimate.interval().scaled(100)._asdict(),
        "n": estimate.n,
        "draws": estimate.draws,
        "least": min(possible),
        "most": max(possible),
        "uncertain": any(round(abs(each - 100 * estimate.mean), 6) > margin for each in possible),
        "design_fault": estimate.design_fault,
    }


def _counterparts(paper: Grid, billions: float, line: float) -> dict[str, bool]:
    """Map each of the paper's models that stands beside one of `billions` to whether it is nearest.

    The nearest in size always stands there. If it is across the study's `line` between small and
    large, so does the nearest on this side of it, as the paper's effects change sharply with size.
    """
    nearest = nearest_models(paper, billions)
    same_side = nearest_models(paper, billions, size_of(billions, line), line)
    return {model: model in nearest for model in [*nearest, *same_side]}


def _papers(
    paper: Grid, part: ClaimPart, cell: Column, models: Mapping[str, bool]
) -> Iterator[TableRow]:
    """Yield a dict of the paper's effect for each of `models`, which `_counterparts` gives.

    `part` is the effect, and `cell` has its shots and condition. The effect is NaN at shots that
    the paper did not run. Empty `models` give one dict, with no model and no effect.
    """
    suspects = {c for c, flag in zip(paper.columns, paper["suspect"][0], strict=True) if flag}
    for model in models or [""]:
        yield {
            "paper_model": model,
            "paper_nearest": models.get(model, False),
            "paper_billions": paper.billions.get(model, nan),
            "paper_difference": paper_difference(paper.kind, part, model) if model else nan,
            "paper_suspect": cell._replace(model=model) in suspects,
        }


def _caveats(row: TableRow, weak: str, sizes: Sequence[float]) -> dict[str, str]:
    """Give a dict of the sentences that limit one row's comparison.

    `model_caveats` hold for all of the model's rows on the task, and `caveats` for this effect.
    `weak` is the code of the reason why the model is too weak to show an effect, or else "".
    `sizes` are the distinct sizes of the paper's models that stand beside it, the nearest first.
    """
    far = [size for size in sizes if not 1 / _FAR <= size / row["billions"] <= _FAR]
    facts = row | {"weak": weak, "sizes": sizes, "far": far}
    columns = {
        "model_caveats": {
            "no_size": not row["paper_model"],
            "across": len(sizes) > 1,
            "far_apart": far,
            "weak": weak,
            "design": row["design_fault"],
        },
        "caveats": {
            "other_shots": row["paper_model"] and isnan(row["paper_difference"]),
            "suspect": row["paper_suspect"],
            "uncertain": row["uncertain"],
            "confounded": row["confounded"],
        },
    }
    return {
        column: joined(say(f"beside.caveats.{key}", **facts) for key in keys if keys[key])
        for column, keys in columns.items()
    }


def _rows(grid: Grid, paper: Grid, settings: ClaimSettings) -> Iterator[TableRow]:
    """Yield a dict for each effect on one task whose condition is in the paper's block for it."""
    conditions = {column.condition for column in paper.columns}
    settings = settings.model_copy(update={"measure": _MEASURE, "models": None})
    weak = screens(grid, settings)["above_chance"].unfit
    for model, billions in grid.billions.items():
        alone = settings.model_copy(update={"models": (model,)})
        beside = _counterparts(paper, billions, settings.small_up_to)
        sizes = list(dict.fromkeys(paper.billions[name] for name in beside))
        for other, raw in grid.beside_raw(model):
            cell = grid.columns[other]._replace(shots=grid.columns[raw].shots)
            if cell.condition not in conditions:
                continue
            part = ClaimPart.of_conditions((cell.condition,), "raw", cell.shots, BANDS["lower"])
            evidence = gather(grid, part, alone, Screen())
            if isinstance(evidence, Evidence):
                ours = cell._asdict() | {"billions": billions} | _ours(evidence, settings.margin)
                ours["too_weak"] = model in weak
                ours["confounded"] = grid.names_option and cell.condition in ("text_in", "text_out")
                for row in (ours | theirs for theirs in _papers(paper, part, cell, beside)):
                    yield row | _caveats(row, weak.get(model, ""), sizes)


def beside_paper_table(
    grids: Sequence[Grid],
    settings: ClaimSettings,
    sources: Mapping[str, str],
    notes: Mapping[str, str],
) -> pd.DataFrame:
    """Give beside_paper.csv: each condition minus `raw`, in our models and in the paper's.

    There is a row for each task, model, number of shots and condition of the paper's Table 2, and
    for each of the paper's models that `_counterparts` chooses. A task is set beside the paper's
    task of its kind, and has no rows if there is none. `sources` and `notes` map a task's name to
    the name of its source, and to a caveat on its numbers.
    """
    rows = []
    for grid in grids:
        if paper := published_grid(grid.kind):
            data = _DATA.get(sources.get(grid.task, ""), "other")
            about = {"task": grid.task, "measure": _MEASURE, "paper_task": paper.task, "data": data}
            said = (say(f"beside.{key}", **about) for key in ("data", "prompts"))
            about = about | {"basis": joined(said), "note": notes.get(grid.task, "")}
            rows += [about | row for row in _rows(grid, paper, settings)]
    return pd.DataFrame(rows, columns=_COLUMNS)
