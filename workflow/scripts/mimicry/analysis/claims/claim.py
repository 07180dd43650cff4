"""What a claim is made of: parts, each a difference or a rate that must lie in a band."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Literal, NamedTuple

from mimicry.analysis.stats.ranges import Interval
from mimicry.prompts.conditions import CONDITIONS
from mimicry.text.words import listed

if TYPE_CHECKING:  # The Snakefile reads the claims, and runs with no numerical library.
    from mimicry.analysis.stats.decisions import Verdict
    from mimicry.analysis.stats.grid import Grid

Size = Literal["all", "small", "large", "large minus small"]
Band = Callable[[float], Interval]  # From `claims.margin` to where the truth must lie, in points.


def between(low: float, high: float) -> Band:
    """Give a function that ignores its `margin` and returns the interval from `low` to `high`.

    The edges are in percentage points, and mark where a claim puts the true value.
    """
    return lambda margin: Interval(low, high)


# The usual bands, by the names that a user's own comparison gives as `expect`.
BANDS: dict[str, Band] = {
    "higher": between(0, inf),
    "lower": between(-inf, 0),
    "same": lambda margin: Interval(-margin, margin),
    "no_worse": lambda margin: Interval(-margin, inf),
}


def size_of(billions: float, line: float) -> str:
    """Give "small" for up to `line` billion parameters, "large" for more, and "" for NaN."""
    return "large" if billions > line else "small" if billions <= line else ""


class Side(NamedTuple):
    """The conditions, and the number of shots, whose scores are averaged on one side of a part."""

    conditions: tuple[str, ...]
    # None takes every number of shots, and "fewest" the lowest that all of the models ran.
    shots: int | Literal["fewest"] | None = None


@dataclass(frozen=True, kw_only=True)
class ClaimPart:
    """One statistical test behind a claim, together with the words that describe it."""

    id: str  # Unique among all parts. It is `part_id` in claim_parts.csv.
    name: str  # What is measured, in the config's terms. It is `part` in claim_parts.csv.
    label: str  # A few words for the summary figure.
    effect: str  # A clause that reports the result, with places for {amount} and {measure}.
    band: Band
    side: Side
    minus: Side | None = None  # With nothing to subtract, the part is about a rate.
    size: Size = "all"
    minus_models: tuple[str, ...] = ()  # Their effect is subtracted from that of the other models.
    score: str = "correct"  # "correct" stands for the accuracy that `claims.measure` names.
    screen: str = ""  # What a model must be in order to count: a key of `screens()`.
    suffices: bool = True  # Whether it can support its claim while the other parts are untested.
    halves: tuple[str, ...] = ()  # Conditions whose effects are reported beside it, untested.
    instead: ClaimPart | None = None  # Judged in its place on a task where it is `confounded`.
    confounded: Callable[[Grid], bool] = lambda grid: False

    @classmethod
    def of_conditions(
        cls,
        conditions: tuple[str, ...],
        minus: str,
        shots: int | None,
        band: Band,
        score: str = "correct",
    ) -> ClaimPart:
        """Give a test, outside any claim, of whether a difference of conditions lies in `band`.

        The difference is the mean of `conditions` minus the condition `minus`, in the column
        `score`. They are taken at `shots`, or averaged over all numbers of shots if that is None.
        Zero-shot conditions are always taken at 0.
        """
        side, other = (
            Side(names, 0 if all(CONDITIONS[name].zero_shot for name in names) else shots)
            for names in (conditions, (minus,))
        )
        name = f"{' and '.join(conditions)} minus {minus}"
        first = listed(f"`{condition}`" for condition in conditions)
        return cls(
            id=name,
            name=name,
            label=f"{'the mean of ' if conditions[1:] else ''}{first} minus `{minus}`",
            effect="it changed {measure} by {amount}",
            band=band,
            side=side,
            minus=other,
            score=score,
        )

    @property
    def sizes(self) -> tuple[str, ...]:
        """The size class of each pool of models: ("all",), ("small",), ("large",) or both sizes.

        Both come as ("large", "small"), and the second pool is then subtracted from the first.
        """
        return ("large", "small") if self.size == "large minus small" else (self.size,)

    @property
    def is_difference(self) -> bool:
        """Whether the part's estimate is a difference in points, as opposed to a rate."""
        return bool(self.minus) or self.score == "valid"

    def on(self, grid: Grid) -> ClaimPart:
        """Give the `ClaimPart` to test on the task whose scores are in `grid`.

        That is this one, unless it is `confounded` on that task and has a stand-in in `instead`.
        """
        return self.instead if self.instead and self.confounded(grid) else self


class Claim(NamedTuple):
    """A statement from the paper, and the parts that would together bear it out."""

    statement: str
    parts: Sequence[ClaimPart]
    by_size: Mapping[str, str] = {}  # Its statement when only "small" or "large" models tested it.
    planned: bool = True  # Whether the power analysis has assumed scores for its conditions.
    # The same claim with only the premises replaced, where the paper replaces the whole text and
    # so the options too. It has a part for each of this claim's, and a verdict of its own.
    controlled: Claim | None = None

    @property
    def contrasts(self) -> dict[bool, Claim]:
        """The claim itself under the key False, and any controlled form of it under True."""
        return {False: self} | ({True: self.controlled} if self.controlled else {})

    def verdict(self, of_parts: Sequence[Verdict]) -> Verdict:
        """Give the claim's verdict from those of its parts, which `of_parts` lists in order.

        It is "contradicted" if any part is, and otherwise "inconclusive" if any part is. It is
        "untested" if all parts are. Otherwise it is "supported", unless none of the supported parts
        `suffices` on its own, which makes it "inconclusive".
        """
        for verdict in ("contradicted", "inconclusive"):
            if verdict in of_parts:
                return verdict
        supported = [p for p, v in zip(self.parts, of_parts, strict=True) if v == "supported"]
        if not supported:
            return "untested"
        return "supported" if any(part.suffices for part in supported) else "inconclusive"
