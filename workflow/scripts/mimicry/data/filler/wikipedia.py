"""Sample paragraphs from every shard of Wikipedia, reading only a few row groups of each."""

import heapq
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path

import fsspec
from datasets import load_dataset, load_dataset_builder
from huggingface_hub import dataset_info
from pyarrow.parquet import ParquetFile
from tqdm import tqdm

from mimicry.core.errors import StudyError
from mimicry.core.records import Card, Filler
from mimicry.core.seeding import digest, stream
from mimicry.data.hub import reaching
from mimicry.data.prose import filler
from mimicry.settings.filler import WikipediaText

DATASET, SUBSET = "wikimedia/wikipedia", "20231101.en"
REVISION = "b04c8d1ceb2f5cd4588862100d08de323dccfbaa"
ROW_GROUPS_PER_SHARD = 3
WORDS = range(20, 301)
_SECONDS_TO_ANSWER = 10


def is_prose(line: str) -> bool:
    """Return whether a line of a Wikipedia article looks like a paragraph of prose.

    Headings, lists, tables and references fail, because they are short, unfinished or full of
    markup.
    """
    tokens = line.split()
    return (
        len(tokens) in WORDS
        and line[0].isupper()
        and line.rstrip().endswith((".", '."', ".)"))
        and not any(mark in line for mark in ("|", "{", "[", "<", "http", "ISBN", "()"))
        and 2 * sum(token.islower() for token in tokens) > len(tokens)
    )


def _articles(shard: str, seed: int, wanted: int) -> Iterator[dict[str, str]]:
    """Yield Wikipedia articles, as dicts with a `url` and a `text`, from the dataset file at the
    path or URL `shard`.

    A JSON file gives all its articles. A Parquet file gives those of three random row groups, and
    of more until there are twice the `wanted` number of articles or the file runs out.
    """
    if not shard.endswith(".parquet"):  # JSON has no index, so all of it is read.
        yield from load_dataset("json", data_files=shard, split="train", streaming=True)
        return
    with fsspec.open(shard) as file:
        parquet = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        groups = list(range(parquet.num_row_groups))
        stream("row groups", seed, Path(shard).name).shuffle(groups)
        rows = 0
        for done, group in enumerate(groups):
            if done >= ROW_GROUPS_PER_SHARD and rows >= 2 * wanted:
                break
            for batch in parquet.iter_batches(128, row_groups=[group], columns=["url", "text"]):
                rows += len(batch)
                yield from batch.to_pylist()


def _sample(shard: str, seed: int, wanted: int, card: Card) -> list[tuple[str, str]]:
    """Return up to `wanted` pairs of a random prose paragraph and its article's URL, each from
    another random article in the Wikipedia dataset file `shard`.

    Articles that were read and have no prose paragraph are counted as dropped on the data card.
    """

    def candidates() -> Iterator[tuple[str, str]]:
        """Yield a random prose paragraph and the URL of each article read, and count the articles
        that have none.
        """
        for article in _articles(shard, seed, wanted):
            if prose := list(filter(is_prose, article["text"].splitlines())):
                yield stream("paragraph", seed, article["url"]).choice(prose), article["url"]
            else:
                card.drop("articles read that have no prose paragraph")

    return heapq.nsmallest(wanted, candidates(), key=lambda found: digest(seed, found[1]))


def _check_hub(name: str, revision: str | None) -> None:
    """Raise `StudyError` within seconds if the hub does not offer the dataset.

    `datasets` would try again and again, for minutes behind a firewall that drops its requests.
    """
    try:
        with reaching(name):
            dataset_info(name, revision=revision, timeout=_SECONDS_TO_ANSWER)
    except StudyError as error:
        raise StudyError(
            f"{error} Or take XQuAD's paragraphs, which are Wikipedia's too, and which a `mirror` "
            "can hold: add --config 'out_of_domain={source: xquad}' to the command."
        ) from error


def load(settings: WikipediaText, files: Sequence[Path]) -> Filler:
    """Return a `Filler` with a seeded sample of Wikipedia paragraphs, split into sentences, and a
    data card. The sample is spread evenly over the files of the Hugging Face dataset.

    `files` is unused. If there are fewer paragraphs than `settings` asks for, the card says so.
    Raises `StudyError` if the dataset cannot be read, or gives fewer than 50 sentences.
    """
    name = settings.dataset or DATASET
    subset, revision = (SUBSET, REVISION) if name == DATASET else (None, None)
    revision = settings.revision or revision
    card = Card(
        title="Wikipedia paragraphs",
        origin=" ".join(filter(None, (name, subset, revision))),
        licence="CC-BY-SA-3.0 and GFDL",
        credit="Wikipedia contributors",
    )
    if not Path(name).exists():
        _check_hub(name, revision)
    with reaching(name):
        builder = load_dataset_builder(name, subset, revision=revision)
        shards = sorted(builder.config.data_files["train"])
        wanted = ceil(settings.paragraphs / len(shards))
        samples = [_sample(shard, settings.seed, wanted, card) for shard in tqdm(shards, "shards")]
    # Take one paragraph from each shard in turn, so that trimming the list favours no shard.
    paragraphs = [sample[i] for i in range(wanted) for sample in samples if i < len(sample)]
    del paragraphs[settings.paragraphs :]
    if len(paragraphs) < settings.paragraphs:
        card.notes.append(f"{settings.paragraphs} paragraphs were asked for; there were fewer.")
    card.checksums["the sample"] = digest(paragraphs)
    return filler(paragraphs, card)
