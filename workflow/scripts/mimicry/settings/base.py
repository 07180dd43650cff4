"""The base classes of the config's sections, and the marks that their keys can carry."""

from enum import Enum, auto
from functools import reduce
from operator import or_
from typing import Annotated, Any, ClassVar, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    Tag,
)
from pydantic_core import CoreSchema

# Marks a key that says how a study is run or shown. Changing it changes no reply and no score.
OPERATIONAL = object()


class CacheKey(Enum):
    """Marks how a model's config key enters the key of the reply cache.

    A new config key needs no mark. Unless it is `OPERATIONAL`, it enters the cache key as soon as
    it differs from its default, so the default must give the replies that were given before.
    """

    ALWAYS = auto()  # Even its default is in the cache key.
    INDIRECT = auto()  # The cache key holds its effect: the prompt, the budget, or what is sent.
    NEVER = auto()  # It can change a score, but not the text of a reply.


class Settings(BaseModel):
    """An immutable section of the config. Each field's docstring is its row in config/README.md."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
        defer_build=True,
    )

    def result_fields(self) -> dict[str, Any]:
        """Return a dict of the keys that can change a reply or a score, with values as JSON types.

        Those are all the keys that are not marked `OPERATIONAL`.
        """
        fields = type(self).model_fields
        operational = {key for key, field in fields.items() if OPERATIONAL in field.metadata}
        return self.model_dump(mode="json", exclude=operational)


class Choice(Settings):
    """Settings in which one key, such as `backend`, decides which other keys there are.

    A subclass adds the keys of the values that its `Literal` names.
    """

    chosen_by: ClassVar[str]

    @classmethod
    def _named(cls) -> list[type[Self]]:
        """Return the subclasses that name values of the deciding key, skipping
        intermediate ones.
        """
        return [
            variant
            for child in cls.__subclasses__()
            for variant in ([child] if child._values() else child._named())
        ]

    @classmethod
    def _values(cls) -> tuple[str, ...]:
        """Return the values of the deciding key that select this class."""
        return get_args(cls.model_fields[cls.chosen_by].annotation)

    @classmethod
    def variants(cls) -> dict[str, type[Self]]:
        """Return a mapping from each value of the deciding key to the subclass that it selects."""
        return {value: variant for variant in cls._named() for value in variant._values()}

    @classmethod
    def of(cls, **keys: Any) -> Self:
        """Return the keys, validated, as the subclass that their deciding key selects.

        The deciding key is `chosen_by`, such as `backend`. If its value selects no subclass, this
        class is used. Raises pydantic's `ValidationError` for invalid keys.
        """
        return cls.variants().get(keys[cls.chosen_by], cls)(**keys)

    @classmethod
    def union(cls) -> GetPydanticSchema:
        """Return a pydantic annotation for a field that holds this class or any of its variants."""

        def choose(entry: object) -> str:
            """Return the name of the class that validates an entry, a dict or an instance."""
            keys = entry if isinstance(entry, dict) else getattr(entry, "__dict__", {})
            return cls.variants().get(str(keys.get(cls.chosen_by)), cls).__name__

        def schema(_: object, handler: GetCoreSchemaHandler) -> CoreSchema:
            tagged = [Annotated[each, Tag(each.__name__)] for each in (cls, *cls._named())]
            return handler.generate_schema(Annotated[reduce(or_, tagged), Discriminator(choose)])

        return GetPydanticSchema(schema)
