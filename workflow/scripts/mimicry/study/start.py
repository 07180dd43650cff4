"""The checks that come after Snakemake has chosen a run's jobs, and before the first one starts."""

from collections.abc import Callable, Iterable
from pathlib import Path

from mimicry.core.credentials import without_credentials
from mimicry.core.errors import StudyError
from mimicry.core.secrets import revealed
from mimicry.inference.backends import open_backend
from mimicry.inference.cache.store import Cache
from mimicry.inference.local.checkpoints import hub_revision, is_folder
from mimicry.inference.local.fit import findings
from mimicry.inference.local.footprint import footprint
from mimicry.inference.local.place import Place
from mimicry.scoring.kept.version1.origins import has_seeds
from mimicry.settings import LocalModel, Model, RemoteModel
from mimicry.study.stamps import lock


def _check_variables(model: RemoteModel) -> None:
    """Raise `StudyError` if a variable that decides a remote model's replies is not set."""
    for key in ("model", "base_url", "extra_body"):
        try:
            revealed(without_credentials(getattr(model, key, ""), placeholder=""))
        except StudyError as error:
            raise StudyError(f"Model {model.name}, `{key}`: {error}") from None


def check_start(folder: str, models_to_run: Iterable[Model]) -> None:
    """Lock the study's results folder, and raise `StudyError` if the run must not start.

    It must not if another process has the lock, if the folder holds an early release's study that
    could not be run again, if a local model is neither a folder nor found on the hub, or if a
    remote model's settings name a variable that is not set.
    """
    if not lock(folder):
        raise StudyError(
            f"Another process is running this study, in {folder}. Wait for it or stop it, or give "
            "this run another `study`."
        )
    if has_seeds(Path(folder)):
        raise StudyError(
            f"{folder} holds a study with `seeds`, which cannot be run again, and this run would "
            "replace it. Move that folder, or give this run another `study`. CHANGELOG.md says "
            "how to open it."
        )
    # A mistyped model should stop the run now, not after the models before it have run.
    for model in models_to_run:
        if isinstance(model, LocalModel) and not is_folder(model):
            hub_revision(model)
        elif isinstance(model, RemoteModel):
            _check_variables(model)


def _may_be_cached(model: LocalModel, cache: Path) -> bool:
    """Return whether the cache may hold replies of this model. The study's prompts need not exist
    yet, so this cannot tell whether it holds them all.
    """
    if not any(cache.glob("*")):
        return False
    try:
        own = Cache(cache, open_backend(model, threads=1).identity)
    except StudyError:  # Only its job's environment or machine can open it.
        return True
    # A run records its software as it starts, and its speed as it ends. The oldest caches have
    # no such records of any model.
    return (
        bool(own.software().read() or own.speeds().read())
        or not own.speeds().folder.parent.exists()
    )


def check_fit(
    models_to_run: Iterable[Model], place_of: Callable[[Model], Place], cache: Path
) -> list[str]:
    """Raise `StudyError` if a local model cannot run in the place where its job will, and otherwise
    return any warnings. This way no model is refused after the ones before it have run for hours.

    A model whose replies may all be cached gets only a warning. Its job refuses it if any is not.
    """
    refusals, warnings = list[str](), list[str]()
    for model in (model for model in models_to_run if isinstance(model, LocalModel)):
        found = list(findings(model, footprint(model), place_of(model)))
        warnings += [finding.text for finding in found if not finding.refuses]
        if fatal := [finding.text for finding in found if finding.refuses]:
            if _may_be_cached(model, cache):
                warnings.append(f"{fatal[0]} It is not loaded if all its replies are cached.")
            else:
                refusals += fatal
    if refusals:
        raise StudyError("\n".join(refusals))
    return list(dict.fromkeys(warnings))
