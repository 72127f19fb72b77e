import json
import os
import re
import shutil
import subprocess

import pytest

from sslbook.grading.command import main
from tests.book.locations import CHAPTERS, SITE
from tests.grading.course import (
    BIN,
    NAME,
    SOURCE,
    blank,
    cell_of,
    hand_in,
    solved,
    stripped,
    with_cells,
)

SLIPS = {"graph_penalty": "return 0, f", "graph_concepts": "return list('CBA')"}


def test_every_chapter_has_an_assignment():
    assert sorted(p.name for p in SOURCE.glob("*.ipynb")) == [p.name for p in CHAPTERS]


def test_no_master_reaches_the_site():
    assert (SITE / "exercises" / f"{NAME}.html").exists()
    for path in SITE.rglob("*"):
        if path.suffix in (".html", ".ipynb", ".js", ".txt", ".md"):
            assert not any(
                mark in path.read_bytes()
                for mark in (b"BEGIN SOLUTION", b"BEGIN HIDDEN")
            ), path


def test_a_student_checks_their_notebook_from_the_books_folder(tmp_path):
    mine = solved(graph_laplacian="return degrees(A) - A", **SLIPS)
    with_cells(mine, "from helper import degrees", at="graph_laplacian")
    with_cells(mine, "degrees = None", at=99)
    helper = b"import numpy\ndegrees = lambda A: numpy.diag(sum(A))"
    hand_in(tmp_path / "exercises", {"mine.ipynb": stripped(mine), "helper.py": helper})
    run = subprocess.run(
        [BIN / "sslbook", "check", "mine.ipynb"],
        cwd=tmp_path,
        capture_output=True,
        encoding="cp1252",
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    table = " ".join(run.stdout.split())
    assert run.returncode == 1 and "graph_laplacian 2 / 2" in table
    assert "graph_penalty 0 / 3 ? penalty (0 of 1.5). Your penalty" in table
    assert "graph_concepts ? / 3" in table and "total so far 14 / 17" in table


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "nonsense", "in"], f"Choose from .*{NAME}"),
        (["grade", NAME, "nowhere"], "nowhere does not exist"),
        (["grade", NAME, "in/a.ipynb", "--trusted"], "neither a folder nor"),
        (["grade", NAME, "in", "--out", "in/grades.csv"], "among the submissions"),
        (["grade", NAME, "in", "--out", "a.ipynb"], "must name a .csv"),
        (["grade", NAME, "in"], "apt install bubblewrap.*--trusted"),
        (["grade", NAME, "in", "--out", "plain/grades.csv"], "Cannot write in plain"),
        (["release", "--out", "in"], "has been worked on"),
        (["release", "--out", str(SOURCE)], "would be lost"),
    ],
)
def test_it_stops_early_and_says_why(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    hand_in(tmp_path / "in", {"a.ipynb": blank(), f"{NAME}.ipynb": solved()})
    (tmp_path / "plain").touch()
    assert main([*arguments, "--source", str(SOURCE)]) == 2
    assert re.search(message, capsys.readouterr().err)
    assert not list(tmp_path.rglob("*.csv"))


def test_a_check_points_to_the_earlier_slip(tmp_path, capsys):
    hand_in(
        tmp_path, {"mine.ipynb": solved(graph_laplacian="return A + np.eye(len(A))")}
    )
    assert main(["check", str(tmp_path / "mine.ipynb")]) == 1
    assert "Fix graph_laplacian first" in capsys.readouterr().out


def release(source, out):
    return main(["release", "--source", str(source), "--out", str(out)])


@pytest.mark.parametrize(
    "copy",
    [
        solved(graph_laplacian="D = A.sum(1)\n    raise NotImplementedError()"),
        with_cells(blank(), "x = 1"),
        blank() | {"cells": [*blank()["cells"], {"cell_type": "raw", "source": "Hm."}]},
        b"not a notebook",
    ],
)
def test_a_release_erases_no_work_and_writes_nothing_if_it_would(tmp_path, copy):
    path = hand_in(tmp_path, {f"{NAME}.ipynb": copy}) / f"{NAME}.ipynb"
    before = path.read_bytes()
    assert release(SOURCE, tmp_path) == 2
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_a_changed_master_replaces_its_untouched_copy(tmp_path):
    shutil.copy(SOURCE.parent / f"{NAME}.ipynb", tmp_path)
    master = json.loads((SOURCE / f"{NAME}.ipynb").read_bytes())
    master["cells"][0]["source"] = "# A new title"
    assert (
        release(hand_in(tmp_path / "source", {f"{NAME}.ipynb": master}), tmp_path) == 0
    )
    assert b"A new title" in (tmp_path / f"{NAME}.ipynb").read_bytes()


def test_points_that_the_grader_could_not_award_are_refused(tmp_path, capsys):
    master = json.loads((SOURCE / f"{NAME}.ipynb").read_bytes())
    cell_of(master, "check_graph_penalty")["source"] = "assert graph_penalty"
    assert (
        release(hand_in(tmp_path / "source", {f"{NAME}.ipynb": master}), tmp_path) == 2
    )
    assert "See check_graph_penalty" in capsys.readouterr().err
