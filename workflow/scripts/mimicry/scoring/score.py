"""Score one reply."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import NamedTuple

from mimicry.core.records import Example, Item, PromptSet
from mimicry.core.replies import Reply
from mimicry.kinds import KINDS
from mimicry.kinds.kind import AnswerType
from mimicry.logic.parser import FormulaError, parse
from mimicry.logic.solver import equivalent
from mimicry.scoring.answer_line import Reading, visible
from mimicry.scoring.choices import copied_option, read_option
from mimicry.scoring.formulas import read_formula
from mimicry.scoring.mentions import Naming
from mimicry.scoring.one_word import read_one_word
from mimicry.scoring.short_answers import read_short_answer, same_answer
from mimicry.text.answer_cue import with_default_answer_cue


class Score(NamedTuple):
    """The answer that a reply gave, whether it is right, and a sentence that says why."""

    answer: str | None  # None if the reply gave none.
    correct: bool
    undecided: bool  # z3 reached its limit. Counted as wrong.
    reason: str


@cache
def _same_meaning(answer: str, expected: str) -> bool | None:
    """Whether two formulas are logically equivalent. None if the prover cannot decide."""
    try:
        return equivalent(parse(answer), parse(expected))
    except FormulaError:  # With every scope in parentheses, it nests past the limit.
        return None


class Scorer(NamedTuple):
    """How one type of answer is read from a reply, and compared with the right answer."""

    read: Callable[[str, Example, Mapping[str, str]], Reading]
    matches: Callable[[str, str], bool | None] = str.__eq__
    sought: str = "option"


SCORERS: dict[AnswerType, Scorer] = {
    "option": Scorer(partial(read_option, Naming.TEXT)),
    "formula": Scorer(read_formula, _same_meaning, "readable formula"),
    "letter": Scorer(partial(read_option, Naming.LETTER)),
    "yes_or_no": Scorer(partial(read_option, Naming.YES_OR_NO), sought="yes or no"),
    "text": Scorer(read_short_answer, same_answer, "answer"),
}


def score(
    text: str,
    kind: str,
    example: Example,
    expected: str,
    symbols: Mapping[str, str],
    answer_cue: str = "",
) -> Score:
    """Read a reply's answer to one example of a kind of task, and judge it against `expected`.

    `symbols` says what the prompt wrote for each marker or logical symbol. `answer_cue` is the
    task's own, if it has one.
    """
    answer_cue = answer_cue or KINDS[kind].cue
    scorer, shown = (
        SCORERS[KINDS[kind].answer_type],
        with_default_answer_cue(visible(text), answer_cue),
    )
    copied = copied_option(text, example.options, KINDS[kind].answers(example), answer_cue)
    if not (copied or shown):
        return Score(None, False, False, "Unanswered: it is empty, or its think block never ends.")
    reading = copied or scorer.read(shown, example, symbols)
    return _judged(reading, expected, KINDS[kind].matches or scorer.matches, scorer.sought)


def _judged(
    reading: Reading, expected: str, same: Callable[[str, str], bool | None], sought: str
) -> Score:
    """Score an answer that was read from a reply, using `same` to compare it with the right one."""
    answer, where = reading
    if answer is None:
        return Score(None, False, False, f"Unanswered: no single {sought} in {where}.")
    if matches := same(answer, expected):
        return Score(answer, True, False, f'Right: {where} gives "{answer}".')
    verdict = "Undecided by z3" if matches is None else "Wrong"
    reason = f'{verdict}: {where} gives "{answer}", and the answer is "{expected}".'
    return Score(answer, False, matches is None, reason)


def score_item(text: str, prompt_set: PromptSet, item: Item) -> Score:
    """Score a text as the answer to one item or puzzle of a prompt set."""
    if item.arm:
        reading = read_one_word(visible(text), item.example.options)
        return _judged(reading, item.expected, str.__eq__, "option")
    return score(
        text,
        prompt_set.kind,
        item.example,
        item.expected,
        prompt_set.symbols,
        prompt_set.answer_cue,
    )


def score_reply(reply: Reply, prompt_set: PromptSet, item: Item) -> Score:
    """Score a model's reply to one item. A reply that was stopped in a loop is unanswered."""
    if reply.stop == "loop":
        return Score(None, False, False, "Unanswered: it went round in a loop.")
    return score_item(reply.text, prompt_set, item)
