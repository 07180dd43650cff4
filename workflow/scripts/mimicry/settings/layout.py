"""The keys that say how the rows of a file or a dataset are laid out."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from mimicry.settings.base import Settings
from mimicry.settings.values import NUMBER, Several, Text


def _as_text(value: object) -> object:
    """Return a number or a boolean as text, and any other value unchanged. YAML does not read a
    bare True or 3 as text.
    """
    return str(value) if isinstance(value, int | float) else value


def _compiles(pattern: str) -> str:
    """Return a regular expression unchanged, or raise `ValueError` if it is not valid."""
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"is no regular expression: {error}.") from None
    return pattern


Scalar = Annotated[Text, BeforeValidator(_as_text)]
Pattern = Annotated[Scalar, AfterValidator(_compiles)]


class Layout(Settings):
    """The settings that say how to read a task's examples from the rows of a user's file or of a
    dataset.
    """

    columns: dict[str, Several[Scalar]] = Field(default_factory=dict)
    """Our name for a field, and theirs: `{premises: context, options: choices.text}`. A list joins
    several fields or lists: `{premises: [facts, rules]}`. A `*` makes a row of each entry, and
    pairs up lists: `{question: statements.*, answer: labels.*}`."""
    rewrite: dict[str, dict[Pattern, Annotated[str, BeforeValidator(_as_text)]]] = Field(
        default_factory=dict
    )
    """For one of our fields, regular expressions and what a value that one matches whole becomes:
    `{answer: {Uncertain: Unknown}}`, or `{answer: {'.*#### (.*)': '\\1'}}`."""
    options: Several[Scalar] | None = None
    """Options that every item has, such as `[True, False, Unknown]`. Put `"Yes"` and `"No"` in
    quotes, or YAML reads them as True and False."""
    first_index: Annotated[int, Field(ge=0, le=1), NUMBER] | None = None
    """If answers are positions among the options, the number of the first: 0 or 1."""
    demonstration_share: Annotated[float, Field(gt=0, lt=1)] = 0.25
    """With no `demonstrations`, the share of rows that are set aside to serve as them."""
    skip_bad_rows: bool = False
    """Leave out the rows that cannot be read, and count them on the data card. A fault of the whole
    file is still an error."""
