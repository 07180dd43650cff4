rule score:
    """A row of scores for each of a model's replies."""
    input:
        prompts=lambda wildcards: prompt_files(PLAN.treatments[wildcards.model]),
        replies=reply_files,
        provenance="<study>/replies/{model}/0.provenance.jsonl",
        stamp=stamp("score"),
    output:
        "<study>/scores/{model}.parquet",
    log:
        "<study>/logs/score/{model}.log",
    wildcard_constraints:
        model=one_of(PLAN.running),
    conda:
        environment("analysis")
    resources:
        mem_mb=lambda wildcards, attempt: 4000 * attempt,
        runtime=lambda wildcards, attempt: 60 * attempt,
    params:
        treatments=lambda wildcards: PLAN.treatments[wildcards.model],
    script:
        "../scripts/score.py"


rule kept_scores:
    """A model's kept scores, in place of its replies."""
    input:
        stamp=stamp("kept_scores"),
    output:
        "<study>/scores/{model}.parquet",
    log:
        "<study>/logs/score/{model}.log",
    wildcard_constraints:
        model=one_of(PLAN.models.keys() - PLAN.running.keys()),
    localrule: True
    conda:
        environment("analysis")
    params:
        data=lambda wildcards: PLAN.kept_contents([wildcards.model]),
        treatments=lambda wildcards: PLAN.treatments[wildcards.model],
        draws=lambda wildcards: {t: PLAN.draws[t] for t in PLAN.treatments[wildcards.model]},
    script:
        "../scripts/read_scores.py"


rule same_items:
    """Before a model runs beside kept scores, check that it will get their items."""
    input:
        prompts="<study>/prompts/{asked}.jsonl",
        examples=lambda wildcards: expand(
            rules.examples.output.examples, task=PLAN.tasks.keys() & {wildcards.asked}
        ),
        filler=lambda wildcards: (
            [rules.filler.output.filler]
            if wildcards.asked in PLAN.tasks and PLAN.needs_filler(wildcards.asked)
            else []
        ),
        stamp=stamp("same_items"),
    output:
        "<study>/prompts/{asked}.checked",
    log:
        "<study>/logs/same_items/{asked}.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        models=lambda wildcards: PLAN.kept_on(wildcards.asked),
        data=lambda wildcards: PLAN.kept_contents(PLAN.kept_on(wildcards.asked)),
    script:
        "../scripts/check_items.py"
