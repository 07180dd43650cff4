"""LogiCoT's reading comprehension rows."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import dropwhile

from datasets import load_dataset

from mimicry.core.errors import StudyError
from mimicry.core.records import LETTERS, Card, Example, Pool
from mimicry.core.seeding import digest, stream
from mimicry.data.catalog import Request
from mimicry.data.hub import reaching
from mimicry.settings.tasks import LogicotTask
from mimicry.text.sentences import prose_chain, sentences
from mimicry.text.words import words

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
# The row's key, often GPT-4's own letter, and then the rest of GPT-4's reply.
_OUTPUT = re.compile(rf"\s*{_LETTER}(?:(?:Answer: )?{_LETTER})?(.*)", re.DOTALL)
_CONCLUSION = re.compile(r"\b[Aa]nswer(?: is|:) (?:[Oo]ption )?\(?([A-D])\b(?! \w)")
_HEADING = re.compile(
    r"(?:^[ *#]*(?i:(?:answer and )?(?:step.by.step )?(?:reasoning|explanation)(?: step by step)?)"
    r"|\b(?:Reasoning|Explanation|Step.by.step reasoning))\**:\**",
    re.MULTILINE,
)
_ANNOUNCING = {"the", "correct", "right", "best", "answer", "option", "choice", "is", *"abcd"}
_ANNOUNCEMENT = 80  # Characters. A heading that comes later than these and an option is no start.
_ALIKE = 0.9  # GPT-4 mends the typing errors of an option that it repeats.


def _gist(text: str) -> str:
    """Return a text's words, less any that open it in the manner of "The answer is B"."""
    return " ".join(dropwhile(_ANNOUNCING.__contains__, words(text)))


def _repeats(sentence: str, option: str) -> bool:
    """Return whether a sentence only repeats an option, or one of the option's sentences."""
    return any(
        SequenceMatcher(None, _gist(sentence), _gist(part), autojunk=False).ratio() >= _ALIKE
        for part in {option, *sentences(option)}
    )


def _sentences(text: str) -> list[str]:
    """Return the sentences of a text, where the end of a line ends a sentence too."""
    return [step.statement.strip() for step in prose_chain(text)]


def _reasoning(reply: str, option: str) -> str:
    """Return GPT-4's reply on one line, from where its reasoning starts.

    That is after any heading such as "Reasoning:", and after the opening sentences that only
    announce the answer or repeat `option`, the text of the right option.
    """
    heading = _HEADING.search(reply)
    opens = heading and heading.start() <= len(option) + _ANNOUNCEMENT
    body = _sentences(reply[heading.end() :] if heading and opens else reply)
    return " ".join(dropwhile(lambda each: not _gist(each) or _repeats(each, option), body))


def _opens_with_another(reply: str, options: Sequence[str], key: str) -> bool:
    """Return whether GPT-4's reply opens by repeating an option other than that lettered `key`."""
    first = next(filter(_gist, _sentences(reply)), "")
    repeated = {LETTERS[n] for n, option in enumerate(options) if _repeats(first, option)}
    return bool(repeated) and key not in repeated


def load(request: Request[LogicotTask]) -> Pool:
    """Return a `Pool` of LogiCoT's multiple-choice reading comprehension rows, with its data card.
    About a fifth of the passages give the demonstrations, and the rest the test items.

    A demonstration's chain is GPT-4's reasoning. The row is dropped if that is missing, or names
    another answer than the row's key. Any row that cannot be parsed is dropped too. Raises
    `StudyError` if the Hugging Face dataset cannot be read, or gives no test item.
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
        letter, second_letter, reply = answered.groups()
        # Split by passage, so that no passage both demonstrates and is tested.
        demonstrates = stream("split", passage).random() < DEMONSTRATION_SHARE
        reasoning = _reasoning(reply, options[LETTERS.index(letter)]) if demonstrates else ""
        if demonstrates and not reasoning:
            card.drop("demonstrations: no reasoning")
            continue
        others = {second_letter, *_CONCLUSION.findall(reply)} - {letter, None}
        if demonstrates and (others or _opens_with_another(reply, options, letter)):
            card.drop("demonstrations: GPT-4's reasoning names another answer")
            continue
        example = Example(
            given=(passage,),
            question=question,
            options=tuple(options),
            answer=letter,
            chain=prose_chain(reasoning),
            group=digest(passage)[:16],
        )
        (pool.demonstrations if demonstrates else pool.test).append(example)
    if not pool.test:
        raise StudyError(f'{name} has no usable row whose instruction begins "{_READING}".')
    return pool
