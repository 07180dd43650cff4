"""Keep the run in results/reference/, and rewrite our studies' tables, figures and pages."""

from collections.abc import Callable

import result_tables
import simulation_tables
from kept_study import STUDIES, KeptStudy, keep_run
from mimicry.analysis.frames import write_csv
from mimicry.analysis.published import published_table
from mimicry.core.errors import StudyError
from mimicry.core.markup import markdown
from mimicry.core.paths import ROOT
from mimicry.figures.canvas import Drawing, save_png
from mimicry.figures.family import family_figure
from mimicry.figures.likelihood import likelihood_figure
from mimicry.figures.scale import scale_figure
from mimicry.figures.summary import summary_figure
from mimicry.figures.swap import swap_figure
from regions import filled, names

RESULTS = ROOT / "results/reference"


def drawings(study: KeptStudy) -> dict[str, Drawing]:
    tables, look, family = study.tables, study.look, study.plan.family
    accuracy = tables["accuracy"]
    draw: dict[str, Callable[[], Drawing]] = {
        "summary": lambda: summary_figure(tables["claim_parts"], look),
        "figure2": lambda: family_figure(accuracy, family("figure2"), look),
        "figure3": lambda: family_figure(accuracy, family("figure3"), look),
        "figure4": lambda: scale_figure(accuracy, look),
        "published_figure4": lambda: scale_figure(published_table(), look),
        "swap": lambda: swap_figure(tables["swap"], look),
        "likelihood": lambda: likelihood_figure(tables["differences"], accuracy, look),
    }
    return {name: draw[name]() for name in study.figures}


def _captioned(study: KeptStudy, name: str, drawing: Drawing) -> str:
    title = name.replace("_", " ").replace("figure", "Figure ")
    return f"![{title}]({study.folder.name}/figures/{name}.png)\n\n{markdown(drawing.caption)}\n"


def parts(study: KeptStudy) -> dict[str, str]:
    wanted = names(study.page.read_text("utf-8"))
    tables = {name: make(study) for name, make in result_tables.BY_REGION.items() if name in wanted}
    figures = {name: _captioned(study, name, drawing) for name, drawing in drawings(study).items()}
    return tables | {"summary": figures.pop("summary"), "figures": "\n".join(figures.values())}


def publish(study: KeptStudy) -> None:
    for name, table in study.tables.items():
        write_csv(table, study.folder / f"tables/{name}.csv")
    for name, figure in drawings(study).items():
        save_png(figure, study.folder / f"figures/{name}.png")
    study.page.write_text(filled(study.page.read_text("utf-8"), parts(study)), "utf-8")


def main() -> None:
    if (RESULTS / "cards").exists() and "kept scores" not in (RESULTS / ".origin").read_text():
        keep_run(RESULTS)
    for study in STUDIES:
        publish(study)
    page = simulation_tables.PAGE
    page.write_text(filled(page.read_text("utf-8"), simulation_tables.parts()), "utf-8")


if __name__ == "__main__":
    try:
        main()
    except (StudyError, FileNotFoundError) as error:
        raise SystemExit(str(error)) from None
