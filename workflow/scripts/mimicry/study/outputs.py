"""Name the tables and figures that a study has anything to put in, from its schedule alone.

Snakemake must know a rule's outputs before any model has replied. So a figure whose conditions ran
is always named, and says so if its scores leave nothing to draw.
"""

import csv
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from math import nan

from mimicry.analysis.claims.claim import ClaimPart, Side, size_of
from mimicry.analysis.claims.paper import all_parts
from mimicry.analysis.display import OTHER_MEASURES
from mimicry.core.paths import RESOURCES
from mimicry.core.records import PROFILE, Treatment
from mimicry.kinds import KINDS
from mimicry.prompts.conditions import CONDITIONS, CONTROL
from mimicry.study.presentation import figure_families
from mimicry.study.schedule import Entry, Schedule


def _defines(condition: str) -> bool:
    """Say whether a condition defines AND and OR. That of a plugin which is not here does not."""
    return condition in CONDITIONS and bool(CONDITIONS[condition].definitions)


def _in_table2(entry: Entry) -> bool:
    """Say whether an entry has a condition that Table 2 and Figures 2-4 show."""
    return not all(_defines(condition) for _, condition in entry.treatments)


def _swaps(entry: Entry) -> bool:
    """Say whether an entry has swapped definitions, and the original ones to compare them with."""
    defining = {condition for _, condition in entry.treatments if _defines(condition)}
    return CONTROL in defining and len(defining) > 1


def _against_raw(entry: Entry) -> set[Treatment]:
    """Give each condition of an entry that can be compared with `raw`, with the shots of `raw`."""
    return {
        (shots, condition)
        for shots, raw in entry.treatments
        for own_shots, condition in entry.treatments
        if raw == "raw" != condition and own_shots in (0, shots)
    }


@cache
def _papers_conditions(kind: str) -> set[str]:
    """Give the conditions in the paper's Table 2 for a kind of task, which may have none."""
    with (RESOURCES / "paper_table2.csv").open(encoding="utf-8", newline="") as file:
        task = KINDS[kind].paper_task if kind in KINDS else None
        return {row["condition"] for row in csv.DictReader(file) if row["task"] == task}


def _shots_beside_paper(schedule: Schedule, entry: Entry) -> set[int]:
    """Give the numbers of shots at which an entry has the effect of a condition of the paper's."""
    papers = _papers_conditions(schedule.tasks[entry.task].kind)
    return {shots for shots, condition in _against_raw(entry) if condition in papers}


def _can_test(schedule: Schedule, entries: Sequence[Entry], part: ClaimPart) -> bool:
    """Say whether models of the sizes that a part of a claim needs have run its conditions."""

    def ran(entry: Entry, side: Side) -> bool:
        return any(
            condition in side.conditions and side.shots in (None, "fewest", shots)
            for shots, condition in entry.treatments
        )

    claims = schedule.study.claims
    sizes = {
        size
        for entry in entries
        if entry.model in (claims.models or schedule.models)
        and all(ran(entry, side) for side in (part.side, part.minus) if side)
        for size in (
            "all",
            size_of(schedule.models[entry.model].billions or nan, claims.small_up_to),
        )
    }
    return sizes.issuperset(part.sizes)


def _commits(schedule: Schedule, entry: Entry) -> bool:
    """Say whether an entry's model is made to choose among the options of its task."""
    model, task = schedule.models[entry.model], schedule.tasks[entry.task]
    has_options = task.kind not in KINDS or KINDS[task.kind].answer_type not in ("formula", "text")
    asked = getattr(model, "committed", False) or getattr(model, "follow_up", False)
    return asked and has_options and task.answer_line


def _entries(schedule: Schedule) -> tuple[list[Entry], list[Entry]]:
    """Give the entries of the paper's experiments, and then those of the profile."""
    paper = [each for each in schedule.entries if schedule.tasks[each.task].has_demonstrations]
    return paper, [each for each in schedule.entries if each not in paper]


