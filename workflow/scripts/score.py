from job import logged, snakemake
from mimicry.core.files import read_record, read_records
from mimicry.core.replies import Result
from mimicry.inference.provenance import Provenance
from mimicry.prompts.shards import read_prompt_sets
from mimicry.scoring.rows import score_rows, write_rows

with logged():
    prompt_sets = read_prompt_sets(snakemake.input.prompts, snakemake.params.treatments)
    results = (result for path in snakemake.input.replies for result in read_records(path, Result))
    run = read_record(snakemake.input.provenance, Provenance)
    rows = score_rows(run.model, prompt_sets, results, run.identity.get("dtype"))
    write_rows(snakemake.output[0], rows)
