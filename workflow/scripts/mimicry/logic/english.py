"""Parse the controlled English of the generated tasks, so that z3 checks the same text that a model
sees.
"""

from functools import lru_cache

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from mimicry.logic.formula import (
    AND,
    EXISTS,
    FORALL,
    IFF,
    IMPLIES,
    OR,
    Atom,
    Binary,
    Formula,
    Not,
    Quantified,
)
from mimicry.logic.parser import FormulaError

_MAX_CHARACTERS = 500

_GRAMMAR = r"""
?start: condition
      | "if" condition ","? "then" literal -> rule
      | literal "exactly" "when" condition -> definition
      | QUANTIFIER "who" "is" property phrase -> quantified
?condition: literal | literal CONNECTIVE literal -> joined
?property: adjective | adjective CONNECTIVE adjective -> joined
literal: WORD phrase
?phrase: "is" adjective
       | WORD WORD -> relation
       | "does" "not" WORD WORD -> no_relation
adjective: [NEGATION] WORD

QUANTIFIER: "everyone" | "someone" | "nobody"
CONNECTIVE: "and" | "or" | "[and]" | "[or]"
NEGATION: "not"
WORD: /(?!(is|not|does|and|or|if|then|who|exactly|when|everyone|someone|nobody)\b)[a-z]+/
%ignore " "
"""

_SUBJECT = "x"


def _about(subject: str, formula: Formula) -> Formula:
    """Return a copy of an atom, or of a negated atom, with the name `subject` as its first term in
    place of the placeholder x. Any other formula fails an assertion.
    """
    if isinstance(formula, Not):
        return Not(_about(subject, formula.body))
    assert isinstance(formula, Atom)
    return Atom(formula.predicate, (subject, *formula.terms[1:]))


@v_args(inline=True)
class _Build(Transformer[Token, Formula]):
    """Builds a formula from a parsed sentence of controlled English. Each method handles the
    grammar rule of the same name.
    """

    def __init__(self, swapped: bool):
        # A swap redefines the bracketed operators, never the plain English words.
        conjunction, disjunction = ("[or]", "[and]") if swapped else ("[and]", "[or]")
        self.meaning = {"and": AND, "or": OR, conjunction: AND, disjunction: OR}

    def adjective(self, negation: Token | None, word: Token) -> Formula:
        """Return the formula for "tall" or "not tall", with a placeholder as its subject."""
        atom = Atom(word.title(), (_SUBJECT,))
        return Not(atom) if negation else atom

    def relation(self, verb: Token, other: Token) -> Formula:
        """Return the formula for a phrase such as "helps Ben", with a placeholder subject."""
        return Atom(verb.title(), (_SUBJECT, str(other)))

    def no_relation(self, verb: Token, other: Token) -> Formula:
        """Return the formula for a phrase such as "does not help Ben", which negates the predicate
        `Helps`.
        """
        return Not(Atom(verb.title() + "s", (_SUBJECT, str(other))))

    def literal(self, name: Token, phrase: Formula) -> Formula:
        """Return the formula which says that a phrase holds of the named person."""
        return _about(str(name), phrase)

    def joined(self, left: Formula, connective: Token, right: Formula) -> Formula:
        """Return the conjunction or disjunction of two formulas, according to what the connective
        means.
        """
        return Binary(self.meaning[connective], left, right)

    def rule(self, condition: Formula, conclusion: Formula) -> Formula:
        """Return the implication that an "if ..., then ..." sentence states."""
        return Binary(IMPLIES, condition, conclusion)

    def definition(self, conclusion: Formula, condition: Formula) -> Formula:
        """Return the biconditional that an "... exactly when ..." sentence states."""
        return Binary(IFF, conclusion, condition)

    def quantified(self, quantifier: Token, condition: Formula, phrase: Formula) -> Formula:
        """Return the quantified formula for a sentence that begins "Everyone who", "Someone who" or
        "Nobody who".
        """
        if quantifier == "everyone":
            return Quantified(FORALL, _SUBJECT, Binary(IMPLIES, condition, phrase))
        someone = Quantified(EXISTS, _SUBJECT, Binary(AND, condition, phrase))
        return someone if quantifier == "someone" else Not(someone)


_PARSERS = {
    swapped: Lark(_GRAMMAR, parser="lalr", transformer=_Build(swapped)) for swapped in (False, True)
}


@lru_cache(maxsize=4096)
def read(sentence: str, swapped: bool = False) -> Formula:
    """Parse a sentence of the generated tasks' controlled English, such as "If Ann is tall, then
    Ann helps Ben", and return the syntax tree of its first-order `Formula`.

    If `swapped`, the bracketed [AND] and [OR] have each other's meaning, while plain "and" and "or"
    keep theirs. Raises `FormulaError` for any other English, or for over 500 characters.
    """
    if len(sentence) > _MAX_CHARACTERS:
        raise FormulaError("it is too long to be controlled English")
    try:
        formula = _PARSERS[swapped].parse(" ".join(sentence.lower().split()).strip(" .,;"))
    except UnexpectedInput as error:
        raise FormulaError("it is not controlled English") from error
    assert isinstance(formula, Formula)
    return formula
