"""Read first-order logic in Unicode, ASCII or LaTeX."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import accumulate

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from mimicry.logic.formula import (
    AND,
    EQUALS,
    EXISTS,
    FORALL,
    IFF,
    IMPLIES,
    NOT,
    OR,
    SYMBOLS,
    XOR,
    Atom,
    Binary,
    Formula,
    Not,
    Quantified,
    constants,
)

MAX_CHARACTERS = 10_000
MAX_SYMBOLS = 200
MAX_NESTING = 50


def _word(word: str) -> str:
    """Return a regular expression, as a string, for a connective that is written as a word, such as
    "and". It matches the whole word as given or in upper case, but not inside a name such as
    salt-and-vinegar.
    """
    return rf"(?<!\w-)\b(?:{word}|{word.upper()})\b(?!-\w)"


# In this order, so that <-> is read before ->, and != before !.
_SPELLINGS = {
    IFF: r"<-+>|<=+>|[⟷⇔⟺≡]|\\(?i:(?:long)?leftrightarrow|iff|equiv)(?![a-z])|" + _word("iff"),
    IMPLIES: r"-+>|=+>|[⟶⇒⟹⊃]|\\(?i:(?:long)?rightarrow|implies|to|supset)(?![a-z])|"
    + _word("implies"),
    "≠": r"!==?|=?/=|<>|\\neq?(?![a-z])|\\not ?=",
    XOR: r"[⊻⨁]|\\(?:oplus|veebar)|" + _word("xor"),
    AND: r"&&?|/\\|[\^⋀•∙]|(?<!\w)[·⋅]|\\(?:land|wedge|bullet|cdot(?!s))|" + _word("and"),
    OR: r"\|\|?|\\/|⋁|\\(?:lor|vee)|" + _word("or"),
    NOT: r"[~!∼]|(?<![\w+-])-(?=[^\W\d]|\()|\\(?:neg|lnot|sim)|" + _word("not"),
    FORALL: r"\\forall|(?<!\w-)\b(?i:for ?all)\b(?!\(|-\w)|\ball(?= [a-z]\d*\b)",
    EXISTS: r"\\exists?|(?<!\w-)\b(?i:(?:there )?exists?)\b(?!\(|-\w)",
}
SIDE = r"\w(?:[\w'’+.-]*[\w+])?"  # A term on either side of an equation.
# Unusual notations and their rewrites, which are applied after the spellings above.
_NOTATIONS = {
    r"(^|[¬∧∨⊕→↔(:] ?|[∀∃] ?[a-z]\d*\.? )[-−] ?(?=[^\W\d]|[(∀∃¬])": r"\1¬",  # - P(a)
    r"\( ?([∀∃] ?[a-z]\d*(?:,? ?[a-z]\d*)?) ?\) ?": r"\1 ",  # (∀x)
    r"(?<=\)) \. (?=[¬(∀∃]|\w+\()": " ∧ ",  # P(a) . Q(a)
    r"(?<![\w'’+.-])(?<!\w )\(([xyz])\) ?(?=\()": r"∀\1 ",  # (x)(...)
    rf"(?<![\w'’+.-])({SIDE}) ?≠ ?({SIDE})": r"¬(\1 = \2)",
}
_LATEX_NAME = re.compile(r"\\(?:text\w*|math\w+|operatorname)\s*\{([^{}]*)\}")
_LATEX_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|q?quad|boxed)(?![a-zA-Z])|\\[,;:! ()\[\]]|[$`*]"
)

_GRAMMAR = r"""
?start: iff
?iff: implies | implies /↔/ iff -> binary
?implies: xor | xor /→/ implies -> binary
?xor: or | or /⊕/ xor -> binary
?or: and | and /∨/ or -> binary
?and: unary | unary /∧/ and -> binary
?unary: "¬" unary -> negation
      | /[∀∃]/ VARIABLE ("," VARIABLE)* ("." | ":" | ",")? unary -> quantified
      | "(" iff ")"
      | NAME ("(" TERM ("," TERM)* ")")? -> atom
      | NAME ("=" | "==") SIDE -> equation

