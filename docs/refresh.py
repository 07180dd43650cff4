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

# The figures in each region of the page, by their names in the docs and their paths from the
# results. The first one's caption stands for all.
FIGURES = {
    "profile": {"profile": "figures/profile"},
    "summary": {"summary": "figures/summary"},
    "beside_paper": {"beside_paper": "figures/beside_paper"},
    "published_figure4": {"published_figure4": "../published/figures/figure4"},
} | {
    name: {name: f"figures/{name}", f"{name}_written": f"figures/{name}_written"}
    for name in ("figure2", "figure3", "figure4")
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
    return tables | {name: _captioned(results, figures) for name, figures in FIGURES.items()}


def main() -> None:
    for table in RESULTS.glob("tables/*.csv"):
        shutil.copyfile(table, COPIES / "tables" / table.name)
    for figures in FIGURES.values():
        for name, path in figures.items():
            shutil.copyfile(RESULTS / f"{path}.png", COPIES / f"figures/{name}.png")
    pages = {PAGE: parts(RESULTS), simulation_tables.PAGE: simulation_tables.parts()}
    for page, regions in pages.items():
        page.write_text(filled(page.read_text("utf-8"), regions), "utf-8")


if __name__ == "__main__":
    main()
