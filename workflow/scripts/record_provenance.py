import json

from job import logged, snakemake
from mimicry.core.files import write_text
from mimicry.report.provenance import provenance
from mimicry.scoring.tables import read_origins

with logged():
    params = snakemake.params
    record = provenance(read_origins(snakemake.input.replies), params.config, params.all_kept)
    write_text(snakemake.output[0], json.dumps(record, indent=2) + "\n")
