"""Choose the conclusion that follows from some statements, by a chain with markers."""

from mimicry.core.records import Example
from mimicry.kinds.kind import Kind
from mimicry.kinds.row import Row
from mimicry.text.words import can_tell_apart

_TASK = "Decide which conclusion follows from the statements. Reason step by step,"


def _from_row(row: Row) -> Example:
    """Return the multiple-choice entailment `Example` in a row of a user's file, with the right
    option's text as its answer.

    Raises `StudyError` if a field is missing or malformed, if the answer does not name exactly one
    option, or if two options differ only in case, spacing or closing punctuation.
    """
    options = row.options()
    if not can_tell_apart(options):
        raise row.error(
            "two options differ at most in case, spacing or closing punctuation, so a reply could "
            "not tell them apart"
        )
    return Example(
        given=row.entries("premises"),
        question=row.question() if row.has("question") else "",
        options=options,
        answer=options[row.answer_position(options)],
        chain=row.chain(),
    )


ENTAILMENT = Kind(
    name="entailment",
    columns=("premises", "answer"),
    from_row=_from_row,
    instruction=_TASK + ' then write a last line with "{cue}" and that conclusion.',
    bare_instruction=_TASK + " and end with that conclusion.",
    template="Based on the statements that:\n{given}\n{question}\n{options}",
    usual_question="Which of the following conclusions can be inferred?",
    bulleted=True,
    marked=True,
    parts=("text", "chain", "pattern", "answer", "definition"),
    answer_type="option",
    word_baselines=True,
    paper_task="entailment_bank",
    paper_figures=True,
)
