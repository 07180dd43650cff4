"""Decide whether the id that a server reports names the model that was asked for."""

import re
from typing import NamedTuple, Self

_MONTH, _DAY = r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_DATE = re.compile(
    rf"[-_@](?:(?:20)?2\d-?{_MONTH}(?:-?{_DAY})?|{_MONTH}-?(?:{_DAY}|202\d)|00\d)(?![\d.a-z])"
)
_PRECISION = re.compile(
    r"[-_.:](?:(?:ud-)?i?q\d(?:_[\da-z]{1,2})*|(?:b?f|fp|int)\d\d?|awq|gptq)(?![\da-z])"
)
# A file's type or part, and the tags that name the present version or a gateway's route to it.
_PACKAGING = re.compile(
    r"[-.](?:gguf|safetensors|mlx)\b|-\d{5}-of-\d{5}|[-:@]latest\b|@main$|:(?:free|nitro|floor)$"
)
_ANY_FOLDER = ("", ".", "model", "models")  # These say nothing of whose model it is.
_IN_HUB_CACHE = re.compile(r".*/models--([^/]+?)--([^/]+)/snapshots/\w+$")


def _words(text: str) -> list[str]:
    """Return the runs of letters, the runs of digits and the plus signs in a text."""
    return re.findall(r"[^\W\d_]+|\d+|\+", text)


class _Id(NamedTuple):
    """The parts of a model's id."""

    owner: list[str]  # Its owner or its folders.
    name: list[str]
    date: list[str]
    precision: list[str]
    is_file: bool

    @classmethod
    def of(cls, text: str) -> Self:
        """Return the parts of an id such as "Qwen/Qwen3-8B-2507-Q4_K_M.gguf", in lower case."""
        *owner, name = re.split(r"[/\\]", _IN_HUB_CACHE.sub(r"\1/\2", text.lower().rstrip("/")))
        plain = _PACKAGING.sub("", name)
        return cls(
            owner=[part for part in owner if part not in _ANY_FOLDER],
            name=_words(_DATE.sub("", _PRECISION.sub("", plain))),
            date=["".join(_words(date)) for date in _DATE.findall(plain)],
            precision=_words("".join(_PRECISION.findall(plain))),
            is_file="gguf" in name,
        )


def _owners_differ(ours: _Id, theirs: _Id) -> bool:
    """Return whether two ids name different owners, or different folders.

    Anyone may have converted a model to a GGUF file, so that file's folder does not count.
    """
    if theirs.is_file and not ours.is_file:
        return False
    return any(a != b for a, b in zip(ours.owner[::-1], theirs.owner[::-1], strict=False))


def is_same_model(asked: str, reported: str) -> bool:
    """Return whether `reported`, the model id in a server's response, names the model `asked` for.

    Case and punctuation are ignored. A server may add or drop a date, an owner or a folder, and a
    file format such as Q4_K_M. If both ids state one of those, they must agree. Any other word that
    is added or dropped makes it another model.
    """
    ours, theirs = _Id.of(asked), _Id.of(reported)
    stated = ((ours.date, theirs.date), (ours.precision, theirs.precision))
    if _owners_differ(ours, theirs) or any(a and b and a != b for a, b in stated):
        return False
    # A file's name often begins with the owner.
    return theirs.name in (ours.name, _words("".join(ours.owner[-1:])) + ours.name)
