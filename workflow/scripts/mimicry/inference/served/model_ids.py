"""Decide whether the id that a server reports names the model that was asked for."""

import re

_DATE = re.compile(r"(?<![\d.])(20\d\d-\d\d-\d\d|\d\d-20\d\d|\d{8}|\d{6}|\d{4}|00\d)(?![\d.a-z])")
_ALIAS = {"latest", "main", "free", "nitro", "floor", "gguf"}
_SIZE = re.compile(r"(\d+x|[ae])?[\d.]+[bm]")
# A name that has one of these more is another model of the same line.
_TIERS = {
    "mini",
    "nano",
    "micro",
    "tiny",
    "small",
    "medium",
    "large",
    "lite",
    "flash",
    "pro",
    "plus",
    "max",
    "base",
    "distill",
    "coder",
    "math",
    "vl",
    "vision",
    "guard",
    "thinking",
}


def _words(name: str) -> list[str]:
    """Return a list of the words and numbers in a lower-case model id, leaving out dates and
    aliases such as `latest`. A number such as 3.1 stays whole.
    """
    found = re.findall(r"[a-z\d]+(?:\.\d[a-z\d]*)*", _DATE.sub("", name))
    return [word for word in found if word not in _ALIAS]


def is_same_model(asked: str, reported: str) -> bool:
    """Return whether `reported`, the model id in a server's response, names the model `asked` for.

    Case and punctuation are ignored. A server may add or drop a date, an owner or a folder, and add
    words such as the format Q4_K_M. It is another model if both ids have dates and they differ, or
    if `reported` adds a second size, a further version number or a tier such as "mini".
    """
    asked, reported = asked.lower().rstrip("/").rpartition("/")[2], reported.lower()
    dates = [{date.replace("-", "") for date in _DATE.findall(name)} for name in (asked, reported)]
    if all(dates) and dates[0].isdisjoint(dates[1]):
        return False
    ours = _words(asked)
    return any(_extends(ours, _words(part)) for part in reported.split("/"))


def _extends(ours: list[str], theirs: list[str]) -> bool:
    """Return whether one model id is another with only harmless words added. `ours` has the words
    of the id that was asked for, and `theirs` those of the id that a server reported.

    Consecutive words of `theirs` must spell `ours`. The rest must not add a second size such as
    "70b", continue a version number, or name a tier such as "mini".
    """
    joined = "".join(ours)
    for start in range(len(theirs) + 1):
        for end in range(start, len(theirs) + 1):
            if "".join(theirs[start:end]) == joined:
                more = [*theirs[:start], *theirs[end:]]
                sized = any(map(_SIZE.fullmatch, ours)) and any(map(_SIZE.fullmatch, more))
                versioned = joined[-1:].isdigit() and "".join(theirs[end : end + 1]).isdigit()
                return not (sized or versioned or _TIERS.intersection(more))
    return False
