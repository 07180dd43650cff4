"""LogiCoT's reading comprehension rows."""

import re

from datasets import load_dataset

from mimicry.core.errors import StudyError
from mimicry.core.records import Card, Example, Pool
from mimicry.core.seeding import digest, stream
from mimicry.data.catalog import Request
from mimicry.data.hub import reaching
from mimicry.settings.tasks import LogicotTask
from mimicry.text.sentences import prose_chain

DATASET = "datatune/LogiCoT"
DEMONSTRATION_SHARE = 0.2

_READING = "Instructions: You will be presented with a passage"
_INPUT = re.compile(
    r"Passage:(.+?)\nQuestion:(.+?)\nA\.(.+?)\nB\.(.+?)\nC\.(.+?)\nD\.(.+?)"
    r"(?:Answer and reasoning step by step:|\Z)",
    re.DOTALL,
)
# A letter must stand alone: in "A careful reader sees..." it is an article.
_LETTER = r"\(?([A-D])(?:[.):,]|[ \t]*\n|\s*$| (?=is\b))\s*"
# The row's answer, often GPT-4's own letter, and then its reasoning.
_OUTPUT = re.compile(rf"\s*{_LETTER}(?:(?:Answer: )?{_LETTER})?(?:Reasoning:)?(.*)", re.DOTALL)
_CONCLUSION = re.compile(r"\b[Aa]nswer(?: is|:) (?:[Oo]ption )?\(?([A-D])\b(?! \w)")


def load(request: Request[LogicotTask]) -> Pool:
    """Return a `Pool` of LogiCoT's multiple-choice reading comprehension rows, with its data card.
    About a fifth of the passages give the demonstrations, and the rest the test items.

    A demonstration's chain is GPT-4's reasoning. The row is dropped if that is missing, or names
    another answer than the row's. Any row that cannot be parsed is dropped too. Raises `StudyError`
    if the Hugging Face dataset cannot be read, or gives no test item.
    """
    name = request.task.dataset or DATASET
    with reaching(name):
        rows = load_dataset(name, split="train", revision=request.task.revision)
        reading = [row for row in rows if (row["instruction"] or "").lstrip().startswith(_READING)]
    card = Card(
        title="LogiCoT, reading rows",
        origin=f"{name}, split train, revision {request.task.revision or 'main'}",
        licence="Non-commercial; may not be redistributed",
        credit="Liu et al. 2023; reasoning by GPT-4",
        checksums={"the reading rows": digest([(row["input"], row["output"]) for row in reading])},
    )
    card.drop("rows of other tasks", len(rows) - len(reading))

    pool = Pool([], [], card)
    for row in reading:
        asked, answered = _INPUT.search(row["input"] or ""), _OUTPUT.match(row["output"] or "")
        if asked is None or answered is None:
            card.drop("no letter opens the output" if asked else "no passage, question and A-D")
            continue
        passage, question, *options = (" ".join(part.split()) for part in asked.groups())
        letter, second_letter, reasoning = answered.groups()
        # Split by passage, so that no passage both demonstrates and is tested.
        demonstrates = stream("split", passage).random() < DEMONSTRATION_SHARE
        if demonstrates and not reasoning.strip():
            card.drop("demonstrations: no reasoning")
            continue
        if demonstrates and {second_letter, *_CONCLUSION.findall(reasoning)} - {letter, None}:
            card.drop("demonstrations: GPT-4's reasoning names another answer")
            continue
        example = Example(
            given=(passage,),
            question=question,
            options=tuple(options),
            answer=letter,
            chain=prose_chain(" ".join(reasoning.split())) if demonstrates else (),
            group=digest(passage)[:16],
        )
        (pool.demonstrations if demonstrates else pool.test).append(example)
    if not pool.test:
        raise StudyError(f'{name} has no usable row whose instruction begins "{_READING}".')
    return pool
