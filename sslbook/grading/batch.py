"""Marking a whole class. Each mark is stored as it is found, and found only once."""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from importlib.metadata import distributions
from itertools import product
from pathlib import Path
from queue import LifoQueue

from tqdm import tqdm

from sslbook.grading.assignment import Assignment
from sslbook.grading.feedback import NOT_ATTEMPTED, Mark, Marked
from sslbook.grading.marking import mark
from sslbook.grading.notebooks import Cell
from sslbook.grading.records import digest, replace_file
from sslbook.grading.runner import Examiner
from sslbook.grading.sandbox import LIBRARY
from sslbook.grading.session import Settings
from sslbook.grading.submissions import Submission


def mark_all(
    assignment: Assignment,
    submissions: list[Submission],
    settings: Settings,
    n_jobs: int,
    cache: Path,
    finished: dict[int, Marked],
) -> None:
    """Fill ``finished``, by the submission's number. It is of use after Ctrl-C too."""
    conditions = digest(
        assignment, settings.seconds, bool(settings.sandbox), _software()
    )
    examiners: LifoQueue[Examiner] = LifoQueue()
    for _ in range(n_jobs):
        examiners.put(Examiner(assignment, settings))

    def find(cells: list[Cell], files: Mapping[str, bytes]) -> Marked:
        stored = cache / f"{digest(conditions, cells, files)[:32]}.json"
        with suppress(OSError, ValueError):
            marks, doubts = json.loads(stored.read_bytes())
            return Marked({name: Mark(*each) for name, each in marks.items()}, doubts)
        lettered, reworded = assignment.lettered_as(cells)
        examiner = examiners.get()
        try:
            marked = mark(lettered, cells, settings, examiner, files)
        finally:
            examiners.put(examiner)
        # Other doubts may have passed by the next run, and are quick to try again.
        lasting = all(" ran for more than " in doubt for doubt in marked.doubts)
        marked.doubts.extend(f"reworded: question {number}" for number in reworded)
        if lasting:
            replace_file(stored, json.dumps(marked).encode())
        return marked

    def store(number: int, submission: Submission) -> None:
        finished[number] = find(submission.cells, submission.beside)

    pool = ThreadPoolExecutor(n_jobs)
    try:
        readable = [pair for pair in enumerate(submissions) if not pair[1].problem]
        jobs = [pool.submit(store, *pair) for pair in readable]
        for job in tqdm(as_completed(jobs), "grading", len(jobs)):
            job.result()
        # A check that nobody can pass is no student's fault.
        if any(_failed(assignment, marked) for marked in finished.values()):
            master = pool.submit(find, assignment.master, {}).result()
            for name, marked in product(_failed(assignment, master), finished.values()):
                if name in _failed(assignment, marked):
                    marked.doubts.append(f"the master itself fails {name}")
    finally:
        settings.cancelled.set()
        pool.shutdown(cancel_futures=True)
        while not examiners.empty():
            examiners.get().close()


def _failed(assignment: Assignment, marked: Marked) -> list[str]:
    return [
        name
        for name, points, _ in assignment.tasks
        if marked.marks[name].points != points
        and marked.marks[name].feedback != NOT_ATTEMPTED
    ]


def _software() -> tuple[list[str], list[bytes]]:
    """A change to any of this may change a mark."""
    installed = sorted(f"{each.name} {each.version}" for each in distributions())
    return installed, [path.read_bytes() for path in sorted(LIBRARY.rglob("*.py"))]
