"""Choose the models and cells that bear on one part of a claim, or say why there are none."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mimicry.analysis.claims.paper import ClaimPart, Side, size_of
from mimicry.analysis.claims.screens import REMEDIES
from mimicry.analysis.stats.grid import MEASURES, Grid, row_means
from mimicry.analysis.stats.intervals import Floats
from mimicry.prompts.conditions import CONDITIONS, CONTROL
from mimicry.settings import ClaimSettings

# For replies that ran and lack a score: why, and what would give it.
_UNSCORED = {
    "correct_committed": (
        "no committed answer was recorded",
        "Set `committed: true` on a local model or `follow_up: true` on a served one. A task with "
        "no options or no answer line has no committed answer: judge it by `accuracy`.",
    ),
    "valid": ("no chain could be checked", "Run a generated task."),
    "exchanged": (
        f"no item's connective was kept under `{CONTROL}`",
        f"Run `{CONTROL}`, on items whose chain has only AND or only OR, such as generated ones.",
    ),
    "markers_copied": ("no item calls for a marker", "Run a task whose answers have markers."),
}


class UntestedError(Exception):
    """The study cannot test this part."""

    def __init__(self, why: str, remedy: str):
        super().__init__(why)
        self.remedy = remedy


class Term(NamedTuple):
    """One model's columns on each side."""

    plus: list[int]
    minus: list[int]


def _pool(table: Floats) -> Floats:
    """Two rows with a value for each unit, whose means weigh every model equally.

    They differ where each model has its own items, as with those whose connective it kept. The
    first then has the spread that the mean's variance needs, and the second is 0 where none moved.
    """
    there = ~np.isnan(table)
    used = there.any(axis=1)
    if there[used].all():
        return np.array([table.mean(axis=1)] * 2)
    means, weights = np.nanmean(table, axis=0), used.sum() / there.sum(axis=0)
    influence, moves = np.nan_to_num([(table - means) * weights, table * weights]).mean(axis=2)
    return np.where(used, [means.mean() + influence, moves], np.nan)


@dataclass(frozen=True)
class Contrast:
    score: str
    pools: Sequence[Mapping[str, Term]]  # A second pool is subtracted from the first.
    left_out: Mapping[str, str]  # Models that ran the cells and do not count, with the reason.

    @property
    def models(self) -> list[str]:
        return [model for pool in self.pools for model in pool]

    @property
    def weights(self) -> dict[int, float]:
        """What each column adds to the mean."""
        return {
            index: pool_sign * sign / len(pool) / len(side)
            for pool_sign, pool in zip((1, -1), self.pools, strict=False)
            for term in pool.values()
            for sign, side in zip((1, -1), term, strict=True)
            for index in side
        }

    def values(self, scores: Floats) -> tuple[Floats, Floats, float]:
        """Each unit's value and move, and the most independent trials that they can be worth."""
        pooled = []
        for pool in self.pools:
            table = np.array(
                [
                    row_means(scores[:, plus]) - (row_means(scores[:, minus]) if minus else 0)
                    for plus, minus in pool.values()
                ]
            ).T
            pooled.append(_pool(table))
        # Under equal weights, a model with few values limits what the whole pool is worth.
        most_trials = len(pool) ** 2 / float((1 / (~np.isnan(table)).sum(axis=0)).sum())
        values, moves = pooled[0] - pooled[1] if pooled[1:] else pooled[0]
        return values, moves, most_trials


def _columns(grid: Grid, side: Side | None, models: Collection[str]) -> dict[str, list[int]]:
    """Each model's columns on one side. `fewest` is the fewest shots that they all ran."""
    found: dict[str, dict[int, int]] = {}
    for index, (model, shots, condition) in enumerate(grid.columns):
        if side and condition in side.conditions and model in models:
            found.setdefault(model, {})[index] = shots
    wanted = side.shots if side else None
    if wanted == "fewest" and found:
        if not (common := set.intersection(*(set(own.values()) for own in found.values()))):
            why = "the models have no number of shots in common"
            raise UntestedError(why, "Give the models one number of `shots` in common.")
        wanted = min(common)
    return {
        model: [index for index, shots in own.items() if wanted in (None, shots)]
        for model, own in found.items()
    }


def _a_model(size: str, line: float) -> str:
    sizes = {"small": f"a model of up to {line:g}B", "large": f"a model over {line:g}B"}
    return sizes.get(size, "a model")


def _not_run(grid: Grid, part: ClaimPart, line: float) -> UntestedError:
    sides = list(filter(None, (part.side, part.minus)))
    names = list(dict.fromkeys(name for side in sides for name in side.conditions))
    remedy = f"Run {' and '.join(f'`{name}`' for name in names)}"
    if shots := sorted({side.shots for side in sides if isinstance(side.shots, int)} - {0}):
        remedy += f" with `shots: {shots}`"
    if part.size != "all":
        remedy += f" on {' and '.join(_a_model(size, line) for size in part.sizes)}"
    kinds = [k for k in CONDITIONS[names[0]].kinds if all(k in CONDITIONS[n].kinds for n in names)]
    if grid.kind in kinds:
        return UntestedError("its conditions did not run on this task", f"{remedy}.")
    why = f"its conditions do not apply to {grid.kind} tasks"
    return UntestedError(why, f"{remedy}, in a task of kind {' or '.join(kinds)}.")


def _terms(grid: Grid, part: ClaimPart, models: Collection[str]) -> Iterator[tuple[str, Term]]:
    plus, minus = (_columns(grid, side, models) for side in (part.side, part.minus))
    for model, columns in plus.items():
        if columns and (minus.get(model) or not part.minus):
            yield model, Term(columns, minus.get(model, []))


def contrast(
    grid: Grid, part: ClaimPart, settings: ClaimSettings, unfit: Mapping[str, str] = {}
) -> Contrast:
    """`unfit` are the models too weak to count, each with the reason."""
    line, part = settings.small_up_to, part.on(grid)
    if part.score == "exchanged" and grid.kind == "connectives":
        why = "a reply may quote its rule's marker here, so this task is scored by meaning"
        raise UntestedError(why, "Run it on entailment. Here, read connectives.csv.")
    score = MEASURES[settings.measure] if part.score == "correct" else part.score
    if not (terms := dict(_terms(grid, part, settings.models or grid.billions))):
        raise _not_run(grid, part, line)
    measured, pools = grid.measured(score), []
    left_out: dict[str, str] = {}
    for size in part.sizes:
        ran = [m for m in terms if size in ("all", size_of(grid.billions[m], line))]
        if not ran:
            why = f"no {size} model ran it (the line is {line:g}B)"
            raise UntestedError(why, f"Run it on {_a_model(size, line)}.")
        scored = [m for m in ran if all(any(measured[i] for i in s) for s in terms[m] if s)]
        unscored, remedy = _UNSCORED.get(score, (f"no reply has `{score}`", "Score it again."))
        if not scored:
            raise UntestedError(unscored, remedy)
        left_out |= {model: unscored for model in ran if model not in scored}
        left_out |= {model: unfit[model] for model in scored if model in unfit}
        if not (pool := {model: terms[model] for model in scored if model not in unfit}):
            whose = {
                why: ", ".join(model for model in scored if unfit[model] == why)
                for why in (unfit[model] for model in scored)
            }
            usual = f"Run {_a_model(size, line)} that is clearly above chance on this task."
            raise UntestedError(
                "; ".join(f"{why} ({models})" for why, models in whose.items()),
                " ".join(
                    {REMEDIES.get(why, usual).format(models): 0 for why, models in whose.items()}
                ),
            )
        pools.append(pool)
    return Contrast(score, pools, left_out)
