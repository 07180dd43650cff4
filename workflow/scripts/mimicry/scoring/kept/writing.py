"""Add a run's scores to a folder of kept ones, without the text of anyone's data."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import write_table

from mimicry.core.errors import StudyError
from mimicry.core.files import atomic
from mimicry.scoring.kept.publishing import may_publish
from mimicry.scoring.kept.reading import (
    Kept,
    cells_of,
    check_alike,
    differences,
    read_file,
    task_differences,
)
from mimicry.scoring.schema import QUOTING, SCHEMA, hashed_text


def without_text(scores: pa.Table) -> pa.Table:
    """Replies and answers quote the data. A hash still tells two texts apart."""
    if "reply" not in scores.column_names:
        return scores
    quoting = [name for name in QUOTING if name in scores.column_names]
    bare = scores.drop_columns(["reply", "expected", "reason", *quoting])
    for name in quoting:
        hashed = [hashed_text(text) for text in scores[name].to_pylist()]
        bare = bare.append_column(name, pa.array(hashed, pa.string()))
    return bare


def _stage_differences(earlier: Kept, later: Kept) -> Iterator[str]:
    yield from task_differences(earlier, later)
    if earlier.has_draws != later.has_draws:
        yield "the design, as one has `seeds`"
    # The form of int8 follows the processor. The gap plays no part in an answer given at once.
    free = dict.fromkeys(("int8", "gap") if later.is_profile else ("int8",))
    then, now = (
        kept.model.result_fields() | kept.stages[-1]["provenance"]["identity"] | free
        for kept in (earlier, later)
    )
    yield from (f"the model's `{key}`" for key in differences(then, now))


def _added(earlier: Kept, later: Kept) -> Kept:
    """A draw's prompt set that was kept before is replaced, and any other stays."""
    if what := next(_stage_differences(earlier, later), ""):
        raise StudyError(
            f"{earlier.path} holds scores that differ from this run's in {what}. Put that back in "
            "the config, or move the file away."
        )
    new = set(cells_of(later.rows))
    staying = earlier.rows.filter([prompt_set not in new for prompt_set in cells_of(earlier.rows)])
    if not len(staying):
        return later
    rows = pa.concat_tables([staying, later.rows], promote_options="default").sort_by("seed")
    stages = [stage for stage in earlier.stages if stage not in later.stages] + later.stages
    return replace(later, rows=rows, stages=stages)


def _write(kept: Kept) -> None:
    last, model = kept.stages[-1], kept.model
    design = {
        "tasks": kept.task.result_fields(),
        "models": model.result_fields() | model.model_dump(include={"stands_in_for", "step"}),
        "seeds": kept.design.get("seeds"),
    }
    about = {
        **{key: last[key] for key in ("date", "commit")},
        "stages": kept.stages,
        "design": design | kept.shared if kept.has_settings else {},
        "data": kept.data,
        "instructions": kept.instructions,
    }
    metadata = {b"provenance": json.dumps(last["provenance"]), b"run": json.dumps(about)}
    with atomic(kept.path) as scratch:
        rows = kept.rows.replace_schema_metadata(SCHEMA.metadata | metadata)
        write_table(rows, scratch, compression="zstd")


def keep(new: Iterable[Kept], folder: Path) -> None:
    """Checks everything before it writes anything."""
    held = {path: read_file(path) for path in sorted(folder.glob("[!.]*.parquet"))}
    changed = {}
    for kept in new:
        path = folder / f"{kept.task.name}.{kept.model.name}.parquet"
        shown = (may_publish(kept.task.source, name, kept.design) for _, name in kept.draws_of)
        rows = kept.rows if kept.is_profile or all(shown) else without_text(kept.rows)
        kept = replace(kept, path=path, rows=rows)
        changed[path] = _added(held[path], kept) if path in held else kept
    tasks = {kept.task.name for kept in changed.values()}
    check_alike(kept for kept in (held | changed).values() if kept.task.name in tasks)
    for kept in changed.values():
        _write(kept)
