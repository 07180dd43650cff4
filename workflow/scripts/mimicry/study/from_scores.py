"""Kept scores describe themselves, so a config needs only to name their folder."""

from collections.abc import Iterable, Iterator
from typing import Any

from mimicry.core.errors import StudyError
from mimicry.scoring.kept.reading import Folder, Kept, differences
from mimicry.settings import Model, Task
from mimicry.settings.profile import Profile
from mimicry.settings.study import Study
from mimicry.study.defaults import Config


def _over(kept: Iterable[Task | Model], given: Any) -> Any:
    """The given entries on top of the kept ones of the same name, or else all the kept ones."""
    known = {entry.name: entry.model_dump(mode="json", exclude_none=True) for entry in kept}
    if not isinstance(given, list):
        return given or list(known.values())
    return [known.get(str(e.get("name")), {}) | e if isinstance(e, dict) else e for e in given]


def _models(kept: Folder, given: Any) -> Any:
    """A config that lists only models of its own sets them beside all the kept ones."""
    known = [scores.model for scores in kept.values()]
    listed = (
        [e.get("name") for e in given if isinstance(e, dict)] if isinstance(given, list) else []
    )
    if listed and not any(model.name in listed for model in known):
        by_size = sorted(_over(known, None), key=lambda m: (m["family"], m.get("billions", 0)))
        return [*given, *by_size]
    return _over(known, given)


def described(config: Config, kept: Folder) -> Config:
    every = kept.values()
    on_tasks = [scores for scores in every if not scores.is_profile]
    counts: dict[str, int] = {}
    for scores in on_tasks:
        counts[scores.task.name] = max(counts.get(scores.task.name, 0), max(scores.items_of) + 1)
    most = max(counts.values(), default=1)
    fewer = {name: n for name, n in counts.items() if n < most and "draws" not in config}
    tasks = (scores.task.but(draws=fewer.get(scores.task.name)) for scores in on_tasks)
    shared = {k: v for scores in every for k, v in scores.shared.items() if v}
    profiles = [s.task.model_dump(include=set(Profile.model_fields)) for s in every if s.is_profile]
    if profiles and isinstance(given := config.get("profile", {}), dict):
        config = config | {"profile": profiles[0] | given}
    return (
        {"draws": most, **shared}
        | config
        | {"tasks": _over(tasks, config.get("tasks"))}
        | {"models": _models(kept, config.get("models"))}
    )


def _asked_otherwise(study: Study, task: Task, model: Model, scores: Kept) -> Iterator[str]:
    yield from differences(scores.task.result_fields(), task.result_fields())
    yield from differences(scores.model.result_fields(), model.result_fields())
    yield from differences(scores.shared, study.model_dump(include=set(scores.shared)))


def check_settings(study: Study, task: Task, model: Model, scores: Kept) -> None:
    if scores.has_settings and (key := next(_asked_otherwise(study, task, model, scores), None)):
        raise StudyError(
            f"{scores.path} holds scores from another `{key}` than the config has, or than other "
            "scores beside it. Delete that key, or leave these out with `only_models` or "
            "`only_tasks`."
        )
