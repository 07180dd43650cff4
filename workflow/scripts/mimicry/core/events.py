"""What a job reports to the progress line, through a file that all of a run's jobs append to."""

import logging
import os
import sys
from pathlib import Path

import msgspec

EVENTS = "MIMICRY_EVENTS"  # The variable that holds the file's path.
FOR_USER = {"for_user": True}  # As a log record's `extra`, it shows the record above the line.


class Count(msgspec.Struct, tag=True):
    """A job's progress: its replies that were cached, those written so far, and all to write."""

    job: int
    model: str
    cached: int
    done: int
    total: int


class Message(msgspec.Struct, tag=True):
    """A log message from a job, to be shown above the progress line."""

    level: int  # As in `logging`.
    text: str


def is_heard() -> bool:
    """Return whether a progress line is reading this job's events.

    It is not under plain Snakemake, or on a cluster's node, which cannot see the file.
    """
    return Path(os.environ.get(EVENTS, "")).is_file()


def send(event: Count | Message) -> None:
    """Append an event to the file that the progress line reads, if there is one."""
    if is_heard():
        with open(os.environ[EVENTS], "ab", buffering=0) as file:
            file.write(msgspec.json.encode(event) + b"\n")


class Forwarder(logging.Handler):
    """A logging handler that sends a job's log to the progress line, or else to the terminal."""

    def emit(self, record: logging.LogRecord) -> None:
        """Send the progress line a log record that is a warning or worse, or marked for the user.

        Other records are dropped. If no progress line is listening, every record is printed to
        standard error instead.
        """
        if not is_heard():
            print(self.format(record), file=sys.stderr, flush=True)
        elif record.levelno >= logging.WARNING or getattr(record, "for_user", False):
            send(Message(record.levelno, self.format(record)))
