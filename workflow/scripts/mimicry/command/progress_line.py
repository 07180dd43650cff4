"""Show one line that says how far a run is, and how long it has left."""

import shutil
import sys
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from mimicry.core.events import Count

_SECONDS_BETWEEN_LINES = 30  # When the output is a file, which keeps every line.
# No time is estimated from fewer replies, because the first ones wait for the weights to load.
_REPLIES_TO_JUDGE = 20


def _span(seconds: float) -> str:
    """Return a duration in rough words, such as "13 minutes" or "2.5 hours".

    Anything under 90 seconds is "a minute".
    """
    if seconds >= 5400:
        return f"{seconds / 3600:.1f} hours"
    return f"{seconds / 60:.0f} minutes" if seconds >= 90 else "a minute"


@dataclass
class ProgressLine:
    """The terminal's status line, which shows the current step, the replies so far and an estimate
    of the time left.
    """

    work: Mapping[str, float]  # For each model, the relative cost of one of its jobs.
    waiting: Counter[str] = field(default_factory=Counter)  # Jobs that have not begun, by model.
    steps: int = 0
    steps_done: int = 0
    _jobs: dict[int, Count] = field(default_factory=dict)
    _began: float | None = None
    _shown: float = -_SECONDS_BETWEEN_LINES

    def see(self, count: Count, now: float) -> None:
        """Record the latest count of replies that an inference job reported, at the time `now`."""
        if count.job not in self._jobs:
            self.waiting -= Counter([count.model])
        if count.total and self._began is None:
            self._began = now
        self._jobs[count.job] = count

    def _time_left(self, now: float) -> str:
        """Return a phrase such as "about 13 minutes left", extrapolated from the work done so far.

        Cached replies count as no work, and jobs that have not begun count in full. Until 20
        replies are written, the phrase is "working out the time left".
        """
        done, left = 0.0, sum(self.work[model] * jobs for model, jobs in self.waiting.items())
        for job in self._jobs.values():
            each = self.work[job.model] / max(job.total + job.cached, 1)
            done, left = done + each * job.done, left + each * (job.total - job.done)
        replies = sum(job.done for job in self._jobs.values())
        if self._began is None or replies < _REPLIES_TO_JUDGE:
            return "working out the time left"
        return f"about {_span((now - self._began) * left / done)} left"

    def text(self, now: float) -> str:
        """Return the status line, such as "Step 1 of 9", or "Planning" until the steps are known.

        While a model runs, the line also has the time left and the count of replies.
        """
        if not self.steps:
            return "Planning"
        step = f"Step {min(self.steps_done + 1, self.steps)} of {self.steps}"
        if running := [job for job in self._jobs.values() if job.done < job.total]:
            models = ", ".join(dict.fromkeys(job.model for job in running))
            replies = f"{sum(j.done for j in running):,} of {sum(j.total for j in running):,}"
            return f"{step} | {self._time_left(now)} | {replies} replies of {models}"
        return f"{step} | preparing a model" if self.waiting and self._jobs else step

    def show(self) -> None:
        """Print the status line to standard error: in place on a terminal, and as a new line at
        intervals in a file.
        """
        now = time.monotonic()
        if sys.stderr.isatty():
            self.clear(self.text(now)[: shutil.get_terminal_size().columns - 1])
        elif self.steps and now - self._shown >= _SECONDS_BETWEEN_LINES:
            self._shown = now
            print(self.text(now), file=sys.stderr, flush=True)

    def clear(self, text: str = "") -> None:
        """Erase the status line and write `text` in its place, if standard error is a terminal."""
        if sys.stderr.isatty():
            print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)
