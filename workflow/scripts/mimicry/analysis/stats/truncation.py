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
    """Give a boolean array that flags truncated replies whose value of `score` is still open.

    An accuracy is settled if the reply gave an answer and finished its answer line. Any other score
    is settled if it is not 0, or if the reply has already broken the format (for `format_kept`) or
    kept the connective (for `exchanged`). A reply with no value for `score` is never flagged.

    `replies` gives a column of items.parquet by its name, as a data frame or a `Grid` does, and the
    result has the shape of such a column.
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


def unseen(replies: Any) -> Flags:
    """Give a boolean array that flags the replies whose answer we did not get to see.

    Those are the truncated replies whose answer is still open, and all in which we read no answer.
    """
    return np.asarray((replies["unanswered"] == 1) | unfinished(replies, "correct"))


class Outcomes(NamedTuple):
    """The scores behind one result, from 0 to 1, of which some are unknown through truncation."""

    scores: Floats
    unfinished: Flags
    first_side: Flags | bool = True  # In a difference, the replies on one of its two sides.

    def completions(self) -> Iterator[Floats]:
        """Yield four copies of the scores, with the truncated replies set to their extremes.

        The unfinished replies on the first side of the comparison are set all to 0 or all to 1, and
        so, independently, are those on the other side.
        """
        for first, second in product((0, 1), repeat=2):
            yield np.where(self.unfinished, np.where(self.first_side, first, second), self.scores)

    def truncation_could_explain(self, decide: Callable[[Floats], object]) -> bool:
        """Say whether `decide` might have concluded otherwise, had the truncated replies finished.

        `decide` maps an array of scores to a conclusion. The result is True if any of the four
        extreme `completions` gives another conclusion than the real scores do, and False if no
        reply is unfinished.
        """
        if not self.unfinished.any():
            return False
        decision = decide(self.scores)
        return any(decide(scores) != decision for scores in self.completions())
