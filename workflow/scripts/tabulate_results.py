from job import logged, snakemake
from mimicry.analysis.frames import apart_by_scorer, join_scores, read_items, write_csv
from mimicry.analysis.tabulate import tabulate
from mimicry.settings import ClaimSettings, Comparison

with logged():
    output, params = snakemake.output, snakemake.params
    join_scores(snakemake.input.scores, params.models, output.replies)
    items, notes = apart_by_scorer(read_items(output.replies), params.notes)
    tables = tabulate(
        items,
        ClaimSettings(**params.claims),
        notes,
        [Comparison(**entry) for entry in params.comparisons],
        params.precision_pairs,
    )
    for name, table in tables.items():
        write_csv(table, output[name])
