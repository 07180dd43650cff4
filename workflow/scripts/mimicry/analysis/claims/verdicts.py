"""claims.csv, claim_parts.csv and claims_by_model.csv, by the rule in docs/statistics.md."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import nan

import pandas as pd

from mimicry.analysis.claims.advice import absent_models
from mimicry.analysis.claims.contrasts import UntestedError
from mimicry.analysis.claims.evidence import Evidence, Finding, gather, judge_claims, verdict_of
from mimicry.analysis.claims.paper import CLAIMS, Claim, ClaimPart, Side
from mimicry.analysis.claims.parts import as_text, part_row, scope, sizes_of
from mimicry.analysis.claims.published import paper_difference
from mimicry.analysis.claims.screens import Screen
from mimicry.analysis.frames import TableRow
from mimicry.analysis.stats.grid import ACCURACIES, MEASURES, Grid
from mimicry.settings import ClaimSettings

_NUMBERS = ("estimate", "low", "high", "paper")
_CLAIM_COLUMNS = [
    *("claim", "task", "verdict", "statement", *_NUMBERS, "evidence", "caveats"),
    *("scope", "p_adjusted", "withheld", "to_settle", "measure", "models"),
]
_PART_COLUMNS = [
    *("claim", "task", "part", "size", "verdict", "caveats", *_NUMBERS, "claimed_low"),
    *("claimed_high", "n", "draws", "detectable", "seed_sd", "models", "conditions", "evidence"),
    *("scope", "p_adjusted", "withheld", "to_settle", "why", "is_difference"),
    *("premises_alone", "options_alone", "each_model", "design_fault"),
]

Findings = Mapping[ClaimPart, Finding | UntestedError]


def _tested(claim: Claim, findings: Findings) -> dict[ClaimPart, Finding]:
    return {part: f for part in claim.parts if isinstance(f := findings[part], Finding)}


def _models(claim: Claim, findings: Findings) -> list[str]:
    tested = _tested(claim, findings).values()
    return list(dict.fromkeys(m for finding in tested for m in finding.evidence.contrast.models))


def _verdict(claim: Claim, findings: Findings) -> str:
    return claim.verdict([verdict_of(findings[part]) for part in claim.parts])


def _scope(claim: Claim, findings: Findings, line: float) -> str:
    """The sizes of model that were tested, and the parts too where sizes do not say it all."""
    if not (tested := _tested(claim, findings)):
        return ""
    sizes = {size for finding in tested.values() for size in sizes_of(finding, line)}
    if any(part not in tested and part.size in ("all", *sizes) for part in claim.parts):
        return (
            f"{' and '.join(f.evidence.part.label for f in tested.values())} only; {scope(sizes)}"
        )
    return scope(sizes)


def _disagreement(claim: Claim, own: Findings, measure: str, other: Findings) -> str:
    verdict = _verdict(claim, other)
    on_accuracy = any(part.score == "correct" for part in _tested(claim, other))
    if not on_accuracy or verdict == _verdict(claim, own):
        return ""
    models = _models(claim, other)
    where = "" if models == _models(claim, own) else f", on {', '.join(models)}"
    answers = "answers as written" if measure == "accuracy" else "committed answers"
    return f"The other measure disagrees: by {answers} it is {verdict}{where}."


def _part(grid: Grid, part: ClaimPart, finding: Finding | UntestedError, line: float) -> TableRow:
    about = {"part": part.label, "size": part.size, "is_difference": part.is_difference}
    about["paper"] = paper_difference(grid.kind, part)
    return about | {"each_model": ""} | part_row(part, finding, line)


def _halves(finding: Finding | UntestedError, row: TableRow) -> TableRow:
    """What each half of `text_in` costs, on the models behind claim 4's verdict."""
    if isinstance(finding, UntestedError):
        return {}
    evidence, found = finding.evidence, {}
    settings = ClaimSettings().but(models=evidence.contrast.models)
    if evidence.contrast.score == "correct_committed":
        settings = settings.but(measure="accuracy_committed")
    for half in ("premises", "options"):
        part = replace(evidence.part, size="all", side=Side((f"{half}_in",)))
        if isinstance(alone := gather(evidence.grid, part, settings, Screen()), Evidence):
            found[f"{half}_alone"] = 100 * alone.estimate.mean
    if not found:
        return {}
    said = " and ".join(
        f"{value:.1f} for the {name.replace('_', ' ')}" for name, value in found.items()
    )
    return found | {"evidence": f"{row['evidence']} It is {said}."}


