"""The definitions of AND and OR, and the words that stand in for markers."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mimicry.core.errors import StudyError
from mimicry.core.paths import RESOURCES
from mimicry.core.yaml_files import read_yaml

_PASSAGES = ("original", "swapped", "instruction", "example")
_CLOSINGS = {"original": "original_closing", "swapped": "swapped_closing"}


class Wording(NamedTuple):
    """The fixed texts that some conditions put in a prompt: passages that define AND and OR, and
    unrelated words that replace markers.
    """

    definitions: dict[str, str]
    unrelated_words: list[str]

    def passages(self, keys: Sequence[str]) -> str:
        """Return the passages of the definitions file with these keys, one on each line.

        If the file has a closing sentence for the original or swapped definitions, which tells the
        model to answer by them, it comes last.
        """
        closings = [_CLOSINGS[key] for key in keys if key in _CLOSINGS]
        return "\n".join(filter(None, map(self.definitions.get, [*keys, *closings])))


def read_wording(definitions: Path = RESOURCES / "definitions.yaml") -> Wording:
    """Return the `Wording` from a YAML file that defines AND and OR, and our unrelated words.

    Raises `StudyError` if the file cannot be read or has the wrong keys, or if a passage is empty
    or does not name the operators that it must define.
    """
    passages = read_yaml(definitions)
    allowed = ({*_PASSAGES}, {*_PASSAGES, *_CLOSINGS.values()})
    if not isinstance(passages, dict) or set(passages) not in allowed:
        raise StudyError(
            f"{definitions} must have exactly the keys {', '.join(_PASSAGES)}, with both or "
            f"neither of {' and '.join(_CLOSINGS.values())}."
        )
    for name, passage in passages.items():
        if not isinstance(passage, str) or not passage.strip():
            raise StudyError(f"{definitions}: `{name}` must hold text.")
        if name in _CLOSINGS and not {"AND", "OR"} <= set(re.findall(r"\w+", passage)):
            raise StudyError(
                f"{definitions}: `{name}` must define [AND] and [OR], which the items use."
            )
    return Wording(
        {name: passage.strip() for name, passage in passages.items()},
        (RESOURCES / "unrelated_words.txt").read_text(encoding="utf-8").split(),
    )
