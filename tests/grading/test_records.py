"""Marks entered by hand, and everything else that is stored, outlive any regrading."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from sslbook.grading import records
from tests.grading.course import (
    BIN,
    NAME,
    SOURCE,
    blank,
    enter,
    grade,
    hand_in,
    rows_of,
    run_grader,
    solved,
    with_cells,
)


@pytest.fixture
def regrade(tmp_path, monkeypatch):
    """Grades two blank copies once, and then at each call. The rows, by student."""
    monkeypatch.chdir(tmp_path)
    hand_in(tmp_path / "in", {"Zoë.ipynb": blank(), "007.ipynb": blank()})

    def run():
        rows = grade("in", tmp_path / "grades.csv", "--trusted")
        return {row["student"]: row for row in rows}

    run()
    return run


def stored(folder):
    files = (
        path for path in folder.glob("grades*/*") if "cache" not in str(path.parent)
    )
    return {p: p.read_bytes() for p in [*folder.glob("grades*.csv"), *files]}


@pytest.mark.parametrize(
    "saved", [{}, {"encoding": "cp1252", "delimiter": ";"}, {"encoding": "utf-16"}]
)
def test_overrides_and_comments_are_used_and_their_sheet_is_left_alone(
    regrade, tmp_path, saved
):
    sheet = tmp_path / "grades-marks.csv"
    enter(sheet, "Zoë", graph_penalty="1,5", comment="Très <b>bien", note="x", **saved)
    before = sheet.read_bytes()
    assert (regrade()["Zoë"]["score"], regrade()["007"]["score"]) == ("1.5", "0")
    assert sheet.read_bytes() == before
    page = (tmp_path / "grades-feedback/Zoë.html").read_text("utf-8")
    assert "Très &lt;b&gt;bien" in page and "1.5 of 20 points" in page
    hand_in(tmp_path / "in", {"late.ipynb": blank()})
    assert regrade()["Zoë"]["score"] == "1.5"
    assert "late" in sheet.read_text("utf-8") and ",x" in sheet.read_text(
        "utf-8"
    ).replace(";", ",")


def test_a_row_is_found_after_excel_has_changed_its_name(regrade, tmp_path):
    enter(sheet := tmp_path / "grades-marks.csv", "007", score="12")
    sheet.write_bytes(sheet.read_bytes().replace(b"\n007,", b"\n7,"))
    assert regrade()["007"]["score"] == "12" and len(rows_of(sheet)) == 2


@pytest.mark.parametrize("typed", ["4", "-1", "two", "02-Mar", "nan"])
def test_a_mark_that_cannot_be_is_refused_by_name(regrade, tmp_path, capsys, typed):
    enter(tmp_path / "grades-marks.csv", "Zoë", graph_penalty=typed)
    before = stored(tmp_path)
    assert run_grader("in", "grades.csv", "--trusted") == 2
    assert f"graph_penalty of 'Zoë' is '{typed}'" in capsys.readouterr().err
    assert stored(tmp_path) == before


@pytest.mark.parametrize("typed", [{"graph_penalty": "3"}, {"score": "9"}])
def test_marks_typed_into_the_table_are_not_replaced(regrade, tmp_path, capsys, typed):
    enter(tmp_path / "grades.csv", "Zoë", **typed)
    (tmp_path / "in/Zoë.ipynb").unlink()
    before = stored(tmp_path)
    assert run_grader("in", "grades.csv", "--trusted") == 2
    assert "marks of 'Zoë' have been changed" in capsys.readouterr().err
    assert stored(tmp_path) == before


def test_other_edits_and_deleted_rows_are_kept(regrade, tmp_path):
    enter(sheet := tmp_path / "grades-marks.csv", "Zoë", comment="Kind words.")
    regrade()
    enter(tmp_path / "grades.csv", "Zoë", remark="Mine.")
    sheet.write_bytes(b"".join(sheet.read_bytes().splitlines(True)[:2]))
    regrade()
    assert b"Mine." in (tmp_path / "grades-earlier/grades-1.csv").read_bytes()
    assert (
        b"Kind words." in (tmp_path / "grades-earlier/grades-marks-1.csv").read_bytes()
    )


def test_marks_follow_a_platforms_id_and_not_a_name(regrade, tmp_path):
    hand_in(tmp_path / "in", {"lee_101_50001_a.ipynb": blank()})
    regrade()
    enter(tmp_path / "grades-marks.csv", "lee", score="9")
    path = (tmp_path / "in/lee_101_50001_a.ipynb").rename("in/lee_777_50002_a.ipynb")
    assert regrade()["lee"]["score"] == "0"
    path.rename("in/lee_101_50003_b.ipynb")
    assert regrade()["lee"]["score"] == "9"


def test_an_upload_made_from_a_sheet_is_not_remade_without_it(tmp_path, capsys):
    export = b"Student,ID,Section,HW (7)\nPoints Possible,,,100\nLee,101,A,\n"
    hand_in(tmp_path, {"export.csv": export, "in/lee_101_50001_a.ipynb": blank()})
    places = tmp_path / "in", tmp_path / "grades.csv", "--trusted"
    assert run_grader(*places, "--sheet", tmp_path / "export.csv") == 0
    assert run_grader(*places) == 2 and "Give that again" in capsys.readouterr().err


def test_a_notebook_that_changes_under_a_mark_is_pointed_out(regrade, tmp_path):
    enter(sheet := tmp_path / "grades-marks.csv", "Zoë", graph_penalty="2")
    changed = blank()
    changed["cells"][0]["source"] = "# My second try"
    hand_in(tmp_path / "in", {"Zoë.ipynb": changed, "007.ipynb": changed})
    rows = regrade()
    assert rows["Zoë"]["score"] == "2" and "changed since" in rows["Zoë"]["status"]
    assert "changed since" not in rows["007"]["status"]
    enter(sheet, "Zoë", version="")
    assert "changed since" not in regrade()["Zoë"]["status"]


def test_students_left_out_of_a_run_are_not_lost(regrade, tmp_path, capsys):
    enter(tmp_path / "grades-marks.csv", "Zoë", score="7")
    (tmp_path / "in/Zoë.ipynb").unlink()
    assert (
        list(regrade()) == ["007"]
        and "'Zoë' that were not used" in capsys.readouterr().out
    )
    assert len(rows_of(tmp_path / "grades-earlier/grades-1.csv")) == 2
    hand_in(tmp_path / "in", {"Zoë.ipynb": blank()})
    assert regrade()["Zoë"]["score"] == "7"


def test_another_assignments_grades_are_not_replaced(regrade, tmp_path, capsys):
    before = stored(tmp_path)
    assert run_grader("in", "grades.csv", "--trusted", name="03-self-training") == 2
    assert "is not about 03-self-training" in capsys.readouterr().err
    assert stored(tmp_path) == before


def test_a_full_disk_leaves_the_earlier_files_whole(regrade, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    enter(tmp_path / "grades-marks.csv", "Zoë", score="7")
    before = stored(tmp_path)
    monkeypatch.setattr(records.os, "fsync", full)
    assert run_grader("in", "grades.csv", "--trusted") == 2
    assert stored(tmp_path) == before


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_killed_at_any_step_of_its_writing_it_loses_nothing(regrade, tmp_path):
    """Each run dies one operation on a file later than the last, and then one ends."""
    enter(tmp_path / "grades.csv", "Zoë", remark="Mine.")
    enter(tmp_path / "grades-marks.csv", "Zoë", score="7")
    (tmp_path / "grades-feedback/007.html").write_text("My own words.")
    hand_in(tmp_path / "in", {"late.ipynb": blank()})
    before, start = stored(tmp_path), tmp_path.with_name(f"{tmp_path.name}-start")
    shutil.copytree(tmp_path, start)

    def run_until(n_steps):
        def count(event, arguments):
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if (writes or event == "os.rename") and next(steps) == n_steps:
                os.kill(os.getpid(), signal.SIGKILL)

        if not (pid := os.fork()):
            steps = itertools.count()
            sys.addaudithook(count)
            os._exit(run_grader("in", "grades.csv", "--trusted"))
        return os.waitpid(pid, 0)[1]

    for n_steps in itertools.count():
        for path in tmp_path.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(start, tmp_path, dirs_exist_ok=True)
        status = run_until(n_steps)
        kept = stored(tmp_path).values()
        for name in ("grades.csv", "grades-feedback/007.html"):
            assert before[tmp_path / name] in kept, n_steps
        assert len(rows_of(tmp_path / "grades-marks.csv")) in (2, 3)
        assert regrade()["Zoë"]["score"] == "7"
        if status == 0:
            break
    assert n_steps > 15


def test_ctrl_c_keeps_the_finished_marks_and_leaves_nothing_running(tmp_path):
    started = tmp_path / "started"
    endless = f"open({str(started)!r}, 'w').close()\nwhile True: pass"
    files = {"a.ipynb": solved(), "b.ipynb": with_cells(solved(), endless)}
    command = [BIN / "sslbook", "grade", NAME, hand_in(tmp_path / "in", files)]
    command += ["--source", SOURCE, "--trusted", "--jobs", "1", "--timeout", "1000"]
    with psutil.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        while not started.exists():
            assert grader.poll() is None
            time.sleep(0.1)
        workers = grader.children(recursive=True)
        grader.send_signal(signal.SIGINT)
        assert grader.wait(60) == 130 and b"Traceback" not in grader.stderr.read()
    assert workers and not any(worker.is_running() for worker in workers)
    finished, unfinished = rows_of(tmp_path / "grades.csv")
    assert finished["score"] == "20" and unfinished["score"] == ""
    assert "interrupted" in unfinished["status"]
