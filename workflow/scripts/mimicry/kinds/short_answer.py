"""Answer a question in a few words, with no options. The words must match the right answer's."""

from mimicry.core.records import Example
from mimicry.kinds.kind import Kind
from mimicry.kinds.row import Row


def _from_row(row: Row) -> Example:
    """Return the `Example` in a row of a user's file: a question with a short answer and no
    options, and any passage and reasoning.

    Raises `StudyError` if a field is missing or malformed, or if the answer has several lines or a
    ####, as a whole worked solution does.
    """
    if "\n" in (answer := row.text("answer")) or "####" in answer:
        raise row.error(
            "`answer` has several lines or a ####, as a worked solution does. Cut the answer from "
            "it with the task's `rewrite`"
        )
    return Example(
        given=row.passage(),
        question=row.text("question"),
        answer=answer,
        chain=row.prose_chain(),
        group=row.passage_group(),
    )


SHORT_ANSWER = Kind(
    name="short_answer",
    columns=("question", "answer"),
    from_row=_from_row,
    instruction="Answer the question. Reason step by step, then write a last line with "
    '"{cue}" and the answer alone.',
    template="Passage: {given}\nQuestion: {question}",
    answer_type="text",
)
