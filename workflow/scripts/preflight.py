"""Report each model's remaining work and its problems, and fail if any model is not ready."""

from collections.abc import Iterator
from pathlib import Path

from job import logged, snakemake
from mimicry.core.errors import StudyError
from mimicry.core.events import FOR_USER
from mimicry.core.files import read_records
from mimicry.core.records import PromptSet
from mimicry.inference.budgets import Budgets
from mimicry.inference.local.place import Place, can_submit, cluster_node, this_machine
from mimicry.inference.preflight.forecast import forecasts
from mimicry.prompts.shards import wanted_keys
from mimicry.settings import Model


def places(model: Model) -> Iterator[Place]:
    """Yield where the model may run. On a login node, `preflight` is not always told which."""
    params = snakemake.params
    if not params.on_cluster:
        yield this_machine(params.in_conda)
    if params.on_cluster or can_submit():
        yield cluster_node(params.mem_mb[model.name], params.in_conda)


with logged() as log:
    if snakemake.input.plan:
        log.info("%s", Path(snakemake.input.plan).read_text("utf-8"), extra=FOR_USER)
    models = [
        (Model.of(**settings), wanted_keys(wanted), Budgets(*budgets))
        for settings, wanted, *budgets in snakemake.params.models
    ]
    prompt_sets = (
        prompt_set
        for path in snakemake.input.prompts
        for prompt_set in read_records(path, PromptSet)
    )
    found = forecasts(prompt_sets, models, Path(snakemake.config["cache"]), places)
    lines = (line for forecast in found for line in forecast.lines())
    log.info("%s", "\n".join(lines), extra=FOR_USER)
    if blocked := [forecast.model.name for forecast in found if forecast.problems]:
        raise StudyError(f"Not ready: {', '.join(blocked)}. See the problems above.")
