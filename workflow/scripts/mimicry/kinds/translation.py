"""Translate a sentence into first-order logic. The reply is a formula, with no chain."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from mimicry.core.errors import excerpt
from mimicry.core.records import Example, PromptSet, Span, Spans
from mimicry.kinds.kind import Kind
from mimicry.kinds.row import Row
from mimicry.logic.formula import SYMBOLS, free_variables, vocabulary
from mimicry.logic.parser import FormulaError, parse, to_unicode, try_parse

_SYMBOL = re.compile(f" *([{''.join(SYMBOLS)}]) *")
_FORMAT = "Reply with the formula alone."


def translation_example(sentence: str, formula: str, group: str = "") -> Example:
    """Return an `Example` that gives the sentence, lists the formula's predicates and constants,
    and has the formula, respelled with Unicode symbols, as its answer.

    `group` is an id shared by examples that are not independent, such as those of one story. Raises
    `FormulaError` if the formula is malformed, or uses x, y or z without a quantifier.
    """
    parsed = parse(formula)
    if unbound := free_variables(parsed):
        raise FormulaError(f"no quantifier binds {unbound[0]}")
    # In Unicode, so that `pattern_random` finds every symbol however the source spelled it.
    spelled = to_unicode(formula, {}).rstrip(" .")
    return Example(given=(sentence,), answer=spelled, vocabulary=vocabulary(parsed), group=group)


def _from_row(row: Row) -> Example:
    """Return the translation `Example` in the `sentence` and `formula` fields of a row of a user's
    file. Raises `StudyError` if either is missing, or if the formula is malformed or has a free
    variable.
    """
    try:
        return translation_example(row.line("sentence"), row.line("formula"))
    except FormulaError as error:
        raise row.error(f"formula {excerpt(row.text('formula'))} is malformed: {error}") from error


class _Translation(Kind):
    """The kind of task whose reply is a formula. The pattern conditions change its logical symbols,
    since it has no markers.
    """

    symbols = SYMBOLS

    def reply(
        self, example: Example, answer_line: bool = True, substitutes: Iterable[str] = ()
    ) -> Spans:
        """Return the example's formula as a tuple of `Span`s, labelled pieces of text. Each logical
        symbol, or word in `substitutes` that stands for one, is labelled "pattern", and the rest
        "answer".

        `answer_line` is ignored, since the reply is the formula alone.
        """
        symbols = "|".join([*SYMBOLS, *(rf"\b{re.escape(word)}\b" for word in substitutes)])
        pieces = enumerate(re.split(f"({symbols})", example.answer))
        return tuple(Span(text, "pattern" if i % 2 else "answer") for i, text in pieces if text)

    def has_reference(self, example: Example) -> bool:
        """Return True, because every item's formula is a reference reply whose log-probability can
        be measured.
        """
        return True

    def replace_pattern(self, example: Example, symbols: Mapping[str, str]) -> Example:
        """Return the example with each logical symbol of its formula replaced by the word that
        `symbols` maps it to.
        """
        formula = _SYMBOL.sub(lambda found: f" {symbols[found[1]]} ", example.answer)
        return replace(example, answer=" ".join(formula.split()).replace("( ", "("))

    def missing_format(self, instruction: str, answer_line: bool) -> str:
        """Return the sentence that asks for the formula alone, or an empty text if the instruction
        already has it.
        """
        return "" if _FORMAT in instruction else _FORMAT

    def keeps_format(self, text: str, prompt_set: PromptSet) -> bool:
        """Return whether the whole of a model's reply, `text`, parses as a formula and has a
        parenthesis. Words that the prompts put in place of logical symbols are read as those
        symbols.
        """
        return "(" in text and try_parse(text, prompt_set.symbols) is not None


TRANSLATION = _Translation(
    name="translation",
    columns=("sentence", "formula"),
    from_row=_from_row,
    instruction="Translate the sentence into first-order logic with the predicates and "
    f"constants given. {_FORMAT}",
    template="Sentence: {given}\n{vocabulary}",
    parts=("text", "pattern"),
    answer_type="formula",
    paper_task="folio",
)
