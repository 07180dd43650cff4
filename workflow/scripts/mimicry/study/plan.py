"""What a config asks for: which model runs which treatments, and what each job needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from math import inf
from operator import attrgetter
from pathlib import Path
from typing import Any

from mimicry.core.errors import StudyError
from mimicry.core.records import PROFILE, Treatment
from mimicry.core.secrets import without_folders
from mimicry.data.catalog import SOURCES, Source
from mimicry.inference.backends import BACKENDS
from mimicry.inference.local.checkpoints import adapters_base, is_folder, local_files
from mimicry.prompts.conditions import CONDITIONS
from mimicry.scoring.kept.publishing import is_public
from mimicry.scoring.kept.reading import check_alike, folder_named, read_folders
from mimicry.settings import LocalModel, Model, RemoteModel, Task
from mimicry.settings.profile import ProfileTask
from mimicry.settings.values import MOST_ITEMS
from mimicry.study.config import read_study
from mimicry.study.fingerprint import contents
from mimicry.study.from_scores import check_settings
from mimicry.study.questions import check_comparisons
from mimicry.study.treatments import in_order, kept_treatments, treatments

_EXAMPLES_IN_A_SCENE = {"at_once": 6, "reasoning": 44}  # By the time that they take.
_PLACES = ("mirror", "cache", "scores", "only_kept", "gpu_partition")
_SHAPES_REPLIES = attrgetter(
    *("model", "revision", "chat", "chat_template", "chat_template_kwargs", "think_tag"),
    *("max_new_tokens", "budgets", "temperature", "top_p", "top_k"),
)


def _source(task: Task) -> Source:
    """Kept scores may be from a plugin's source that is not here."""
    return SOURCES.get(task.source, Source(""))


