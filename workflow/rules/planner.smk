rule plan:
    """What the design can detect, and each claim's chance of a verdict. Needs no model."""
    input:
        examples=expand(rules.examples.output.examples, task=PLAN.tasks),
        stamp=stamp("plan", "resources/paper_table2.csv"),
    output:
        "<study>/plan.txt",
    log:
        "<study>/logs/plan.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        tasks=constant([task.model_dump() for task in PLAN.tasks.values()]),
        treatments=constant(PLAN.treatments),
        billions=constant({name: model.billions for name, model in PLAN.models.items()}),
        draws=constant({name: PLAN.draw_count(task) for name, task in PLAN.tasks.items()}),
        claims=constant(config["claims"]),
        comparisons=len(config["comparisons"]),
    script:
        "../scripts/write_plan.py"
