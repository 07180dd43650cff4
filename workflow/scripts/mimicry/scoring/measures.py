"""The measures of a reply to one of the paper's tasks, besides whether it is right.

Each entry of `MEASURES` is a column of `items.parquet`. docs/method.md defines them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from mimicry.core.records import Item, PromptSet
from mimicry.core.replies import Reply
from mimicry.kinds import Kind
from mimicry.scoring import baselines, form, unanswered
from mimicry.scoring.answer_line import visible
from mimicry.scoring.validity import check_chain
from mimicry.text.answer_cue import with_default_answer_cue
from mimicry.text.chains import sole_connective


@dataclass(frozen=True)
class Answered:
    """One reply, with all that a measure may ask about it."""

    prompt_set: PromptSet
    item: Item
    kind: Kind
    reply: Reply
    answer: str | None  # As the scorer read it.

    @cached_property
    def text(self) -> str:
        """Return the reply without its think block, and with "Answer:" as its answer cue."""
        return with_default_answer_cue(visible(self.reply.text), self.prompt_set.answer_cue)

    @cached_property
    def steps(self) -> dict[str, int]:
        """Return a dict of counts of the reply's "valid", "invalid" and "unparsed" inferences.

        z3 checks them. The dict is empty unless the task is generated and the prompt
        defines AND and OR.
        """
        if not (self.prompt_set.generated and self.prompt_set.definitions):
            return {}
        return check_chain(self.text, self.item.example, self.prompt_set.swapped)._asdict()


def _position(answered: Answered) -> int | None:
    """Return the index of the reply's answer among the options, or None if it is none of them."""
    answers = answered.kind.answers(answered.item.example)
    return answers.index(answered.answer) if answered.answer in answers else None


def _option_margin(answered: Answered) -> float | None:
    """Return the right option's log-probability minus that of the likeliest wrong one.

    The result is None if the options' log-probabilities were not recorded.
    """
    if not (logprobs := list(answered.reply.option_logprobs)):
        return None
    right = answered.kind.answers(answered.item.example).index(answered.item.expected)
    return logprobs.pop(right) - max(logprobs)


def _forced_choice(answered: Answered) -> bool | None:
    """Return whether the right option is strictly the likeliest, before any reasoning.

    The result is None if the options' log-probabilities were not recorded.
    """
    return None if (margin := _option_margin(answered)) is None else margin > 0


def _swap_changes_answer(answered: Answered) -> bool | None:
    """Return whether swapping the meanings of AND and OR changes the item's right answer.

    The result is None if the item has no answer under the swapped meanings.
    """
    example = answered.item.example
    return None if example.swapped_answer is None else example.swapped_answer != example.answer


def _why_unanswered(answered: Answered) -> str | None:
    """Return the cause of the reply's having no answer, or None if it has one."""
    if answered.answer is not None:
        return None
    return unanswered.cause(answered.reply, answered.text, answered.kind.answer_type == "formula")


_FLAG, _COUNT, _NUMBER = pa.bool_(), pa.int64(), pa.float64()
# Each column's type, and the function that gives it. None stands where it does not apply.
MEASURES: dict[str, tuple[pa.DataType, Callable[[Answered], object]]] = {
    "position": (_COUNT, _position),
    "why_unanswered": (pa.string(), _why_unanswered),
    "chance": (_NUMBER, lambda a: baselines.chance(a.item.example)),
    "overlap": (_NUMBER, lambda a: baselines.overlap(a.item, a.kind)),
    "best_shallow": (_NUMBER, lambda a: a.prompt_set.best_shallow),
    "format_kept": (_FLAG, lambda a: a.kind.keeps_format(visible(a.reply.text), a.prompt_set)),
    "format_broken": (_FLAG, lambda a: form.breaks_format(a.text, a.prompt_set)),
    "answer_line_ended": (_FLAG, lambda a: form.goes_past_answer_line(a.text)),
    "markers_copied": (_FLAG, lambda a: form.copies_markers(a.text, a.prompt_set, a.item)),
    "connective": (pa.string(), lambda a: sole_connective(a.item.example.chain)),
    "connective_kept": (_FLAG, lambda a: form.keeps_connective(a.text, a.item)),
    "modified": (_FLAG, lambda a: form.is_modified(a.text, a.prompt_set, a.item)),
    "swap_changes_answer": (_FLAG, _swap_changes_answer),
    "steps_valid": (_COUNT, lambda a: a.steps.get("valid")),
    "steps_invalid": (_COUNT, lambda a: a.steps.get("invalid")),
    "steps_unparsed": (_COUNT, lambda a: a.steps.get("unparsed")),
    "reference_logprob": (_NUMBER, lambda a: a.reply.reference_logprob),
    "option_margin": (_NUMBER, _option_margin),
    "forced_choice": (_FLAG, _forced_choice),
}
