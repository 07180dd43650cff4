"""Choose the models and cells that bear on one part of a claim, or say why there are none."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mimicry.analysis.claims.claim import ClaimPart, Side, size_of
from mimicry.analysis.stats.grid import MEASURES, Grid, row_means
from mimicry.analysis.stats.intervals import Estimate, Floats, Rate, Units
from mimicry.prompts.conditions import CONDITIONS
from mimicry.settings import ClaimSettings


class UntestedError(Exception):
    """The study cannot test a part. `code` names the reason under `untested` in claims.yaml."""

    def __init__(self, code: str, **facts: Any):
        self.code, self.facts = code, facts


def by_reason(reasons: Mapping[str, str]) -> dict[str, list[str]]:
    """Turn each model's reason for being left out into each reason's list of models."""
    return {why: [m for m in reasons if reasons[m] == why] for why in reasons.values()}


class Term(NamedTuple):
    """The columns of a grid that one model adds to a contrast, and those that it subtracts."""

    plus: list[int]
    minus: list[int]


def _pool(table: Floats) -> Floats:
    """Average a table of units by models over its models, with equal weight for each model.

    It gives two rows with a value for each unit, which differ only where the models have different
    items. The first then has the spread that the mean's variance needs. The second is for the sign
    test, and is 0 wherever no model moved.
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
    """The weighted sum of cells that estimates one part of a claim, over a pool of models."""

    score: str
    pools: Sequence[Mapping[str, Term]]  # A second pool is subtracted from the first.
    left_out: Mapping[str, str]  # Models that ran the cells and do not count, with the reason.

    @property
    def models(self) -> list[str]:
        """The models that count, in all of the pools."""
        return [model for pool in self.pools for model in pool]

    @property
    def weights(self) -> dict[int, float]:
        """The signed weight in the contrast of each column that it uses, by the column's index."""
        return {
            index: pool_sign * sign / len(pool) / len(side)
            for pool_sign, pool in zip((1, -1), self.pools, strict=False)
            for term in pool.values()
            for sign, side in zip((1, -1), term, strict=True)
            for index in side
        }

    def values(self, scores: Floats) -> tuple[Floats, Floats, float]:
        """Give the contrast's value for each unit, and two things that its estimate needs.

        Those are each unit's value for the sign test, and the greatest number of independent trials
        that the sample can be worth.
        """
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

    def estimate(self, scores: Floats, units: Units) -> Estimate:
        """Estimate the contrast from a task's matrix of scores, as a difference or as a rate."""
        values, moves, most_trials = self.values(scores)
        kind = Estimate if any(term.minus for term in self.pools[0].values()) else Rate
        return kind.of(values, units, limit=len(self.pools), most_trials=most_trials, moves=moves)


def _columns(grid: Grid, side: Side | None, models: Collection[str]) -> dict[str, list[int]]:
    """Give each model's column indices for one side of a part, at the shots that the
    side asks for.
    """
    found: dict[str, dict[int, int]] = {}
    for index, (model, shots, condition) in enumerate(grid.columns):
        if side and condition in side.conditions and model in models:
            found.setdefault(model, {})[index] = shots
    wanted = side.shots if side else None
    if wanted == "fewest" and found:
        if not (common := set.intersection(*(set(own.values()) for own in found.values()))):
            raise UntestedError("no_common_shots")
        wanted = min(common)
    return {
        model: [index for index, shots in own.items() if wanted in (None, shots)]
        for model, own in found.items()
    }


def _not_run(grid: Grid, part: ClaimPart, line: float) -> UntestedError:
    """Give the reason for a part whose conditions did not run, with what would have to run."""
    sides = list(filter(None, (part.side, part.minus)))
    names = list(dict.fromkeys(name for side in sides for name in side.conditions))
    kinds = [k for k in CONDITIONS[names[0]].kinds if all(k in CONDITIONS[n].kinds for n in names)]
    return UntestedError(
        "not_run" if grid.kind in kinds else "other_kind",
        conditions=names,
        shots=sorted({side.shots for side in sides if isinstance(side.shots, int)} - {0}),
        sizes=part.sizes,
        line=line,
        kind=grid.kind,
        kinds=kinds,
    )


def _terms(grid: Grid, part: ClaimPart, models: Collection[str]) -> Iterator[tuple[str, Term]]:
    """Give each model that ran both sides of a part, with its columns on each side."""
    plus, minus = (_columns(grid, side, models) for side in (part.side, part.minus))
    for model, columns in plus.items():
        if columns and (minus.get(model) or not part.minus):
            yield model, Term(columns, minus.get(model, []))


def contrast(
    grid: Grid, part: ClaimPart, settings: ClaimSettings, unfit: Mapping[str, str] = {}
) -> Contrast:
    """Choose the models and columns that test a part, or raise `UntestedError` if there are none.

    `unfit` holds the models that a screen left out, each with the code of its reason.
    """
    line = settings.small_up_to
    if part.score == "exchanged" and grid.kind == "connectives":
        raise UntestedError("scored_by_meaning")
    score = MEASURES[settings.measure] if part.score == "correct" else part.score
    if not (terms := dict(_terms(grid, part, settings.models or grid.billions))):
        raise _not_run(grid, part, line)
    measured, pools = grid.measured(score), []
    left_out: dict[str, str] = {}
    for size in part.sizes:
        if not (ran := [m for m in terms if size in ("all", size_of(grid.billions[m], line))]):
            raise UntestedError("no_such_size", size=size, line=line)
        scored = [m for m in ran if all(any(measured[i] for i in s) for s in terms[m] if s)]
        left_out |= {model: "unscored" for model in ran if model not in scored}
        left_out |= {model: unfit[model] for model in scored if model in unfit}
        if not (pool := {model: terms[model] for model in ran if model not in left_out}):
            reasons = by_reason({model: left_out[model] for model in ran})
            raise UntestedError("all_left_out", reasons=reasons, score=score, size=size, line=line)
        pools.append(pool)
    return Contrast(score, pools, left_out)
