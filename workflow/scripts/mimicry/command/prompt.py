"""Print one prompt as it is sent, and mark what its condition changed."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from mimicry.core.errors import StudyError, unknown
from mimicry.core.records import PromptSet, Span
from mimicry.core.yaml_files import read_config
from mimicry.data.catalog import DOWNLOADED, DOWNLOADS, FILLERS, SOURCES
from mimicry.data.download import fetch
from mimicry.data.loading import load_filler, load_task
from mimicry.prompts.conditions import CONDITIONS
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.report.prompts import laid_out
from mimicry.study.schedule import Schedule
from mimicry.study.scheduling import schedule_of


def _options(arguments: Sequence[str], shipped: Callable[[str], str]) -> argparse.Namespace:
    """Parse the arguments of `logic-or-mimicry prompt`, and return them as a namespace.

    `shipped` turns a short name for a config, such as "quick", into its path.
    """
    parser = argparse.ArgumentParser("logic-or-mimicry prompt", description=__doc__)
    parser.add_argument("condition", help="such as raw or chain_out")
    parser.add_argument("--configfile", default="quick", type=shipped, help="default: quick")
    parser.add_argument("--task", help="default: the first that the condition applies to")
    parser.add_argument("--model", help="a base model gets plain text; default: the first model")
    parser.add_argument("--shots", type=int, help="default: the study's first")
    parser.add_argument("--draw", type=int, default=0, help="its number, from 0")
    parser.add_argument("--item", type=int, default=0, help="its place in the draw, from 0")
    parser.add_argument("--mirror", help="a folder to use in place of downloads")
    return parser.parse_args(arguments)


def _known(sort: str, name: str | None, names: Sequence[str]) -> str:
    """Return `name` if it is among `names`, or the first of `names` if it is None.

    Raises `StudyError` for any other name. `sort` says what the name is of, such as "task".
    """
    if name is not None and name not in names:
        raise StudyError(unknown(sort, name, names))
    return name or names[0]


def _prompt_set(schedule: Schedule, given: argparse.Namespace) -> PromptSet:
    """Return the `PromptSet` of the task, condition, shots and draw that the options ask for.

    `given` holds the command's parsed options. Data is downloaded if need be. Raises `StudyError`
    if the study has no such task or draw, or the condition is unknown or does not apply.
    """
    name = _known("condition", given.condition, list(CONDITIONS))
    with_conditions = {n: task for n, task in schedule.tasks.items() if task.has_demonstrations}
    if not with_conditions:
        raise StudyError("This study has no task. The profile's puzzles are in docs/profile.md.")
    _known("task", given.task, list(with_conditions))
    tasks = [task for task in with_conditions.values() if task.name == (given.task or task.name)]
    if not (task := next(filter(CONDITIONS[name].applies_to, tasks), None)):
        raise StudyError(f"{name} does not apply to {' or '.join(t.name for t in tasks)}.")
    treatments, study = schedule.task_treatments(task.name), schedule.study
    usual = next((shots for shots, _ in treatments if shots), study.shots[0])
    shots = CONDITIONS[name].shots(given.shots or usual)
    if (draw := given.draw) not in range(draws := task.draws or 0) or shots < 0:
        raise StudyError(f"The study has no draw {draw} of {shots} shots.")
    for file in (*SOURCES[task.source].downloads, *FILLERS[study.out_of_domain.source].downloads):
        fetch(file, DOWNLOADS[file], DOWNLOADED / file, given.mirror or study.mirror)
    prompt_sets = build_prompt_sets(
        task,
        load_task(task, draws),
        load_filler(study.out_of_domain),
        read_wording(*map(Path, filter(None, [study.definitions]))),
        draws,
        list(dict.fromkeys([*treatments, (shots, name)])),
    )
    if prompt_set := next(
        (prompt_set for prompt_set in prompt_sets if prompt_set.key[1:] == (draw, shots, name)),
        None,
    ):
        return prompt_set
    raise StudyError(f"The demonstrations of {task.name} lack what {name} changes.")


def main(arguments: Sequence[str], shipped: Callable[[str], str]) -> None:
    """Run `logic-or-mimicry prompt`: print one prompt, and mark what its condition changed.

    The prompt goes to standard output, and a heading and the right answer to standard error.
    `shipped` turns a short name for a config, such as "quick", into its path. Raises `StudyError`
    if the study has no such prompt.
    """
    given = _options(arguments, shipped)
    schedule = schedule_of(read_config(given.configfile))
    model = schedule.models[_known("model", given.model, list(schedule.models))]
    prompt_set = _prompt_set(schedule, given)
    if not 0 <= given.item < len(prompt_set.items):
        raise StudyError(f"--item must be from 0 to {len(prompt_set.items) - 1}.")
    item, part = prompt_set.items[given.item], CONDITIONS[prompt_set.key.condition].part
    before, after = ("\033[7m", "\033[0m") if sys.stdout.isatty() else ("«", "»")

    def shown(span: Span) -> str:
        """Return a piece of the prompt as text, marked if it is of the part that was changed."""
        return f"{before}{span.text}{after}" if span.part == part else span.text

    task, draw, shots, name = prompt_set.key
    marks = f" It changed the {part}, {before}marked so{after}." if part else ""
    print(f"{task}, {name}, {shots} shots, draw {draw}, for {model.name}.{marks}", file=sys.stderr)
    question = "".join(span.text for span in item.question)
    for role, spans in laid_out(prompt_set, model.chat):
        text = "".join(question if span is None else shown(span) for span in spans)
        print(f"--- {role} ---\n{text}" if model.chat else text)
    print(f"The right answer: {item.expected}", file=sys.stderr)
