"""The config keys under `out_of_domain`, which say where unrelated text comes from."""

from typing import Annotated, Literal

from pydantic import Field

from mimicry.settings.base import Choice
from mimicry.settings.layout import Scalar
from mimicry.settings.values import NUMBER, File, Location, Several, Text, known


class OutOfDomain(Choice):
    """The settings that choose the source of out-of-domain text."""

    chosen_by = "source"

    source: Annotated[str, known("out-of-domain source")]
    """builtin (model-written filler), xquad, wikipedia or file. The text is
    [cleaned and fitted](../docs/data.md#out-of-domain-text)."""

    @property
    def files(self) -> list[str]:
        """Return the paths of the user's files that it reads. Only `source: file` has one."""
        return []


class WikipediaText(OutOfDomain):
    """The settings for out-of-domain text that is sampled from Wikipedia."""

    source: Literal["wikipedia"]
    paragraphs: Annotated[int, Field(ge=20, le=20_000), NUMBER] = 1000
    """How many paragraphs to sample."""
    seed: Annotated[int, NUMBER] = 0
    """The sample's seed."""
    dataset: Location | None = None
    """A name on the Hugging Face hub, or a local folder, in place of wikimedia/wikipedia."""
    revision: Text | None = None
    """A commit on the hub. The default dataset is pinned."""


class OwnText(OutOfDomain):
    """The settings for out-of-domain text that is read from the user's own file."""

    source: Literal["file"]
    path: File
    """Plain text, or a table or JSON with a `text` field."""
    columns: dict[Literal["text"], Several[Scalar]] | None = None
    """Where a table or JSON has its text, written as for a task:
    `{text: data.*.paragraphs.*.context}`."""
    encoding: Text | None = None
    """The file's encoding, such as `cp1251`. UTF-8, UTF-16 and Windows-1252 need none."""
    sheet: Text | None = None
    """The sheet to read, in a workbook where several have the column."""

    @property
    def files(self) -> list[str]:
        """Return the path of the user's file of out-of-domain text, as a list of one."""
        return [self.path]
