"""Grading a class, beside nbgrader's own autograder."""

import csv
import os
import shutil
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from subprocess import run
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

from benchmarks.waits import BIN, ROOT

NAME = "03-self-training"
MASTER = ROOT / "exercises" / "source" / f"{NAME}.ipynb"
# One student in two makes one of these slips, in tasks that no other task calls.
SLIPS = [("options * (confidence - 1)", "options"), ("np.argsort(-", "np.argsort(")]


def rows() -> Iterator[dict[str, str]]:
    for n_students in (1, 20, 100):
        with TemporaryDirectory() as course, chdir(course):
            _hand_in(n_students)
            ours = ["sslbook", "grade", NAME, "submitted", "--source", "source/hw"]
            yield {
                "submissions": str(n_students),
                "seconds": _seconds(*ours, "--out", "ours.csv"),
                "again, unchanged": _seconds(*ours, "--out", "ours.csv"),
                "nbgrader": _nbgrader() if n_students <= 20 else "not run",
            }


def _nbgrader() -> str:
    seconds = _seconds("nbgrader", "autograde", "hw")
    _seconds("nbgrader", "export", "--to", "theirs.csv")
    same = _scores("ours.csv", "student") == _scores("theirs.csv", "student_id")
    return f"{seconds}, {'the same' if same else 'other'} marks"


def _hand_in(n_students: int) -> None:
    Path("source/hw").mkdir(parents=True)
    shutil.copy(MASTER, "source/hw")
    _seconds("nbgrader", "generate_assignment", "hw")
    solutions = nbformat.read(MASTER, 4).cells
    for number in range(n_students):
        copy = nbformat.read(f"release/hw/{MASTER.name}", 4)
        old, new = SLIPS[number % 4] if number % 4 < len(SLIPS) else ("", "")
        for cell, solution in zip(copy.cells, solutions, strict=True):
            if cell.metadata.get("nbgrader", {}).get("solution"):
                # No two are alike, or the grader would run only one of them.
                cell.source = f"{solution.source.replace(old, new)}\n# {number}"
        (folder := Path(f"submitted/student{number}/hw")).mkdir(parents=True)
        nbformat.write(copy, folder / MASTER.name)


def _seconds(*command: str) -> str:
    path, start = f"{BIN}{os.pathsep}{os.environ['PATH']}", perf_counter()
    run(command, check=True, capture_output=True, env=os.environ | {"PATH": path})
    return f"{perf_counter() - start:.1f}"


def _scores(table: str, student: str) -> dict[str, float]:
    lines = Path(table).read_text("utf-8-sig").splitlines()
    return {row[student]: float(row["score"]) for row in csv.DictReader(lines)}
