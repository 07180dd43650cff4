import json
from pathlib import Path

from job import logged, snakemake
from mimicry.analysis.display import Display
from mimicry.core.files import read_records, write_text
from mimicry.core.records import PromptSet
from mimicry.report.page import render
from mimicry.report.prompts import prompt_forms
from mimicry.report.viewer import sample

with logged():
    given, folder = snakemake.input, Path(snakemake.output[0]).parent
    provenance = json.loads(Path(given.provenance).read_bytes())
    forms = prompt_forms(provenance["config"]["models"])
    prompt_sets = (
        prompt_set for path in given.prompts for prompt_set in read_records(path, PromptSet)
    )
    page = render(
        tables=Path(given.replies).parent,
        figures={
            str(Path(path).relative_to(folder)): Path(path)
            for path in given.figures
            if path.endswith(".png")
        },
        provenance=provenance,
        sample=sample(Path(given.replies), prompt_sets, forms, snakemake.params.quoted),
        display=Display(**snakemake.params.display),
        deeper=snakemake.params.deeper,
    )
    write_text(snakemake.output[0], page)
