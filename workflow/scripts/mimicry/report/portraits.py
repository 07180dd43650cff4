"""How each model did in the paper's experiments, in plain sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mimicry.analysis.display import Display
from mimicry.prompts.conditions import CONDITIONS
from mimicry.report.statements import CsvRow, read_rows
from mimicry.settings.design import MANY_TRUNCATED
from mimicry.text.words import listed

_PARTS = {"text": "text", "chain": "reasoning", "pattern": "markers", "answer": "answers"}
_HALVES = {"premises_in": "premises alone", "options_in": "options alone"}
_SWAP = {
    "reasons": "it follows the new meanings when AND and OR are swapped",
    "mimics": "it keeps the usual meanings of AND and OR when they are swapped",
    "cannot do the task": "it cannot apply AND and OR, even with their usual meanings",
    "mixed": "it is not shown to follow a swap of AND and OR, or to ignore it",
}


def _of(rows: Iterable[CsvRow], **labels: str) -> list[CsvRow]:
    return [row for row in rows if labels.items() <= row.items()]


def _change(condition: str) -> str:
    known = CONDITIONS.get(condition)
    if known and known.zero_shot:
        return "with no demonstrations"
    part = _HALVES.get(condition) or (known and _PARTS.get(known.part or ""))
    return f"when we corrupt their {part}" if part else f"under `{condition}`"


def _cuts_could_explain(difference: CsvRow, cells: Sequence[CsvRow]) -> bool:
    """Whether the worse side has enough replies that ran out of tokens to close the gap."""
    fell = float(difference["difference"]) < 0
    worse = _of(cells, condition=difference["condition"] if fell else "raw")
    cut = max(float(cell["truncated"]) for cell in worse)
    least = -float(difference["adjusted_high"]) if fell else float(difference["adjusted_low"])
    return cut > max(least, 0)


def _effects(differences: Sequence[CsvRow], cells: Sequence[CsvRow]) -> Iterator[str]:
    """Only those that are significant, after the correction for their number."""
    if any(row["design_fault"] for row in differences):
        yield "The study is too small to say what that depends on."
        return
    significant = _of(differences, significant="True")
    firm = [row for row in significant if not _cuts_could_explain(row, cells)]
    for sign, word in ((-1, "worse"), (1, "better")):
        sizes = defaultdict(list)
        for row in firm:
            if (size := sign * float(row["difference"])) > 0:
                sizes[_change(row["condition"])].append(size)
        if changes := [f"{change} (by up to {max(n):.0f} points)" for change, n in sizes.items()]:
            yield f"It does {word} {listed(changes)}."
    said = {_change(row["condition"]) for row in firm}
    if unsure := [c for row in significant if (c := _change(row["condition"])) not in said]:
        yield f"Replies that ran out of tokens could explain a change {listed(unsure)}."
    if differences and not significant:
        yield "No change to the demonstrations is shown to move that."


def _cut_off(cell: CsvRow) -> str:
    share = float(cell["truncated"])
    many = share > 100 * MANY_TRUNCATED
    return f" ({share:.0f}% of those replies ran out of tokens)" if many else ""


def _on_task(
    raw: CsvRow, accuracy: Sequence[CsvRow], differences: Sequence[CsvRow], display: Display
) -> str:
    committed = display.measure == "accuracy_committed" and raw["accuracy_committed"]
    measure, low = ("accuracy_committed", "committed_low") if committed else ("accuracy", "low")
    text = (
        f"On {display.name(raw['task'])} it is right in {float(raw[measure]):.0f}% of the items "
        f"after intact demonstrations{', when made to choose' if committed else ''}{_cut_off(raw)}"
    )
    if chance := float(raw["chance"] or 0):
        beats = raw[low] and float(raw[low]) > chance
        text += f", {'above' if beats else 'not shown to beat'} chance ({chance:.0f}%)"
    cells = _of(accuracy, task=raw["task"], model=raw["model"])
    for none in (cell for cell in _of(cells, condition="none") if cell[measure]):
        text += f", and in {float(none[measure]):.0f}% with none{_cut_off(none)}"
    own = [
        row
        for row in _of(differences, task=raw["task"], model=raw["model"], measure=measure)
        if not getattr(CONDITIONS.get(row["condition"]), "definitions", None)
    ]
    return " ".join([f"{text}.", *_effects(own, cells)])


def read_portraits(tables: Path, display: Display) -> dict[str, list[str]]:
    """For each model, a few sentences on each task."""
    accuracy, differences, connectives = (
        read_rows(tables / f"{name}.csv") for name in ("accuracy", "differences", "connectives")
    )
    found: dict[str, dict[str, str]] = {row["model"]: {} for row in accuracy}
    for row in _of(accuracy, condition="raw"):
        found[row["model"]].setdefault(row["task"], _on_task(row, accuracy, differences, display))
    for row in connectives:
        if finding := _SWAP.get(row["verdict"]):
            found[row["model"]].setdefault(
                f"{row['task']} swapped",
                f"On the {display.name(row['task'])} task {finding} (Logic "
                f"{float(row['logic']):.0f} and Mimicry {float(row['mimicry']):z.0f}, of 100).",
            )
    return {model: list(texts.values()) for model, texts in found.items() if texts}
