"""Questions that an instructor marks, and a whole round with the real nbgrader."""

import json
import os
import shutil
import subprocess

import nbformat
import pytest

from sslbook.grading.assignment import Assignment
from sslbook.grading.notebooks import read_cells
from sslbook.grading.release import students_copy
from sslbook.grading.written import answer_to
from tests.grading.course import (
    BIN,
    NAME,
    blank,
    cell_of,
    enter,
    grade,
    hand_in,
    needs_sandbox,
    rows_of,
    solved,
    stripped,
    with_written_questions,
)

PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
MARKUP = (
    "<script>document.title = 'run'</script> <img src=x onerror='document.title = 1'> "
    "[link](javascript:1) ![far](http://localhost/a.png) $\\href{javascript:1}{x}$ "
    "$\\def\\alpha{0}$ $</section><b>$\n\\begin{align}</section><b>\\end{align}"
)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return with_written_questions(tmp_path_factory.mktemp("course") / "source")


def essay(source, text):
    notebook = blank(NAME, source)
    cell_of(notebook, "why")["source"] = text
    return notebook


@pytest.mark.parametrize("keep", [dict, stripped])
def test_an_answer_is_found_in_its_cell_the_question_or_added_cells(source, keep):
    notebook, assignment = (
        essay(source, "In place."),
        Assignment.from_master(source / f"{NAME}.ipynb"),
    )
    notebook["cells"][-3]["source"] += ["\nIn the question."]
    notebook["cells"].insert(-1, nbformat.v4.new_markdown_cell("Added."))
    notebook["cells"].append(
        nbformat.v4.new_code_cell("import numpy as np\nA drawing.")
    )
    cells = read_cells(json.dumps(keep(notebook)).encode())
    why, figure = (
        [
            cell.source.splitlines()[-1]
            for cell in answer_to(question, assignment, cells)
        ]
        for question in assignment.written
    )
    assert (why, figure) == (
        ["In the question.", "In place.", "Added."],
        ["A drawing."],
    )


def test_a_rubrics_picture_is_not_released(source, tmp_path):
    master = json.loads((source / f"{NAME}.ipynb").read_bytes())
    picture = {"a.gif": {"image/gif": PIXEL}}
    cell_of(master, "why").update(source="![](attachment:a.gif)", attachments=picture)
    path = hand_in(tmp_path, {"a.ipynb": master}) / "a.ipynb"
    assert PIXEL.encode() not in students_copy(path)


def test_a_saved_table_or_error_is_part_of_an_answer():
    table = {"data": {"text/html": "<table>", "text/plain": ["mean 3"]}}
    cell = {
        "cell_type": "code",
        "source": "",
        "outputs": [table, {"ename": "KeyError"}],
    }
    (read,) = read_cells(json.dumps({"cells": [cell]}).encode())
    assert set(read.printed.splitlines()) == {"mean 3", "KeyError"}


def test_a_questions_page_typesets_maths_and_runs_nothing(source, tmp_path, browser):
    pasted = essay(source, "As $\\alpha_i * x_j * y \\ge 0$,\n$$\\sum_i a_i^2$$")
    cell_of(pasted, "why")["attachments"] = {"a.gif": {"image/gif": PIXEL}}
    files = {"ann": essay(source, MARKUP), "bo": pasted, "cy": blank(NAME, source)}
    folder = hand_in(
        tmp_path / "in", {f"{name}.ipynb": nb for name, nb in files.items()}
    )
    grade(folder, tmp_path / "grades.csv", "--trusted", source=source)
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "grades-written/why.html").as_uri())
    page.evaluate("MathJax.startup.promise")
    ann, bo, cy = page.locator("section").all()
    assert "sum of squares" in page.inner_text("aside")
    assert page.locator("aside mjx-container").count() == 1
    assert bo.locator("mjx-container").count() == 2 and bo.locator("img").count() == 1
    assert bo.locator("[data-c='1D6FC']").count() == 1  # α is still itself
    assert "<script>document.title" in ann.inner_text() and page.title().endswith("why")
    assert ann.locator("a, img, script, b").count() == 0
    assert "Look through cy.ipynb" in cy.inner_text()
    assert all(url.startswith(("file:", "data:")) for url in requests)
    figure = (tmp_path / "grades-written/figure.html").read_text("utf-8")
    assert "Both axes are named." in figure and "MARK SCHEME" not in figure


