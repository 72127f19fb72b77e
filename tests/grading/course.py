"""A class that hands in assignments, for the grader's tests."""

import csv
import json
import shutil
import sys
from pathlib import Path

import nbformat
import pytest

from sslbook.grading.command import main
from tests.book.locations import ROOT

NAME = "04-graph-regularization"
SOURCE = ROOT / "exercises" / "source"
BIN = Path(sys.executable).parent
needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="no bubblewrap")


def blank(name=NAME, source=SOURCE):
    return json.loads((source.parent / f"{name}.ipynb").read_bytes())


def solved(name=NAME, source=SOURCE, /, **bodies):
    """The students' copy with the solutions typed in, or else these bodies."""
    notebook = blank(name, source)
    master = json.loads((source / f"{name}.ipynb").read_bytes())
    for cell, original in zip(notebook["cells"], master["cells"], strict=True):
        about, stub = cell["metadata"].get("nbgrader", {}), "".join(cell["source"])
        if body := bodies.get(about.get("grade_id")):
            stub = stub.replace("YOUR ANSWER HERE", body)
            stub = stub.replace("raise NotImplementedError()", body)
        elif about.get("solution"):
            stub = "".join(line for line in original["source"] if "###" not in line)
        cell["source"] = stub
    return notebook


def cell_of(notebook, grade_id):
    ids = [c["metadata"].get("nbgrader", {}).get("grade_id") for c in notebook["cells"]]
    return notebook["cells"][ids.index(grade_id)]


def edited(notebook, grade_id, above="", below="", **changes):
    cell = cell_of(notebook, grade_id)
    cell |= {"source": f"{above}\n{cell['source']}\n{below}"} | changes
    return notebook


def with_cells(notebook, *sources, at=3):
    """``at`` is a position, or the id of the cell that they go above."""
    if isinstance(at, str):
        at = notebook["cells"].index(cell_of(notebook, at))
    notebook["cells"][at:at] = map(nbformat.v4.new_code_cell, sources)
    return notebook


def stripped(notebook):
    cells = [
        {key: c[key] for key in ("cell_type", "source")} for c in notebook["cells"]
    ]
    return {"cells": cells}


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        (folder / name).write_bytes(data)
    return folder


def rows_of(table):
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def enter(table, student, encoding="utf-8-sig", delimiter=",", **cells):
    """Type into a student's row, and save the sheet."""
    rows = [r | cells if r["student"] == student else r for r in rows_of(table)]
    with table.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, [*(rows[0] | cells)], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def run_grader(submissions, out, *options, name=NAME, source=SOURCE):
    arguments = ["grade", name, submissions, "--source", source, "--out", out, *options]
    return main(list(map(str, arguments)))


def grade(submissions, out, *options, **assignment):
    """The rows of the CSV."""
    assert run_grader(submissions, out, *options, **assignment) == 0
    return rows_of(out)


def with_written_questions(source):
    """Release the graph assignment with an essay, and with a figure to be drawn."""

    def marked(cell, grade_id, points, **kind):
        about = {"grade": False, "solution": False, "task": False, "locked": False}
        about |= {"grade_id": grade_id, "points": points, "schema_version": 3}
        cell.metadata["nbgrader"] = about | kind
        return cell

    master, text = (
        nbformat.read(SOURCE / f"{NAME}.ipynb", 4),
        nbformat.v4.new_markdown_cell,
    )
    scheme = "=== BEGIN MARK SCHEME ===\nBoth axes are named.\n=== END MARK SCHEME ==="
    master.cells += [
        text("## Why is $f^\\top L f \\ge 0$? (5 points)"),
        marked(text("It is a sum of squares."), "why", 5, grade=True, solution=True),
        marked(text(f"## Draw it\n{scheme}"), "figure", 2, task=True, locked=True),
    ]
    source.mkdir(parents=True)
    nbformat.write(master, source / f"{NAME}.ipynb")
    assert main(["release", "--source", str(source), "--out", str(source.parent)]) == 0
    return source
