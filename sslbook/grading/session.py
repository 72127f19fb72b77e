"""A worker process, watched for time and memory."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import monotonic
from typing import Any

import psutil

from sslbook.grading.sandbox import LIBRARY, SCRATCH_BYTES, scratch_is_full

MAX_MEMORY = 2 * 10**9
MAX_PROCESSES = 200
MAX_REPLY = 80_000_000
PATIENCE = 5  # seconds of sleep or deadlock that count as one of computing
STARTING_SECONDS = 60
GRACE_SECONDS = 2  # for a worker to heed an interrupt
POLL_SECONDS = 0.1
CRASHED = "crashed Python"
# Importing is half of a notebook's cost, and makes little garbage.
START = "import gc; gc.disable(); from sslbook.grading.worker import main; main()"
Message = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    seconds: float  # of CPU time, for a cell or a check
    sandbox: Sequence[str] = ()  # the start of its command, if there is one
    folder: Path | None = None  # to work in, if not a temporary one
    cancelled: Event = field(default_factory=Event)


class Stopped(Exception):
    """The worker is gone, and all that it had defined. The message says why."""


class Session:
    """Talks to one worker. Time that a busy machine keeps it waiting never counts."""

    def __init__(self, settings: Settings, role: str = "student") -> None:
        self._settings = settings
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)
        prefix = settings.sandbox
        home = "/tmp" if prefix else self._folder.name
        variables = {"PATH": os.defpath, "HOME": home} if prefix else dict(os.environ)
        variables |= dict.fromkeys(["IPYTHONDIR", "TMPDIR"], home)
        variables |= dict.fromkeys(["OMP_NUM_THREADS", "TQDM_DISABLE"], "1")
        variables |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "PYTHONUTF8": "1"}
        if prefix:
            variables["PYTHONPATH"] = str(LIBRARY.parent)
        self._process = psutil.Popen(
            [*prefix, sys.executable, "-P", "-c", START, role],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=settings.folder or self._folder.name,
            env=variables,
            start_new_session=True,  # or Ctrl-C would pass for a student's error
        )
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._talk, daemon=True).start()
        self.interrupted = ""  # why, until the next allowance
        self.spent, self._next_poll = 0.0, 0.0
        self._busy = self._idle = 0.0

    def wait_until_started(self) -> None:
        self.allow(STARTING_SECONDS)
        try:
            self._exchange(b"")
        except Stopped as error:  # no student's code has run, so no mark may suffer
            raise OSError(
                f"The grader's own Python could not start: it {error}."
            ) from None
        # In the sandbox, two of its own processes come first.
        self._python = (
            self._family()[:3][-1] if self._settings.sandbox else self._process
        )

    def allow(self, seconds: float, interrupt: bool = False) -> None:
        """Start a new allowance, after which it is interrupted or else stopped."""
        self._allowed, self._interrupt, self.interrupted = seconds, interrupt, ""
        self._began: tuple[float, float] | None = None

    def ask(self, message: Message) -> Message:
        return self._exchange(json.dumps(message).encode() + b"\n")

    def close(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        self._requests.put(None)
        self._folder.cleanup()

    def _talk(self) -> None:
        with suppress(OSError), self._process.stdout, self._process.stdin:
            while (request := self._requests.get()) is not None:
                self._process.stdin.write(request)
                self._process.stdin.flush()
                self._replies.put(self._process.stdout.readline(MAX_REPLY))
        self._replies.put(b"")

    def _exchange(self, request: bytes) -> Message:
        self._requests.put(request)
        try:
            while True:
                if monotonic() >= self._next_poll:
                    self._enforce_limits()
                with suppress(Empty):
                    return _parse(self._replies.get(timeout=POLL_SECONDS))
                self._count_idling()
        except BaseException:
            self.close()
            raise

    def _count_idling(self) -> None:
        """A process that waits for a core counts as running, and so never as idle."""
        before = self._busy
        states = _of_each(self._enforce_limits(), psutil.Process.status)
        if self._busy == before and psutil.STATUS_RUNNING not in states:
            self._idle += POLL_SECONDS

    def _enforce_limits(self) -> list[psutil.Process]:
        """Returns the worker's processes, which are slow to list."""
        self._next_poll = monotonic() + POLL_SECONDS
        if self._settings.cancelled.is_set():
            raise CancelledError
        if self._process.poll() is not None:
            raise Stopped(CRASHED)
        family = self._family()
        if len(family) > MAX_PROCESSES:
            raise Stopped(f"started more than {MAX_PROCESSES} processes")
        if _uses_too_much_memory(family):
            raise Stopped(f"used more than {MAX_MEMORY // 10**9} GB of memory")
        if self._settings.sandbox and any(scratch_is_full(p.pid) for p in family[:3]):
            raise Stopped(f"wrote more than {SCRATCH_BYTES // 2**20} MB of files")
        self._busy = sum(_of_each(family, lambda process: sum(process.cpu_times()[:4])))
        self.spent = max(self.spent, self._busy + self._idle / PATIENCE)
        self._began = busy, idle = self._began or (self._busy, self._idle)
        if self._busy - busy > self._allowed:
            self._time_up(f"ran for more than {self._settings.seconds:g} s")
        elif self._idle - idle > PATIENCE * self._allowed:
            self._time_up(f"hung for more than {PATIENCE * self._settings.seconds:g} s")
        return family

    def _time_up(self, reason: str) -> None:
        if not self._interrupt or sys.platform == "win32":
            raise Stopped(self.interrupted or reason)
        with suppress(psutil.Error):
            self._python.send_signal(signal.SIGINT)
        self.allow(GRACE_SECONDS)
        self.interrupted = reason

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self._process, *self._process.children(recursive=True)]
        return []


def _of_each(family: list[psutil.Process], measure: Any) -> list[Any]:
    """Leaves out the processes that have ended meanwhile."""
    found = []
    for process in family:
        with suppress(psutil.Error):
            found.append(measure(process))
    return found


def _uses_too_much_memory(family: list[psutil.Process]) -> bool:
    def own_share(process: psutil.Process) -> int:
        """Slow to measure, but counts only once the pages that forks share."""
        memory = process.memory_full_info()
        return getattr(memory, "pss", memory.uss)

    resident = sum(_of_each(family, lambda process: process.memory_info().rss))
    return resident > MAX_MEMORY and sum(_of_each(family, own_share)) > MAX_MEMORY


def _parse(line: bytes) -> Message:
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(line), dict):
            return message
    raise Stopped(CRASHED)
