"""Explain a failure to read a dataset from the Hugging Face hub, or from a local folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mimicry.core.errors import StudyError


@contextmanager
def reaching(dataset: str) -> Iterator[None]:
    """Wrap the loading of a Hugging Face dataset, as a context manager. Any exception in the block
    becomes a `StudyError` which says that the dataset cannot be read, and what to check.

    `dataset` is a name on the hub or a local folder. A `StudyError` passes through unchanged.
    """
    try:
        yield
    except StudyError:
        raise
    except Exception as error:  # `datasets` and the libraries under it share no base class.
        cause = " ".join(str(error.__cause__ or error).split())[:400]
        advice = (
            "Check that the folder holds the dataset's parquet or JSON files."
            if Path(dataset).exists()
            else f"If it is gated, accept its terms at https://huggingface.co/datasets/{dataset} "
            "and set HF_TOKEN. Without a network, set `dataset` to a folder that holds its files."
        )
        raise StudyError(f"Cannot read the dataset {dataset}: {cause}\n{advice}") from error
