"""What counts against a cell's allowance, and what outlives it."""

import os
import subprocess
import sys
from contextlib import closing

import pytest

from sslbook.grading.runner import Runner
from sslbook.grading.sandbox import sandbox
from sslbook.grading.session import Settings, Stopped
from tests.grading.course import needs_sandbox

pytestmark = needs_sandbox


def started(seconds, prefix=()):
    runner = Runner(Settings(seconds, prefix), None, {})
    runner.start()
    return closing(runner)


def errors_of(runner, source):
    runner.run(source)
    return runner.errors[source]


def test_a_slow_or_hung_cell_is_interrupted_and_keeps_what_it_defined():
    with started(0.3, sandbox([])) as runner:
        slow = "before = 1\nwhile True: during = 2\nafter = 3"
        assert errors_of(runner, slow) == ["ran for more than 0.3 s"]
        hung = "import threading\nthreading.Event().wait()"
        assert errors_of(runner, hung) == ["hung for more than 1.5 s"]
        assert errors_of(runner, "assert (before, during, after) == (1, 2, 3)") == []


def test_time_spent_waiting_for_a_core_does_not_count(tmp_path):
    """The cell needs a third of its allowance, but other work holds it up."""
    with started(0.3) as runner:
        runner.run(f"import os, time\nrecord = open({str(tmp_path / 'id')!r}, 'w')")
        runner.run("print(os.getpid(), file=record, flush=True)")
        worker, core = (
            int((tmp_path / "id").read_text()),
            [min(os.sched_getaffinity(0))],
        )
        rival = subprocess.Popen([sys.executable, "-c", "while True: pass"])
        try:
            for pid in (worker, rival.pid):
                os.sched_setaffinity(pid, core)
            os.setpriority(os.PRIO_PROCESS, worker, 15)
            work = (
                "end = time.process_time() + 0.1\nwhile time.process_time() < end: pass"
            )
            assert errors_of(runner, work) == []
        finally:
            rival.kill()
            rival.wait()


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import numpy\n[numpy.ones(10**7) for _ in range(60)]", "more than 2 GB"),
        ("for n in range(10**7): open(f'{n}', 'w').close()", "of files"),
    ],
)
def test_a_greedy_cell_is_stopped(source, reason):
    with started(60, sandbox([])) as runner, pytest.raises(Stopped, match=reason):
        runner.run(source)
