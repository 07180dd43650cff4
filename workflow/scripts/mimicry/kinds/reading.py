"""Answer a question on a passage with an option's letter, by a chain in prose."""

from mimicry.core.errors import excerpt
from mimicry.core.records import LETTERS, Example
from mimicry.kinds.kind import Kind
from mimicry.kinds.row import Row


def _from_row(row: Row) -> Example:
    """Return the multiple-choice reading `Example` in a row of a user's file, with the right
    option's letter as its answer.

    Raises `StudyError` if a field is missing or malformed, if the answer does not name exactly one
    option, or if the right option is listed twice.
    """
    options = row.options()
    right = row.answer_position(options)
    if options.count(options[right]) > 1:
        raise row.error(f"it has its right option, {excerpt(options[right])}, twice")
    return Example(
        given=row.passage(),
        question=row.question(),
        options=options,
        answer=LETTERS[right],
        chain=row.prose_chain(),
        group=row.passage_group(),
    )


READING = Kind(
    name="reading",
    columns=("question", "answer"),
    from_row=_from_row,
    instruction="Read the passage and answer the question. Reason step by step, then write "
    'a last line with "{cue}" and the letter of the right option.',
    template="Passage: {given}\nQuestion: {question}\n{options}",
    parts=("text", "chain", "answer"),
    answer_type="letter",
    word_baselines=True,
    paper_task="mrc",
)
