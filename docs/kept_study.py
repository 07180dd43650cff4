"""The reference study. Its scores are committed stage by stage, and all else comes from those."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import yaml

from mimicry.analysis.frames import as_frame
from mimicry.analysis.tabulate import tabulate
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.figures.canvas import Look
from mimicry.scoring.kept.reading import Kept, read_folder
from mimicry.scoring.kept.writing import keep
from mimicry.study.plan import Plan

COMPARED = "entailment"  # The task on which the families are compared.


@dataclass(frozen=True)
class KeptStudy:
    config: Path
    folder: Path

    @cached_property
    def plan(self) -> Plan:
        return Plan(yaml.safe_load(self.config.read_bytes()))

    @property
    def look(self) -> Look:
        return Look.of(**self.plan.look)

    @cached_property
    def items(self) -> pd.DataFrame:
        plan, kept = self.plan, read_folder(self.folder / "scores")
        tables = (
            as_frame(kept[task, name].select(treatments, plan.draws[task])).assign(
                family=model.family, billions=model.billions
            )
            for task in plan.asked
            for name, model in plan.models.items()
            if (task, name) in kept and (treatments := plan.treatments[name][task])
        )
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        plan, study = self.plan, self.plan.study
        # They are one family: judging some of them alone would correct for too few.
        ran = set(zip(self.items.task, self.items.model, strict=True))
        needed = {(c.task, model) for c in study.comparisons for model in c.models or ()}
        comparisons = study.comparisons if needed <= ran else ()
        return tabulate(self.items, study.claims, plan.notes, comparisons, plan.twins)

    def _is_finished(self, scores: Kept) -> bool:
        task, treatments = scores.task.name, self.plan.treatments[scores.model.name]
        draws = {0} if scores.is_profile else set(self.plan.draws[task])
        return all(draws <= scores.draws_of.get(pair, set()) for pair in treatments[task])

    def keep(self, stage: Iterable[Kept]) -> None:
        """A model's task waits apart until all its draws are in, so no verdict is seen early."""
        keep(stage, waiting := self.folder / "unfinished")
        finished = [*filter(self._is_finished, read_folder(waiting).values())]
        keep(finished, self.folder / "scores")
        for scores in finished:
            scores.path.unlink()

    def add(self, results: Path) -> None:
        """Keep a run's scores, if the study's own config made it."""
        provenance = json.loads((results / "provenance.json").read_bytes())
        ran = {k: v for k, v in provenance["config"].items() if not k.startswith("only_")}
        if ran != self.plan.shareable_config:
            raise StudyError(f"{results} is not from {self.config.name} as it is. Run it again.")
        self.keep(read_folder(results).values())
        if (cards := results / "cards").exists():  # The profile has none.
            hidden = shutil.ignore_patterns(".*")
            shutil.copytree(cards, self.folder / "cards", ignore=hidden, dirs_exist_ok=True)


REFERENCE = KeptStudy(ROOT / "config/reference.yaml", ROOT / "docs/reference")
