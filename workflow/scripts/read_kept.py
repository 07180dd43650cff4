from job import logged, snakemake
from mimicry.scoring.kept.reading import read_folders
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.tables import write_rows

with logged():
    params, folder = snakemake.params, read_folders(snakemake.config["scores"])
    chosen = [
        folder[task, snakemake.wildcards.model].narrowed(treatments, params.draws[task])
        for task, treatments in params.treatments.items()
    ]
    rows = (row for kept in chosen for row in kept.rows())
    write_rows(snakemake.output[0], SCHEMA, [kept.origin for kept in chosen], rows)
