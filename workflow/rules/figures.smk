rule figure_summary:
    """Each claim's effect and interval, beside the paper's."""
    input:
        claim_parts=table("claim_parts"),
        stamp=stamp("figure_summary"),
    output:
        figure_files("summary"),
    log:
        "<study>/logs/figure_summary.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        look=constant(STYLE),
    script:
        "../scripts/figure_summary.py"


rule figure_beside_paper:
    """Each model's effects, beside those of the paper's model that is nearest in size."""
    input:
        beside_paper=table("beside_paper"),
        stamp=stamp("figure_beside_paper", "resources/paper_table2.csv"),
    output:
        figure_files("beside_paper"),
    log:
        "<study>/logs/figure_beside_paper.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        look=constant(STYLE),
    script:
        "../scripts/figure_beside_paper.py"


rule figure2:
    """Each replacement's effect on the first family."""
    input:
        accuracy=table("accuracy"),
        stamp=stamp("figure2", "resources/paper_table2.csv"),
    output:
        figure_files("figure2"),
    log:
        "<study>/logs/figure2.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        look=constant(STYLE),
        family=constant(presentation.figure_families(SCHEDULE)["figure2"]),
    script:
        "../scripts/figure2.py"


rule figure3:
    """Each replacement's effect on the second family."""
    input:
        accuracy=table("accuracy"),
        stamp=stamp("figure3", "resources/paper_table2.csv"),
    output:
        figure_files("figure3"),
    log:
        "<study>/logs/figure3.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        look=constant(STYLE),
        family=constant(presentation.figure_families(SCHEDULE)["figure3"]),
    script:
        "../scripts/figure3.py"


rule figure4:
    """Each replaced part's effect across model sizes."""
    input:
        accuracy=table("accuracy"),
        stamp=stamp("figure4", "resources/paper_table2.csv"),
    output:
        figure_files("figure4"),
    log:
        "<study>/logs/figure4.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        look=constant(STYLE),
    script:
        "../scripts/figure4.py"


rule figure_swap:
    """How often a swap makes a model exchange AND and OR."""
    input:
        swap=table("swap"),
        stamp=stamp("figure_swap"),
    output:
        figure_files("swap"),
    log:
        "<study>/logs/figure_swap.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        look=constant(STYLE),
    script:
        "../scripts/figure_swap.py"


rule figure_likelihood:
    """The two log-probability measures."""
    input:
        differences=table("differences"),
        accuracy=table("accuracy"),
        stamp=stamp("figure_likelihood"),
    output:
        figure_files("likelihood"),
    log:
        "<study>/logs/figure_likelihood.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        look=constant(STYLE),
    script:
        "../scripts/figure_likelihood.py"
