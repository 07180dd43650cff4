"""Find the option that each word of Snakemake's command line belongs to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Word(NamedTuple):
    """One word of a command line, which is `lead` and then `value`."""

    option: str  # The option that it names or follows, such as `--configfile`, or "" for a target.
    lead: str  # The option's own text, with any "=". It is empty in a word that is only a value.
    value: str

    def __str__(self) -> str:
        return self.lead + self.value


def words_of(arguments: Iterable[str]) -> Iterator[Word]:
    """Yield a `Word` for each argument.

    An option takes every word up to the next option, unless it is written as `--option=value`.
    """
    option = ""
    for argument in arguments:
        if argument.startswith("-"):
            name, equals, value = argument.partition("=")
            yield Word(name, name + equals, value)
            option = "" if equals or name == "--" else name
        else:
            yield Word(option, "", argument)
