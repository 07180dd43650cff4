from dataclasses import replace
from math import nan

from job import logged, snakemake
from mimicry.analysis.stats.grid import Column
from mimicry.core.files import read_record, write_text
from mimicry.core.records import Pool
from mimicry.power.design import Design
from mimicry.power.effects import papers_truth
from mimicry.power.outlook import plan_text, task_outlook
from mimicry.prompts.conditions import CONDITIONS, worded_kind
from mimicry.scoring.schema import prompt_facts
from mimicry.settings import ClaimSettings, Comparison, Task

with logged():
    params, outlooks = snakemake.params, []
    settings = ClaimSettings(**params.claims)
    comparisons = [Comparison(**entry) for entry in params.comparisons]
    for entry, path in zip(params.tasks, snakemake.input.examples, strict=True):
        task, pool = Task.of(**entry), read_record(path, Pool)
        columns = [
            Column(model, shots, condition)
            for model, treatments in params.treatments.items()
            for shots, condition in treatments.get(task.name, ())
            if CONDITIONS[condition].applies_to(task, pool.lacks)
        ]
        billions = {column.model: params.billions[column.model] or nan for column in columns}
        truth = papers_truth(task.kind, billions, columns, settings.small_up_to)
        kind = worded_kind(task, pool.lacks)
        facts = prompt_facts(kind, kind.instruction, task.answer_line)
        truth = replace(truth, format_described=facts["format_described"])
        design = Design.of(pool, task.draws or 0, task.items).only(params.draws[task.name])
        outlooks.append(task_outlook(task.name, pool, design, truth, settings, comparisons))
    write_text(snakemake.output[0], plan_text(outlooks))
