"""Show a run as one progress line, its warnings and errors, and what it found.

It hears from Snakemake through the logger plugin, and from the jobs through a file of events.
"""

import logging
import os
import signal
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Event, Lock, Thread
from types import FrameType
from typing import Any

import msgspec
from snakemake_interface_logger_plugins.common import LogEvent

from mimicry.command.closing import summary_of
from mimicry.command.progress_line import ProgressLine
from mimicry.core.events import EVENTS, Count, Message
from mimicry.study.resources import work
from mimicry.study.schedule import Schedule
from mimicry.study.summary import wrapped

_RESUMES = "Finished replies are kept, and the same command resumes."
# `run --paper` starts Snakemake twice: to check the models, and then for the study. This variable
# tells each start which it is, so that the two read as one run.
STAGE, CHECKING, CHECKED = "MIMICRY_STAGE", "checking", "checked"


class Narrator:
    """Shows a run in the terminal: a progress line, each warning and error once, and a summary."""

    def __init__(self, schedule: Schedule, workflow: Any):
        self._schedule, self._workflow = schedule, workflow
        self._line = ProgressLine({name: work(schedule, name) for name in schedule.running})
        self._warnings, self._errors = dict[str, None](), dict[str, None]()
        self._stage = os.environ.get(STAGE)
        if self._stage == CHECKED:  # The check has shown these.
            self._warnings = dict.fromkeys(schedule.warnings)
        self._snakemakes_errors: list[str] = []
        self._interrupted = False
        self._events = NamedTemporaryFile(suffix=".jsonl")  # noqa: SIM115 (It lasts for the run.)
        os.environ[EVENTS] = self._events.name
        self._terminal, self._finished = Lock(), Event()
        signal.signal(signal.SIGINT, self._interrupt)
        Thread(target=self._follow_jobs, daemon=True).start()

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """Handle Ctrl-C: note that the user stopped the run, and raise `KeyboardInterrupt`."""
        self._interrupted = True
        raise KeyboardInterrupt

    def _say(self, message: Message) -> None:
        """Print a message above the progress line. A warning or error is printed only once.

        While the models are checked, the plan's path stands in for its text, which fills a screen.
        """
        text, plan = message.text, Path(self._schedule.folder, "plan.txt")
        if self._stage == CHECKING and plan.is_file() and text == plan.read_text("utf-8"):
            text = f"\n{plan} gives each claim's chance of a verdict.\n"
        if message.level >= logging.WARNING:
            failed = message.level >= logging.ERROR
            if text in (said := self._errors if failed else self._warnings):
                return
            said[text] = None
            text = f"Error: {text}" if failed else wrapped(f"Warning: {text}")
        self._line.clear()
        print(text, file=sys.stderr, flush=True)

    def _read_events(self) -> None:
        """Handle the events that jobs have appended to their file since it was last read."""
        while (line := self._events.readline()).endswith(b"\n"):
            match event := msgspec.json.decode(line, type=Count | Message):
                case Count():
                    self._line.see(event, time.monotonic())
                case Message():
                    self._say(event)
        self._events.seek(-len(line), os.SEEK_CUR)  # A job may be halfway through that line.

    def _follow_jobs(self) -> None:
        """Update the progress line five times a second, until the run is finished."""
        while not self._finished.wait(0.2):
            with self._terminal:
                if not self._finished.is_set():
                    self._read_events()
                    self._line.show()

    def see(self, record: logging.LogRecord, text: str) -> None:
        """Update the display from a Snakemake log record. `text` is how Snakemake prints it.

        A record that is marked for the user is printed at once, and any other error is saved for
        the end of the run. Records of progress update the counts of steps and of waiting jobs. The
        rest are ignored.
        """
        fields = vars(record)
        with self._terminal:
            if fields.get("for_user"):
                self._say(Message(record.levelno, record.getMessage()))
            elif record.levelno >= logging.ERROR:
                self._snakemakes_errors.append(text)
            elif fields.get("event") == LogEvent.PROGRESS:
                self._line.steps_done, self._line.steps = fields["done"], fields["total"]
            elif "models_to_run" in fields:
                self._line.steps = fields["steps"]
                self._line.waiting = Counter(fields["models_to_run"])

    def _ending(self) -> str:
        """Return the text to print after a successful run.

        That is the summary of the findings if the report was among the run's targets or their
        inputs, and otherwise "Done." with the paths of up to three target files.
        """
        dag, folder = self._workflow.dag, self._schedule.folder
        if any(f"{folder}/report.html" in job.output for job in dag.jobs):
            warnings = [*dict.fromkeys([*self._schedule.warnings, *self._warnings])]
            return summary_of(self._schedule, self._workflow, warnings)
        return " ".join(["Done.", *sorted(file for j in dag.targetjobs for file in j.output)[:3]])

    def finish(self) -> None:
        """Remove the progress line, and print the run's results, or that it stopped or failed."""
        with self._terminal, self._events:
            self._finished.set()
            self._read_events()
            self._line.clear()
        if self._interrupted:
            print(f"Stopped. {_RESUMES}", file=sys.stderr)
        elif self._errors or self._snakemakes_errors:
            # Snakemake's account is needed only where no job could give its own, as after a kill.
            lines = [] if self._errors else self._snakemakes_errors
            if self._line.steps and self._stage != CHECKING:
                lines.append(f"The run stopped. {_RESUMES}")
            sys.stderr.writelines(f"{line}\n" for line in lines)
        elif self._stage != CHECKING:
            print(self._ending())
