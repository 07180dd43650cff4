rule log_replies:
    """A model's replies as one table, each with its item, and with what produced them."""
    input:
        prompts=lambda wildcards: prompt_files(treatments(wildcards)),
        experiments=lambda wildcards: expand(EXPERIMENT, task=treatments(wildcards)),
        replies=reply_files,
        provenance=lambda wildcards: shard_files(wildcards, "provenance.jsonl"),
        stamp=stamp("log_replies"),
    output:
        "<study>/replies/{model}.parquet",
    log:
        "<study>/logs/log_replies/{model}.log",
    wildcard_constraints:
        model=one_of(SCHEDULE.running),
    conda:
        environment("analysis")
    resources:
        mem_mb=lambda wildcards, attempt: 4000 * attempt,
        runtime=lambda wildcards, attempt: 60 * attempt,
    params:
        model=lambda wildcards: Origin.settings_of(model_of(wildcards)),
        treatments=treatments,
        draws=draws_of_tasks,
    script:
        "../scripts/log_replies.py"


rule kept_replies:
    """The same table for a model whose replies are kept, whichever release kept them."""
    input:
        stamp=stamp("kept_replies"),
    output:
        "<study>/replies/{model}.parquet",
    log:
        "<study>/logs/kept_replies/{model}.log",
    wildcard_constraints:
        model=one_of(SCHEDULE.models.keys() - SCHEDULE.running.keys()),
    localrule: True
    conda:
        environment("analysis")
    params:
        data=lambda wildcards: kept_contents(model=wildcards.model),
        treatments=treatments,
        draws=draws_of_tasks,
    script:
        "../scripts/read_kept.py"


rule score:
    """The scores of each of a model's replies, whether those are fresh or kept."""
    input:
        replies="<study>/replies/{model}.parquet",
        stamp=stamp("score"),
    output:
        "<study>/scores/{model}.parquet",
    log:
        "<study>/logs/score/{model}.log",
    conda:
        environment("analysis")
    resources:
        mem_mb=lambda wildcards, attempt: 4000 * attempt,
        runtime=lambda wildcards, attempt: 60 * attempt,
    params:
        scorer=source_digest(),
    script:
        "../scripts/score.py"


rule same_prompts:
    """Before a model runs beside kept scores, check that it will get the same prompts."""
    input:
        experiment=EXPERIMENT,
        stamp=stamp("same_prompts"),
    output:
        "<study>/prompts/{task}.checked",
    log:
        "<study>/logs/same_prompts/{task}.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        models=lambda wildcards: [k.origin.key[1] for k in SCHEDULE.kept(task=wildcards.task)],
        data=lambda wildcards: kept_contents(task=wildcards.task),
    script:
        "../scripts/check_prompts.py"
