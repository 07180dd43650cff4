"""How tables, figures and the report name things, and which accuracy they show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING

from mimicry.wording import say

if TYPE_CHECKING:  # The terminal's summary has no other use for it.
    import pandas as pd

NAMES = {
    "none": "Zero-shot",
    "none_described": "Zero-shot, format described",
    "raw": "Unchanged",
    "text_in": "In-domain text",
    "text_out": "Out-of-domain text",
    "premises_in": "In-domain premises",
    "options_in": "In-domain options",
    "chain_in": "In-domain chain",
    "chain_out": "Out-of-domain chain",
    "pattern_swap": "Swapped markers",
    "pattern_random": "Random markers",
    "define_original": "Original definitions",
    "define_swapped": "Swapped definitions",
    "swap_prompt": "Swap + instruction",
    "swap_example": "Swap + example",
    "text_removed": "No text",
    "chain_removed": "No chain",
    "pattern_removed": "No markers",
    "pattern_and_or": "AND, OR exchanged",
    "pattern_per_slot": "New marker per step",
    "answer_random": "Random answer",
    "at_once": "at once",
    "reasoning_unasked": "reasoning unasked",
    "reasoning": "after reasoning",
    "word_order": "Word order",
    "belief": "Belief",
    "examples": "Examples",
    "chain": "Chain",
    "definitions": "Definitions",
    "entailment_bank": "EntailmentBank",
    "folio": "FOLIO",
    "lsat_lr": "LSAT-LR",
    "logicot": "LogiCoT",
    "mrc": "MRC",
    "entailment": "Entailment",
    "translation": "Translation",
    "reading": "Reading",
    "connectives": "Connectives",
}
_COMMITTED = {
    "accuracy": "accuracy_committed",
    "low": "committed_low",
    "high": "committed_high",
    "n": "n_committed",
}

OTHER_SCORER = " (scorer "  # It follows the name of a task whose scores are set apart.

# A figure's name ends with one of these where it shows the accuracy that no verdict rests on.
OTHER_MEASURES = {"committed": "accuracy_committed", "written": "accuracy"}


def other_measure(figure: PurePath) -> str:
    """Give "committed" or "written" if a figure's file name ends that way, and otherwise ""."""
    return next((name for name in OTHER_MEASURES if figure.stem.endswith(f"_{name}")), "")


def configured_task(task: str) -> str:
    """Give the config's name for a table's task, which may end with another scorer's version.

    For example, it gives "folio" both for "folio" and for "folio (scorer 2)".
    """
    return task.partition(OTHER_SCORER)[0]


@dataclass(frozen=True)
class Display:
    """The names that readers see, and which of the two accuracies the tables and figures show."""

    names: Mapping[str, str] = field(default_factory=dict)
    measure: str = "accuracy"

    def name(self, key: str) -> str:
        """Give the name that a reader sees for a condition, task, model or family.

        That is the user's name for `key`, or else the built-in one, or else `key` itself. A task
        whose scores are set apart keeps its scorer's version after that name.
        """
        own = configured_task(key)
        return self.names.get(key) or (self.names.get(own) or NAMES.get(own, own)) + key[len(own) :]

    def named(self, keys: Iterable[str]) -> list[str]:
        """Give the names that a reader sees for some keys, in order and with each key once."""
        return [self.name(key) for key in dict.fromkeys(keys)]

    def listed(self, keys: Iterable[str]) -> str:
        """Give the names that a reader sees for some keys, joined by commas, with each key once."""
        return ", ".join(self.named(keys))

    def shown(self, accuracy: pd.DataFrame) -> pd.DataFrame:
        """Give a copy of accuracy.csv that holds the kind of accuracy to be displayed.

        If `measure` is "accuracy_committed", the columns `accuracy`, `low`, `high` and `n` take the
        values for committed answers, which are those that a model picks when made to choose. That
        happens only in tasks where every row has such answers. The added boolean column `committed`
        says which rows were replaced.
        """
        if self.measure != "accuracy_committed" or "n_committed" not in accuracy:
            return accuracy.assign(committed=False)
        committed = accuracy.groupby("task").n_committed.transform("min") > 0
        replaced = {
            column: accuracy[column].mask(committed, accuracy[source])
            for column, source in _COMMITTED.items()
        }
        return accuracy.assign(committed=committed, **replaced)

    def measure_note(self, shown: pd.DataFrame) -> str:
        """Give a caption's sentence on whether a table holds committed or written accuracy.

        `shown` is a table that the method `shown` returned. The result is "" for the paper's own
        numbers, which are known by having no intervals.
        """
        return say(
            "captions.measure",
            committed=shown.committed.any(),
            as_written=self.listed(shown.task[~shown.committed]),
            our_own=shown.low.notna().any(),  # The paper's numbers have no intervals.
        )
