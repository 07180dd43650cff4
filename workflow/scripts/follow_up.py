from pathlib import Path

from job import logged, run_again_next_time, snakemake
from mimicry.core.files import read_records, write_records
from mimicry.core.replies import Result
from mimicry.inference.backends import open_backend
from mimicry.inference.budgets import Budgets
from mimicry.prompts.shards import Shard
from mimicry.scoring.follow_up import FollowUp
from mimicry.settings import Model

with logged():
    params, shard = snakemake.params, int(snakemake.wildcards.shard)
    model = Model.named(snakemake.wildcards.model, snakemake.config["models"])
    budgets = Budgets(*params.budgets)
    prompt_sets = Shard(snakemake.input.prompts, params.treatments, shard, model.shards)
    first = read_records(snakemake.input.replies, Result)
    run = FollowUp(model, open_backend(model, 1), Path(params.cache), budgets, first)
    run.fill_cache(prompt_sets)
    if run.empty:
        run_again_next_time()
    write_records(snakemake.output[0], run.results(prompt_sets))
