"""Put pydantic's findings about a config into plain words."""

from typing import Any, get_args

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from mimicry.core.errors import unknown
from mimicry.settings.base import Choice
from mimicry.settings.study import Study
from mimicry.settings.values import SHAPES

_WORDS = {
    "string_type": "must be text. Put it in quotes.",
    "tuple_type": "must be a list.",
    "model_type": "must be keys with values, as in {key: value}.",
    "too_short": "is empty. List at least one, or delete the key.",
}
_NO_MODELS = (
    "this study has no models. Put yours in a file, as in `models: [my/model]`, and name that file "
    "last after --configfile. For the paper's study, `logic-or-mimicry run MODEL --paper` does it."
)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    """Return the first pydantic model class in a type annotation, however nested, or None."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _locate(location: tuple[int | str, ...], config: Any) -> tuple[str, type[BaseModel], Any]:
    """Follow the `loc` of a pydantic error through the config, and return three things about it.

    They are the place as a user would write it, such as `config.models[0]`, the class of settings
    that applies there, and the config's value there.
    """
    model: type[BaseModel] = Study
    place, value = "config", config
    for step in location:
        own = (model, *model.variants().values()) if issubclass(model, Choice) else ()
        if step in (variants := {each.__name__: each for each in own}):
            model = variants[str(step)]
        elif isinstance(step, int):
            if isinstance(value, list) and isinstance(value[step], dict):
                place, value = f"{place}[{step}]", value[step]
        elif isinstance(value, dict) and step in value:
            place, value = f"{place}.{step}", value[step]
            if field := model.model_fields.get(step):
                model = _model_in(field.annotation) or model
    return place, model, value


def _about_key(problem: str, key: int | str, model: type[BaseModel], entry: Any) -> str:
    """Return a sentence on a config key that is missing, unknown, or not for its backend or source.

    `problem` is pydantic's type of error, such as "missing". `model` is the class of settings, and
    `entry` is the section of the config that it was given.
    """
    choice = next((base for base in model.__mro__ if Choice in base.__bases__), None)
    if choice and issubclass(choice, Choice) and key not in choice.model_fields:
        chosen = f"{choice.chosen_by} {entry.get(choice.chosen_by)}"
        if problem == "missing":
            return f"{chosen} needs `{key}`."
        if any(key in variant.model_fields for variant in choice.variants().values()):
            return f"`{key}` does not apply to {chosen}."
    if problem == "missing":
        return f"needs `{key}`."
    return f"{unknown('key', key, model.model_fields)} CHANGELOG.md lists keys that were removed."


def describe(error: ErrorDetails, config: Any) -> str:
    """Return one plain line that names the place and cause of a pydantic error in a config.

    It never repeats a value that has the wrong form, as that may be a password or a key.
    """
    problem, location, context = error["type"], error["loc"], error.get("ctx", {})
    if problem in ("missing", "extra_forbidden", "invalid_key"):
        place, model, entry = _locate(location[:-1], config)
        return f"{place}: {_about_key(problem, location[-1], model, entry)}"
    if (problem, location) == ("too_short", ("models",)):
        message = _NO_MODELS
    elif problem == "value_error":
        message = str(context["error"])
    elif problem == "string_pattern_mismatch":
        message = f"must be {SHAPES[context['pattern']]}."
    else:
        message = _WORDS.get(problem) or f"{error['msg'].replace('Input should', 'must')}."
    return f"{_locate(location, config)[0]}: {message}"
