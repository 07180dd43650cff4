import pyarrow as pa
from pyarrow.parquet import write_table

from job import logged, snakemake
from mimicry.core.files import atomic
from mimicry.scoring.kept.reading import read_folders

with logged():
    params, kept = snakemake.params, read_folders(snakemake.config["scores"])
    tables = [
        kept[task, snakemake.wildcards.model].select(treatments, params.draws[task])
        for task, treatments in params.treatments.items()
    ]
    with atomic(snakemake.output[0]) as scratch:
        write_table(pa.concat_tables(tables), scratch)
