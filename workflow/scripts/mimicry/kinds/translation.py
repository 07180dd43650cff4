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
    """Raises `FormulaError` if the formula is malformed."""
    parsed = parse(formula)
    if unbound := free_variables(parsed):
        raise FormulaError(f"no quantifier binds {unbound[0]}")
    # In Unicode, so that `pattern_random` finds every symbol however the source spelled it.
    spelled = to_unicode(formula, {}).rstrip(" .")
    return Example(given=(sentence,), answer=spelled, vocabulary=vocabulary(parsed), group=group)


def _from_row(row: Row) -> Example:
    try:
        return translation_example(row.line("sentence"), row.line("formula"))
    except FormulaError as error:
        raise row.error(f"formula {excerpt(row.text('formula'))} is malformed: {error}") from error


class _Translation(Kind):
    """Its pattern is the formula's logical symbols."""

    symbols = SYMBOLS

    def reply(
        self, example: Example, answer_line: bool = True, substitutes: Iterable[str] = ()
    ) -> Spans:
        symbols = "|".join([*SYMBOLS, *(rf"\b{re.escape(word)}\b" for word in substitutes)])
        pieces = enumerate(re.split(f"({symbols})", example.answer))
        return tuple(Span(text, "pattern" if i % 2 else "answer") for i, text in pieces if text)

    def has_reference(self, example: Example) -> bool:
        return True

    def replace_pattern(self, example: Example, symbols: Mapping[str, str]) -> Example:
        formula = _SYMBOL.sub(lambda found: f" {symbols[found[1]]} ", example.answer)
        return replace(example, answer=" ".join(formula.split()).replace("( ", "("))

    def missing_format(self, instruction: str, answer_line: bool) -> str:
        return "" if _FORMAT in instruction else _FORMAT

    def keeps_format(self, text: str, prompt_set: PromptSet) -> bool:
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
