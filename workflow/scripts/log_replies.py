import msgspec

from job import logged, snakemake
from mimicry.core.files import read_record, read_records
from mimicry.core.replies import Result
from mimicry.core.seeding import digest
from mimicry.inference.provenance import Provenance
from mimicry.prompts.shards import read_prompt_sets
from mimicry.scoring.experiment import Experiment
from mimicry.scoring.origin import Origin, Stage, joined_shards, without_paths
from mimicry.scoring.reply_log import draws_held, logged_replies
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.tables import write_rows
from mimicry.settings import Model

with logged():
    given, params = snakemake.input, snakemake.params
    model = Model.named(snakemake.wildcards.model, snakemake.config["models"])
    run = joined_shards([read_record(path, Provenance) for path in given.provenance], model)
    results = [result for path in given.replies for result in read_records(path, Result)]
    origins = [
        Origin(
            experiment=read_record(path, Experiment),
            model_settings=params.model,
            stages=[Stage.now(params.draws[task], without_paths(msgspec.to_builtins(run)))],
            held=draws_held((result.key for result in results), task),
            location=digest(model.model),
        )
        for task, path in zip(params.treatments, given.experiments, strict=True)
    ]
    prompt_sets = read_prompt_sets(given.prompts, params.treatments)
    rows = logged_replies(model.name, prompt_sets, results, run.identity.get("dtype"))
    write_rows(snakemake.output[0], SCHEMA, origins, rows)
