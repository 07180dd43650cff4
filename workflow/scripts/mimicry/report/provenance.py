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
    """The contents of provenance.json, from the origins that `items.parquet` records.

    If all the replies are kept ones, its date and commit are those of their latest stage.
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
