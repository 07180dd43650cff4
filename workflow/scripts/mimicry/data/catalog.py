"""Every source of data, and the pinned files that each one needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from mimicry.core.records import Pool
from mimicry.kinds import Kind
from mimicry.settings import Task

AnyTask = TypeVar("AnyTask", bound=Task, covariant=True)

_GITHUB = "https://raw.githubusercontent.com"
_BANK = (
    f"{_GITHUB}/allenai/entailment_bank/daac2fdb7ab52ec3ef8f2953f59288c1edd7c2f0"
    "/data/public_dataset/entailment_trees_emnlp2021_data_v2/dataset/task_1"
)
_FOLIO = f"{_GITHUB}/Yale-LILY/FOLIO/5d7bb84c7edab3fb358e057d2807f19cf5cf5e2d/data/v0.0"
_AGIEVAL = f"{_GITHUB}/ruixiangcui/AGIEval/5c77d073fda993f1652eaae3cf5d04cc5fd21d40/data/v1"
_XQUAD = f"{_GITHUB}/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285"


class Download(NamedTuple):
    """A file's address, with the checksum that pins its contents."""

    url: str
    sha256: str


DOWNLOADED = Path("results/downloads")
# Keyed by the file's path there, and under a mirror.
DOWNLOADS = {
    "entailment_bank/task_1/test.jsonl": Download(
        f"{_BANK}/test.jsonl", "ae02515bf620f2cc865a4c6ed60adba595aba575e3ab471ecd27d65e6ff9c52f"
    ),
    "entailment_bank/task_1/dev.jsonl": Download(
        f"{_BANK}/dev.jsonl", "a9779787851fcdf2cdd5841520deda73474ebc4915e562225744807b5d8d1f5d"
    ),
    "folio/folio-validation.jsonl": Download(
        f"{_FOLIO}/folio-validation.jsonl",
        "6922c988ef10987bd6545568ee8e63e897af80994591fa20539767da58f8e3d1",
    ),
    "folio/folio-train.jsonl": Download(
        f"{_FOLIO}/folio-train.jsonl",
        "008d34b750d31fa7f014e953228adf4db81ec34bbda9e7f67c96c60438d1e6b2",
    ),
    "agieval/lsat-lr.jsonl": Download(
        f"{_AGIEVAL}/lsat-lr.jsonl",
        "c6acb4d843db7b515da4d853e52bb8e6e5f776910f2e35a1805634db24bf94ea",
    ),
    "xquad/xquad.en.json": Download(
        f"{_XQUAD}/xquad.en.json",
        "e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29",
    ),
}


@dataclass(frozen=True)
class Request(Generic[AnyTask]):
    """What a source's `load` is given."""

    task: AnyTask
    files: Sequence[Path] = ()  # Its downloads, then its resources; or the user's two files.
    draws: int = 1  # A generator makes test items for each.


@dataclass(frozen=True)
class Source:
    """Where a task's examples or the out-of-domain text come from, and how they may be used."""

    module: str  # Has `load`. Imported only by the job that needs it.
    kinds: tuple[str, ...] = ()  # If it names none, it has rows for any kind that reads them.
    downloads: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    max_item_words: int | None = None
    max_demonstration_words: int | None = None
    caveat: str = ""  # Printed wherever its numbers are.
    quotable: bool = False  # Whether its licence lets a report that is passed on quote it.
    unvetted: bool = False  # Filler that nobody chose, and so is cleaned.
    own_load: Callable[[Request[Task]], Pool] | None = None  # A plugin's, which has no module.

    def serves(self, kind: Kind) -> bool:
        """Return whether this source can give examples of a kind of task. A source that lists no
        `kinds` serves every kind that can be read from the rows of a file.
        """
        return kind.name in self.kinds if self.kinds else kind.from_row is not None


SOURCES = {
    "builtin": Source(
        "mimicry.data.generated.tasks",
        kinds=("entailment", "translation", "reading", "connectives"),
        resources=("grammar_words.yaml",),
        quotable=True,
    ),
    "entailment_bank": Source(
        "mimicry.data.sources.entailment_bank",
        kinds=("entailment",),
        downloads=("entailment_bank/task_1/test.jsonl", "entailment_bank/task_1/dev.jsonl"),
        max_item_words=200,
        max_demonstration_words=120,
        quotable=True,
    ),
    "folio": Source(
        "mimicry.data.sources.folio",
        kinds=("translation",),
        downloads=("folio/folio-validation.jsonl", "folio/folio-train.jsonl"),
        max_demonstration_words=60,
        quotable=True,
    ),
    "lsat_lr": Source(
        "mimicry.data.sources.lsat_lr",
        kinds=("reading",),
        downloads=("agieval/lsat-lr.jsonl",),
        resources=("lsat_rationales.yaml",),
        max_item_words=300,
        quotable=True,
    ),
    "logicot": Source(
        "mimicry.data.sources.logicot",
        kinds=("reading",),
        max_item_words=400,
        max_demonstration_words=220,
        caveat="The key is the letter that opens a LogiCoT row's output. It need not be GPT-4's "
        "answer, and LogiCoT does not say where it comes from.",
    ),
    "file": Source("mimicry.data.own.examples"),
    "hub": Source("mimicry.data.sources.hub"),
}

FILLERS = {
    "builtin": Source("mimicry.data.filler.shipped", resources=("filler.txt",), quotable=True),
    "xquad": Source(
        "mimicry.data.filler.xquad",
        downloads=("xquad/xquad.en.json",),
        quotable=True,
        unvetted=True,
    ),
    "wikipedia": Source("mimicry.data.filler.wikipedia", quotable=True, unvetted=True),
    "file": Source("mimicry.data.filler.own"),
}
