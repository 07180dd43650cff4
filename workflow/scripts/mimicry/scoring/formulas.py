"""Find the formula in a reply."""

import re
from collections.abc import Iterator, Mapping

from mimicry.core.records import Example
from mimicry.logic.formula import EQUALS, Formula, atoms, free_variables, show
from mimicry.logic.parser import MAX_CHARACTERS, SIDE, parse, to_unicode, try_parse
from mimicry.scoring.answer_line import ANSWER_LINE, Reading, without_tags

_BLOCK = re.compile(r"```\w*\n|```|\$\$|\\\[|\\\]|\n\s*\n")
_RUN = re.compile(
    r"(?:[∀∃] ?[a-z]\d?(?:, ?[a-z]\d?\b)*[.:,]?"
    rf"|(?<![\w'’+.-])(?:\w[\w'’+.-]*+\([^()]*+\)|{SIDE} ?==? ?{SIDE}(?![\w(]))|[¬∧∨⊕→↔() =≠])++"
)
_BULLET = re.compile(r"^[ \t]*(?:[-•]|\d+[.)]) (.*)", re.MULTILINE)
_SPACED_MINUS = re.compile(r"[&|>(∧∨→] ?- ")
_STATED = re.compile(rf"{ANSWER_LINE.pattern}|\\boxed\b", ANSWER_LINE.flags)
_CONNECTIVE = re.compile(r"(?i:not|and|or|if|then|implies|unless)|(?!FOL)[A-Z]{3,}")


def _without_bullets(text: str) -> str:
    """Return a text without the bullets and numbers that begin its list items, but keep a leading
    "- " that means negation.

    The dash is taken for negation if its line has another such dash, or if the line is a plain
    ASCII formula and the text has no other bullet.
    """
    listed = len(_BULLET.findall(text)) > 1

    def unbulleted(line: re.Match[str]) -> str:
        """Return the text that replaces one list item, given as the regex match `line`.

        That is the item without its bullet or number, or the whole line if its dash means negation.
        """
        plain = line[0].isascii() and not re.search(r"[~!\\`*]", line[0])
        is_formula = line[0] == text or re.search("[&|>]", line[0])
        negates = _SPACED_MINUS.search(line[1]) or (plain and is_formula and not listed)
        return line[0] if negates and line[0].lstrip().startswith("-") else line[1]

    return _BULLET.sub(unbulleted, text)


def _runs(line: str) -> Iterator[str]:
    """Yield each substring of a line of prose that is written in logical notation.

    One is skipped if it is inside an open parenthesis, or if a word next to it looks like a
    connective, since it is then only part of a formula.
    """
    for run in _RUN.finditer(line):
        if line.count("(", 0, run.start()) > line.count(")", 0, run.start()):
            continue  # The inside of something malformed.
        before = line[: run.start()].rpartition(" ")[2]
        after = line[run.end() :].partition(" ")[0]
        if not (_CONNECTIVE.fullmatch(before) or _CONNECTIVE.fullmatch(after)):
            yield run.group()


def _candidates(text: str, symbols: Mapping[str, str]) -> Iterator[tuple[Formula, bool]]:
    """Yield a pair for each formula in a text: the parsed `Formula`, and whether it fills its own
    line or block, with no prose around it.

    `symbols` maps each logical symbol to the word that replaced it in the prompt.
    """
    for block in _BLOCK.split(_without_bullets(text)):
        # Lines of one formula join at a connective or a parenthesis, so the block parses whole.
        if "\n" in block.strip() and (whole := try_parse(block, symbols)):
            yield whole, True
            continue
        for line in block.splitlines():
            if whole := try_parse(line, symbols):
                yield whole, True
            elif len(line) <= MAX_CHARACTERS:
                runs = (try_parse(run, {}) for run in _runs(to_unicode(line, symbols)))
                yield from ((formula, False) for formula in runs if formula)


def _best(text: str, example: Example, symbols: Mapping[str, str]) -> Formula | None:
    """Return the parsed `Formula` in a text that is most likely to be the model's answer, or None.

    Explanations quote parts of the answer. So it prefers the formula with most of the right
    answer's predicates, which the prompt offered, then one with no free variable, then one that
    stands apart from prose, and then the last. One with none of those predicates counts only if it
    stands apart, and one with the prompt's placeholder "_" never does. The meaning of the right
    answer plays no part.
    """
    offered = {atom.predicate.casefold() for atom, _ in atoms(parse(example.answer))}
    ranked: list[tuple[tuple[int, bool, bool, int], Formula]] = []
    for formula, apart in _candidates(text, symbols):
        used = [atom for atom, _ in atoms(formula)]
        known = len({atom.predicate.casefold() for atom in used} & offered)
        echoes_prompt = any("_" in atom.terms for atom in used)
        predicates = any(atom.terms and atom.predicate != EQUALS for atom in used)
        if not echoes_prompt and (known or (apart and predicates)):
            ranked.append(((known, not free_variables(formula), apart, len(ranked)), formula))
    return max(ranked)[1] if ranked else None


def read_formula(text: str, example: Example, symbols: Mapping[str, str]) -> Reading:
    """Return a `Reading`: the formula that a reply gives, as text in standard notation, and where.

    Its answer is None if the reply gives no formula. If the reply has an answer cue or a LaTeX box,
    only the text from the last one on is searched. `symbols` maps each logical symbol to the word
    that replaced it in the prompt. Raises `FormulaError` if the example's own answer is no formula.
    """
    text = without_tags(text)
    *before, stated = _STATED.split(text)
    if before:
        stated = stated.lstrip("*_ \n")
        first = next(filter(str.strip, _BLOCK.split(stated)), "")
        formula = _best(first, example, symbols) or _best(stated, example, symbols)
    else:
        formula = _best(text, example, symbols)
    return Reading(show(formula) if formula else None, "its answer line" if before else "its text")