def tables(schedule: Schedule) -> list[str]:
    """Give the names of the study's CSV tables, without the suffix, and "table2" if it has that."""
    paper, profile = _entries(schedule)
    follows = any(_swaps(each) for each in paper if schedule.tasks[each.task].kind == "connectives")
    conditions = {condition for each in paper for _, condition in each.treatments}
    two_models = any(
        one.task == other.task and set(one.treatments) & set(other.treatments)
        for one, other in combinations(schedule.entries, 2)
    )
    has_rows = {
        **dict.fromkeys(("profile", "profile_examples"), bool(profile)),
        **dict.fromkeys(("accuracy", "claims", "claim_parts", "claims_by_model"), bool(paper)),
        "table2": any(map(_in_table2, paper)),
        "differences": any(map(_against_raw, paper)),
        "beside_paper": any(_shots_beside_paper(schedule, each) for each in paper),
        "swap": any(map(_defines, conditions)),
        "connectives": follows,
        "comparisons": bool(schedule.study.comparisons),
        "summaries": "raw" in conditions or follows,
        "model_differences": two_models or any(len(each.treatments) > 1 for each in profile),
    }
    return [name for name, written in has_rows.items() if written]


def _of_accuracy(schedule: Schedule, entries: Sequence[Entry]) -> Iterator[str]:
    """Yield the names of those of Figures 2-4 that show any of these entries."""
    families = {schedule.models[each.model].family for each in entries}
    yield from (name for name, family in figure_families(schedule).items() if family in families)
    if entries:
        yield "figure4"


def _lead_entries(schedule: Schedule, entries: Sequence[Entry]) -> list[Entry]:
    """Give the entries that the study's own Figures 2-4 show.

    They are those on the config's `figures.task`. Without one, they are those on tasks of the kind
    that the paper's figures show, or else on the first task.
    """
    shown = list(filter(_in_table2, entries))
    if task := schedule.study.figures.task:
        return [each for each in shown if each.task == task]
    kinds = [name for name, kind in KINDS.items() if kind.paper_figures]
    papers = [each for each in shown if schedule.tasks[each.task].kind in kinds]
    return papers or [each for each in shown if each.task == shown[0].task]


def _of_tasks(schedule: Schedule, entries: Sequence[Entry], lead: Sequence[Entry]) -> Iterator[str]:
    """Yield the names of the figures that show some entries of the paper's experiments.

    `lead` are those of the entries that Figures 2-4 show.
    """
    by_task = [[each for each in entries if each.task == task] for task in schedule.tasks]
    parts = [each for part in all_parts() for each in (part, part.instead) if each]
    if any(_can_test(schedule, own, part) for own in by_task for part in parts):
        yield "summary"
    sized = (each for each in entries if schedule.models[each.model].billions)
    if any(_shots_beside_paper(schedule, each) & {4, 8} for each in sized):
        yield "beside_paper"
    yield from _of_accuracy(schedule, lead)
    if any(_swaps(each) for each in entries if schedule.tasks[each.task].kind != "connectives"):
        yield "swap"
    measured = (each for each in lead if getattr(schedule.models[each.model], "likelihoods", False))
    if any(not _defines(name) for each in measured for _, name in _against_raw(each)):
        yield "likelihood"


def _profile_spans_models(schedule: Schedule, profile: Sequence[Entry]) -> bool:
    """Say whether the latest design's profiles have two places on an axis of sizes or steps."""
    latest = [each for each in profile if each.task == PROFILE] or profile
    models = [schedule.models[each.model] for each in latest]
    if schedule.study.figures.axis == "name":
        return len(models) > 1
    placed = [model for model in models if model.billions or model.step is not None]
    # Two models of one family and size are placed by their names.
    return any(
        (one.billions, one.step) != (other.billions, other.step) or one.family == other.family
        for one, other in combinations(placed, 2)
    )


def figures(schedule: Schedule) -> list[str]:
    """Give the path of each of the study's figures from figures/, without a suffix.

    The study's own come first, then Figures 2-4 for the accuracy that the verdicts do not rest on,
    and then those of each task alone.
    """
    paper, profile = _entries(schedule)
    names = ["profile"] if profile else []
    names += ["profile_sizes"] if _profile_spans_models(schedule, profile) else []
    lead = _lead_entries(schedule, paper)
    names += _of_tasks(schedule, paper, lead)
    (other,) = (name for name, m in OTHER_MEASURES.items() if m != schedule.study.claims.measure)
    shown = [each for each in lead if other == "written" or _commits(schedule, each)]
    names += [f"{name}_{other}" for name in _of_accuracy(schedule, shown)]
    for task in schedule.tasks:
        own = [each for each in paper if each.task == task]
        own_lead = list(filter(_in_table2, own))
        names += [f"tasks/{task}/{name}" for name in _of_tasks(schedule, own, own_lead)]
    return names
