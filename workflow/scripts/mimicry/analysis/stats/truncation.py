"""The one rule for whether replies that ran out of tokens could explain a result.

Such a reply might have ended right or wrong, whatever it scored. So a result is judged again
under the most extreme ways in which those replies could have ended, and stands only if it comes
out the same every time.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicry.analysis.stats.intervals import Floats

Flags = NDArray[np.bool_]

# For a score, the column which says that no ending could have earned the reply that score.
_RULED_OUT = {"format_kept": "format_broken", "exchanged": "connective_kept"}


def unfinished(replies: Any, score: str) -> Flags:
    """Flag the replies that ran out of tokens before their outcome on `score` was settled.

    `replies` gives a column of items.parquet by its name, as a data frame or a `Grid` does.
    """
    cut = (replies["truncated"] == 1) & ~np.isnan(replies[score])
    if score in ("correct", "correct_committed"):
        # An answer that was read from unfinished prose may not be the one that was coming.
        settled = (replies["unanswered"] == 0) & (replies["answer_line_ended"] == 1)
    else:
        settled = replies[score] != 0  # A form that a reply has already shown stands.
    if score in _RULED_OUT:
        settled |= replies[_RULED_OUT[score]] == 1
    return np.asarray(cut & ~settled)


class Outcomes(NamedTuple):
    """The scores behind one result, from 0 to 1, of which some are unknown through truncation."""

    scores: Floats
    unfinished: Flags
    first_side: Flags | bool = True  # In a difference, the replies on one of its two sides.

    def completions(self) -> Iterator[Floats]:
        """Give the scores with each side's unfinished replies set all to 0 or all to 1."""
        for first, second in product((0, 1), repeat=2):
            yield np.where(self.unfinished, np.where(self.first_side, first, second), self.scores)

    def truncation_could_explain(self, decide: Callable[[Floats], object]) -> bool:
        """Say whether `decide` might have concluded otherwise, had the cut-off replies finished."""
        if not self.unfinished.any():
            return False
        decision = decide(self.scores)
        return any(decide(scores) != decision for scores in self.completions())
