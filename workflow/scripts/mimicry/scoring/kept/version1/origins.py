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
from mimicry.data.catalog import SOURCES
from mimicry.inference.provenance import Provenance
from mimicry.prompts.conditions import shared_keys
from mimicry.scoring.experiment import FILLER, Experiment, digests_of, draw_digests
from mimicry.scoring.origin import Origin, Stage
from mimicry.scoring.reply_log import draws_held
from mimicry.settings import Model, Task
from mimicry.settings.profile import ProfileTask

Record = Mapping[str, Any]
Entry = TypeVar("Entry", Task, Model)

_LABELS = [*PromptKey._fields, "model", "kind", "family", "billions", "item", "demonstration_ids"]


def has_seeds(results: Path) -> bool:
    """Whether a folder holds a study with `seeds`, whose prompts can no longer be built."""
    path = results / "provenance.json"
    return path.is_file() and "draws" not in json.loads(path.read_bytes())["config"]


def _validated(sort: type[Entry], stored: Record) -> Entry:
    """A task's or a model's settings, without the keys that no longer exist."""
    variant = sort.variants().get(stored[sort.chosen_by], sort)
    return variant(**{key: stored[key] for key in variant.model_fields if key in stored})


def _task(stored: Record, row: Record) -> Task:
    """The task's settings. Where they were not recorded, one of its rows gives the least."""
    if row["kind"] == "profile":
        return ProfileTask(**stored)
    source = row["task"] if row["task"] in SOURCES else "unknown"
    least = {"name": row["task"], "kind": row["kind"], "source": source, "distractors": False}
    return _validated(Task, least | dict(stored))


def _model(stored: Record, row: Record, identity: Record) -> Model:
    """The model's settings. Where they were not recorded, its identity gives the least."""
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
    """One run's record, with no key in a server's address or in the fields that it was sent."""
    identity = dict(provenance["identity"])
    if "endpoint" in identity:
        identity["endpoint"] = hide_url(identity["endpoint"])
        identity["decoding"] = hide_texts(identity["decoding"])
    run = {**provenance, "identity": identity}
    return Stage(about.get("date"), about.get("commit"), about.get("draws"), run)


def _card(stored: Record) -> dict[str, Any]:
    """A data card without the rows that `skip_bad_rows` quoted, or the folders of user's files."""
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
    """The origin of one model's rows on one task. `about` has the layout of a kept file's `run`."""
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
    return Origin(experiment, Origin.settings_of(model), stages, draws_held(keys, task))


def _from_provenance(path: Path, rows: pd.DataFrame) -> Record:
    """What a study's provenance.json says of some rows, in the layout of a kept file's `run`."""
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
    """The origins of a version 1 file of kept scores, or of a study's `items.parquet`."""
    stored, rows = read_schema(path).metadata, pd.read_parquet(path, columns=_LABELS)
    if b"provenance" not in stored:
        pairs = rows.groupby(["task", "model"], sort=False)
        return [_origin(_from_provenance(path, own), own) for _, own in pairs]
    about = json.loads(stored.get(b"run", "{}"))
    only_stage = about | {"provenance": json.loads(stored[b"provenance"])}
    return [_origin({"stages": [only_stage]} | about, rows)]
