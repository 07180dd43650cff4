"""Render report.html."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mimicry.analysis.display import Display
from mimicry.analysis.frames import read_csv
from mimicry.analysis.tables.model_differences import ALL_CELLS
from mimicry.prompts.conditions import CONDITIONS, CONTROL
from mimicry.report.cards import read_cards
from mimicry.report.findings import read_findings
from mimicry.report.glossary import TEMPLATES, Glossary, with_code
from mimicry.report.pictures import pictures
from mimicry.report.profile_differences import read_compared
from mimicry.report.viewer import Sample, script_json
from mimicry.wording import counted, percent, say

_TABLES = (
    *("accuracy", "beside_paper", "swap", "connectives"),
    *("claims", "claims_by_model", "model_differences"),
)


def _templates(display: Display) -> Environment:
    """Give the report's Jinja environment, with HTML escaping and filters for numbers and names."""
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "number": lambda value: "" if pd.isna(value) else f"{value:z.1f}",
        "signed": lambda value: f"{value:+z.1f}",
        "share": lambda value: "under 1%" if 0 < value < 1 else f"{value:.0f}%",
        "code": with_code,
        "counted": counted,
        "percent": percent,
        "named": display.name,
    }
    return templates


def render(
    tables: Path,
    figures: Mapping[str, Path],
    provenance: Mapping[str, Any],
    sample: Sample,
    display: Display,
    deeper: Sequence[int] = (),
) -> str:
    """Give the whole of report.html as a string, and write nothing.

    `tables` is the study's folder of CSV files. `figures` maps each PNG's path relative to the
    report to its file. `provenance` is the contents of provenance.json, and `sample` holds the
    prompts and replies that a reader can browse. `deeper` are the profile's depths to ask next.
    """
    glossary = Glossary()
    conditions = {
        name: {
            "part": condition.part,
            "meaning": glossary.meanings[name],
            "control": CONTROL if condition.definitions else "raw",
            "defines": bool(condition.definitions),
            "swapped": condition.swapped,
        }
        for name, condition in CONDITIONS.items()
    }
    names = {key: display.name(key) for key in (*conditions, *sample.totals, *sample.forms)}
    data = sample.data() | {"conditions": conditions, "names": names}
    cards, findings = read_cards(tables, display), read_findings(tables, display)
    page = _templates(display).get_template("report.html")
    return page.render(
        tables={name: read_csv(tables / f"{name}.csv") for name in _TABLES},
        cards=cards,
        compared=read_compared(tables, display),
        deeper=deeper,
        **findings._asdict(),
        models=list(dict.fromkeys([*(card.model for card in cards), *findings.summaries])),
        say=say,
        committed_first=display.measure == "accuracy_committed",
        all_cells=ALL_CELLS,
        figures=list(pictures(figures)),
        glossary=glossary,
        provenance=provenance,
        config=yaml.safe_dump(provenance["config"], sort_keys=False, allow_unicode=True),
        sample=sample,
        sample_json=Markup(script_json(data).decode()),
    )
