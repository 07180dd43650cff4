"""Find each place where a reply names an option, by its text or by its label."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from mimicry.core.records import LETTERS
from mimicry.scoring.phrases import (
    CLAUSE_END,
    IS_RIGHT,
    IS_WRONG,
    JOINS,
    JOINS_PAST_OTHERS,
    NEXT_LINE,
    OWN_VERB,
    REWORDS_AND_JOINS,
)
from mimicry.scoring.spelling import Spelling


class Naming(Enum):
    """How a question asks for its option to be named: by text, by letter, or as yes or no."""

    TEXT = auto()  # Its options are bullets, so a letter or a number means a position.
    LETTER = auto()
    YES_OR_NO = auto()


class Form(Enum):
    """How a reply refers to an option: by copying its text, by a bare letter or number, or by an
    unmistakable label.
    """

    TEXT = auto()
    BARE = auto()  # "B" or "the first one", which may be said of other things.
    LABEL = auto()  # "(B)", "B)", "option 2".


@dataclass(frozen=True)
class Mention:
    """A place in a reply that refers to an option: its start and end, the option's position, and
    the form of the reference.
    """

    start: int
    end: int
    option: int | None  # The option's position, or None if the mention lists several options.
    form: Form


_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_NOUN = r"(?i:option|choice|letter|conclusion)"
_ALONE = r"(?<![\w¬)\]-])(?<!\w')(?<![∧∨→↔·+<] )(?<!\b\w [=>] )"  # Not inside a word or a formula.
_LABEL = re.compile(
    rf"{_ALONE}(?:"
    rf"\(?\b(?:(?i:the) )?{_NOUN}s? (?:number |#)?[(\[\"']?(?P<named>[A-Z]|[b-h]|\d\d?)\b[)\]\"']*"
    rf"|(?:(?i:the) )?(?P<ordinal>(?ai:{'|'.join(_ORDINALS)})) (?:{_NOUN}|one)\b"
    r"|[(\[]?(?P<marked>[A-Za-z])[)\]]|(?P<dotted>[A-Z\d])[.:](?= \S)(?:(?<=^..)|(?<=: ..))"
    r"|(?P<bare>[B-HJ-Z](?![\w(]|['.-]\w| ?[∧∨→↔·=+<>])"
    # "A" and "I" are also words, so they count only before certain words or punctuation.
    r"|[AI](?= (?:(?:is|was|and|or|because|since|as|must)\b|[-–—(&/]))"
    r"|[A-Za-z](?= ?(?:[,;:!/\"]|\.(?!\w)|'(?!\w)|$)))"
    r"|(?<!\d[.,])[(#]?(?P<number>\d\d?)(?:\)|(?![\w%]|[.,]\d))"
    r")",
    re.MULTILINE,
)
_YES_OR_NO = re.compile(
    r"\b(?:(?ai:yes)\b|(?ai:no)(?=[.,!;:)/\"']|$| [-–—(\[A-Z]| (?:because|since|as|or)\b))",
    re.MULTILINE,
)
_ARTICLE = re.compile(r"\b(?:the|an?) \Z", re.IGNORECASE)
_TOUCHING = re.compile(r"[.:,]? ?(?:[-–—] )?[(\"']?")
_LINE_END = re.compile(r"\.?$", re.MULTILINE)
_LINE_START = re.compile(r"(?:\A|\n)(?:[-•*] )?\Z")


def opens_line(text: str, mention: Mention) -> bool:
    """Return whether a mention of an option starts a line, after at most a bullet."""
    return bool(_LINE_START.search(text, max(mention.start - 3, 0), mention.start))


def _labels(text: str, options: tuple[str, ...], naming: Naming) -> Iterator[Mention]:
    """Yield a `Mention` for each place where a reply refers to an option by a letter, a number or
    an ordinal, such as "(B)", "option 2" or "the first one".

    A plain number needs a word such as "option" unless the question lists its options as bullets,
    none of which begins with a number. So does a plain letter if one of those bullets is itself a
    letter. A label beyond the last option is ignored.
    """
    bullets = naming is Naming.TEXT
    numbers = bullets and not any(re.match(r"\W*\d", option) for option in options)
    letters = not (bullets and any(re.fullmatch(r"\W*[A-Za-z]\W*", option) for option in options))
    for found in _LABEL.finditer(text):
        way = found.lastgroup or ""
        label = found[way]
        if way == "ordinal":
            option = _ORDINALS.index(label.lower())
        else:
            option = int(label) - 1 if label.isdigit() else LETTERS.index(label.upper())
        is_label = way in ("named", "ordinal") or (numbers if label.isdigit() else letters)
        is_article = bullets and found[0] == "a"
        if 0 <= option < len(options) and is_label and not is_article:
            form = Form.BARE if way in ("bare", "number", "ordinal") else Form.LABEL
            yield Mention(*found.span(), option, form)


def _texts(text: str, spelling: Spelling) -> Iterator[Mention]:
    """Yield a `Mention` for each copy of an option's text in a reply, with any leading article."""
    for start, end, option in spelling.copies(text):
        article = _ARTICLE.search(text, max(start - 4, 0), start)
        yield Mention(article.start() if article else start, end, option, Form.TEXT)


