"""First-order formulas."""

from collections.abc import Iterator
from dataclasses import dataclass

NOT, AND, OR, XOR, IMPLIES, IFF, FORALL, EXISTS = SYMBOLS = tuple("¬∧∨⊕→↔∀∃")
EQUALS = "="  # A predicate with a fixed meaning, so no condition renames it.


@dataclass(frozen=True)
class Atom:
    """An atomic formula: a predicate applied to terms, such as `Likes(ann, x)`. An equation has the
    predicate "=".
    """

    predicate: str
    terms: tuple[str, ...] = ()


@dataclass(frozen=True)
class Not:
    """The negation of a formula."""

    body: "Formula"


@dataclass(frozen=True)
class Binary:
    """Two formulas joined by a connective, such as ∧ or →."""

    symbol: str
    left: "Formula"
    right: "Formula"


@dataclass(frozen=True)
class Quantified:
    """A formula in which a variable is bound by the quantifier ∀ or ∃."""

    symbol: str
    variable: str
    body: "Formula"


Formula = Atom | Not | Binary | Quantified


def atoms(
    formula: Formula, bound: frozenset[str] = frozenset()
) -> Iterator[tuple[Atom, frozenset[str]]]:
    """Yield a pair for each atom of a formula, from left to right: the `Atom`, and the set of
    variables that are bound where it stands. `bound` holds those that are bound outside the
    formula.
    """
    match formula:
        case Atom():
            yield formula, bound
        case Not(body):
            yield from atoms(body, bound)
        case Binary(_, left, right):
            yield from atoms(left, bound)
            yield from atoms(right, bound)
        case Quantified(_, variable, body):
            yield from atoms(body, bound | {variable})


def constants(formula: Formula) -> set[str]:
    """Return the terms of a formula that no quantifier binds."""
    return {term for atom, bound in atoms(formula) for term in atom.terms if term not in bound}


def free_variables(formula: Formula) -> list[str]:
    """Return a sorted list of those of x, y and z that a formula uses with no quantifier to bind
    them. Any other unbound term is taken for a constant.
    """
    return sorted(constants(formula) & {"x", "y", "z"})


def vocabulary(formula: Formula) -> str:
    """Return one string of two lines for a prompt, such as "Predicates: Likes(_, _), Tall(_)" and
    "Constants: ann", which list a formula's predicates and its constants, or say "none".

    The names are in alphabetical order, which hides their order in the formula.
    """
    predicates = {
        f"{atom.predicate}({', '.join('_' * len(atom.terms))})" if atom.terms else atom.predicate
        for atom, _ in atoms(formula)
        if atom.predicate != EQUALS
    }
    return "\n".join(
        f"{label}: {', '.join(sorted(names, key=lambda name: (name.casefold(), name))) or 'none'}"
        for label, names in (("Predicates", predicates), ("Constants", constants(formula)))
    )


def show(formula: Formula) -> str:
    """Return a formula as text in Unicode notation, with parentheses around every operand that has
    a binary connective or an equals sign.
    """

    def operand(part: Formula) -> str:
        """Return a subformula as text, in parentheses if it is written infix."""
        infix = isinstance(part, Binary) or (isinstance(part, Atom) and part.predicate == EQUALS)
        return f"({show(part)})" if infix else show(part)

    match formula:
        case Atom(predicate, (left, right)) if predicate == EQUALS:
            return f"{left} = {right}"
        case Atom(predicate, terms):
            return f"{predicate}({', '.join(terms)})" if terms else predicate
        case Not(body):
            return NOT + operand(body)
        case Binary(symbol, left, right):
            return f"{operand(left)} {symbol} {operand(right)}"
        case Quantified(symbol, variable, body):
            return f"{symbol}{variable} {operand(body)}"
