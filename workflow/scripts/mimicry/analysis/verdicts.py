"""claims.csv and claim_parts.csv: a verdict on each claim, by the rule in docs/statistics.md."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import nan

import pandas as pd

from mimicry.analysis.accuracy import MANY_TRUNCATED
from mimicry.analysis.claims import CLAIMS, Part
from mimicry.analysis.evidence import (
    Evidence,
    UntestedError,
    beating_chance,
    gather,
    with_validity,
)
from mimicry.analysis.frames import Row
from mimicry.analysis.intervals import ALPHA, Interval, Sample
from mimicry.kinds import KINDS
from mimicry.settings import ClaimSettings

_PAPER_SMALL_UP_TO, _PAPER_SMALLEST = 14, 7
_ENOUGH_DRAWS = 5
_PRECEDENCE = ("untested", "contradicted", "inconclusive", "supported")
_NUMBERS = ("estimate", "low", "high", "paper")


def _judge(sample: Sample, part: Part, band: Interval, alpha: float) -> tuple[str, Interval]:
    if part.minus is None:
        interval = sample.share_interval(alpha).scaled(100)
        exact = sample.share_interval(alpha, method="beta").scaled(100)
        supported = interval.inside(band) and exact.inside(band)
        contradicted = interval.apart_from(band) and exact.apart_from(band)
    else:
        interval = sample.interval(alpha, 2 if "minus" in part.size else 1).scaled(100)
        differs = sample.exact_p() < alpha
        supported = interval.inside(band) and (differs or band.low < 0 < band.high)
        contradicted = interval.apart_from(band) and differs
    return (
        "supported" if supported else "contradicted" if contradicted else "inconclusive",
        interval,
    )


def _caveats(evidence: Evidence, part: Part) -> Iterator[str]:
    if part.column == "modified" and evidence.control_rate > 0:
        yield f"With nothing swapped, the rate is already {evidence.control_rate:.1%}."
    if (draws := evidence.sample.draws) < _ENOUGH_DRAWS:
        yield f"Rests on {draws} draw{'s' * (draws > 1)} of demonstrations, fewer than five."
    if evidence.rows.billions.min() < _PAPER_SMALLEST:
        yield "Rests on models under the paper's 7B."
    truncated = evidence.rows.groupby(["model", "condition", "shots"]).truncated.mean()
    if truncated.max() > MANY_TRUNCATED:
        yield "Over a fifth of a model's replies under one condition ran out of tokens."


def paper_difference(published: pd.DataFrame, kind: str, part: Part) -> float:
    """The same comparison in the paper's Table 2."""
    table = published[published.task == KINDS[kind].paper_task]
    table = table.assign(correct=table.accuracy, seed=0, group="", item="")
    if part.column == "correct":
        with suppress(UntestedError):
            return gather(table, part, _PAPER_SMALL_UP_TO, set(table.model)).sample.mean
    return nan


def _parts(items: pd.DataFrame, published: pd.DataFrame, settings: ClaimSettings) -> list[Row]:
    rows: list[Row] = []
    tested: list[tuple[Row, Part, Evidence]] = []
    for task, of_task in with_validity(items).groupby("task", sort=False):
        eligible = beating_chance(of_task, settings.margin)
        for number, claim in CLAIMS.items():
            for part in claim.parts:
                row: Row = {"claim": number, "task": task, "part": part.label, "size": part.size}
                row |= {"verdict": "untested", "caveats": [], **dict.fromkeys(_NUMBERS, nan)}
                row["paper"] = paper_difference(published, of_task.kind.iloc[0], part)
                rows.append(row)
                try:
                    tested.append(
                        (row, part, gather(of_task, part, settings.small_up_to, eligible))
                    )
                except UntestedError as why:
                    row["evidence"] = f"{part.label} ({part.size} models): {why}."

    for row, part, evidence in tested:
        sample, band, alpha = evidence.sample, part.band(settings.margin), ALPHA / len(tested)
        verdict, (low, high) = _judge(sample, part, band, alpha)
        unit = " points" if part.minus else "%"
        row |= {
            "verdict": verdict,
            "estimate": 100 * sample.mean,
            "low": low,
            "high": high,
            "claimed_low": band.low,
            "claimed_high": band.high,
            "n": sample.n,
            "draws": sample.draws,
            "detectable": 100 * sample.detectable(alpha) if part.minus else nan,
            "seed_sd": 100 * sample.seed_sd(),
            "models": " ".join(evidence.rows.model.unique()),
            "conditions": " ".join(evidence.rows.condition.unique()),
            "caveats": list(_caveats(evidence, part)),
            "evidence": f"{part.label} ({part.size} models): {100 * sample.mean:.1f}{unit} "
            f"[{low:.1f}, {high:.1f}], {verdict}.",
        }
    return rows


def verdict_tables(
    items: pd.DataFrame, published: pd.DataFrame, settings: ClaimSettings, notes: Mapping[str, str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The claims, and their parts. A claim's numbers are its first part's."""
    parts = pd.DataFrame(_parts(items, published, settings))
    claims = [
        {
            "claim": number,
            "task": task,
            "verdict": min(rows.verdict, key=_PRECEDENCE.index),
            "statement": CLAIMS[number].statement,
            **rows.iloc[0][list(_NUMBERS)],
            "evidence": " ".join(rows.evidence),
            "caveats": " ".join(dict.fromkeys([*rows.caveats.sum(), notes.get(task, "")])).strip(),
        }
        for (task, number), rows in parts.groupby(["task", "claim"], sort=False)
    ]
    return pd.DataFrame(claims), parts.assign(caveats=parts.caveats.map(" ".join))
