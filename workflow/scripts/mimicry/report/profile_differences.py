"""Say how two models, or two modes of one model, differ on the profile's puzzles."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from mimicry.analysis.display import Display
from mimicry.report.findings import CsvRow, read_rows
from mimicry.wording import say


class Compared(NamedTuple):
    """One model in one mode, minus another model or another mode."""

    rows: list[CsvRow]  # Its rows of model_differences.csv. One over all depths has no `depth`.
    display: Display
    reasoned_unasked: bool  # Whether either model reasoned where it was asked for one word.

    def _say(self, phrase: str, row: CsvRow, **facts: object) -> str:
        """Give a phrase of `profile.differences`, filled in with a row and the depths compared."""
        facts |= {"depths": self.depths, "name": self.display.name}
        return say(f"profile.differences.{phrase}", **row, **facts)

    @property
    def depths(self) -> list[str]:
        """The depths at which the two are compared."""
        return list(dict.fromkeys(row["depth"] for row in self.rows if row["depth"]))

    @property
    def title(self) -> str:
        """A phrase that says what is subtracted from what."""
        return self._say("title", self.rows[0], reasoned_unasked=self.reasoned_unasked)

    @property
    def sentence(self) -> str:
        """A text that names each measure which is shown to differ, with the size of the difference.

        A difference is given once, over all depths, if it is shown at none alone, or at every one
        in the same direction. Otherwise it is given for each depth at which it is shown.
        """
        found: dict[str, list[CsvRow]] = defaultdict(list)
        for row in (row for row in self.rows if row["significant"] == "True"):
            found[self._say("measure", row)].append(row)
        sizes = {}
        for measure, rows in found.items():
            single = [row for row in rows if row["depth"]]
            overall = [row for row in rows if not row["depth"]]
            rises = sum(float(row["difference"]) > 0 for row in single)
            alike = not single or len(self.depths) in (rises, len(single) - rises)
            shown = overall if overall and alike else single
            sizes[measure] = [self._say("size", row) for row in shown]
        withheld = sum(row["withheld"] == "True" for row in self.rows)
        return self._say("sentence", self.rows[0], sizes=sizes, open=withheld)

    @property
    def table(self) -> list[dict[str, str]]:
        """The rows as a reader sees them, each a dict from a column's heading to its text."""
        return [
            {
                "Measure": self._say("measure", row),
                "Depth": row["depth"] or "all",
                "Difference": self._say("interval", row),
                "Shown to differ": self._say("shown", row),
            }
            for row in self.rows
        ]


def read_compared(tables: Path, display: Display) -> list[Compared]:
    """Give a `Compared` for each pair that the profile's rows of model_differences.csv compare."""
    pairs = defaultdict(list)
    for row in read_rows(tables / "model_differences.csv"):
        if row["cue"]:
            pairs[row["model"], row["condition"], row["minus_model"]].append(row)
    profile = read_rows(tables / "profile.csv")
    unasked = {row["model"] for row in profile if row["answering"] == "reasoning_unasked"}
    return [
        Compared(rows, display, model in unasked or minus in unasked)
        for (model, _, minus), rows in pairs.items()
    ]
