"""Simulate studies whose truth is known, and write how often the statistics miss it."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.stats import norm

from mimicry.analysis.differences import differences_table
from mimicry.analysis.frames import write_csv
from mimicry.analysis.intervals import Sample
from mimicry.analysis.published import published_table
from mimicry.analysis.verdicts import verdict_tables
from mimicry.settings import ClaimSettings

OUTPUT = Path("results/bench")
DRAWS, DRAW_SD, NOISE_SD = 5, 0.15, 0.5
ABILITY, LOWERED = 0.6, 0.2
SIZES = (20, 100, 500)
WITH_SHOTS = ("raw", "text_in", "text_out", "chain_in", "chain_out", "pattern_random")
UNMEASURED = (
    *("steps_valid", "steps_invalid", "modified", "swap_changes_answer"),
    *("markers_copied", "format_kept", "reference_logprob", "option_margin"),
)

Floats = NDArray[np.float64]


def sample(values: ArrayLike, seeds: ArrayLike = 0, groups: ArrayLike | None = None) -> Sample:
    groups = np.arange(np.size(values)) if groups is None else groups
    rows = pd.DataFrame({"value": values, "seed": seeds, "group": groups})
    return Sample(rows.set_index(["seed", "group"]).value)


def outcomes(random: np.random.Generator, ability: float, ease: Floats, draw_sd: float) -> Floats:
    """A probit model in which each draw of demonstrations has an effect of its own."""
    draw = random.normal(0, draw_sd, (len(ease), 1))
    right = ability + ease + draw + random.normal(0, NOISE_SD, ease.shape) > 0
    return right.ravel().astype(float)


def coverage(items: int, recurring: bool, studies: int = 1000) -> dict[str, float]:
    """The percentage of 95% intervals that hold the truth."""
    random, covered = np.random.default_rng(items), []
    high, low = norm.cdf(np.array([ABILITY, LOWERED]) / np.sqrt(1 + DRAW_SD**2 + NOISE_SD**2))
    seeds = np.repeat(range(DRAWS), items)
    groups = np.tile(range(items), DRAWS) if recurring else None
    for _ in range(studies):
        ease = random.normal(size=(1 if recurring else DRAWS, items)) * np.ones((DRAWS, 1))
        raw, replaced = (outcomes(random, ability, ease, DRAW_SD) for ability in (ABILITY, LOWERED))
        difference = sample(replaced - raw, seeds, groups).interval()
        share = sample(raw, seeds, groups).share_interval()
        covered.append(
            (difference.low < low - high < difference.high, share.low < high < share.high)
        )
    return dict(zip(("difference", "share"), 100 * np.mean(covered, axis=0), strict=True))


def study(
    seed: int,
    items: int = 100,
    draws: int = DRAWS,
    draw_sd: float = DRAW_SD,
    models: Mapping[str, float] | None = None,
    **abilities: tuple[float, float],
) -> pd.DataFrame:
    """`abilities` maps a condition to the small and the large model's; the rest have `ABILITY`."""
    random = np.random.default_rng(seed)
    ease = random.normal(size=(draws, items))
    units = {"seed": np.repeat(range(draws), items), "group": range(draws * items), "item": 0}
    frames = []
    for large, (model, billions) in enumerate((models or {"small": 7, "large": 70}).items()):
        for shots, condition in [(0, "none"), *product((4, 8), WITH_SHOTS)]:
            ability = abilities[condition][large] if condition in abilities else ABILITY
            cell = {"model": model, "billions": billions, "shots": shots, "condition": condition}
            correct = outcomes(random, ability, ease, draw_sd)
            frames.append(pd.DataFrame(units | cell).assign(correct=correct))
    return pd.concat(frames, ignore_index=True).assign(
        task="t", kind="entailment", chance=0.25, truncated=0, **dict.fromkeys(UNMEASURED, np.nan)
    )


def false_findings(studies: int) -> dict[str, float]:
    """The percentage of studies with no effect that report any."""
    false = []
    for items in map(study, range(studies)):
        _, parts = verdict_tables(items, published_table(), ClaimSettings(), {})
        claims_effect = (parts.claimed_low == 0) | (parts.claimed_high == 0)
        wrong = (parts.verdict == "contradicted") | (claims_effect & (parts.verdict == "supported"))
        false.append((wrong.any(), differences_table(items).significant.any()))
    return dict(zip(("verdict", "difference"), 100 * np.mean(false, axis=0), strict=True))


def main() -> None:
    covered = [
        {"items": items, "recurring": recurring, **coverage(items, recurring)}
        for recurring, items in product((True, False), SIZES)
    ]
    false = [{"studies": 200, **false_findings(200)}]
    for name, rows in (("coverage", covered), ("false_findings", false)):
        write_csv(pd.DataFrame(rows), path := OUTPUT / f"{name}.csv")
        print(path.read_text())


if __name__ == "__main__":
    main()
