from pathlib import Path

from job import logged, snakemake
from mimicry.core.files import read_record, write_records
from mimicry.core.records import Filler, Pool
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.settings import Task

with logged():
    prompt_sets = build_prompt_sets(
        Task.of(**snakemake.params.task),
        read_record(snakemake.input.examples, Pool),
        read_record(snakemake.input.filler, Filler) if snakemake.input.filler else None,
        read_wording(*map(Path, snakemake.params.definitions)),
        snakemake.params.draws,
        snakemake.params.treatments,
    )
    # Items are dealt from the first draw on, whichever are wanted.
    write_records(
        snakemake.output[0], (c for c in prompt_sets if c.key.seed in snakemake.params.chosen)
    )
