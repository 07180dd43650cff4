"""Work out a study's schedule from its config, and refuse one that cannot be carried out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from mimicry.analysis.claims.claim import ClaimPart
from mimicry.analysis.claims.paper import CLAIMS
from mimicry.core.errors import StudyError
from mimicry.core.records import FIRST_PROFILE
from mimicry.puzzles.cues import CUES
from mimicry.scoring.kept.reading import Folder, check_same_experiment, folder_named, read_folders
from mimicry.settings import LocalModel, Model, Task
from mimicry.settings.profile import Profile, ProfileTask
from mimicry.settings.study import Study
from mimicry.settings.values import MOST_ITEMS
from mimicry.study.config import read_study
from mimicry.study.kept_config import check_same_settings, listed_models, weight_digests
from mimicry.study.presentation import task_notes
from mimicry.study.questions import check_comparisons, check_figures_task
from mimicry.study.replicates import check_replicates
from mimicry.study.schedule import Entry, Schedule
from mimicry.study.treatments import kept_treatments, treatments_to_run


def profile_task(study: Study) -> ProfileTask:
    """Return the study's profile as a task, or the default profile if the study has none.

    Its `cues` are stated: ours first, in their usual order, and then any of plugins by name.
    """
    profile = study.profile or Profile()
    chosen = set(profile.cues or CUES)
    ours = [name for name, cue in CUES.items() if name in chosen and not cue.from_plugin]
    cues = [*ours, *sorted(chosen.difference(ours))]
    return ProfileTask.model_validate(dict(profile) | {"cues": cues, "draws": profile.scenes})


def _tasks(study: Study, kept: Folder) -> Iterator[Task]:
    """Yield each `Task` of the study with its `draws` and `items` resolved, and then any profile.

    Profiles of the first design in `kept` come last, as a task of their own. A task's `draws`
    override the study's, and the study's `items` override a task's. Raises `StudyError` if a task
    would have over 100,000 items in all.
    """
    for task in study.tasks:
        draws, items = task.draws or study.draws, study.items or task.items
        if draws * (items or 0) > MOST_ITEMS:
            raise StudyError(
                f"Task {task.name}: {draws:,} draws of {items:,} items are over the limit of "
                f"{MOST_ITEMS:,} in all. Lower `draws` or `items`."
            )
        yield task.model_copy(update={"draws": draws, "items": items})
    if study.profile:
        yield profile_task(study)
        first = (each.origin for (task, _), each in kept.items() if task == FIRST_PROFILE)
        if origin := next(first, None):
            recorded = origin.experiment.settings
            yield ProfileTask(**recorded, draws=recorded["scenes"], modes=study.profile.modes)


def _chosen_draws(study: Study, task: Task) -> list[int]:
    """Return the numbers of a task's draws that lie within `only_draws`, or all if that is not set.

    The profile always has all of its draws. Raises `StudyError` if none is left.
    """
    first, last = (task.has_demonstrations and study.only_draws) or (0, inf)
    if not (chosen := [draw for draw in range(task.draws or 0) if first <= draw <= last]):
        raise StudyError(f"config.only_draws: {task.name} has no draw from {first} to {last}.")
    return chosen


def _runs(study: Study, model: Model, kept: Folder) -> bool:
    """Return whether a model is asked for new replies.

    It is not if `kept` has kept scores of it on any task, or if the study has kept scores
    and `only_kept`.
    """
    return not (any(name == model.name for _, name in kept) or (kept and study.only_kept))


def _entry(study: Study, model: Model, task: Task, kept: Folder) -> Entry:
    """Return a model's `Entry` on a task: its (shots, condition) pairs and any kept scores.

    The pairs are chosen from its kept scores if it has some, and are otherwise those that it will
    run. There are none if the model does nothing on this task.
    """
    own, treatments = kept.get((task.name, model.name)), []
    if task.listed_as in (model.tasks or [task.listed_as]):
        if own:
            treatments = kept_treatments(study, model, task, dict(own.origin.held))
        elif _runs(study, model, kept) and task.name != FIRST_PROFILE:
            others = (each.origin for (name, _), each in kept.items() if name == task.name)
            beside = {treatment for origin in others for treatment, _ in origin.held}
            treatments = treatments_to_run(study, model, task, beside)
    return Entry(model.name, task.name, treatments, own)


def _check_draws(entry: Entry, draws: list[int]) -> None:
    """Raise `StudyError` if an entry's kept scores lack any of `draws`, for any (shots, condition)
    pair that it has.
    """
    assert entry.kept
    held = dict(entry.kept.origin.held)
    for shots, condition in entry.treatments:
        if missing := set(draws) - set(held[shots, condition]):
            raise StudyError(
                f"{entry.kept.path} lacks {condition} at {shots} shots in draw {min(missing)}. "
                "Leave it out with `only_draws` or `conditions`, or run it."
            )


def _check_kept(schedule: Schedule, given: Mapping[str, Any], kept: Folder) -> None:
    """Raise `StudyError` if a study's kept scores do not match its config or each other.

    `given` is the config as the user wrote it. Missing draws are an error only if it states `draws`
    or `only_draws`.
    """
    parts = (given, *(given.get("tasks") or ()))
    names_draws = any(key in part for part in parts for key in ("draws", "only_draws"))
    located = {entry["name"] for entry in listed_models(given, kept) or () if "model" in entry}
    weights = {
        name: weight_digests(model)
        for name, model in schedule.models.items()
        if name in located and schedule.kept(model=name)
    }
    check_same_experiment(schedule.kept())
    for entry in schedule.entries:
        if entry.kept:
            task, model = schedule.tasks[entry.task], schedule.models[entry.model]
            check_same_settings(schedule.study, task, model, entry.kept, weights.get(entry.model))
            if names_draws:
                _check_draws(entry, schedule.draws[entry.task])


def _claims_on_size(schedule: Schedule, model: str) -> list[str]:
    """Return the numbers of the claims that have a part about small or large models, whose
    conditions the named model runs on some task.
    """
    runs = [{name for _, name in pairs} for pairs in schedule.treatments(model).values()]

    def needs_size(part: ClaimPart) -> bool:
        sides = filter(None, (part.side, part.minus))
        needed = {name for side in sides for name in side.conditions}
        return part.size != "all" and any(needed <= names for names in runs)

    return [str(number) for number, claim in CLAIMS.items() if any(map(needs_size, claim.parts))]


def _warnings(schedule: Schedule, left_out: list[Model | Task], kept: Folder) -> Iterator[str]:
    """Yield the warnings to show before a run.

    They are of `left_out`, the models and tasks that the config chose and that have nothing to run
    or show, of models that will lack the committed answers or the size which the verdicts need,
    and of the caveats on each task's data.
    """
    claims, held = schedule.study.claims, {name for key in kept for name in key}
    listed = {task.listed_as for task in schedule.tasks.values()}
    for each in (
        each for each in left_out if isinstance(each, Model) or each.listed_as not in listed
    ):
        sort = "model" if isinstance(each, Model) else "task"
        # `only_tasks` leaves out some models, and `only_models` some tasks, as was asked.
        narrowed = schedule.study.only_tasks if sort == "model" else schedule.study.only_models
        if not kept:
            yield f"Task {each.name} is left out: no model runs a condition that applies to it."
        elif not (narrowed and each.name in held):
            yield f"No scores are kept of {sort} {each.name}."
    if FIRST_PROFILE in schedule.tasks:
        yield (
            "Some kept profiles are of the first design, which had other puzzles. They are shown "
            "apart, and compared with no other."
        )
    for name, model in schedule.running.items():
        key = "committed" if isinstance(model, LocalModel) else "follow_up"
        judged = name in (claims.models or [name])
        if claims.measure == "accuracy_committed" and judged and not getattr(model, key):
            yield (
                f"Model {name} will be left out of the verdicts on accuracy, which rest on "
                f"`accuracy_committed`. Set `{key}: true` on it."
            )
        if model.billions is None and (numbers := _claims_on_size(schedule, name)):
            yield (
                f"Model {name} has no size, so it will be left out of what the paper claims of "
                f"small and large models ({', '.join(numbers)}). Give it `billions`, which is "
                "--billions for `run`. A guess will do."
            )
    yield from dict.fromkeys(note for task in schedule.tasks for note in task_notes(schedule, task))


def schedule_of(given: Mapping[str, Any]) -> Schedule:
    """Validate a user's config, and return its `Schedule`: what each model does on each task.

    This reads any kept scores that the config names, and loads its plugins. Raises `StudyError`
    for any mistake in the config.
    """
    scores = given.get("scores") or []
    scores = scores if isinstance(scores, list | tuple) else [scores]
    kept = read_folders(scores)
    study = read_study(given, kept)
    tasks = list(_tasks(study, kept))
    whole = [_entry(study, model, task, kept) for model in study.models for task in tasks]
    check_replicates(study.models, whole)
    check_figures_task(study.figures.task, whole)
    if not kept:
        check_comparisons(study.comparisons, whole)

    chosen = {t.name: t for t in tasks if t.listed_as in (study.only_tasks or [t.listed_as])}
    models = {
        model.name: model
        for model in study.models
        if model.name in (study.only_models or [model.name])
        and chosen.keys() & (model.tasks or chosen)
    }
    if not models:
        raise StudyError("config.only_tasks: none of the chosen models runs any of these.")
    entries = tuple(e for e in whole if e.treatments and e.model in models and e.task in chosen)
    idle_models = [model for name, model in models.items() if all(e.model != name for e in entries)]
    idle_tasks = [task for name, task in chosen.items() if all(e.task != name for e in entries)]
    if idle := next((model for model in idle_models if _runs(study, model, kept)), None):
        raise StudyError(f"Model {idle.name} has nothing to run: no condition suits its tasks.")
    if not entries:
        raise StudyError("config.scores: they hold no scores of this study.")

    active = {name: task for name, task in chosen.items() if task not in idle_tasks}
    schedule = Schedule(
        study=study,
        models={name: model for name, model in models.items() if model not in idle_models},
        tasks=active,
        draws={name: _chosen_draws(study, task) for name, task in active.items()},
        entries=entries,
    )
    if Path(schedule.folder).resolve() in (folder_named(name).resolve() for name in scores):
        raise StudyError(
            f"config.scores: this run would replace {schedule.folder}. Set another `study`."
        )
    _check_kept(schedule, given, kept)
    return replace(schedule, warnings=tuple(_warnings(schedule, [*idle_models, *idle_tasks], kept)))
