"""Count a job's replies, for the command's progress line or else on a bar of the job's own."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from mimicry.core.events import Count, is_heard, send


@contextmanager
def counting_replies(model: str, cached: int, total: int) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each new reply, which advances the job's progress display.

    `model` is the model's name, `cached` the number of replies found in the cache, and `total` the
    number still to be written. The display is the command's progress line, or else a tqdm bar.
    """
    send(state := Count(os.getpid(), model, cached, 0, total))
    pause = 0.1 if sys.stderr.isatty() else 30  # A log file keeps every redraw.
    quiet = is_heard() or not total
    with tqdm(
        None, model, total, disable=quiet, unit="reply", mininterval=pause, smoothing=0
    ) as bar:

        def count() -> None:
            state.done += 1
            bar.update()
            send(state)

        yield count
