"""provenance.json: the models, data, software and config behind a study's numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

from mimicry.core.commit import commit
from mimicry.core.files import FORMAT_VERSION
from mimicry.core.paths import ROOT
from mimicry.inference.provenance import versions
from mimicry.scoring.origin import Origin, Stage

_PACKAGES = ("logic-or-mimicry", "z3-solver", "lark", "pandas", "scipy", "matplotlib", "seaborn")


def provenance(
    origins: Sequence[Origin], config: Mapping[str, Any], all_kept: bool = False
) -> dict[str, Any]:
    """Give the contents of provenance.json as a dict: the date, models, data, software and config.

    `origins` are the records in items.parquet of what produced each model's replies to each task.
    The date and commit are the present ones, unless `all_kept` says that every reply comes from
    saved results. They are then those of the latest run that wrote any of the replies.
    """
    stages = [stage for origin in origins for stage in origin.stages]
    latest = max(stages, key=lambda stage: stage.date or "") if all_kept else Stage.now([], {})
    runs = [stage.provenance for stage in stages]
    experiments = [origin.experiment for origin in origins]
    return {
        "format_version": FORMAT_VERSION,
        "date": latest.date,
        "commit": latest.commit,
        "analysis_commit": commit(ROOT),
        "models": [run for place, run in enumerate(runs) if run not in runs[:place]],
        "instructions": {e.settings["name"]: e.instruction for e in experiments if e.instruction},
        "data": {name: card for e in experiments for name, card in e.cards.items()},
        "software": versions(_PACKAGES),
        "config": config,
        "from_kept_scores": all_kept,
    }
