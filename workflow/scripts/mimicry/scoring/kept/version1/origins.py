"""Describe a version 1 table as version 2 does, from whatever its release recorded."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from pyarrow.parquet import read_schema

from mimicry.core.errors import StudyError
from mimicry.core.files import read_record
from mimicry.core.records import PromptKey
from mimicry.core.secrets import hide_texts, hide_url, without_folders
from mimicry.core.seeding import digest
from mimicry.data.catalog import SOURCES
from mimicry.inference.provenance import Provenance
from mimicry.prompts.conditions import shared_keys
from mimicry.scoring.experiment import FILLER, Experiment, digests_of, draw_digests
from mimicry.scoring.origin import Origin, Stage, without_paths
from mimicry.scoring.reply_log import draws_held
from mimicry.settings import Model, Task
from mimicry.settings.profile import ProfileTask

Record = Mapping[str, Any]
Entry = TypeVar("Entry", Task, Model)

_LABELS = [*PromptKey._fields, "model", "kind", "family", "billions", "item", "demonstration_ids"]


def has_seeds(results: Path) -> bool:
    """Return whether a results folder is from an early release, with `seeds` in place of `draws`.

    Such a study's prompts can no longer be built. The result is False if the folder has no
    provenance.json.
    """
    path = results / "provenance.json"
    return path.is_file() and "draws" not in json.loads(path.read_bytes())["config"]


def _validated(sort: type[Entry], stored: Record) -> Entry:
    """Return recorded settings as a validated `Task` or `Model`, whichever class `sort` is.

    The result is of the subclass for its source or backend. Keys that no longer exist are dropped.
    """
    variant = sort.variants().get(stored[sort.chosen_by], sort)
    return variant(**{key: stored[key] for key in variant.model_fields if key in stored})


def _task(stored: Record, row: Record) -> Task:
    """Return a `Task` from the settings that an old file recorded, `stored`, which may be empty.

    A missing name or kind is taken from `row`, one of the task's rows of scores. A missing source
    is the task's name if that is a known source, and otherwise "unknown".
    """
    if row["kind"] == "profile":
        return ProfileTask(**{"depth": 1, **stored})
    source = row["task"] if row["task"] in SOURCES else "unknown"
    least = {"name": row["task"], "kind": row["kind"], "source": source, "distractors": False}
    return _validated(Task, least | dict(stored))


def _model(stored: Record, row: Record, identity: Record) -> Model:
    """Return a `Model` from the settings that an old file recorded, `stored`, which may be empty.

    A missing name, family or size is taken from `row`, one of the model's rows of scores. A missing
    id, backend or address is taken from `identity`, the backend's record of the model.
    `api_key_env` is cleared.
    """
    least = {
        "name": row["model"],
        "family": row["family"],
        "billions": None if pd.isna(row["billions"]) else row["billions"],
        "model": identity.get("model") or row["model"],
        "backend": identity["backend"],
        "base_url": identity.get("endpoint"),
    }
    omitted = [name for name in stored.get("omit", ()) if name != "stop"]
    return _validated(Model, least | dict(stored) | {"omit": omitted, "api_key_env": None})


def _stage(about: Record, provenance: Record) -> Stage:
    """Return the `Stage` that records one run, with possible API keys replaced by placeholders.

    `about` gives the run's date, commit and draws, and `provenance` is the model's entry in
    provenance.json. Keys are sought in a server's address and in its decoding parameters.
    """
    identity = dict(provenance["identity"])
    if "endpoint" in identity:
        identity["endpoint"] = hide_url(identity["endpoint"])
        identity["decoding"] = hide_texts(identity["decoding"])
    run = without_paths({**provenance, "identity": identity})
    return Stage(about.get("date"), about.get("commit"), about.get("draws"), run)


def _card(stored: Record) -> dict[str, Any]:
    """Return a copy of a recorded data card, as a dict, without what may be private.

    Its notes are dropped if unreadable rows were skipped, since they quote those rows. Paths lose
    their folders, except among checksums whose files would then have the same name.
    """
    skipped = stored.get("dropped", {}).get("rows that cannot be read")
    checksums = {name.rpartition("/")[2]: sha for name, sha in stored["checksums"].items()}
    same_names = len(checksums) < len(stored["checksums"])
    return {
        **stored,
        **{k: " and ".join(without_folders(stored[k].split(" and "))) for k in ("title", "origin")},
        "notes": [] if skipped else stored.get("notes", []),
        "checksums": stored["checksums"] if same_names else checksums,
    }


def _origin(about: Record, rows: pd.DataFrame) -> Origin:
    """Return the `Origin` that describes what produced `rows`, one model's scores on one task.

    `about` is the old file's metadata. It has the runs under "stages", and may have the settings
    under "design", the data cards under "data", and "instructions". Hashes of each draw's items and
    demonstrations are computed from the rows.
    """
    first, design = rows.iloc[0].to_dict(), without_folders(about.get("design", {}))
    task, stages = first["task"], [_stage(stage, stage["provenance"]) for stage in about["stages"]]
    instruction = about.get("instructions", {}).get(task, "")
    # Under `none_described`, the instruction was recorded with its description of the format.
    is_plain = instruction and first["condition"] != "none_described"
    digests = digests_of({"the instruction": instruction} if is_plain else {})
    keys = []
    for (_, draw, shots, condition), own in rows.groupby([*PromptKey._fields], sort=False):
        keys.append(PromptKey(task, int(draw), int(shots), condition))
        shown = own.demonstration_ids.iloc[0]
        digests |= draw_digests(keys[-1], own["item"], [] if shown is None else list(shown))
    experiment = Experiment(
        settings=_task(design.get("tasks") or {}, first).result_fields(),
        shared={key: design.get(key) for key in shared_keys(rows.condition) if design},
        cards={k: _card(card) for k, card in about.get("data", {}).items() if k in (task, FILLER)},
        instruction=instruction,
        text_digests=digests,
        settings_known=bool(design),
    )
    model = _model(design.get("models") or {}, first, stages[-1].provenance["identity"])
    whole_id = about["stages"][-1]["provenance"]["identity"].get("model")
    held, location = draws_held(keys, task), whole_id and digest(whole_id)
    return Origin(experiment, Origin.settings_of(model), stages, held, location)


def _from_provenance(path: Path, rows: pd.DataFrame) -> Record:
    """Return the metadata that `_origin` needs for `rows`, read from their study's provenance.json.

    `path` is an old study's `tables/items.parquet`, and `rows` are one model's scores on one task.
    The result is the dict in provenance.json, with that task's and model's settings added under
    "design", and the model's runs under "stages". Raises `StudyError` if provenance.json is
    missing, records no such run, or disagrees with the record that the model's job left.
    """
    record, (task, model) = path.parents[1] / "provenance.json", rows.iloc[0][["task", "model"]]
    provenance = json.loads(record.read_bytes()) if record.is_file() else {"models": []}
    runs = [r for r in provenance["models"] if r["model"] == model and task in r["max_new_tokens"]]
    # The config may have changed, and only the tables been made again. The model's job shows that.
    jobs = path.parents[1].glob(f"replies/{model}/0.provenance.jsonl")
    if not runs or any(
        read_record(job, Provenance).identity != runs[-1]["identity"] for job in jobs
    ):
        raise StudyError(
            f"{path} is no file of kept scores, and no provenance.json says what produced its rows "
            f"of {model}. Finish that study and name its folder, or name its kept/."
        )
    config = provenance["config"]
    tasks = {
        t["name"]: t | {"items": config.get("items") or t.get("items")} for t in config["tasks"]
    }
    models = {entry["name"]: entry for entry in config["models"]}
    design = {"tasks": tasks.get(task, config.get("profile")), "models": models[model]}
    stage = provenance | {"draws": sorted(set(rows.seed.tolist()))}
    return provenance | {
        "design": config | design,
        "stages": [stage | {"provenance": run} for run in runs],
    }


def read_origins(path: Path) -> list[Origin]:
    """Return an `Origin` for each task and model in a Parquet file of scores in format version 1.

    A file of kept scores describes itself in its metadata. A study's `items.parquet` is described
    by the study's provenance.json, and raises `StudyError` if that does not account for its rows.
    """
    stored, rows = read_schema(path).metadata, pd.read_parquet(path, columns=_LABELS)
    if b"provenance" not in stored:
        pairs = rows.groupby(["task", "model"], sort=False)
        return [_origin(_from_provenance(path, own), own) for _, own in pairs]
    about = json.loads(stored.get(b"run", "{}"))
    only_stage = about | {"provenance": json.loads(stored[b"provenance"])}
    return [_origin({"stages": [only_stage]} | about, rows)]
