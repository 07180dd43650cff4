"""Our own studies. Their scores are committed stage by stage, and all else comes from those."""

import json
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import yaml

from mimicry.analysis.frames import read_items
from mimicry.analysis.kept import keep
from mimicry.analysis.tables import tabulate
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.figures.canvas import Look
from mimicry.study.plan import Plan


@dataclass(frozen=True)
class KeptStudy:
    config: Path
    folder: Path
    page: Path
    figures: tuple[str, ...]

    @cached_property
    def plan(self) -> Plan:
        return Plan(yaml.safe_load(self.config.read_bytes()))

    @property
    def look(self) -> Look:
        return Look.of(**self.plan.look)

    @property
    def score_files(self) -> dict[tuple[str, str], Path]:
        """Where each model's scores on each task belong, whether or not it has run."""
        return {
            (task, model): self.folder / f"scores/{task}.{model}.parquet"
            for task in self.plan.tasks
            for model, cells in self.plan.cells.items()
            if task in cells
        }

    @cached_property
    def items(self) -> pd.DataFrame:
        kept = filter(Path.exists, self.score_files.values())
        return pd.concat(map(read_items, kept), ignore_index=True)

    @cached_property
    def finished(self) -> pd.DataFrame:
        """A model's task counts once all its draws are in, so that no verdict is seen early."""
        items = self.items
        draws = items.groupby(["task", "model", "shots", "condition"]).seed.transform("nunique")
        fewest = draws.groupby([items.task, items.model]).transform("min")
        return items[fewest == len(self.plan.seeds)]

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        plan, study = self.plan, self.plan.study
        # They are one family: judging some of them alone would correct for too few.
        ran = set(zip(self.finished.task, self.finished.model, strict=True))
        needed = {(c.task, model) for c in study.comparisons for model in c.models or ()}
        comparisons = study.comparisons if needed <= ran else ()
        return tabulate(self.finished, study.claims, plan.notes, comparisons, plan.precision_pairs)


REFERENCE = KeptStudy(
    ROOT / "config/reference.yaml",
    ROOT / "docs/reference",
    ROOT / "docs/results.md",
    ("summary", "figure2", "figure3", "figure4", "published_figure4", "swap", "likelihood"),
)
REPLICATION = KeptStudy(
    ROOT / "config/replication.yaml",
    ROOT / "docs/replication",
    ROOT / "docs/replication.md",
    ("summary", "swap"),
)
STUDIES = (REFERENCE, REPLICATION)


def keep_run(results: Path) -> None:
    """Add a run's scores to the study whose config made it."""
    provenance = json.loads((results / "provenance.json").read_bytes())
    ran = {key: value for key, value in provenance["config"].items() if not key.startswith("only_")}
    for study in STUDIES:
        if ran == study.plan.shareable_config:
            keep(results / "tables/items.parquet", provenance, study.folder / "scores")
            shutil.copytree(results / "cards", study.folder / "cards", dirs_exist_ok=True)
            return
    configs = " or ".join(study.config.name for study in STUDIES)
    raise StudyError(f"{results} is not from {configs} as it stands. Run it again.")
