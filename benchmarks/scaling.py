"""Measure how the stages around inference grow, and write results/bench/scaling.csv."""

import csv
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

from mimicry.core.files import read_record, read_records, write_records
from mimicry.core.paths import RESOURCES
from mimicry.core.records import Pool, PromptKey, PromptSet, plain
from mimicry.core.replies import Reply, Result
from mimicry.core.seeding import digest
from mimicry.data.catalog import Request
from mimicry.data.filler import shipped as shipped_filler
from mimicry.data.pools import load_pool
from mimicry.inference.batches import Batch
from mimicry.inference.cache.logs import Log
from mimicry.inference.cache.store import Cache
from mimicry.inference.stopping import StopRule
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.scoring.reply_log import logged_replies
from mimicry.scoring.rows import scored
from mimicry.scoring.schema import SCHEMA
from mimicry.scoring.tables import write_rows
from mimicry.settings import OutOfDomain, Task

OUTPUT = Path("results/bench/scaling.csv")
REPLIES_IN_A_FOLDER = 100


def examples(task: Task, folder: Path) -> None:
    """Generate a task's examples, and write them to the folder."""
    write_records(folder / "pool", [load_pool(Request(task, [RESOURCES / "grammar_words.yaml"]))])


def prompts(task: Task, folder: Path) -> None:
    """Build prompts from the folder's examples, and write them there."""
    filler = shipped_filler.load(OutOfDomain.of(source="builtin"), [RESOURCES / "filler.txt"])
    pool, settings = read_record(folder / "pool", Pool), [(8, "raw"), (8, "text_out")]
    write_records(
        folder / "prompt_sets", build_prompt_sets(task, pool, filler, read_wording(), 1, settings)
    )


def scores(task: Task, folder: Path) -> None:
    """Score the reference replies to the folder's prompts, and write the rows there."""
    results = (
        Result(prompt_set.key, item.example.id, Reply(plain(item.reference), "end"))
        for prompt_set in read_records(folder / "prompt_sets", PromptSet)
        for item in prompt_set.items
    )
    logged = logged_replies("m", read_records(folder / "prompt_sets", PromptSet), results)
    write_rows(folder / "scores", SCHEMA, [], map(scored, logged))


def timed(work: Callable[[], None]) -> tuple[float, int]:
    """Run a function, and return its CPU seconds and the process's peak megabytes."""
    start = process_time()
    work()
    return round(process_time() - start, 2), resource.getrusage(0).ru_maxrss // 1024


def lookup_seconds(replies: int, root: Path) -> float:
    """Return the seconds that one look-up takes in a cache that holds so many replies."""

    store = Cache(root, {})

    def cache(number: int) -> Log[Reply]:
        batch = Batch(PromptKey("t", 0, 4, "raw"), str(number), [], StopRule(("Q:",), False), 8)
        return store.replies(batch)

    first = cache(0)
    for number in range(REPLIES_IN_A_FOLDER):
        first.add(digest(number), Reply("word " * 40, "end"))
    (content,) = map(Path.read_bytes, first.folder.iterdir())
    for number in range(1, replies // REPLIES_IN_A_FOLDER):
        (folder := cache(number).folder).mkdir(parents=True)
        (folder / "copy.log").write_bytes(content)
    return round(min(repeat(lambda: cache(1).read(), timer=process_time, number=1, repeat=200)), 6)


def main() -> None:
    """Time each stage and the cache at two sizes, and write the table."""
    rows: list[tuple[object, ...]] = [("stage", "size", "cpu_seconds", "peak_memory_mb")]
    for kind in ("entailment", "translation"):
        for size in (1000, 10_000):
            with TemporaryDirectory() as folder:
                for stage in (examples, prompts, scores):
                    work = partial(
                        stage,
                        Task.of(name=kind, kind=kind, source="builtin", items=size),
                        Path(folder),
                    )
                    with ProcessPoolExecutor(1) as own_process:
                        measured = own_process.submit(timed, work).result()
                    rows.append((f"{kind} {stage.__name__}", size, *measured))
    for size in (1000, 1_000_000):
        with TemporaryDirectory() as folder:
            rows.append(("cache look-up", size, lookup_seconds(size, Path(folder)), ""))
    OUTPUT.parent.mkdir(parents=True, exist_ok=True)
    with OUTPUT.open("w", newline="") as file:
        for target in (file, sys.stdout):
            csv.writer(target, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
