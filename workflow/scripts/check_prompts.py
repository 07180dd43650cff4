from job import logged, snakemake
from mimicry.core.errors import StudyError
from mimicry.core.files import read_record, write_text
from mimicry.scoring.experiment import Experiment, first_difference
from mimicry.scoring.kept.reading import read_folders
from mimicry.scoring.version import scorer_version

with logged() as log:
    folder, task = read_folders(snakemake.config["scores"]), snakemake.wildcards.task
    ours = read_record(snakemake.input.experiment, Experiment).digests()
    for kept in (folder[task, model] for model in snakemake.params.models):
        if what := first_difference(ours, kept.origin.experiment.digests()):
            raise StudyError(
                f"On {task}, this study differs from {kept.path} in {what}, so a new model cannot "
                "stand beside it. Give that model `tasks` without this one, or use the data and "
                "the release that made those scores."
            )
        rows = (row for row in kept.rows() if not row["record"])
        if any(row["scorer"] != scorer_version(row["kind"]) for row in rows):
            log.warning(
                f"{kept.path} has scores from another version of the scorer, with no text to score "
                "again. They will be shown apart, and not compared with those of a new model."
            )
    write_text(snakemake.output[0], "The prompts are those of the kept scores.\n")
