"""Read a user's config, and refuse one that does not add up."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mimicry.core.errors import StudyError
from mimicry.core.records import FIRST_PROFILE, PROFILE
from mimicry.data.catalog import FILLERS, SOURCES
from mimicry.inference.backends import BACKENDS
from mimicry.kinds import KINDS
from mimicry.prompts.conditions import CONDITIONS
from mimicry.puzzles.cues import CUES
from mimicry.scoring.kept.reading import Folder
from mimicry.settings import BatchModel, Model
from mimicry.settings.study import Study
from mimicry.study.defaults import Config, with_default_study, with_facts
from mimicry.study.kept_config import completed_from_kept, listed_models
from mimicry.study.mistakes import describe
from mimicry.study.plugins import load_plugins


def _completed(given: Mapping[str, Any], kept: Folder) -> Config:
    """Return a user's config as a dict, with its tasks and models filled in, and not yet validated.

    What it leaves out comes from the settings recorded in `kept`, the kept scores that it names,
    from the default study, and from each local model's own files.
    """
    config = with_default_study(given)
    config["models"] = listed_models(config, kept)
    config = completed_from_kept(config, kept) if kept else config
    if isinstance(config["models"], list):
        config["models"] = list(map(with_facts, config["models"]))
    return config


def _each(config: Config, section: str, key: str) -> list[str]:
    """Return, as strings, the value of `key` in each entry of a config's "tasks" or "models".

    An entry without that key gives "". The list is empty if the section is not a list.
    """
    entries = config[section] if isinstance(config[section], list) else []
    return [str(entry.get(key, "")) if isinstance(entry, dict) else "" for entry in entries]


def _clashes(config: Config) -> Iterator[str]:
    """Yield an error message for each mistake in a config that involves several keys.

    Those are a repeated or reserved name, no task and no profile, a source that lacks the task's
    kind, and `answer_line: false` for a kind that needs an answer line.
    """
    for section in ("tasks", "models"):
        # Names become file names, and some file systems ignore case.
        for name, count in Counter(map(str.lower, _each(config, section, "name"))).items():
            if name and count > 1:
                yield f'config.{section}: the name "{name}" is repeated. Give each its own.'
    for name in {PROFILE, FIRST_PROFILE} & {*map(str.lower, _each(config, "tasks", "name"))}:
        yield f'config.tasks: the name "{name}" is the profile\'s own. Give the task another.'
    if config["tasks"] == [] and config.get("profile") is None:
        yield "config.tasks: it is empty. List at least one, or set `profile: true`."
    pairs = zip(_each(config, "tasks", "kind"), _each(config, "tasks", "source"), strict=True)
    for index, (kind, source) in enumerate(pairs):
        if kind not in KINDS or source not in SOURCES:
            continue
        if not SOURCES[source].serves(KINDS[kind]):
            has = " and ".join(name for name, k in KINDS.items() if SOURCES[source].serves(k))
            yield f"config.tasks[{index}]: source {source} has {has} items, not {kind}."
        bare = str(config["tasks"][index].get("answer_line")).lower() == "false"
        if bare and not KINDS[kind].bare_instruction:
            allow = " and ".join(name for name, k in KINDS.items() if k.bare_instruction)
            yield f"config.tasks[{index}]: `answer_line: false` applies to {allow} only."


def _with_folder(model: Model, study: str) -> Model:
    """Return the model's settings, with the default `folder` if it uses batch files and names none.

    `study` is the study's name, and that folder is `results/<study>/batch/<name>`.
    """
    if isinstance(model, BatchModel) and not model.folder:
        return model.model_copy(update={"folder": f"results/{study}/batch/{model.name}"})
    return model


def read_study(given: Mapping[str, Any], kept: Folder) -> Study:
    """Return a user's config as a validated `Study` with its defaults, and load its plugins.

    `kept` are the kept scores that the config names, whose settings fill in what it leaves out.
    Raises one `StudyError` that lists every mistake.
    """
    config = _completed(given, kept)
    listed = config.get("plugins")
    paths = (
        Path(str(path)).expanduser() for path in (listed if isinstance(listed, list) else [listed])
    )
    load_plugins(path for path in paths if path.is_file())  # A missing one is a mistake, below.
    origins = [each.origin for each in kept.values()]
    names = {
        "needs files": not kept,
        "kind": [*KINDS, *(origin.experiment.settings["kind"] for origin in origins)],
        "source": [*SOURCES, *(origin.experiment.settings["source"] for origin in origins)],
        "out-of-domain source": FILLERS,
        "condition": [*CONDITIONS, *(name for origin in origins for (_, name), _ in origin.held)],
        "cue": [*CUES, *(cue for o in origins for cue in o.experiment.settings.get("cues") or ())],
        "backend": BACKENDS,
        "task": _each(config, "tasks", "name")
        + ([] if config.get("profile") is None else [PROFILE]),
        "model": _each(config, "models", "name"),
        "family": dict.fromkeys(_each(config, "models", "family")),
    }
    mistakes = list(_clashes(config))
    try:
        study = Study.model_validate(config, context=names)
    except ValidationError as error:
        mistakes += [describe(found, config) for found in error.errors()]
    if mistakes:
        raise StudyError("\n".join(dict.fromkeys(mistakes)))
    models = [_with_folder(model, study.study) for model in study.models]
    return study.model_copy(update={"models": models})
