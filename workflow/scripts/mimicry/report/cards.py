"""Each model's profile as a card, for the terminal and the report."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from mimicry.report.findings import CsvRow, read_rows
from mimicry.settings.profile import CROSSED
from mimicry.wording import say

_VERDICTS = ("reasons", "mimics", "cannot do the task", "mixed", "no verdict")  # In a headline.
_NOTABLE = 10  # Percent of the replies.


class Card(NamedTuple):
    """One model's results on the profile's puzzles, in one mode of answering."""

    model: str
    mode: str
    rows: list[CsvRow]  # Its row of profile.csv for each cue.
    example: CsvRow  # Its row of profile_examples.csv. Empty if it has none.

    @property
    def headline(self) -> str:
        """A text with a sentence for each of the model's verdicts, naming the cues that got it."""
        return " ".join(
            say(f"profile.headline.{verdict}", cues=cues, every_cue=len(cues) == len(self.rows))
            for verdict in _VERDICTS
            if (cues := [row["cue"] for row in self.rows if row["verdict"] == verdict])
        )

    @property
    def sentences(self) -> dict[str, str]:
        """A dict from each cue's name to a text that explains the model's verdict on it."""
        return {
            row["cue"]: say(f"profile.verdict.{row['why'] or row['verdict']}", **row, of=CROSSED)
            for row in self.rows
        }

    @property
    def note(self) -> str:
        """A text on how far the scores differ between the puzzles' two wordings.

        It adds a warning if over a tenth of the replies ignored the mode: they were long when one
        word was asked for, or a bare answer when reasoning was.
        """
        one_word = [float(row["one_word"]) for row in self.rows if row["one_word"]]
        strayed = [100 - share if self.mode == "at_once" else share for share in one_word]
        return say(
            "profile.note",
            wording_gap=max(float(row["wording_gap"]) for row in self.rows),
            mode=self.mode,
            strayed=fmean(strayed) if strayed and fmean(strayed) > _NOTABLE else None,
        )


def read_cards(tables: Path) -> Iterator[Card]:
    """Yield a `Card` of results on the profile's puzzles for each model and mode of answering.

    `tables` is a study's tables/ folder, from which profile.csv and profile_examples.csv are read.
    """
    examples = {(r["model"], r["mode"]): r for r in read_rows(tables / "profile_examples.csv")}
    profile = read_rows(tables / "profile.csv")
    for (model, mode), rows in groupby(profile, lambda row: (row["model"], row["mode"])):
        yield Card(model, mode, list(rows), examples.get((model, mode), {}))
