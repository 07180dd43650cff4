rule plan:
    """What the design can detect, and each claim's chance of a verdict. Needs no model."""
    input:
        examples=expand(rules.examples.output.examples, task=PAPER_TASKS),
        stamp=stamp("plan", "resources/paper_table2.csv"),
    output:
        "<study>/plan.txt",
    log:
        "<study>/logs/plan.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        tasks=constant([task.model_dump() for task in PAPER_TASKS.values()]),
        treatments=constant({model: SCHEDULE.treatments(model) for model in SCHEDULE.models}),
        billions=constant({name: model.billions for name, model in SCHEDULE.models.items()}),
        draws=constant({name: SCHEDULE.draws[name] for name in PAPER_TASKS}),
        claims=constant(config["claims"]),
        comparisons=constant(config["comparisons"]),
    script:
        "../scripts/write_plan.py"
