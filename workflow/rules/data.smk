rule download:
    """A pinned file, from the network or from `mirror`. Every study shares it."""
    output:
        update(f"{DOWNLOADED}/{{file}}"),  # So that it is not deleted under another run.
    log:
        "results/logs/download/{file}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, DOWNLOADS)),
    localrule: True
    conda:
        environment("data")
    params:
        download=lambda wildcards: list(DOWNLOADS[wildcards.file]),
        plugins=False,
    script:
        "../scripts/download.py"


rule examples:
    """A task's test items and demonstrations, and its data card."""
    input:
        lambda wildcards: downloads(source_of(wildcards)),
        stamp=stamp(
            "examples",
            "resources/grammar_words.yaml",
            "resources/lsat_*",
            "resources/implied_conclusions.txt",
            module=lambda wildcards: source_of(wildcards).module,
        ),
    output:
        examples="<study>/examples/{task}.jsonl",
        card="<study>/cards/tasks/{task}.md",
    log:
        "<study>/logs/examples/{task}.log",
    wildcard_constraints:
        task=one_of(PAPER_TASKS),
    localrule: True
    conda:
        environment("data")
    params:
        task=task_settings,
        data=task_data,
        draws=lambda wildcards: task_of(wildcards).draws,
    script:
        "../scripts/load_examples.py"


rule filler:
    """Out-of-domain text: Wikipedia, the shipped filler, or the user's own."""
    input:
        downloads(FILLERS[STUDY.out_of_domain.source]),
        stamp=stamp(
            "filler",
            "resources/filler.txt",
            "resources/sensitive_words.txt",
            module=constant(FILLERS[STUDY.out_of_domain.source].module),
        ),
    output:
        filler="<study>/filler.jsonl",
        card="<study>/cards/out_of_domain.md",
    log:
        "<study>/logs/filler.log",
    localrule: True
    conda:
        environment("data")
    params:
        data=lambda wildcards: contents(
            *STUDY.out_of_domain.files, config["out_of_domain"].get("dataset")
        ),
        settings=constant(config["out_of_domain"]),
        plugins=False,
    script:
        "../scripts/sample_filler.py"
