"""Build every prompt of a task."""

import logging
from collections.abc import Iterator, Sequence

from mimicry.core.errors import StudyError
from mimicry.core.records import Example, Filler, Item, Pool, PromptKey, PromptSet, Turn
from mimicry.kinds import KINDS, Kind
from mimicry.prompts.conditions import CONDITIONS, Supply, random_for, worded_kind
from mimicry.prompts.draws import sample_draws
from mimicry.prompts.excerpts import Prose
from mimicry.prompts.wording import Wording
from mimicry.settings import Task
from mimicry.settings.tasks import TEMPLATE_FIELDS

log = logging.getLogger(__name__)


def _item(example: Example, kind: Kind, answer_line: bool, swapped: bool) -> Item:
    """Return a test example as an `Item`, with its question, right answer and answer lines.

    The item also has the worked reply whose log-probability is measured, if the example has one. If
    `swapped`, the right answer is the one that holds when AND and OR exchange their meanings.
    """
    return Item(
        example=example,
        question=kind.question(example),
        expected=(example.swapped_answer if swapped else None) or example.answer,
        reference=kind.reply(example, answer_line) if kind.has_reference(example) else (),
        choices=tuple(f"{kind.cue} {answer}" for answer in kind.answers(example)),
    )


def _worded(task: Task, pool: Pool) -> Kind:
    """Return the task's `Kind`, with the config's wording and adapted to what its examples lack.

    Raises `StudyError` if the task's template would hide a part of the test items, or if it has
    `answer_line: false` and its chains have no markers.
    """
    usual, kind = KINDS[task.kind].without(pool.lacks), worded_kind(task, pool.lacks)
    for name in TEMPLATE_FIELDS:
        unshown = f"{{{name}}}" in usual.template and f"{{{name}}}" not in kind.template
        if unshown and any(getattr(example, name) for example in pool.test):
            raise StudyError(
                f"Task {task.name}: its `template` has no {{{name}}}, so the model would not see "
                "that part of the items. Add it."
            )
    if "markers" in pool.lacks and not task.answer_line:
        raise StudyError(f"Task {task.name}: `answer_line: false` needs chains with markers.")
    return kind


def skipped_note(task: Task, pool: Pool, settings: Sequence[tuple[int, str]]) -> str:
    """Return a sentence that names the conditions which are skipped because the task's
    demonstrations have no chains or no markers, or "" if none is.

    `settings` are the pairs of a number of shots and a condition to run. Zero-shot ones
    are never named.
    """
    shown = (
        name for shots, name in settings if shots
    )  # `none_described` would only repeat `none`.
    skipped = [name for name in shown if not CONDITIONS[name].applies_to(task, pool.lacks)]
    lack = "chains" if "chains" in pool.lacks else "markers"
    names = ", ".join(dict.fromkeys(skipped))
    return names and f"Skipped, as the demonstrations of {task.name} have no {lack}: {names}."


def build_prompt_sets(
    task: Task,
    pool: Pool,
    filler: Filler | None,
    wording: Wording,
    draws: int,
    settings: Sequence[tuple[int, str]],
) -> Iterator[PromptSet]:
    """Yield a task's `PromptSet` for each of `draws` draws and each entry of `settings`.

    `settings` are pairs of a number of shots and a condition, and `filler` is the out-of-domain
    text. A condition that the task's data cannot serve is skipped, with a warning unless it is
    zero-shot. Raises `StudyError` if no condition is left, if the task's wording does not fit its
    data, or if it has too few demonstrations, donors or test items.
    """
    kind, note = _worded(task, pool), skipped_note(task, pool, settings)
    if not (settings := [s for s in settings if CONDITIONS[s[1]].applies_to(task, pool.lacks)]):
        raise StudyError(f"Task {task.name} has no condition left to run. {note}")
    if note:
        log.warning("%s", note)
    corpus = Prose(filler.paragraphs if filler else [])
    needs_donors = any(CONDITIONS[name].needs_donors for _, name in settings)
    for drawn in sample_draws(pool, task, draws, {shots for shots, _ in settings}, needs_donors):
        items = {
            swapped: tuple(_item(e, kind, task.answer_line, swapped) for e in drawn.items)
            for swapped in {CONDITIONS[name].swapped for _, name in settings}
        }
        for shots, name in settings:
            condition, originals = CONDITIONS[name], drawn.demonstrations[:shots]
            random = random_for(name, drawn.number)
            prose = corpus if condition.needs_filler else None
            supply = Supply(kind, random, drawn.donors, prose, wording.unrelated_words)
            try:
                shown = condition.apply(originals, supply)
            except StudyError as error:
                raise StudyError(
                    f"Task {task.name}, {name}, draw {drawn.number}: {error}"
                ) from error
            yield PromptSet(
                key=PromptKey(task.name, drawn.number, shots, name),
                kind=task.kind,
                instruction=condition.instruction(kind, task.answer_line),
                demonstrations=tuple(
                    Turn(
                        kind.question(example),
                        kind.reply(example, task.answer_line, supply.symbols.values()),
                    )
                    for example in shown
                ),
                definitions=wording.passages(condition.definitions),
                header=kind.header,
                items=items[condition.swapped],
                symbols=supply.symbols,
                swapped=condition.swapped,
                answer_line=task.answer_line,
                generated=task.source == "builtin",
                demonstration_ids=tuple(example.id for example in originals),
                donor_ids=tuple(
                    dict.fromkeys(source for donor in supply.used for source in donor.sources)
                ),
                answer_cue=kind.cue,
                system_prompt=task.system_prompt or "",
                lacks=pool.lacks,
                note=note,
                best_shallow=pool.card.best_shallow,
            )
