"""Bring what any release recorded of a study to today's keys and columns."""

from collections.abc import Mapping
from typing import Any, TypeVar

import pyarrow as pa

from mimicry.core.records import PROFILE
from mimicry.core.secrets import hide_texts, hide_url, without_folders
from mimicry.data.catalog import SOURCES
from mimicry.kinds import KINDS
from mimicry.prompts.conditions import worded_kind
from mimicry.scoring.schema import SCHEMA, prompt_facts
from mimicry.settings import Model, Task
from mimicry.settings.profile import ProfileTask
from mimicry.text.loops import loops

Entry = TypeVar("Entry", Task, Model)
Record = Mapping[str, Any]


def _read(sort: type[Entry], stored: Record) -> Entry:
    variant = sort.variants().get(stored[sort.chosen_by], sort)
    return variant(**{key: stored[key] for key in variant.model_fields if key in stored})


def task_of(stored: Record | None, row: Record) -> Task:
    """`row` is one of its scores. The first release kept no settings beside those."""
    if row["kind"] == PROFILE:
        return ProfileTask(**stored or {})
    source = row["task"] if row["task"] in SOURCES else "unknown"
    bare = {"name": row["task"], "kind": row["kind"], "source": source, "distractors": False}
    return _read(Task, bare | dict(stored or {}))


def model_of(stored: Record | None, row: Record, identity: Record) -> Model:
    bare = {
        **{key: row[key] for key in ("family", "billions")},
        "name": row["model"],
        "model": identity.get("model") or row["model"],
        "backend": identity["backend"],
        "base_url": identity.get("endpoint"),
    }
    entry = bare | dict(stored or {})
    omitted = [name for name in entry.get("omit", ()) if name != "stop"]
    return _read(Model, entry | {"omit": omitted, "api_key_env": None})


def run_of(stored: Record) -> dict[str, Any]:
    """What `provenance.json` says of one model's run, with no key in a server's address."""
    identity = dict(stored["identity"])
    if "endpoint" in identity:
        sent = identity["decoding"]
        identity |= {"endpoint": hide_url(identity["endpoint"]), "decoding": hide_texts(sent)}
    return {**stored, "identity": identity}


def card_of(stored: Record) -> dict[str, Any]:
    """Without the rows that `skip_bad_rows` quoted, or the folders of a user's files."""
    skipped = stored.get("dropped", {}).get("rows that cannot be read")
    notes = [] if skipped else stored.get("notes", [])
    names = {key: without_folders(stored[key].split(" and ")) for key in ("title", "origin")}
    checksums = {name.rpartition("/")[2]: sha for name, sha in stored["checksums"].items()}
    if len(checksums) < len(stored["checksums"]):  # Files of one name, in two folders.
        checksums = stored["checksums"]
    joined = {key: " and ".join(parts) for key, parts in names.items()}
    return {**stored, **joined, "notes": notes, "checksums": checksums}


def lacks_decoys(task: Task, stored: pa.Table) -> bool:
    """Generated entailment gained its decoy rules in the release that added `best_shallow`."""
    hard = task.source == "builtin" and any(getattr(task, "difficulty", ()))
    return (
        hard
        and task.kind in ("entailment", "reading")
        and "best_shallow" not in stored.column_names
    )


def _with_loops(row: dict[str, Any]) -> dict[str, Any]:
    """A loop used to count as truncated. One that was scored right keeps its score."""
    if row["truncated"] and not row["correct"] and loops(row["reply"] or ""):
        loop = {"stop": "loop", "truncated": False, "unanswered": True, "answer": None}
        return row | loop | {"looped": True}
    return row | {"looped": row["stop"] == "loop"} if row["reply"] is not None else row


def rows_of(stored: pa.Table, task: Task, card: Record, identity: Record) -> pa.Table:
    """With every column that fresh scores have."""
    since = dict.fromkeys(SCHEMA.names) | {"dtype": identity.get("dtype")}
    since["best_shallow"] = max(map(max, card.get("baselines", {}).values()), default=None)
    if task.kind in KINDS:
        kind = worded_kind(task)
        since |= prompt_facts(kind, kind.instruction, task.answer_line)
    rows = (since | {k: v for k, v in row.items() if v is not None} for row in stored.to_pylist())
    return pa.Table.from_pylist([_with_loops(row) for row in rows], SCHEMA)
