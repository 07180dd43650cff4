"""Render report.html."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mimicry.analysis.display import Display, configured_task
from mimicry.analysis.frames import read_if_written
from mimicry.analysis.tables.model_differences import ALL_CELLS
from mimicry.prompts.conditions import CONDITIONS
from mimicry.report import links, script_data
from mimicry.report.cards import read_cards
from mimicry.report.findings import read_findings, read_rows
from mimicry.report.glossary import TEMPLATES, Glossary, with_code
from mimicry.report.pictures import pictures
from mimicry.report.profile_answer import answer
from mimicry.report.profile_differences import read_compared
from mimicry.report.puzzle_viewer import Puzzles
from mimicry.report.viewer import Sample
from mimicry.text.words import listed
from mimicry.wording import counted, percent, say

_TABLES = ("accuracy", "beside_paper", "swap", "connectives", "claims", "model_differences")


def _templates(display: Display) -> Environment:
    """Give the report's Jinja environment, with HTML escaping and filters for numbers and names."""
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "number": lambda value: "" if pd.isna(value) else f"{value:z.1f}",
        "signed": lambda value: f"{value:+z.1f}",
        "share": lambda value: "under 1%" if 0 < value < 1 else f"{value:.0f}%",
        "code": with_code,
        "configured_task": configured_task,
        "counted": counted,
        "percent": percent,
        "named": display.name,
        "listed": listed,
    }
    templates.globals |= {
        "say": say,
        "to_replies": links.to_replies,
        "to_puzzles": links.to_puzzles,
        "behind_verdict": links.behind_verdict,
        "all_cells": ALL_CELLS,
        "zero_shot": [name for name, condition in CONDITIONS.items() if condition.zero_shot],
    }
    return templates


def render(
    tables: Path,
    figures: Mapping[str, Path],
    provenance: Mapping[str, Any],
    sample: Sample,
    display: Display,
    deeper: Sequence[int] = (),
    puzzles: Puzzles | None = None,
    methods: Sequence[str] = (),
) -> str:
    """Give the whole of report.html as a string, and write nothing.

    `tables` is the study's folder of CSV files. `figures` maps each PNG's path relative to the
    report to its file. `provenance` is the contents of provenance.json. `sample` and `puzzles` hold
    the prompts and replies that a reader can browse. `deeper` are the profile's depths to ask next,
    and `methods` the paragraphs of the methods, as HTML.
    """
    glossary, puzzles = Glossary(), puzzles or Puzzles()
    frames = {name: read_if_written(tables / f"{name}.csv") for name in _TABLES}
    cards, findings = read_cards(tables, display), read_findings(tables, display)
    accuracy, summary_rows = frames["accuracy"], read_rows(tables / "summaries.csv")
    page = _templates(display).get_template("report.html")
    return page.render(
        tables=frames,
        table_files=[f"tables/{path.name}" for path in tables.iterdir()],
        shown_accuracy=display.shown(accuracy),
        cards=cards,
        answer=answer(cards),
        compared=read_compared(tables, display),
        deeper=deeper,
        **findings._asdict(),
        by_model=read_rows(tables / "claims_by_model.csv"),
        summary_rows=summary_rows,
        worse=links.does_worse(summary_rows, sample.held),
        models=list(dict.fromkeys([*(card.model for card in cards), *accuracy.model])),
        committed_first=display.measure == "accuracy_committed",
        figures=list(pictures(figures)),
        glossary=glossary,
        methods=list(map(Markup, methods)),
        provenance=provenance,
        config=yaml.safe_dump(provenance["config"], sort_keys=False, allow_unicode=True),
        sample=sample,
        sample_json=script_data.of_replies(sample, accuracy, provenance, glossary, display),
        puzzles=puzzles,
        puzzles_json=script_data.of_puzzles(puzzles, cards),
    )