class Plan:
    def __init__(self, given: Mapping[str, Any]):
        scores = given.get("scores") or []
        scores = scores if isinstance(scores, list | tuple) else [scores]
        self.kept = read_folders(scores)
        self.study = study = read_study(given, self.kept)
        parts = (given, *(given.get("tasks") or ()))
        self._names_draws = any(key in part for part in parts for key in ("draws", "only_draws"))
        self.config = study.model_dump(mode="json", exclude_none=True)
        self.folder = f"results/{study.study}"
        if Path(self.folder).resolve() in (folder_named(name).resolve() for name in scores):
            raise StudyError(
                f"config.scores: this run would replace {self.folder}. Set another `study`."
            )
        every = [task.but(items=study.items or task.items) for task in study.tasks]
        every += [ProfileTask(**dict(study.profile))] if study.profile else []
        whole = {m.name: {t.name: self._treatments(m, t) for t in every} for m in study.models}
        if not scores:
            check_comparisons(study.comparisons, whole)
        tasks = [task for task in every if task.name in (study.only_tasks or [task.name])]
        models = [m for m in study.models if m.name in (study.only_models or [m.name])]
        names = {task.name for task in tasks}
        if not (models := [model for model in models if names.intersection(model.tasks or names)]):
            raise StudyError("config.only_tasks: none of the chosen models runs any of these.")
        chosen = {
            m.name: {t.name: s for t in tasks if (s := whole[m.name][t.name])} for m in models
        }
        self.treatments = {model: of_tasks for model, of_tasks in chosen.items() if of_tasks}
        self.models = {model.name: model for model in models if model.name in self.treatments}
        self.asked = {task.name: task for task in tasks if self.task_treatments(task.name)}
        self.tasks = {name: task for name, task in self.asked.items() if name != PROFILE}
        self.draws = {name: self._chosen_draws(task) for name, task in self.asked.items()}
        self.profile = study.profile if PROFILE in self.asked else None
        self.running = {name: model for name, model in self.models.items() if self._runs(model)}
        self.running_tasks = [
            name for name in self.asked if any(name in self.treatments[m] for m in self.running)
        ]
        self.warnings = [*self._check_kept(models, tasks)] if scores else []
        self.warnings += self._check_runs([*filter(self._runs, models)], tasks)
        self.warnings += dict.fromkeys(note for t in self.tasks.values() for note in self._notes(t))

    def draw_count(self, task: Task) -> int:
        return task.draws or self.study.draws

    def _chosen_draws(self, task: Task) -> list[int]:
        """Those to run now. The profile has scenes in their place, and always runs whole."""
        first, last = self.study.only_draws or (0, inf)
        chosen = [n for n in range(self.draw_count(task)) if first <= n <= last]
        if not chosen and task.name != PROFILE:
            raise StudyError(f"config.only_draws: {task.name} has no draw from {first} to {last}.")
        return chosen

    def _runs(self, model: Model) -> bool:
        has_scores = any(name == model.name for _, name in self.kept)
        return not (has_scores or (self.kept and self.study.only_kept))

    def _can_join(self, task: Task) -> bool:
        return all(s.can_be_asked_again for (name, _), s in self.kept.items() if name == task.name)

    def _treatments(self, model: Model, task: Task) -> list[Treatment]:
        if model.tasks and task.name not in model.tasks:
            return []
        if not self._runs(model):
            scores = self.kept.get((task.name, model.name))
            return kept_treatments(self.study, model, task, scores.draws_of if scores else ())
        beside = {pair for (t, _), s in self.kept.items() if t == task.name for pair in s.draws_of}
        return treatments(self.study, model, task, beside) if self._can_join(task) else []

    def _check_runs(self, models: Sequence[Model], tasks: Sequence[Task]) -> Iterator[str]:
        """Raises for what cannot run, and yields a warning for what is left out."""
        claims = self.study.claims
        for model in models:
            name = model.name
            if name not in self.models:
                raise StudyError(f"Model {name} has nothing to run: no condition suits its tasks.")
            key = "committed" if self.is_local(name) else "follow_up"
            judged = name in (claims.models or [name])
            if claims.measure == "accuracy_committed" and judged and not getattr(model, key):
                yield (
                    f"Model {name} will be left out of the verdicts on accuracy, which rest on "
                    f"`accuracy_committed`. Set `{key}: true` on it."
                )
        for task in tasks:
            if (draws := self.draw_count(task)) * (task.items or 0) > MOST_ITEMS:
                raise StudyError(
                    f"Task {task.name}: {draws:,} draws of {task.items:,} items are "
                    f"over the limit of {MOST_ITEMS:,} in all. Lower `draws` or `items`."
                )
            if task.name not in self.asked and not self.kept:
                yield f"Task {task.name} is left out: no model runs a condition that applies to it."

    def _check_kept(self, models: Sequence[Model], tasks: Sequence[Task]) -> Iterator[str]:
        if not self.models:
            raise StudyError("config.scores: they hold no scores of this study.")
        used = [(t, self.models[name]) for t in tasks for name in self.kept_on(t.name)]
        for task, model in used:
            scores = self.kept[task.name, model.name]
            check_settings(self.study, task, model, scores)
            if self._names_draws and not scores.is_profile:
                scores.check_draws(self.treatments[model.name][task.name], self.draws[task.name])
        check_alike(self.kept[task.name, model.name] for task, model in used)
        if any(map(self._runs, models)):
            yield from (
                f"No model runs {task.name}: its kept scores are from an earlier form of it."
                for task in tasks
                if not self._can_join(task)
            )
        # `only_tasks` leaves out some models, and `only_models` some tasks, as was asked.
        held = {name for key in self.kept for name in key}
        for sort, entries, found, narrowed in (
            ("model", models, self.models, self.study.only_tasks),
            ("task", tasks, self.asked, self.study.only_models),
        ):
            missing = (entry.name for entry in entries if entry.name not in found)
            yield from (
                f"No scores are kept of {sort} {name}."
                for name in missing
                if not (narrowed and name in held)
            )

    def kept_on(self, task: str) -> list[str]:
        """The models whose kept scores on a task are shown."""
        return [m for m, own in self.treatments.items() if task in own and m not in self.running]

    def kept_contents(self, models: Iterable[str]) -> str:
        """A hash of the files that hold these models' kept scores."""
        keys = ((task, model) for model in models for task in self.treatments[model])
        return contents(*(self.kept[key].path for key in keys if key in self.kept))

    def task_treatments(self, task: str) -> list[Treatment]:
        return in_order(pair for own in self.treatments.values() for pair in own.get(task, ()))

    def _notes(self, task: Task) -> Iterator[str]:
        yield from filter(None, [_source(task).caveat])
        shipped = self.study.out_of_domain.source == "builtin"
        if self.needs_filler(task.name) and shipped and task.source != "builtin":
            yield "Out-of-domain text is the shipped, model-written filler."

    @property
    def notes(self) -> dict[str, str]:
        """What must be said beside each task's numbers."""
        stand_ins = [
            f"{model.name} stands in for {model.stands_in_for}."
            for model in self.models.values()
            if model.stands_in_for
        ]
        return {name: " ".join([*self._notes(t), *stand_ins]) for name, t in self.tasks.items()}

    @property
    def twins(self) -> list[tuple[str, str]]:
        """Every two local models that can differ only in their precision."""
        local = [model for model in self.models.values() if isinstance(model, LocalModel)]
        pairs = combinations(local, 2)
        return [(a.name, b.name) for a, b in pairs if _SHAPES_REPLIES(a) == _SHAPES_REPLIES(b)]

    @property
    def extensions(self) -> dict[str, Any]:
        """What a job needs in order to know every kind and condition of this study."""
        held = {name for task in self.tasks for _, name in self.task_treatments(task)}
        return {
            "plugins": [path for path in self.study.plugins or () if Path(path).is_file()],
            "notes": f"{self.folder}/.stamps/read-by-plugins",
            "unknown_conditions": sorted(held - CONDITIONS.keys()),
        }

    def family(self, figure: str) -> str | None:
        """The config's choice, or else the first family that no other figure has."""
        chosen = self.study.figures.model_dump(include={"figure2", "figure3"}, exclude_none=True)
        families = dict.fromkeys(model.family for model in self.models.values())
        spare = (family for family in families if family not in chosen.values())
        for name in ("figure2", "figure3"):
            if name not in chosen:
                chosen[name] = next(spare, None)
        family: str | None = chosen[figure]
        return family

    def reply_budgets(self, model: str) -> dict[str, int]:
        return {task: self.asked[task].max_new_tokens for task in self.treatments[model]}

    def condition_budgets(self, model: str) -> dict[str, dict[str, int]]:
        return {task: self.asked[task].budgets for task in self.treatments[model]}

    def is_local(self, model: str) -> bool:
        return isinstance(self.models[model], LocalModel)

    def gpus(self, name: str) -> int | None:
        return model.gpus or None if isinstance(model := self.models[name], LocalModel) else None

    def partition(self, name: str) -> str | None:
        return self.models[name].partition or (self.gpus(name) and self.study.gpu_partition) or None

    def gpu_model(self, name: str) -> str | None:
        return model.gpu_model if isinstance(model := self.models[name], LocalModel) else None

    def follows_up(self, name: str) -> bool:
        return isinstance(model := self.models[name], RemoteModel) and model.follow_up

    def weights(self, name: str) -> str:
        """A hash of a model's folder and its adapter's base, so that more training reruns it."""
        if not isinstance(model := self.models[name], LocalModel):
            return ""
        base = adapters_base(model) if is_folder(model) or model.base_model else None
        return contents(*local_files(model), *(local_files(base) if base else ()))

    def data(self, name: str) -> str:
        """A hash of the user's files behind a task."""
        task = self.tasks[name]
        return contents(*task.files, *SOURCES[task.source].files, getattr(task, "dataset", None))

    def needs_filler(self, task: str) -> bool:
        return any(
            name in CONDITIONS and CONDITIONS[name].needs_filler
            for _, name in self.task_treatments(task)
        )

    @property
    def quoted_tasks(self) -> list[str]:
        """Those whose prompts and replies the report holds."""
        public = is_public(self.config["out_of_domain"])

        def quotable(task: Task) -> bool:
            if task.quote_in_report is not None:
                return task.quote_in_report
            return _source(task).quotable and (public or not self.needs_filler(task.name))

        return [name for name, task in self.tasks.items() if quotable(task)]

    @property
    def prompted_tasks(self) -> list[str]:
        """Kept scores come with no data, so only prompts that need none can be built again."""
        shipped = self.study.out_of_domain.source == "builtin"
        return [
            name
            for name in self.quoted_tasks
            if name in self.running_tasks
            or (
                self.tasks[name].source == "builtin"
                and not (self.study.definitions or self.extensions["unknown_conditions"])
                and (shipped or not self.needs_filler(name))
                and self._can_join(self.tasks[name])
            )
        ]

    @property
    def display(self) -> dict[str, Any]:
        return {"names": self.study.names, "measure": self.study.claims.measure}

    @property
    def look(self) -> dict[str, Any]:
        models = self.models.values()
        steps = {model.name: model.step for model in models if model.step is not None}
        generations = {model.name: model.generation for model in models if model.generation}
        style = self.study.figures.model_dump(exclude={"figure2", "figure3"})
        return self.display | style | {"steps": steps, "generations": generations}

    def work(self, name: str) -> float:
        """In proportion to the time that one shard of a model's replies takes, roughly."""
        # Demonstrations are read once, and an item with its reply costs about two of them.
        examples = sum(
            self.profile.scenes * _EXAMPLES_IN_A_SCENE[condition]
            if self.profile and task == PROFILE
            else len(self.draws[task]) * (shots + 2 * (self.tasks[task].items or 8))
            for task, treatments in self.treatments[name].items()
            for shots, condition in treatments
        )
        model = self.models[name]
        return examples * (model.billions if isinstance(model, LocalModel) else 1) / model.shards

    def environment(self, model: str) -> str:
        entry = BACKENDS[self.models[model].backend]
        return (self.gpus(model) and entry.gpu_environment) or entry.environment

    def mem_mb(self, name: str, attempt: int) -> int:
        """By default, room for fp32 weights and a batch. Each retry asks for half as much again."""
        model = self.models[name]
        default = 4000 + 6000 * model.billions if isinstance(model, LocalModel) else 2000
        return int((model.mem_mb or default) * (attempt + 1) / 2)

    @property
    def shareable_config(self) -> dict[str, Any]:
        """Without the keys that only say where files are."""
        return dict(without_folders({k: v for k, v in self.config.items() if k not in _PLACES}))
