"""Download the files of every local model, for compute nodes that have no network."""

from job import logged, snakemake
from mimicry.core.events import FOR_USER
from mimicry.inference.local.checkpoints import prefetch
from mimicry.settings import LocalModel

with logged() as log:
    for settings in snakemake.params.models:
        folder = prefetch(LocalModel(**settings))
        log.info("%s is in %s", settings["name"], folder, extra=FOR_USER)
