"""Add replies to a folder of kept scores, with only the text that may be published."""

from collections.abc import Iterable, Iterator
from itertools import count
from operator import itemgetter
from pathlib import Path

from msgspec.structs import replace

from mimicry.core.errors import StudyError
from mimicry.prompts.conditions import shared_keys
from mimicry.scoring.experiment import first_difference
from mimicry.scoring.kept.publishing import (
    is_public,
    may_publish,
    without_plugins_cue,
    without_text,
)
from mimicry.scoring.kept.reading import Kept, check_same_experiment, read_file
from mimicry.scoring.reply_log import draws_held
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.tables import Row, key_of, write_rows


def _added(earlier: Kept, later: Kept) -> Kept:
    """Return a `Kept` that merges two runs of one model on one task.

    Where both ran a draw with the same shots and condition, only the later run's rows stay. Raises
    `StudyError` if the runs differ in their settings, data, prompts or model.
    """
    if what := first_difference(earlier.origin.digests(), later.origin.digests()):
        raise StudyError(
            f"{earlier.path} holds scores that differ from this run's in {what}. Put that back in "
            "the config, or move the file away."
        )
    new = list(later.rows())
    replaced = set(map(key_of, new))
    if not (staying := [row for row in earlier.rows() if key_of(row) not in replaced]):
        return later
    rows = sorted([*staying, *new], key=itemgetter("seed"))
    then, now = earlier.origin, later.origin
    # The earlier stage may have shown out-of-domain text or definitions that the later did not.
    experiment = replace(
        now.experiment,
        shared=then.experiment.shared | now.experiment.shared,
        cards=then.experiment.cards | now.experiment.cards,
        text_digests=then.experiment.text_digests | now.experiment.text_digests,
    )
    origin = replace(
        now,
        experiment=experiment,
        stages=[stage for stage in then.stages if stage not in now.stages] + now.stages,
        held=draws_held(map(key_of, rows), now.key[0]),
    )
    return Kept(later.path, origin, rows.__iter__)


def _publishable(kept: Kept) -> Iterator[Row]:
    """Yield every row of some kept scores, with its text removed unless it may be published.

    Text is removed if the prompt could hold anything from a dataset, a user's file or a plugin.
    """
    experiment = kept.origin.experiment
    task = experiment.task
    filler = experiment.shared.get("out_of_domain")
    for row in map(without_plugins_cue, kept.rows()):
        if filler and not is_public(filler) and shared_keys([row["condition"]]):
            row = row | {"donor_ids": None}  # They are the addresses of the filler's paragraphs.
        yield row if may_publish(task, row["condition"], experiment.shared) else without_text(row)


def _free_path(folder: Path, key: tuple[str, str], others: Iterable[Kept]) -> Path:
    """Return the path of a new file for a task and a model, with a number if its name is taken.

    `others` are about to be written too. A profile of the first design has the name that the same
    model's new profile would get.
    """
    stem, taken = ".".join(key), {*folder.glob("*.parquet"), *(kept.path for kept in others)}
    paths = (folder / f"{stem}{f'.{n}' if n > 1 else ''}.parquet" for n in count(1))
    return next(path for path in paths if path not in taken)


def keep(new: Iterable[Kept], folder: Path) -> None:
    """Save scored replies in `folder`, in one Parquet file for each task and model.

    They are merged with any that the folder holds, and text that may not be published is
    removed. Raises `StudyError`, and writes nothing, if they are from another experiment or
    model than those.
    """
    paths = sorted(folder.glob("[!.]*.parquet"))
    held = {kept.origin.key: kept for path in paths for kept in read_file(path)}
    changed: dict[tuple[str, str], Kept] = {}
    for kept in new:
        key = kept.origin.key
        path = held[key].path if key in held else _free_path(folder, key, changed.values())
        changed[key] = (_added(held[key], kept) if key in held else kept)._replace(path=path)
    tasks = {task for task, _ in changed}
    check_same_experiment(kept for (task, _), kept in (held | changed).items() if task in tasks)
    for kept in changed.values():
        write_rows(kept.path, SCHEMA, [kept.origin], _publishable(kept))
