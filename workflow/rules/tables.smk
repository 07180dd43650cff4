rule tables:
    """Accuracies, paired differences, swap rates and verdicts."""
    input:
        scores=expand(rules.score.output[0], model=SCHEDULE.models),
        stamp=stamp("tables", "resources/paper_table2.csv"),
    output:
        replies="<study>/tables/items.parquet",
        profile=report("<study>/tables/profile.csv", category="Tables"),
        profile_examples="<study>/tables/profile_examples.csv",
        accuracy=report("<study>/tables/accuracy.csv", category="Tables"),
        differences=report("<study>/tables/differences.csv", category="Tables"),
        beside_paper=report("<study>/tables/beside_paper.csv", category="Tables"),
        swap=report("<study>/tables/swap.csv", category="Tables"),
        connectives=report("<study>/tables/connectives.csv", category="Tables"),
        claims=report("<study>/tables/claims.csv", category="Tables"),
        claim_parts="<study>/tables/claim_parts.csv",
        claims_by_model=report("<study>/tables/claims_by_model.csv", category="Tables"),
        comparisons=report("<study>/tables/comparisons.csv", category="Tables"),
        summaries="<study>/tables/summaries.csv",
        model_differences=report("<study>/tables/model_differences.csv", category="Tables"),
    log:
        "<study>/logs/tables.log",
    conda:
        environment("analysis")
    resources:
        mem_mb=lambda wildcards, attempt: 8000 * attempt,
        runtime=lambda wildcards, attempt: 60 * attempt,
    params:
        models=constant(
            {n: {"family": m.family, "billions": m.billions} for n, m in SCHEDULE.models.items()}
        ),
        notes=constant(presentation.notes(SCHEDULE)),
        sources=constant({name: task.source for name, task in PAPER_TASKS.items()}),
        claims=constant(config["claims"]),
        comparisons=constant(config["comparisons"]),
        precision_pairs=constant(presentation.precision_pairs(SCHEDULE)),
    script:
        "../scripts/tabulate_results.py"


rule table2:
    """The accuracies, laid out as the paper's Table 2."""
    input:
        accuracy=rules.tables.output.accuracy,
        stamp=stamp("table2"),
    output:
        markdown=report("<study>/tables/table2.md", category="Tables"),
        latex="<study>/tables/table2.tex",
    log:
        "<study>/logs/table2.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        display=constant(DISPLAY),
    script:
        "../scripts/table2.py"