def _claims(
    grid: Grid, settings: ClaimSettings, note: str
) -> Iterator[tuple[TableRow, list[TableRow]]]:
    """Each claim's row, with its parts' rows."""
    findings, line = judge_claims(grid, settings), settings.small_up_to
    (measure,) = set(ACCURACIES) - {settings.measure}
    has_other = any(grid.measured(MEASURES[measure]))
    other = judge_claims(grid, settings.but(measure=measure)) if has_other else findings
    notes = [note, absent_models(grid, settings.models)]
    for number, claim in CLAIMS.items():
        labels: TableRow = {"claim": number, "task": grid.task}
        parts: list[TableRow] = [
            labels | _part(grid, part.on(grid), findings[part], line) for part in claim.parts
        ]
        if number == 4:
            parts = [
                row | _halves(findings[p], row) for p, row in zip(claim.parts, parts, strict=True)
            ]
        first = next((row for row in parts if row["verdict"] != "untested"), parts[0])
        remarks = [_disagreement(claim, findings, measure, other)]
        row = labels | {name: first.get(name, nan) for name in (*_NUMBERS, "p_adjusted")}
        verdict = _verdict(claim, findings)
        row |= {
            "verdict": verdict,
            "withheld": verdict == "inconclusive" and any(part["withheld"] for part in parts),
            "scope": _scope(claim, findings, line),
            "statement": claim.statement,
            "evidence": " ".join(part["evidence"] for part in parts),
            "caveats": [*remarks, *(text for part in parts for text in part["caveats"]), *notes],
            "to_settle": [*_advice(claim, parts)],
            "measure": settings.measure if claim.parts[0].score == "correct" else "",
            "models": " ".join(_models(claim, findings)),
        }
        yield as_text(row), [*map(as_text, parts)]


def _advice(claim: Claim, rows: Sequence[TableRow]) -> Iterator[str]:
    for part, row in zip(claim.parts, rows, strict=True):
        if advice := " ".join(row["to_settle"]):
            yield f"{part.title}: {advice}" if len(rows) > 1 else advice


def _each_model(pooled: TableRow, alone: Mapping[str, TableRow], margin: float) -> str:
    """Each model's own finding on a part, if two of those in its pool clearly disagree."""
    own = {m: row for m, row in alone.items() if m in pooled["models"].split() and "low" in row}
    if not any(a["low"] - b["high"] > margin for a in own.values() for b in own.values()):
        return ""
    unit = " points" if pooled["is_difference"] else "%"
    each = (f"{model} {row['verdict']} ({row['estimate']:.1f}{unit})" for model, row in own.items())
    return f"The models disagree, so their average describes none of them: {', '.join(each)}."


def verdict_tables(
    grids: Sequence[Grid], settings: ClaimSettings, notes: Mapping[str, str]
) -> dict[str, pd.DataFrame]:
    """A claim's numbers are those of its first part that was tested."""
    claims, parts, by_model = [], [], []
    for grid in grids:
        note = notes.get(grid.task, "")
        on_task = settings.but(measure=grid.accuracy(settings.measure))
        alone = {m: [*_claims(grid, on_task.but(models=(m,)), note)] for m in grid.billions}
        by_model += [{"model": m, **claim} for m, found in alone.items() for claim, _ in found]
        for number, (claim, rows) in enumerate(_claims(grid, on_task, note)):
            for place, row in enumerate(rows):
                own = {model: found[number][1][place] for model, found in alone.items()}
                row["each_model"] = _each_model(row, own, settings.margin)
            leads = [row["each_model"] for row in rows if row["each_model"]]
            evidence = " ".join([*leads, claim["evidence"]])
            claims.append(claim | {"evidence": evidence, "models_disagree": bool(leads)})
            parts += rows
    return {
        "claims": pd.DataFrame(claims, columns=[*_CLAIM_COLUMNS, "models_disagree"]),
        "claim_parts": pd.DataFrame(parts, columns=_PART_COLUMNS),
        "claims_by_model": pd.DataFrame(by_model, columns=["model", *_CLAIM_COLUMNS[:-1]]),
    }
