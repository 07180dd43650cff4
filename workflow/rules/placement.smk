# Where a model's job runs, and with how many cores and how much memory.

from mimicry.inference.local.place import cluster_node, this_machine
from mimicry.study.start import check_fit


def on_cluster():
    """Whether models' jobs are submitted, or this process is such a job."""
    return workflow.non_local_exec or workflow.remote_exec


def in_conda():
    return "CONDA" in {method.name for method in workflow.deployment_settings.deployment_method}


def asked_mem_mb(model):
    """The memory that a model's job first asks for, or None if `--set-resources` may change it."""
    if "infer" not in workflow.resource_settings.overwrite_resources:
        return needs.mem_mb(model, attempt=1)


def place(model):
    """Where a model's job will run."""
    return (
        cluster_node(asked_mem_mb(model), in_conda()) if on_cluster() else this_machine(in_conda())
    )


def model_threads(wildcards):
    """A model on this machine's CPU takes all of `--cores`. One on GPUs or a cluster takes 8."""
    if not is_local(wildcards):
        return 1
    if on_cluster() or needs.gpus(model_of(wildcards)):
        return 8
    return workflow.resource_settings.cores or 1
