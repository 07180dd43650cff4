rule puzzles:
    """Every prompt of the profile, each with its answer proved."""
    input:
        stamp=stamp("puzzles", "resources/puzzle_words.yaml"),
    output:
        "<study>/prompts/profile.jsonl",
    log:
        "<study>/logs/puzzles.log",
    localrule: True
    conda:
        environment("data")
    params:
        profile=constant(PLAN.study.profile and PLAN.study.profile.result_fields()),
    script:
        "../scripts/write_puzzles.py"


rule figure_profile:
    """The models' profiles, side by side and across sizes."""
    input:
        profile=rules.tables.output.profile,
        stamp=stamp("figure_profile"),
    output:
        side_by_side=figure_files("profile"),
        sizes=figure_files("profile_sizes"),
    log:
        "<study>/logs/figure_profile.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        look=constant(PLAN.look),
    script:
        "../scripts/figure_profile.py"
