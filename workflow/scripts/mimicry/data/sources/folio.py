"""FOLIO's sentences, each with its formula."""

import json
from pathlib import Path

from mimicry.core.files import checksums
from mimicry.core.records import Card, Example, Pool
from mimicry.core.seeding import digest
from mimicry.data.catalog import Request
from mimicry.kinds.translation import translation_example
from mimicry.logic.parser import FormulaError
from mimicry.settings import Task


def _read(path: Path, role: str, card: Card) -> list[Example]:
    """Return a list with an `Example` of translation into first-order logic for each distinct pair
    of a sentence and its formula in a FOLIO file.

    Formulas that are malformed or have a free variable, and premises that cannot be paired with
    formulas, are dropped. They are counted on the data card under `role`, a label such as "test
    items".
    """
    stories: dict[tuple[str, str], str] = {}
    for line in path.read_bytes().splitlines():
        row = json.loads(line)
        pairs: list[tuple[str, str]] = []
        if len(row["premises"]) == len(row["premises-FOL"]):
            pairs += zip(row["premises"], row["premises-FOL"], strict=True)
        else:
            card.drop(f"{role}: rows whose premises and formulas differ in number")
        if "conclusion-FOL" in row:
            pairs.append((row["conclusion"], row["conclusion-FOL"]))
        for sentence, formula in pairs:
            stories.setdefault((sentence.strip(), formula.strip()), digest(row["premises"])[:16])

    examples = []
    for (sentence, formula), story in stories.items():
        try:
            examples.append(translation_example(sentence, formula, story))
        except FormulaError:
            card.drop(f"{role}: malformed formula")
    return examples


def load(request: Request[Task]) -> Pool:
    """Return FOLIO as a `Pool` of examples of translating a sentence into first-order logic, with
    its data card: test items from its validation split, and demonstrations from its train split.
    """
    card = Card(
        title="FOLIO v0.0",
        origin="github.com/Yale-LILY/FOLIO: test items from validation, demonstrations from train",
        licence="CC-BY-SA-4.0",
        credit="Han et al. 2022, arXiv:2209.00840",
        checksums=checksums(request.files),
        notes=[
            "Each distinct pair of a sentence and a formula counts once. Formulas are as "
            "published, and some do not say what their sentence says."
        ],
    )
    validation, train = request.files
    return Pool(_read(validation, "test items", card), _read(train, "demonstrations", card), card)
