"""Any dataset on the Hugging Face hub, or in a folder that is laid out like one."""

from datasets import load_dataset

from mimicry.core.errors import StudyError
from mimicry.core.records import Card, Pool
from mimicry.core.secrets import without_folders
from mimicry.core.seeding import digest
from mimicry.data.catalog import Request
from mimicry.data.hub import reaching
from mimicry.data.own.arrow import records_of
from mimicry.data.own.columns import Columns, RowOrFault
from mimicry.data.own.decoding import MAX_FILE_BYTES
from mimicry.data.own.examples import pool_of
from mimicry.kinds import KINDS
from mimicry.settings.tasks import HubTask


def load(request: Request[HubTask]) -> Pool:
    """Return a `Pool` of the test items and demonstrations of a task with `source: hub`, read from
    the splits of a Hugging Face dataset, with a data card.

    With no separate split of demonstrations, a share of the test split is set aside as them. Raises
    `StudyError` if a split cannot be read, is over the size limit, or has bad rows that the task
    does not skip.
    """
    task, kind = request.task, KINDS[request.task.kind]
    name = " ".join(filter(None, (without_folders(task.dataset), task.config)))
    columns = Columns(kind.columns, task.columns)
    card = Card(name, f"{name}, revision {task.revision or 'main'}", "Not stated", "Not stated")
    rows: dict[str, list[RowOrFault]] = {}
    for split in dict.fromkeys((task.test, task.demonstrations or task.test)):
        with reaching(task.dataset):
            dataset = load_dataset(task.dataset, task.config, split=split, revision=task.revision)
            if dataset.data.nbytes > MAX_FILE_BYTES:
                raise StudyError(
                    f"{name}: split {split} is over the limit of {MAX_FILE_BYTES:,} bytes. Name a "
                    "part of it, such as `train[:5000]`."
                )
            records = records_of(dataset.with_format("arrow")[:], dataset.features.arrow_schema)
        origin = f"{name}, split {split}"
        rows[origin] = [
            row
            for n, record in enumerate(records, 1)
            for row in columns.rows(f"{origin}, row {n}", record)
        ]
        card.checksums[f"split {split}"] = digest(repr(records))
    return pool_of(kind, task, columns, rows, card)
