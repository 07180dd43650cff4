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
    """Invert a dict of why each model was left out, to give each reason's list of models."""
    return {why: [m for m in reasons if reasons[m] == why] for why in reasons.values()}


class Term(NamedTuple):
    """The columns of a grid that one model adds to a contrast, and those that it subtracts."""

    plus: list[int]
    minus: list[int]


def _pool(table: Floats) -> Floats:
    """Average a matrix of observations by models over its models, with equal weight for each.

    The result has two rows, each with a value for every observation, or NaN where no model has one.
    If all models have the same observations, both rows are the plain mean. Otherwise the first
    averages to the mean of the models' means, and has the spread that its variance needs. The
    second is for the sign test, and is 0 wherever every model's value is.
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
        """The names of the models that count, in all of the pools."""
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
        """Give two arrays with a value for each row of `scores`, and a cap on the sample size.

        `scores` is a task's matrix, with a row for each item in each draw. The first array holds
        the contrast, such as one condition minus another, averaged over the models. The second
        holds the values for the sign test, which differ only if the models have different items.
        The cap is the greatest number of independent trials that the sample can be worth.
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
        """Estimate the contrast from a task's matrix of scores.

        `units` gives each row's clusters. The result is an `Estimate` of a difference, or a `Rate`
        if no condition is subtracted. It is on the scale of the scores, not in percent.
        """
        values, moves, most_trials = self.values(scores)
        kind = Estimate if any(term.minus for term in self.pools[0].values()) else Rate
        return kind.of(values, units, limit=len(self.pools), most_trials=most_trials, moves=moves)


def _columns(grid: Grid, side: Side | None, models: Collection[str]) -> dict[str, list[int]]:
    """Map each of `models` that ran a side's conditions to its column indices at the side's shots.

    A side is one half of a comparison, and None gives an empty dict. A model's list is empty if it
    ran only other numbers of shots. Raises `UntestedError` if the side asks for the fewest shots
    that the models have in common, and they have none.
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
    """Return, without raising it, the `UntestedError` for a test whose conditions did not run.

    Its code is "other_kind" if they do not apply to this kind of task, and otherwise "not_run". Its
    facts say what would have to run. A model is small up to `line` billion parameters.
    """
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
    """Yield the name of each of `models` that ran a test's conditions, with a `Term`.

    The term holds the indices of the model's columns to add and to subtract. A test of a rate has
    none to subtract.
    """
    plus, minus = (_columns(grid, side, models) for side in (part.side, part.minus))
    for model, columns in plus.items():
        if columns and (minus.get(model) or not part.minus):
            yield model, Term(columns, minus.get(model, []))


def _groups(
    grid: Grid, part: ClaimPart, models: Collection[str], line: float
) -> Iterator[tuple[str, list[str]]]:
    """Yield the size class and the members of each pool of `models` that a test needs.

    There is one pool, or two if the test subtracts small models or its `minus_models`. A model is
    small up to `line` billion parameters. Raises `UntestedError` if a pool would be empty.
    """
    if part.minus_models:
        for subtracted in (False, True):
            if not (members := [m for m in models if (m in part.minus_models) == subtracted]):
                raise UntestedError("no_such_model", key="minus_models" if subtracted else "models")
            yield "all", members
        return
    for size in part.sizes:
        if not (members := [m for m in models if size in ("all", size_of(grid.billions[m], line))]):
            raise UntestedError("no_such_size", size=size, line=line)
        yield size, members


def contrast(
    grid: Grid, part: ClaimPart, settings: ClaimSettings, unfit: Mapping[str, str] = {}
) -> Contrast:
    """Give the `Contrast` for one test of a claim: which models count, and their columns.

    Models that lack the score are left out, as are those in `unfit`, which maps a model's name to
    the code of its reason. Raises `UntestedError` if the conditions did not run, if the models
    share no number of shots where they must, if no model of a needed pool ran or remains, or if the
    test is of exchange rates on a `connectives` task.
    """
    line = settings.small_up_to
    if part.score == "exchanged" and grid.kind == "connectives":
        raise UntestedError("scored_by_meaning")
    score = MEASURES[settings.measure] if part.score == "correct" else part.score
    if not (terms := dict(_terms(grid, part, settings.models or grid.billions))):
        raise _not_run(grid, part, line)
    measured, pools = grid.measured(score), []
    left_out: dict[str, str] = {}
    for size, ran in _groups(grid, part, terms, line):
        scored = [m for m in ran if all(any(measured[i] for i in s) for s in terms[m] if s)]
        left_out |= {model: "unscored" for model in ran if model not in scored}
        left_out |= {model: unfit[model] for model in scored if model in unfit}
        if not (pool := {model: terms[model] for model in ran if model not in left_out}):
            reasons = by_reason({model: left_out[model] for model in ran})
            raise UntestedError("all_left_out", reasons=reasons, score=score, size=size, line=line)
        pools.append(pool)
    return Contrast(score, pools, left_out)
