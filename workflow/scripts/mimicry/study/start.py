"""The checks that come after Snakemake has chosen a run's jobs, and before the first one starts."""

from collections.abc import Iterable
from pathlib import Path

from mimicry.core.credentials import without_credentials
from mimicry.core.errors import StudyError
from mimicry.core.secrets import revealed
from mimicry.inference.local.checkpoints import hub_revision, is_folder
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
