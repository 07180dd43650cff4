from pathlib import Path

from job import logged, snakemake
from mimicry.core.files import read_record, read_records, write_text
from mimicry.core.records import Filler, Pool, PromptSet
from mimicry.scoring.kept.reading import FILLER, read_folders
from mimicry.scoring.kept.same_items import check_same_items

with logged():
    kept, task = read_folders(snakemake.config["scores"]), snakemake.wildcards.asked
    cards = {Path(path).stem: read_record(path, Pool).card for path in snakemake.input.examples}
    if snakemake.input.filler:
        cards[FILLER] = read_record(snakemake.input.filler[0], Filler).card
    for model in snakemake.params.models:
        check_same_items(read_records(snakemake.input.prompts, PromptSet), cards, kept[task, model])
    write_text(snakemake.output[0], "The prompts are those of the kept scores.\n")
