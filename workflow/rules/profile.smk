rule puzzles:
    """Every prompt of the profile, each with its answer proved."""
    input:
        stamp=stamp("puzzles", "resources/puzzle_words.yaml"),
    output:
        prompts="<study>/prompts/profile.jsonl",
        experiment="<study>/experiments/profile.jsonl",
    log:
        "<study>/logs/puzzles.log",
    localrule: True
    conda:
        environment("data")
    params:
        task=lambda wildcards: SCHEDULE.tasks["profile"].result_fields(),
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
        look=constant(STYLE),
    script:
        "../scripts/figure_profile.py"
