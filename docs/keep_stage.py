"""Add the replies of a stage of the reference study to those that are committed."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

import yaml

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.scoring.kept.reading import Kept, read_folders
from mimicry.scoring.kept.writing import keep
from mimicry.study.presentation import shareable_config
from mimicry.study.schedule import Schedule
from mimicry.study.scheduling import schedule_of

CONFIG, RESULTS = ROOT / "config/reference.yaml", ROOT / "results/reference"
COMMITTED = ROOT / "docs/reference"


def _is_finished(kept: Kept, schedule: Schedule) -> bool:
    """Whether a model has replied in every draw of every treatment that it has on a task."""
    (task, model), held = kept.origin.key, dict(kept.origin.held)
    wanted = schedule.treatments(model).get(task, [])
    return bool(wanted) and all(
        set(schedule.draws[task]) <= set(held.get(treatment, ())) for treatment in wanted
    )


def keep_stage(stage: Iterable[Kept], schedule: Schedule, folder: Path) -> None:
    """Keep replies in `unfinished/`, and move each model's task to `scores/` once it is whole.

    So no verdict is seen before all of its draws are in.
    """
    keep(stage, waiting := folder / "unfinished")
    finished = [kept for kept in read_folders([waiting]).values() if _is_finished(kept, schedule)]
    keep(finished, folder / "scores")
    for kept in finished:
        kept.path.unlink()


def keep_run(results: Path, schedule: Schedule, folder: Path) -> None:
    """Keep a finished run's replies and data cards, if it asked models under the whole config."""
    record = results / "provenance.json"
    if not record.exists() or (provenance := json.loads(record.read_bytes())).get(
        "from_kept_scores"
    ):
        return
    ran = {key: value for key, value in provenance["config"].items() if not key.startswith("only_")}
    if ran != shareable_config(schedule.study):
        raise StudyError(f"{results} is not from {CONFIG.name} as it is. Run it again.")
    keep_stage(read_folders([results]).values(), schedule, folder)
    hidden = shutil.ignore_patterns(".*")
    shutil.copytree(results / "cards", folder / "cards", ignore=hidden, dirs_exist_ok=True)


if __name__ == "__main__":
    try:
        keep_run(RESULTS, schedule_of(yaml.safe_load(CONFIG.read_bytes())), COMMITTED)
    except StudyError as error:
        raise SystemExit(str(error)) from None
