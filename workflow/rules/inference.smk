include: "placement.smk"


# One model in memory on a workstation (see profiles/default), and any number on a cluster.
resource_scopes:
    local_models="local",


rule infer:
    """One model's replies. The cache is no output, so a failed job leaves it whole."""
    input:
        prompts=lambda wildcards: prompt_files(treatments(wildcards)),
        checked=checked_against_kept,
        stamp=stamp("infer", module=backend_module),
    output:
        replies="<study>/replies/{model}/{shard}.jsonl",
        provenance="<study>/replies/{model}/{shard}.provenance.jsonl",
    log:
        "<study>/logs/infer/{model}/{shard}.log",
    conda:
        lambda wildcards: environment(needs.conda_environment(model_of(wildcards)))
    threads: model_threads
    resources:
        local_models=lambda wildcards: int(is_local(wildcards)),
        submitted=lambda wildcards: int(on_cluster()),
        nodes=1,  # Or Slurm may spread its GPUs over several.
        gpu=lambda wildcards: needs.gpus(model_of(wildcards)),
        gpu_model=gpu_model,
        slurm_partition=partition,
        mem_mb=lambda wildcards, attempt: needs.mem_mb(model_of(wildcards), attempt),
        runtime=lambda wildcards, attempt: model_of(wildcards).runtime * attempt,
    params:
        **model_params(),
    script:
        "../scripts/infer.py"


rule follow_up:
    """A served model's second turn, for replies that gave no answer."""
    input:
        prompts=lambda wildcards: prompt_files(treatments(wildcards)),
        replies=rules.infer.output.replies,
        stamp=stamp("follow_up", module=backend_module),
    output:
        "<study>/replies/{model}/{shard}.followed.jsonl",
    log:
        "<study>/logs/follow_up/{model}/{shard}.log",
    conda:
        environment("follow-up")
    resources:
        slurm_partition=partition,
        mem_mb=lambda wildcards, attempt: 4000 * attempt,
        runtime=lambda wildcards, attempt: model_of(wildcards).runtime * attempt,
    params:
        **model_params(),
    script:
        "../scripts/follow_up.py"


rule prefetch:
    """Download all data and weights, for compute nodes that have no network."""
    input:
        prompt_files(RUNNING_TASKS),
    log:
        "<study>/logs/prefetch.log",
    localrule: True
    conda:
        environment("data")
    params:
        models=constant(
            [m.model_dump() for m in SCHEDULE.running.values() if isinstance(m, LocalModel)]
        ),
    script:
        "../scripts/prefetch.py"


rule preflight:
    """Report what the design can detect, and what each model will cost or be stopped by."""
    input:
        prompts=prompt_files(RUNNING_TASKS),
        plan="<study>/plan.txt" if PAPER_TASKS else [],
    log:
        "<study>/logs/preflight.log",
    retries: 0
    localrule: True
    conda:
        environment("transformers")
    params:
        models=constant(
            [
                (m.model_dump(), SCHEDULE.treatments(name), *budgets(name))
                for name, m in SCHEDULE.running.items()
            ]
        ),
        mem_mb=lambda wildcards: {name: asked_mem_mb(m) for name, m in SCHEDULE.running.items()},
        on_cluster=lambda wildcards: on_cluster(),
        in_conda=lambda wildcards: in_conda(),
    script:
        "../scripts/preflight.py"
