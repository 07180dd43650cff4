import json

from job import logged, snakemake
from mimicry.core.files import write_text
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.report.puzzle_lines import puzzle_lines
from mimicry.settings.profile import ProfileTask

with logged():
    prompt_sets = profile_prompt_sets(ProfileTask(**snakemake.params.task))
    lines = puzzle_lines(prompt_sets, snakemake.params.modes)
    write_text(snakemake.output[0], "".join(f"{json.dumps(line)}\n" for line in lines))
