import json
from pathlib import Path

from job import logged, snakemake
from mimicry.core.commit import commit
from mimicry.core.files import read_record, read_records, write_text
from mimicry.core.paths import ROOT
from mimicry.core.records import Filler, Pool, PromptSet
from mimicry.inference.provenance import Provenance
from mimicry.report.provenance import provenance, with_kept_scores
from mimicry.scoring.kept.reading import FILLER, read_folders

with logged():
    cards = {Path(path).stem: read_record(path, Pool).card for path in snakemake.input.examples}
    if snakemake.input.filler:
        cards[FILLER] = read_record(snakemake.input.filler[0], Filler).card
    shards = [read_record(path, Provenance) for path in snakemake.input.shards]
    first_sets = [next(read_records(path, PromptSet)) for path in snakemake.input.prompts]
    instructions = {prompt_set.key.task: prompt_set.instruction for prompt_set in first_sets}
    record = provenance(shards, cards, snakemake.params.config, instructions, commit(ROOT))
    folder = read_folders(snakemake.config.get("scores", ()))
    record = with_kept_scores(record, [folder[task, name] for task, name in snakemake.params.kept])
    write_text(snakemake.output[0], json.dumps(record, indent=2) + "\n")
