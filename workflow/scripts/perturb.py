from pathlib import Path

import msgspec

from job import logged, snakemake
from mimicry.core.files import read_record, write_records
from mimicry.core.records import Filler, Pool
from mimicry.core.secrets import without_folders
from mimicry.prompts.conditions import worded_kind
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.scoring.experiment import FILLER, Experiment, digests_of
from mimicry.settings import Task

with logged():
    given, params = snakemake.input, snakemake.params
    task, pool = Task.of(**params.task), read_record(given.examples, Pool)
    filler = read_record(given.filler, Filler) if given.filler else None
    wording = read_wording(*map(Path, params.definitions))
    texts: dict[str, object] = {"the instruction": worded_kind(task, pool.lacks).instruction}
    if "definitions" in params.shared:
        texts["the definitions"] = wording.definitions
    cards = {task.name: pool.card} | ({FILLER: filler.card} if filler else {})
    experiment = Experiment(
        settings=without_folders(params.task),
        shared=without_folders(params.shared),
        cards=without_folders(msgspec.to_builtins(cards)),
        instruction=str(texts["the instruction"]),
        text_digests=digests_of(texts),
    )
    # Items are dealt from the first draw on, whichever draws are chosen.
    prompt_sets = build_prompt_sets(task, pool, filler, wording, params.draws, params.treatments)
    write_records(snakemake.output.prompts, experiment.recording(prompt_sets, params.chosen))
    write_records(snakemake.output.experiment, [experiment])
