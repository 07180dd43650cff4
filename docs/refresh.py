"""Keep the run in results/reference/, and rewrite all that comes from the kept scores."""

import json
from functools import cache
from pathlib import Path

import result_tables
import simulation_tables
from kept_study import COMPARED, REFERENCE, KeptStudy
from mimicry.analysis.claims.published import published_table
from mimicry.analysis.frames import write_csv
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.figures.canvas import Drawing, save_png
from mimicry.figures.family import family_figure
from mimicry.figures.profile import profile_figure
from mimicry.figures.scale import scale_figure
from mimicry.figures.summary import summary_figure
from mimicry.text.markup import markdown
from regions import filled

RESULTS, PAGE = ROOT / "results/reference", ROOT / "docs/results.md"
WRITTEN = "_written"


@cache
def drawings(study: KeptStudy) -> dict[str, Drawing]:
    tables, look, family = study.tables, study.look, study.plan.family
    accuracy, shown = tables["accuracy"], {}
    for ending in ("", WRITTEN):
        own = look.for_file(Path(f"figure{ending}"))
        for name in ("figure2", "figure3"):
            shown[name + ending] = family_figure(accuracy, family(name), own, COMPARED)
        shown[f"figure4{ending}"] = scale_figure(accuracy, own, COMPARED)
    return shown | {
        "profile": profile_figure(tables["profile"], look),
        "summary": summary_figure(tables["claim_parts"], look),
        "entailment_bank": family_figure(accuracy, family("figure2"), look, "entailment_bank"),
        "published_figure4": scale_figure(published_table(), look),
    }


def _image(name: str) -> str:
    title = name.replace("_", " ").replace("figure", "Figure ")
    return f"![{title}](reference/figures/{name}.png)\n\n"


def _captioned(name: str, drawn: dict[str, Drawing]) -> str:
    images = "".join(_image(each) for each in (name, name + WRITTEN) if each in drawn)
    return f"{images}{markdown(drawn[name].caption)}\n"


def parts(study: KeptStudy) -> dict[str, str]:
    tables = {name: make(study) for name, make in result_tables.BY_REGION.items()}
    drawn = drawings(study)
    return tables | {name: _captioned(name, drawn) for name in drawn if not name.endswith(WRITTEN)}


def main() -> None:
    record = RESULTS / "provenance.json"
    if record.exists() and "from_kept_scores" not in json.loads(record.read_bytes()):
        REFERENCE.add(RESULTS)
    for name, table in REFERENCE.tables.items():
        write_csv(table, REFERENCE.folder / f"tables/{name}.csv")
    for name, figure in drawings(REFERENCE).items():
        save_png(figure, REFERENCE.folder / f"figures/{name}.png")
    pages = {PAGE: parts(REFERENCE), simulation_tables.PAGE: simulation_tables.parts()}
    for page, regions in pages.items():
        page.write_text(filled(page.read_text("utf-8"), regions), "utf-8")


if __name__ == "__main__":
    try:
        main()
    except (StudyError, FileNotFoundError) as error:
        raise SystemExit(str(error)) from None
