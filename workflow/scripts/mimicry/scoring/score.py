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
    """Return whether two formulas, given as text, are logically equivalent.

    The result is None if z3 cannot decide, or if either does not parse.
    """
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
    """Read the answer in a reply's `text`, and return a `Score` that judges it against `expected`.

    `kind` names the kind of task, which decides how answers are read and compared. A think block is
    ignored, and a reply with no single answer is wrong, with `answer` None. `symbols` maps each
    marker or logical symbol to the word that replaced it in the prompt. `answer_cue` is the task's
    own, if it has one.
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
    """Return the `Score` of an answer read from a reply, comparing it to `expected` by `same`.

    If `same` returns None, the score is undecided and wrong. So that the reason can say what is
    missing when there is no answer, `sought` names it, such as "option".
    """
    answer, where = reading
    if answer is None:
        return Score(None, False, False, f"Unanswered: no single {sought} in {where}.")
    if matches := same(answer, expected):
        return Score(answer, True, False, f'Right: {where} gives "{answer}".')
    verdict = "Undecided by z3" if matches is None else "Wrong"
    reason = f'{verdict}: {where} gives "{answer}", and the answer is "{expected}".'
    return Score(answer, False, matches is None, reason)


def score_item(text: str, prompt_set: PromptSet, item: Item) -> Score:
    """Return the `Score` of a reply's text to one test item or profile puzzle of a prompt set."""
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
    """Return the `Score` of a model's reply to one item. A loop is unanswered and wrong."""
    if reply.stop == "loop":
        return Score(None, False, False, "Unanswered: it went round in a loop.")
    return score_item(reply.text, prompt_set, item)
