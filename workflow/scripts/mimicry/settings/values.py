"""The types of the values in a config, each with its validation.

Names and files are looked up only when a user's config is first read, because only then does
validation get a context with the known names. A job gets settings that have already passed.
"""

import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    ValidationInfo,
)

from mimicry.core.errors import unknown
from mimicry.settings.design import MOST_DRAWS

Value = TypeVar("Value")
HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+")  # An owner and a name on the Hugging Face hub.
MOST_ITEMS = 100_000  # The most test items that a task may have, over all its draws.


def known(sort: str) -> AfterValidator:
    """Return a pydantic validator which refuses a name that is not among the known names of this
    `sort`, such as "condition" or "task".

    The known names come from the validation context. Without a context, every name passes.
    """

    def check(name: str, info: ValidationInfo) -> str:
        if info.context and name not in info.context[sort]:
            raise ValueError(unknown(sort, name, info.context[sort]))
        return name

    return AfterValidator(check)


def shaped(pattern: str, description: str) -> object:
    """Return a pydantic constraint that a text must match a regular expression, and register the
    description that its error will give.

    The error never shows the value, which may be a secret.
    """
    SHAPES[pattern] = description
    return Field(pattern=pattern)


def _number(value: object) -> object:
    """Return a value unchanged, or raise `ValueError` for a boolean.

    Pydantic would read a boolean as 1 or 0.
    """
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {str(value).lower()}.")
    return value


def _listed(value: object) -> object:
    """Return a single text or integer as a list of one, and any other value unchanged."""
    return [value] if isinstance(value, str | int) else value


def _one_or_a_list(core: Any, schema_of: GetJsonSchemaHandler) -> dict[str, Any]:
    """Return a JSON schema that accepts either a list or a single one of its entries."""
    listed = schema_of(core)
    return {"anyOf": [listed, listed["items"]]}


def _distinct(values: tuple[Value, ...]) -> tuple[Value, ...]:
    """Return a list's values unchanged, or raise `ValueError` if it is empty or repeats a value."""
    if not values:
        raise ValueError("is empty. List at least one, or delete the key.")
    if repeated := [value for index, value in enumerate(values) if value in values[:index]]:
        raise ValueError(f"{repeated[0]} is listed twice.")
    return values


def _expand_home(path: str) -> str:
    """Return a path with a leading ~ replaced by the home folder."""
    return str(Path(path).expanduser()) if path.startswith("~") else path


def _exists(path: str, info: ValidationInfo) -> str:
    """Return a path unchanged, or raise `ValueError` if the study needs its files and this one does
    not exist.
    """
    if info.context and info.context["needs files"] and not Path(path).is_file():
        raise ValueError(f"no such file: {Path(path).absolute()}")
    return path


SHAPES: dict[str, str] = {}  # The description of each pattern that was given to `shaped`.
NUMBER = BeforeValidator(_number)  # Put it after any bounds, or the JSON schema misnames them.

Several = Annotated[
    tuple[Value, ...],
    BeforeValidator(_listed),
    AfterValidator(_distinct),
    GetPydanticSchema(get_pydantic_json_schema=_one_or_a_list),
]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[
    str,
    shaped(
        r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$",
        "up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit",
    ),
]
Label = Annotated[
    str,
    shaped(r"^\w[^\n]{0,79}$", "one line of up to 80 characters, starting with a letter or digit"),
]
Location = Annotated[Text, AfterValidator(_expand_home)]
File = Annotated[Location, AfterValidator(_exists)]
Whole = Annotated[int, Field(ge=0), NUMBER]
Count = Annotated[int, Field(ge=1), NUMBER]
Positive = Annotated[float, Field(gt=0), NUMBER]
Draws = Annotated[int, Field(ge=1, le=MOST_DRAWS), NUMBER]
Shots = Annotated[int, Field(ge=1, le=64), NUMBER]
Items = Annotated[int, Field(ge=1, le=MOST_ITEMS), NUMBER]
Budget = Annotated[int, Field(ge=1, le=2**18), NUMBER]
ConditionName = Annotated[str, known("condition")]
TaskName = Annotated[str, known("task")]
ModelName = Annotated[str, known("model")]
Partition = Annotated[str, shaped(r"^\w[\w.,-]*$", "a partition's name, or several with commas")]