VARIABLE.2: /[a-z]\d*(?![a-z(])|[a-z]\d*(?=\()|[a-z]+(?![\w(])|[A-Z]\d*(?![\w(])/
NAME: /\w[\w'’+\-.]*(?=\s*[(=])|\w+/
TERM: /[^\s(),¬∧∨⊕→↔∀∃][^(),¬∧∨⊕→↔∀∃\n]*/
%ignore /\s+/
"""
_GRAMMAR += f"SIDE: /{SIDE}/"
_VARIABLES = re.compile(r"(?<=[∀∃]) ?[a-z]\d*(?: [a-z]\d*)+(?=[.:]| [^=]|\((?![\w, ]*\)))")


class FormulaError(ValueError):
    """The error for a text that cannot be parsed as a formula. Its message gives the reason."""


def _join(symbol: str, left: Formula, right: Formula) -> Formula:
    """Return the formula that joins two formulas with the connective `symbol`. If the left begins
    with a quantifier whose variable is unbound in the right, that quantifier's scope is widened to
    cover both.

    People write `∀x A(x) → B(x)` for a statement about all x, and `∃x A(x) → B(c)` for one whose
    quantifier ends at the arrow.
    """
    prefix, leading = left, set()
    while isinstance(prefix, Not | Quantified):
        if isinstance(prefix, Quantified):
            leading.add(prefix.variable)
        prefix = prefix.body
    if leading and not leading.isdisjoint(constants(right)):
        match left:
            case Not(body):
                return Not(_join(symbol, body, right))
            case Quantified(quantifier, variable, body):
                return Quantified(quantifier, variable, _join(symbol, body, right))
    return Binary(symbol, left, right)


@v_args(inline=True)
class _Build(Transformer[Token, Formula]):
    """Builds a formula from parsed logical notation. Each method handles the grammar rule of the
    same name.
    """

    def atom(self, name: Token, *terms: Token) -> Formula:
        """Return the atom that applies a predicate to its terms."""
        return Atom(str(name), tuple(term.strip() for term in terms))

    def equation(self, left: Token, right: Token) -> Formula:
        """Return the atom which says that two terms are equal."""
        return Atom(EQUALS, (str(left), str(right)))

    def negation(self, body: Formula) -> Formula:
        """Return the negation of a formula."""
        return Not(body)

    def binary(self, left: Formula, symbol: Token, right: Formula) -> Formula:
        """Return two formulas joined by a connective. A quantifier that begins the left one is
        widened to cover both if its variable is unbound in the right one.
        """
        return _join(str(symbol), left, right)

    def quantified(self, symbol: Token, *rest: Token | Formula) -> Formula:
        """Return a formula under one quantifier for each variable listed, so that `∀x, y P` becomes
        `∀x ∀y P`. `symbol` is ∀ or ∃, and `rest` holds the variables and then the formula.
        """
        *variables, body = rest
        assert not isinstance(body, Token)
        for variable in reversed(variables):
            body = Quantified(str(symbol), str(variable), body)
        return body


_PARSER = Lark(_GRAMMAR, parser="lalr", transformer=_Build())


def to_unicode(text: str, substitutes: Mapping[str, str]) -> str:
    """Return a text with its logical notation, whether ASCII, LaTeX or words, rewritten in the
    standard Unicode symbols.

    `substitutes` maps symbols to the words that a condition put in their place, and those words are
    turned back into symbols.
    """
    text = _LATEX_NAME.sub(r" \1", unicodedata.normalize("NFC", text)).replace(r"\_", "_")
    text = _LATEX_LAYOUT.sub(" ", text)
    for symbol, word in substitutes.items():
        text = re.sub(rf"\b{re.escape(word)}\b", symbol, text)
    for symbol, spellings in _SPELLINGS.items():
        text = re.sub(spellings, symbol, text)
    text = " ".join(text.translate(str.maketrans("[]{}", "()()")).split())
    for notation, usual in _NOTATIONS.items():
        text = re.sub(notation, usual, text)
    return _VARIABLES.sub(lambda listed: ", ".join(listed[0].split()), text)  # ∀x y


def parse(text: str, substitutes: Mapping[str, str] | None = None) -> Formula:
    """Parse a text in Unicode, ASCII or LaTeX notation, and return the syntax tree of its
    first-order `Formula`.

    `substitutes` maps logical symbols to words that stand for them. Raises `FormulaError` if the
    text is malformed or over a size limit.
    """
    if len(text) > MAX_CHARACTERS:
        raise FormulaError(f"it is longer than {MAX_CHARACTERS:,} characters")
    text = to_unicode(text, substitutes or {}).rstrip(" .")
    if sum(map(text.count, (*SYMBOLS, ","))) > MAX_SYMBOLS:
        raise FormulaError(f"it has more than {MAX_SYMBOLS} logical symbols and commas")
    if max(accumulate((c == "(") - (c == ")") for c in text), default=0) > MAX_NESTING:
        raise FormulaError(f"it nests more than {MAX_NESTING} parentheses deep")
    if text.count("(") != text.count(")"):
        raise FormulaError("its parentheses are unbalanced")
    try:
        formula = _PARSER.parse(text)
    except UnexpectedInput as error:
        rest = text[error.pos_in_stream or 0 :][:20]
        raise FormulaError(f'it cannot be read at "{rest}"') from error
    assert isinstance(formula, Formula)
    return formula


def try_parse(text: str, symbols: Mapping[str, str]) -> Formula | None:
    """Parse a text into a first-order formula, or return None if it is not one.

    `symbols` maps logical symbols to words that stand for them.
    """
    try:
        return parse(text, symbols)
    except FormulaError:
        return None
