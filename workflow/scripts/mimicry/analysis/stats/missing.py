"""The one rule for whether missing data could explain a result.

A reply that was truncated, empty, refused or unreadable might have been right or wrong, whatever it
scored. So a result is judged again under the most extreme ways in which those replies could have
turned out, and stands only if it comes out the same every time.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mimicry.analysis.stats.intervals import Floats

Flags = NDArray[np.bool_]

# For a score, the column which says that no ending could have earned the reply that score.
_RULED_OUT = {"format_kept": "format_broken", "exchanged": "connective_kept"}
# For an accuracy, the column which says that a reply lacks it.
_LACKING = {"correct": "missing", "correct_committed": "never_committed"}


def with_missing(items: pd.DataFrame) -> pd.DataFrame:
    """Return a copy of the per-reply scores, with four flags on finished replies to a task.

    `silent` says that a reply was empty or refused. `missing` says that, or that it was unreadable.
    `never_committed` says that it is missing, and that the model gave no committed answer either.
    A reply that loops, or answers off the list, is an outcome and has none of these flags.

    Scores that an earlier release kept without their text do not say why a reply is unanswered.
    Such a reply is `maybe_missing`, and counts as missing, unless it loops or has the
    demonstrations' format, which includes an answer.
    """
    given = items.reindex(columns=["why_unanswered", "stop", "looped", "format_kept", "committed"])
    why, unanswered = given.why_unanswered, (items.unanswered == 1) & (items.truncated != 1)
    silent = unanswered & (why.isin(["empty", "refused"]) | (given.stop == "filtered"))
    maybe = unanswered & why.isna() & (given.looped != 1) & (given.format_kept != 1)
    missing = silent | maybe | (unanswered & (why == "unreadable"))
    return items.assign(
        silent=silent.astype(float),
        missing=missing.astype(float),
        maybe_missing=maybe.astype(float),
        never_committed=(missing & given.committed.isna()).astype(float),
    )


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


def unknown(replies: Any, score: str) -> Flags:
    """Give a boolean array that flags the replies to a task whose `score` is missing data.

    Those are the `unfinished` ones, and the empty or refused ones. An unreadable reply's accuracy
    is unknown too, but its form is plain to see. `replies` must have the columns of `with_missing`.
    """
    lacking = (replies[_LACKING.get(score, "silent")] == 1) & ~np.isnan(replies[score])
    return np.asarray(lacking | unfinished(replies, score))


def unseen(replies: Any) -> Flags:
    """Give a boolean array that flags the replies to puzzles whose answer we did not get to see.

    Those are the truncated replies whose answer is still open, and all in which we read no answer.
    """
    return np.asarray((replies["unanswered"] == 1) | unfinished(replies, "correct"))


class Outcomes(NamedTuple):
    """The scores behind one result, from 0 to 1, of which some are unknown."""

    scores: Floats
    unknown: Flags
    first_side: Flags | bool = True  # In a difference, the replies on one of its two sides.

    def completions(self) -> Iterator[Floats]:
        """Yield four copies of the scores, with the unknown ones set to their extremes.

        Those on the first side of the comparison are set all to 0 or all to 1, and so,
        independently, are those on the other side.
        """
        for first, second in product((0, 1), repeat=2):
            yield np.where(self.unknown, np.where(self.first_side, first, second), self.scores)

    def unknown_could_change(self, decide: Callable[[Floats], object]) -> bool:
        """Say whether `decide` might have concluded otherwise, had every score been known.

        `decide` maps an array of scores to a conclusion. The result is True if any of the four
        extreme `completions` gives another conclusion than the real scores do.
        """
        if not self.unknown.any():
            return False
        decision = decide(self.scores)
        return any(decide(scores) != decision for scores in self.completions())
