"""Print one prompt as it is sent, and mark what its condition changed. Or print a puzzle."""

import argparse
import sys
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import get_args

from mimicry.core.errors import StudyError, unknown
from mimicry.core.records import NO_CUE, PromptSet, Span
from mimicry.core.yaml_files import read_config
from mimicry.data.catalog import DOWNLOADED, DOWNLOADS, FILLERS, SOURCES
from mimicry.data.download import fetch
from mimicry.data.loading import load_filler, load_task
from mimicry.prompts.conditions import CONDITIONS
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.puzzles.cues import CUES
from mimicry.puzzles.prompt_sets import asked_in, scene_items
from mimicry.puzzles.scenes import scenes
from mimicry.report.prompts import Form, laid_out
from mimicry.settings.profile import MOST_DEPTH, Mode
from mimicry.study.schedule import Schedule
from mimicry.study.scheduling import profile_task, schedule_of


def _options(arguments: Sequence[str], shipped: Callable[[str], str]) -> argparse.Namespace:
    """Parse the arguments of `logic-or-mimicry prompt`, and return them as a namespace.

    `shipped` turns a short name for a config, such as "quick", into its path.
    """
    parser = argparse.ArgumentParser("logic-or-mimicry prompt", description=__doc__)
    parser.add_argument("condition", help="such as chain_out; or a cue, such as belief; or control")
    parser.add_argument("--configfile", default="quick", type=shipped, help="default: quick")
    parser.add_argument("--task", help="default: the first that the condition applies to")
    parser.add_argument("--model", help="a base model gets plain text; default: the first model")
    parser.add_argument("--shots", type=int, help="default: the study's first")
    parser.add_argument("--draw", type=int, default=0, help="its number, from 0")
    parser.add_argument("--item", type=int, default=0, help="its place in the draw, from 0")
    parser.add_argument("--mirror", help="a folder to use in place of downloads")
    puzzle = parser.add_argument_group("for a puzzle of the profile")
    puzzle.add_argument("--arm", help="agree, conflict or made_up; default: conflict")
    puzzle.add_argument("--depth", type=int, help="default: the study's greatest")
    puzzle.add_argument("--scene", type=int, default=0, help="its number, from 0")
    puzzle.add_argument("--twin", type=int, default=0, choices=(0, 1), help="default: 0")
    puzzle.add_argument(
        "--mode", default="at_once", choices=get_args(Mode), help="default: at_once"
    )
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
    if the study has no such task or draw, or the condition does not apply or is given no shots.
    """
    name = given.condition
    with_conditions = {n: task for n, task in schedule.tasks.items() if task.has_demonstrations}
    if not with_conditions:
        raise StudyError("This study has no task. To print a puzzle, name a cue, such as belief.")
    _known("task", given.task, list(with_conditions))
    tasks = [task for task in with_conditions.values() if task.name == (given.task or task.name)]
    if not (task := next(filter(CONDITIONS[name].applies_to, tasks), None)):
        raise StudyError(f"{name} does not apply to {' or '.join(t.name for t in tasks)}.")
    treatments, study = schedule.task_treatments(task.name), schedule.study
    usual = next((shots for shots, _ in treatments if shots), study.shots[0])
    shots = CONDITIONS[name].shots(usual if given.shots is None else given.shots)
    if shots < 1 and not CONDITIONS[name].zero_shot:
        raise StudyError(
            f"{name} needs at least one shot. For no demonstrations, use the condition `none`."
        )
    if (draw := given.draw) not in range(draws := task.draws or 0):
        raise StudyError(f"The study has no draw {draw}.")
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


def _puzzle(schedule: Schedule, given: argparse.Namespace) -> PromptSet:
    """Return a `PromptSet` with only the puzzle that the options ask for.

    Raises `StudyError` if there is no such depth, scene or arm.
    """
    task = profile_task(schedule.study)
    if not 1 <= (depth := task.depth[-1] if given.depth is None else given.depth) <= MOST_DEPTH:
        raise StudyError(f"--depth must be from 1 to {MOST_DEPTH}.")
    if not 0 <= given.scene < task.scenes:
        raise StudyError(f"--scene must be from 0 to {task.scenes - 1}.")
    scene = next(islice(scenes(task.seed), given.scene, None))
    cue = NO_CUE if given.condition == "control" else given.condition
    arms = {
        item.arm.name: item
        for item in scene_items(scene, depth, {cue} - {NO_CUE})
        if item.arm and (item.arm.cue, item.arm.twin) == (cue, given.twin)
    }
    arm = _known("arm", given.arm, sorted(arms, key=lambda name: name != "conflict"))
    return asked_in(given.mode, task, [arms[arm]])


def _heading(prompt_set: PromptSet) -> str:
    """Return a phrase that says which prompt of the study this is."""
    task, draw, shots, name = prompt_set.key
    if arm := prompt_set.items[0].arm:
        return f"cue {arm.cue}, {arm.name}, depth {arm.depth}, scene {arm.scene}, twin {arm.twin}"
    return f"{task}, {name}, {shots} shots, draw {draw}"


def main(arguments: Sequence[str], shipped: Callable[[str], str]) -> None:
    """Run `logic-or-mimicry prompt`: print one prompt, and mark what its condition changed.

    The prompt goes to standard output, and a heading and the right answer to standard error.
    `shipped` turns a short name for a config, such as "quick", into its path. Raises `StudyError`
    if the study has no such prompt.
    """
    given = _options(arguments, shipped)
    config = read_config(given.configfile)
    if config.get("models") == []:  # The default models stand in, since a prompt needs none.
        del config["models"]
    schedule = schedule_of(config)
    model = schedule.models[_known("model", given.model, list(schedule.models))]
    name = _known("condition or cue", given.condition, [*CONDITIONS, *CUES, "control"])
    prompt_set = (_prompt_set if name in CONDITIONS else _puzzle)(schedule, given)
    if not 0 <= given.item < len(prompt_set.items):
        raise StudyError(f"--item must be from 0 to {len(prompt_set.items) - 1}.")
    item, part = prompt_set.items[given.item], name in CONDITIONS and CONDITIONS[name].part
    before, after = ("\033[7m", "\033[0m") if sys.stdout.isatty() else ("«", "»")

    def shown(span: Span) -> str:
        """Return a piece of the prompt as text, marked if it is of the part that was changed."""
        return f"{before}{span.text}{after}" if span.part == part else span.text

    marks = f" It changed the {part}, {before}marked so{after}." if part else ""
    print(f"{_heading(prompt_set)}, for {model.name}.{marks}", file=sys.stderr)
    question = "".join(span.text for span in item.question)
    for role, spans in laid_out(prompt_set, Form(model.chat, model.system_prompt)):
        text = "".join(question if span is None else shown(span) for span in spans)
        print(f"--- {role} ---\n{text}" if model.chat else text)
    print(f"The right answer: {item.expected}", file=sys.stderr)
