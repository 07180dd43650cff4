from job import logged, snakemake
from mimicry.core.files import write_text
from mimicry.puzzles.baselines import baselines, data_card
from mimicry.settings.profile import ProfileTask

with logged():
    write_text(snakemake.output[0], data_card(baselines(ProfileTask(**snakemake.params.task))))
