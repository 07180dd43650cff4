"""Claim 12: are chains that exchange their connective less valid than like ones that keep it?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mimicry.analysis.claims.contrasts import UntestedError
from mimicry.analysis.stats.grid import Grid
from mimicry.analysis.stats.intervals import Estimate, Units

FEWEST_CHAINS = 20  # Of each sort.


def validity_difference(grid: Grid, columns: Sequence[int]) -> Estimate:
    """Estimate the valid share of chains that exchanged AND and OR, minus that of the others.

    A chain is a reply's reasoning, and `columns` are the indices of the grid's columns to use. This
    is Mantel and Haenszel's risk difference. A stratum holds the chains of one column and
    connective whose answers are all right or all wrong, and counts only if it has chains of both
    sorts. Raises `UntestedError` if those strata hold under 20 chains of either sort.
    """
    unit, place = np.nonzero(~np.isnan(grid["valid"][:, columns] + grid["exchanged"][:, columns]))
    names = ("valid", "exchanged", "joins_by_or", "correct")
    chains = pd.DataFrame({name: grid[name][:, columns][unit, place] for name in names})
    strata = chains.assign(place=place).groupby(["place", "joins_by_or", "correct"], dropna=False)
    share, usual = (strata[name].transform("mean") for name in ("exchanged", "valid"))
    mixed = ((share > 0) & (share < 1)).to_numpy()
    fewest = int(min(chains.exchanged[mixed].sum(), (1 - chains.exchanged[mixed]).sum()))
    if fewest < FEWEST_CHAINS:
        raise UntestedError("few_chains", needed=FEWEST_CHAINS, found=fewest)
    weight = (share * (1 - share)).sum()
    terms = ((chains.exchanged - share) * (chains.valid - usual) / weight).to_numpy()[mixed]
    difference = Estimate.of(
        len(terms) * terms, Units(*(codes[unit[mixed]] for codes in grid.units))
    )
    # A few chains that happen to be alike would look precise, so allow for their stratum's spread.
    unrelated = (share * (1 - share) * usual * (1 - usual)).sum() / weight**2
    return replace(difference, variance=max(difference.variance, unrelated))
