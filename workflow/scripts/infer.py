import os
from pathlib import Path

from job import logged, run_again_next_time, snakemake
from mimicry.core.files import write_records
from mimicry.inference.backends import MEMORY_LIMIT, open_backend
from mimicry.inference.budgets import Budgets
from mimicry.inference.runner import Run
from mimicry.prompts.shards import Shard
from mimicry.settings import Model

# vLLM's workers import this file again, and must not start the job again.
if __name__ == "__main__":
    with logged():
        params, shard = snakemake.params, int(snakemake.wildcards.shard)
        model = Model.named(snakemake.wildcards.model, snakemake.config["models"])
        budgets = Budgets(*params.budgets)
        prompt_sets = Shard(snakemake.input.prompts, params.treatments, shard, model.shards)
        resources = snakemake.resources
        if resources.submitted and resources.get("mem_mb"):
            os.environ[MEMORY_LIMIT] = str(resources.mem_mb)
        backend = open_backend(model, max(snakemake.threads, resources.get("cpus_per_task", 0)))
        run = Run(model, backend, Path(params.cache), budgets)
        run.fill_cache(prompt_sets)
        if run.empty:
            run_again_next_time()
        write_records(snakemake.output.replies, run.results(prompt_sets))
        write_records(snakemake.output.provenance, [run.provenance()])
