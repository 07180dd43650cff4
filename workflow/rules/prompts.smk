rule perturb:
    """Every prompt of a task: each draw, number of shots and condition."""
    input:
        examples=rules.examples.output.examples,
        filler=lambda wildcards: (
            rules.filler.output.filler if PLAN.needs_filler(wildcards.task) else []
        ),
        stamp=stamp("perturb", "resources/definitions.yaml", "resources/unrelated_words.txt"),
    output:
        "<study>/prompts/{task}.jsonl",
    log:
        "<study>/logs/perturb/{task}.log",
    localrule: True
    conda:
        environment("data")
    params:
        task=task_settings,
        definitions=constant([*filter(None, [PLAN.study.definitions])]),
        data=lambda wildcards: contents(PLAN.study.definitions),
        draws=draw_count,
        chosen=lambda wildcards: PLAN.draws[wildcards.task],
        treatments=lambda wildcards: PLAN.task_treatments(wildcards.task),
    script:
        "../scripts/perturb.py"
