"""Invent studies whose truth is known. A truth is a grid of one row, with each cell's rates."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from mimicry.analysis.stats.grid import Column, Grid
from mimicry.analysis.stats.intervals import Floats, Units
from mimicry.power.design import Design
from mimicry.power.noise import Noise
from mimicry.prompts.conditions import CONDITIONS, CONTROL

FAILING = ("text_in", "chain_out", "pattern_random", "swap_prompt")
FAILING_SHARE = 0.1

Rates = Mapping[str, float | tuple[float, float]]  # By condition; a pair is small and large.


class Scenario(NamedTuple):
    """The noise of a simulated study, and how badly its occasional failed draws do."""

    noise: Noise = Noise()
    # How far a failed draw falls, in standard deviations. It fails for every model at once.
    drop: float = 0.0


SCENARIOS = {
    "as fitted": Scenario(),
    "noisy draws": Scenario(Noise(draw_by_condition=0.22)),
    "some draws fail": Scenario(drop=1.5),
    "only failing draws": Scenario(Noise(draw_by_condition=0), 1.5),
}


def design(draws: int, items: int, pool: int | None = None, group: int = 1) -> Design:
    """Give a design of so many draws and items, from a `pool` in groups, or else of generated
    items.
    """
    return Design(draws, items, np.arange(pool or draws * items) // group, generated=not pool)


def truth(billions: Mapping[str, float], shots: tuple[int, ...] = (4,), **scores: Rates) -> Grid:
    """Give a grid of one row with each cell's true rates, from each score's rates by condition.

    A condition such as `raw@8` has a rate of its own at that number of shots.
    """
    names = dict.fromkeys(name.split("@")[0] for rates in scores.values() for name in rates)
    cells = product(billions, shots, names)
    columns = list(dict.fromkeys(Column(m, CONDITIONS[c].shots(n), c) for m, n, c in cells))

    def rate(rates: Rates, column: Column) -> float:
        found = rates.get(f"{column.condition}@{column.shots}", rates.get(column.condition, np.nan))
        return found[billions[column.model] > 14] if isinstance(found, tuple) else found

    rows = {name: np.array([[rate(rates, c) for c in columns]]) for name, rates in scores.items()}
    return Grid("t", "entailment", 0.25, billions, columns, Units.of(*np.zeros((3, 1))), rows)


class _Score:
    """A sampler of one score's outcomes, in the cells that have that score."""

    def __init__(self, planted: Grid, name: str, scenario: Scenario):
        self._width, self._kept = len(planted.columns), np.flatnonzero(planted.measured(name))
        columns = [planted.columns[index] for index in self._kept.tolist()]
        self._factors = [
            vectors * np.sqrt(values.clip(0))
            for values, vectors in map(np.linalg.eigh, scenario.noise.effects(columns))
        ]
        self._drops = scenario.drop * np.array(
            [[c.condition == f for c in columns] for f in FAILING]
        )
        # Each threshold gives the planted rate over all draws, the failed ones too.
        z = np.linspace(-9, 11, 4001)
        self._thresholds = [
            np.interp(rate, (1 - FAILING_SHARE) * ndtr(z) + FAILING_SHARE * ndtr(z - drop), z)
            for rate, drop in zip(planted[name][0, self._kept], self._drops.sum(0), strict=True)
        ]

    def sample(self, units: Units, random: np.random.Generator) -> Floats:
        """Give a random matrix of outcomes, 0 or 1, for some units. Cells without the score hold
        NaN.
        """
        n = len(units.draw)
        failed = random.random((units.draw.max() + 1, len(FAILING))) < FAILING_SHARE
        latent = (failed @ self._drops)[units.draw]
        for codes, factor in zip((*units[:3], np.arange(n)), self._factors, strict=True):
            latent += (random.standard_normal((codes.max() + 1, len(factor))) @ factor.T)[codes]
        scores = np.full((n, self._width), np.nan, order="F")
        scores[:, self._kept] = latent < self._thresholds
        return scores


def studies(
    planted: Grid,
    sampling: Design,
    count: int,
    scenario: Scenario = SCENARIOS["as fitted"],
    seed: int = 0,
) -> Iterator[Grid]:
    """Give `count` random studies of one design, whose true rates are those of `planted`."""
    random = np.random.default_rng(seed)
    scores = {n: _Score(planted, n, scenario) for n in planted.scores if any(planted.measured(n))}
    for _ in range(count):
        units = sampling.units(sampling.deal(random))
        sampled = {name: score.sample(units, random) for name, score in scores.items()}
        yield replace(planted, units=units, scores=sampled)


def as_items(study: Grid) -> pd.DataFrame:
    """Give a simulated study's rows as items.parquet would hold them, with no reply cut off."""
    units = {"seed": study.units.draw, "group": study.units.group, "item": study.units.item}
    scores = ("correct", "format_kept", "markers_copied", "exchanged", "valid", "correct_committed")
    rows = pd.concat(
        [
            pd.DataFrame(
                units | column._asdict() | {name: study[name][:, index] for name in scores}
            )
            for index, column in enumerate(study.columns)
        ],
        ignore_index=True,
    )
    unmeasured = (
        *("overlap", "position", "swap_changes_answer", "reference_logprob", "option_margin"),
        *("forced_choice", "prompt_tokens", "reply_tokens", "connective", "steps_unparsed"),
        *("best_shallow", "note", "dtype", "cue"),
    )
    # A simulated model keeps every connective under the control.
    modified = rows.exchanged.mask(rows.condition == CONTROL, 0)
    return rows.drop(columns=["valid", "exchanged"]).assign(
        modified=modified,
        connective_kept=1 - modified,
        names_option=study.names_option,
        format_described=study.format_described,
        task=study.task,
        kind=study.kind,
        family="Simulated",
        scorer="simulated",
        billions=rows.model.map(study.billions),
        chance=study.chance,
        answer=rows.correct.astype(str),
        steps_valid=rows.valid,
        steps_invalid=1 - rows.valid,
        **dict.fromkeys(("truncated", "unanswered", "undecided", "looped"), 0.0),
        **dict.fromkeys(unmeasured, np.nan),
    )
