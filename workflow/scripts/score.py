from job import logged, snakemake
from mimicry.scoring.rows import scored
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.tables import read_origins, read_rows, write_rows

with logged():
    replies = snakemake.input.replies
    write_rows(snakemake.output[0], SCHEMA, read_origins(replies), map(scored, read_rows(replies)))
