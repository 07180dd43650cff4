"""Copy the reference study's tables and figures into the docs, once `make redraw` has made them."""

import shutil
from pathlib import Path

import result_tables
import simulation_tables
from mimicry.core.paths import ROOT
from mimicry.text.markup import markdown
from regions import filled

RESULTS, PAGE = ROOT / "results/reference", ROOT / "docs/results.md"
COPIES = ROOT / "docs/reference"
REASONING = "reference-reasoning"  # The study of the profile after reasoning, beside the main one.

# The figures in each region of the page, by their names in the docs and their paths from the
# results. The first one's caption stands for all.
FIGURES = {
    "figure2": {"figure2": "figures/figure2", "figure2_written": "figures/figure2_written"},
    "figure3": {"figure3": "figures/figure3", "figure3_written": "figures/figure3_written"},
    "figure4": {"figure4": "figures/figure4"},
    "beside_paper": {"beside_paper": "figures/tasks/entailment_bank/beside_paper"},
    "profile": {"profile": "figures/profile"},
    "generated_entailment": {"generated_entailment": "figures/tasks/entailment/figure4"},
    "summary": {"summary": "figures/summary"},
}


def _captioned(results: Path, figures: dict[str, str]) -> str:
    """Markdown that shows some figures, with the first one's caption."""
    titles = {name: name.replace("_", " ").replace("figure", "Figure ") for name in figures}
    images = "".join(f"![{titles[name]}](reference/figures/{name}.png)\n\n" for name in figures)
    caption = (results / f"{next(iter(figures.values()))}.txt").read_text("utf-8")
    return f"{images}{markdown(caption.strip())}\n"


def parts(results: Path) -> dict[str, str]:
    """The text of each generated region of results.md."""
    study = result_tables.Results(results, COPIES / "readings.csv")
    tables = {name: make(study) for name, make in result_tables.BY_REGION.items()}
    reasoning = result_tables.Results(results.with_name(REASONING), study.readings)
    tables["cues_after_reasoning"] = result_tables.cues(reasoning)
    return tables | {name: _captioned(results, figures) for name, figures in FIGURES.items()}


def copied_tables(results: Path) -> dict[Path, Path]:
    """Each table that the docs hold a copy of, by the path of that copy."""
    tables = {table.name: table for table in results.glob("tables/*.csv")}
    tables["profile_reasoning.csv"] = results.with_name(REASONING) / "tables/profile.csv"
    return {COPIES / "tables" / name: table for name, table in tables.items()}


def main() -> None:
    for copy, table in copied_tables(RESULTS).items():
        shutil.copyfile(table, copy)
    for figures in FIGURES.values():
        for name, path in figures.items():
            shutil.copyfile(RESULTS / f"{path}.png", COPIES / f"figures/{name}.png")
    pages = {PAGE: parts(RESULTS), simulation_tables.PAGE: simulation_tables.parts()}
    for page, regions in pages.items():
        page.write_text(filled(page.read_text("utf-8"), regions), "utf-8")


if __name__ == "__main__":
    main()