@needs_sandbox
def test_a_whole_round_with_nbgrader(source, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)
    course, home, exchange = (tmp_path / name for name in ("course", "ann", "exchange"))
    shutil.copytree(source, course / "source/hw")
    home.mkdir()
    exchange.mkdir()

    def nbgrader(folder, *arguments):
        options = [f"--Exchange.root={exchange}", f"--Exchange.cache={home / 'cache'}"]
        command = ["nbgrader", *arguments, "--course=ssl", *options]
        subprocess.run(command, cwd=folder, check=True)

    def regrade():
        out = course / "grades.csv"
        (row,) = grade(course / "submitted", out, source=course / "source/hw")
        return row

    nbgrader(course, "generate_assignment", "hw")
    nbgrader(course, "release_assignment", "hw")
    nbgrader(home, "fetch_assignment", "hw")
    half = "return graph_weight * f @ L @ f, L @ f"
    work = solved(NAME, source, graph_penalty=half, why="Squares are positive.")
    fetched = nbformat.read(path := home / f"hw/{NAME}.ipynb", 4)
    for cell in fetched.cells:
        if (about := cell.metadata.get("nbgrader", {})).get("solution"):
            cell.source = cell_of(work, about.grade_id)["source"]
    nbformat.write(fetched, path)
    nbgrader(home, "submit", "hw")
    nbgrader(course, "collect", "hw")

    row = regrade()
    assert (row["score"], row["max_score"], row["why"]) == ("18.5", "27", "")
    assert row["status"] == "incomplete: awaiting a mark for why, figure"
    page = course / "grades-feedback" / row["feedback"]
    assert "18.5 of 27 points so far" in page.read_text("utf-8")
    assert b"Squares are positive." in (course / "grades-written/why.html").read_bytes()
    marks = {"why": "4", "why comment": "Say why.", "figure": "0"}
    enter(course / "grades-marks.csv", row["student"], **marks)
    row = regrade()
    assert (row["score"], row["why"], row["status"]) == ("22.5", "4", "graded")
    assert "Say why." in page.read_text("utf-8")

    nbgrader(course, "autograde", "hw")
    subprocess.run(["nbgrader", "export", "--to=theirs.csv"], cwd=course, check=True)
    (theirs,) = rows_of(course / "theirs.csv")
    assert (float(theirs["score"]), float(theirs["max_score"])) == (18.5, 27)


def test_only_final_marks_go_back_to_the_platform(source, tmp_path):
    names = ["ann_11_50001_a", "bo_12_50002_a", "cy_13_50003_a", "cy_13_50004_b"]
    files = {f"{name}.ipynb": essay(source, name) for name in names}
    zipped = shutil.make_archive(
        tmp_path / "all", "zip", hand_in(tmp_path / "in", files)
    )

    def uploaded():
        grade(zipped, tmp_path / "grades.csv", "--trusted", source=source)
        rows = rows_of(tmp_path / "grades-canvas.csv")[1:]
        return {row["ID"]: row[NAME] for row in rows}

    assert uploaded() == {}
    sheet = tmp_path / "grades-marks.csv"
    enter(sheet, "ann", why="5", figure="1")
    enter(sheet, "bo", why="5")
    sheet.write_bytes(sheet.read_bytes().replace(b"\ncy,,,,", b"\ncy,1,,1,", 1))
    assert uploaded() == {"11": "6"}
    sheet.write_bytes(
        sheet.read_bytes().replace(b",,13,cy_13_50003", b"2,,13,cy_13_50003")
    )
    assert uploaded() == {"11": "6", "13": "2"}
    assert (tmp_path / "grades-canvas-feedback.zip").exists()
