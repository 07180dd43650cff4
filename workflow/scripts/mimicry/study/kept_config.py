"""Complete a config from the settings that kept scores record, and check it against them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from mimicry.core.errors import StudyError
from mimicry.core.records import FIRST_PROFILE, PROFILE
from mimicry.core.seeding import digest
from mimicry.inference.local.checkpoints import adapters_base, is_folder, resolved
from mimicry.scoring.experiment import Digests, digests_of, first_difference
from mimicry.scoring.kept.reading import Folder, Kept
from mimicry.scoring.origin import MODEL_KEY, Origin, model_digests
from mimicry.settings import LocalModel, Model, Task
from mimicry.settings.profile import Profile
from mimicry.settings.study import Study
from mimicry.settings.values import HUB_ID
from mimicry.study.defaults import Config, as_name, with_name


def _over(recorded: Mapping[str, Config], given: Any) -> Any:
    """Return a config's list of tasks or models, `given`, with recorded settings filling its gaps.

    `recorded` holds the settings of kept scores, by name. If `given` is None, all the recorded
    entries are returned. A malformed value is returned unchanged.
    """
    if not isinstance(given, list):
        return given or list(recorded.values())
    return [recorded.get(str(e.get("name")), {}) | e if isinstance(e, dict) else e for e in given]


def _named(entry: Any, kept: Folder) -> Any:
    """Return an entry of the config's `models` as a dict with a `name`.

    `kept` are the kept scores. A bare string that names a model in `kept` means that model,
    unless it is a folder. If a hub model's default name belongs to another model in `kept`, its
    whole id names it. A malformed entry is returned unchanged.
    """
    ids = {model: each.origin.identity.get("model") for (_, model), each in kept.items()}
    if str(entry) in ids and not Path(str(entry)).is_dir():
        return {"name": entry}
    named = with_name(entry)
    by_default = isinstance(entry, str) or (named is not entry and "name" not in entry)
    if not by_default or ids.get(named["name"]) in (None, named["model"]):
        return named
    # A path would put the user's folders into every table, so such a model is refused later.
    if HUB_ID.fullmatch(whole_id := str(named["model"])) and not Path(whole_id).is_dir():
        return named | {"name": as_name(whole_id.lower())}
    return named


def listed_models(config: Mapping[str, Any], kept: Folder) -> Any:
    """Return the config's `models` as a list of dicts that each have a `name`.

    `kept` are the kept scores, whose models an entry may name. A malformed value or entry is
    returned unchanged, and the result is None if the config has no `models`.
    """
    models = config.get("models")
    models = [models] if isinstance(models, str) else models
    return [_named(entry, kept) for entry in models] if isinstance(models, list) else models


def _models(origins: Iterable[Origin], given: Any) -> Any:
    """Return the config's list of models, `given`, completed from the models of kept scores.

    If it lists only new models, all the saved ones are added after them, by family and size. If it
    names a saved one, only the listed models are returned, with recorded settings filling their
    gaps. If it is None, all the saved ones are returned.
    """
    recorded = {o.key[1]: o.model.model_dump(mode="json", exclude_none=True) for o in origins}
    entries = [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []
    if entries and not any(str(entry.get("name")) in recorded for entry in entries):
        return [
            *given,
            *sorted(recorded.values(), key=lambda m: (m["family"], m.get("billions", 0))),
        ]
    return _over(recorded, given)


def completed_from_kept(config: Config, kept: Folder) -> Config:
    """Return a copy of a config, with the settings recorded in kept scores wherever it has none.

    This fills in its tasks and their numbers of draws, its models, its profile, `out_of_domain`
    and `definitions`.
    """
    origins = [each.origin for each in kept.values()]
    tasks = {
        o.key[0]: o.experiment.task.model_dump(mode="json", exclude_none=True) for o in origins
    }
    has_profile = not tasks.keys().isdisjoint({PROFILE, FIRST_PROFILE})
    # The first design's settings describe other puzzles, so a new model inherits none of them.
    profile, _ = tasks.pop(PROFILE, {}), tasks.pop(FIRST_PROFILE, None)
    if has_profile and isinstance(config.get("profile", {}), dict):
        recorded = {key: value for key, value in profile.items() if key in Profile.model_fields}
        config = config | {"profile": recorded | config.get("profile", {})}
    for name, task in tasks.items():
        held = (draws for origin in origins if origin.key[0] == name for _, draws in origin.held)
        task["draws"] = None if "draws" in config else 1 + max(map(max, held))
    shared = {k: value for o in origins for k, value in o.experiment.shared.items() if value}
    entries = {
        "tasks": _over(tasks, config.get("tasks")),
        "models": _models(origins, config.get("models")),
    }
    most_draws = max((task["draws"] or 1 for task in tasks.values()), default=1)
    return {"draws": most_draws} | shared | config | entries


def weight_digests(model: Model) -> Digests:
    """Return named hashes of a local model's folder, and of its adapter's base if that is one too.

    Any other model has none. This reads all of the weights, so call it once for each model.
    """
    if not (isinstance(model, LocalModel) and is_folder(model)):
        return {}
    weights, base = {"revision": resolved(model).revision}, adapters_base(model)
    if base and is_folder(base):
        weights["adapter_merged_into"] = resolved(base).revision
    return digests_of(weights, "the model's resolved `{}`")


def check_same_settings(
    study: Study, task: Task, model: Model, kept: Kept, weights: Digests | None
) -> None:
    """Raise `StudyError` if kept scores are of another task or model than the config describes.

    `weights` is None unless the user's own config says where the model is. It is then the model's
    `weight_digests`: a folder's files must hash to those of the model that replied, and an id must
    equal the recorded id. With None, only the other settings are compared.
    """
    origin, config = kept.origin, study.model_dump(mode="json", exclude_none=True)
    shared = {key: config.get(key) for key in origin.experiment.shared}
    experiment = replace(origin.experiment, settings=task.result_fields(), shared=shared)
    ours, theirs = experiment.digests() | model_digests(model), origin.digests()
    if weights is None:
        del ours[MODEL_KEY]
    elif weights:
        del ours[MODEL_KEY]
        ours |= weights
    elif origin.location:
        ours[MODEL_KEY], theirs[MODEL_KEY] = digest(model.model), origin.location
    if what := first_difference(ours, theirs):
        raise StudyError(
            f"{kept.path} holds scores that differ from this config in {what}. To run that model, "
            "give it another `name`. To show the kept scores, delete that key, or leave out "
            "the others that have it with `only_models` or `only_tasks`."
        )
