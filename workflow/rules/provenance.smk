rule provenance:
    """The models, data, software and config behind the numbers."""
    input:
        replies=rules.tables.output.replies,
        stamp=stamp("provenance"),
    output:
        "<study>/provenance.json",
    log:
        "<study>/logs/provenance.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        config=constant(presentation.shareable_config(STUDY)),
        all_kept=not SCHEDULE.running,
    script:
        "../scripts/record_provenance.py"


rule keep:
    """The replies and scores, without any text that may not be published.

    Its folder is no output, since Snakemake deletes those, and a stage adds to what is there.
    """
    input:
        replies=rules.tables.output.replies,
    log:
        "<study>/logs/keep.log",
    localrule: True
    conda:
        environment("analysis")
    params:
        running=list(SCHEDULE.running),
    script:
        "../scripts/keep_scores.py"