def _paired(text: str, mentions: list[Mention], naming: Naming) -> list[Mention]:
    """Return the mentions in order and without overlaps, with a label and the text next to it, as
    in "B) It snows", merged into one.

    If the two name different options, the label wins where the question asks for a letter, and
    otherwise the text.
    """
    lettered = naming is Naming.LETTER
    paired: list[Mention] = []
    for new in sorted(mentions, key=lambda m: (m.start, -m.end, (m.form is Form.TEXT) == lettered)):
        old = paired[-1] if paired else None
        if old and new.start < old.end:
            continue
        if (
            old
            and (old.form is Form.TEXT) != (new.form is Form.TEXT)
            and (between := _TOUCHING.fullmatch(text, old.end, new.start))
            and (old.option == new.option or (new.form is Form.TEXT and "," not in between[0]))
        ):
            option = old.option if lettered else new.option
            paired[-1] = Mention(old.start, new.end, option, Form.LABEL)
        else:
            paired.append(new)
    return paired


def _are_listed(text: str, first: Mention, second: Mention) -> bool:
    """Return whether two consecutive mentions are members of one list, as in "B or C" or on
    consecutive lines, and are not judged separately.
    """
    between = text[first.end : second.start]
    labelled = first.form is second.form is Form.LABEL
    if "\n" in between:
        judged = any(v.match(text, m.end) for v in (IS_RIGHT, IS_WRONG) for m in (first, second))
        whole = labelled or (first.form is second.form and CLAUSE_END.match(text, second.end))
        bare_lines = _LINE_END.match(text, first.end) and _LINE_END.match(text, second.end)
        in_list = opens_line(text, first) or bare_lines
        return bool(whole and in_list and not judged and NEXT_LINE.fullmatch(between))
    new_clause = IS_WRONG.match(text, second.end) or OWN_VERB.match(text, second.end)
    continues_list = between == ", " and second.option is None
    if new_clause and re.search("[,;]", between) and " or " not in between and not continues_list:
        return False
    return bool(JOINS.fullmatch(between) or (labelled and REWORDS_AND_JOINS.fullmatch(between)))


def _are_listed_apart(text: str, first: Mention, second: Mention) -> bool:
    """Return whether two sentences that are options stand in one list, with members between them
    that we do not recognise as options.
    """
    return bool(
        first.form is second.form is Form.TEXT
        and CLAUSE_END.match(text, second.end)
        and not any(judges.match(text, second.end) for judges in (IS_RIGHT, IS_WRONG))
        and JOINS_PAST_OTHERS.fullmatch(text, first.end, second.start)
    )


def _listed(text: str, mentions: list[Mention], naming: Naming) -> list[Mention]:
    """Return the mentions with each list, such as "B or C", merged into one mention.

    Its `option` is None unless all of the list names the same option. The merging works backward,
    because the verb after a list applies to all of it.
    """
    listed: list[Mention] = []
    for new in reversed(mentions):
        if listed and (
            _are_listed(text, new, listed[-1])
            or (naming is Naming.TEXT and _are_listed_apart(text, new, listed[-1]))
        ):
            option = new.option if new.option == listed[-1].option else None
            listed[-1] = replace(new, end=listed[-1].end, option=option)
        else:
            listed.append(new)
    return listed[::-1]


def find_mentions(
    text: str, options: tuple[str, ...], spelling: Spelling, naming: Naming
) -> list[Mention]:
    """Return a `Mention` for each reference to an option in a reply, by text or label, in order.

    A label with its text, or a list of options, counts as one mention. For a yes-or-no question,
    only those two words are sought. `text` must have been normalised by `spelling.plain`.
    """
    if naming is Naming.YES_OR_NO:
        words = _YES_OR_NO.finditer(text)
        found = [Mention(*word.span(), options.index(word[0].lower()), Form.BARE) for word in words]
        return _listed(text, found, naming)
    found = [*_labels(text, options, naming), *_texts(text, spelling)]
    return _listed(text, _paired(text, found, naming), naming)
