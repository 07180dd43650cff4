from job import logged, snakemake
from mimicry.core.files import write_records
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.scoring.experiment import Experiment
from mimicry.settings.profile import ProfileTask

with logged():
    task, experiment = ProfileTask(**snakemake.params.task), Experiment(snakemake.params.task)
    prompt_sets = experiment.recording(profile_prompt_sets(task), range(task.scenes))
    write_records(snakemake.output.prompts, prompt_sets)
    write_records(snakemake.output.experiment, [experiment])
