"""Set kept profiles of the first design apart, as a task of their own.

Releases before 0.3.0 asked other puzzles under the name `profile`. Those scores still open, but
must never be pooled or compared with today's.
"""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from mimicry.core.records import FIRST_PROFILE, PROFILE
from mimicry.scoring.origin import Origin
from mimicry.scoring.tables import Row

Rows = Callable[[], Iterator[Row]]


def set_apart(origin: Origin, rows: Rows) -> tuple[Origin, Rows]:
    """Return the origin and rows of some kept scores, renamed if they are a first design's profile.

    Those are known by recording no `cues`. They had one depth, which each row is given.
    """
    settings = origin.experiment.settings
    if settings["name"] != PROFILE or settings.get("cues"):
        return origin, rows
    task = origin.experiment.task.model_copy(update={"name": FIRST_PROFILE, "tokens_per_step": 0})
    experiment = replace(origin.experiment, settings=task.result_fields())
    (depth,) = experiment.settings["depth"]
    columns = {"task": FIRST_PROFILE, "depth": depth}
    return replace(origin, experiment=experiment), lambda: (row | columns for row in rows())
