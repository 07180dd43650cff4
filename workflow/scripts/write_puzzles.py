from job import logged, snakemake
from mimicry.core.files import write_records
from mimicry.puzzles.prompt_sets import INSTRUCTIONS, profile_prompt_sets
from mimicry.settings.profile import Profile

with logged():
    prompt_sets = profile_prompt_sets(Profile(**snakemake.params.profile), modes=INSTRUCTIONS)
    write_records(snakemake.output[0], prompt_sets)
