"""Whose file is whose, and what is said of one that cannot be graded."""

import csv
import json
import shutil
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslbook.grading.notebooks import MAX_BYTES, Ungradable, read_cells
from tests.grading.course import blank, grade, hand_in

BLANK = json.dumps(blank()).encode()  # graded without running anything
OTHER = {"cells": [{"cell_type": "code", "source": "def other(): pass"}]}


def rows_for(tmp_path, files):
    folder = hand_in(tmp_path / "handed-in", files)
    return grade(folder, tmp_path / "grades.csv", "--trusted")


@pytest.mark.parametrize("packing", ["folder", "zip", "zipped folder"])
def test_students_are_named_as_the_platforms_name_them(tmp_path, packing):
    names = {
        "ada.lovelace.ipynb": "ada.lovelace",
        "Zoë O'Neil/work/final (1).ipynb": "Zoë O'Neil",
        "turingalan_4711_9900123_04-graph-regularization-1.ipynb": "turingalan",
        "hoppergrace_LATE_12_9900124_hw.ipynb": "hoppergrace",
        "Emmy Noether_5521_assignsubmission_file_/a.ipynb": "Emmy Noether",
        "Li Wei_1_assignsubmission_file/a.ipynb": "Li Wei (1)",
        "Li Wei_2_assignsubmission_file_a.ipynb": "Li Wei (2)",
        "safari.txt": "safari",
        "s_1024_hw4.ipynb": "s_1024_hw4",
    }
    litter = [
        "__MACOSX/._a.ipynb",
        ".DS_Store",
        "Zoë O'Neil/.ipynb_checkpoints/a.ipynb",
    ]
    files = dict.fromkeys([*names, *litter], BLANK)
    files |= {"Zoë O'Neil/notes.pdf": b"%PDF", "Zoë O'Neil/03.ipynb": OTHER}
    place = hand_in(tmp_path / "class", files)
    if packing != "folder":
        root = (place,) if packing == "zip" else (tmp_path, "class")
        place = shutil.make_archive(tmp_path / "all", "zip", *root)
    rows = grade(place, tmp_path / "grades.csv", "--trusted")
    assert {row["file"]: row["student"] for row in rows} == names
    assert all(row["status"].startswith("graded") for row in rows)


def test_a_file_that_cannot_be_graded_has_no_score_and_says_why(tmp_path):
    reasons = {
        "cut.ipynb": (BLANK[:-50], "cut off"),
        "empty.ipynb": (b"", "cut off"),
        "essay/essay.pdf": (b"%PDF\xff", "not a notebook"),
        "list.ipynb": ([1, 2], "no list of cells"),
        "other.ipynb": (OTHER, "wrong assignment"),
        "huge.ipynb": (BLANK + b" " * MAX_BYTES, "over 20 MB"),
    }
    (tmp_path / "handed-in" / "absent").mkdir(parents=True)
    (tmp_path / "handed-in" / "link.ipynb").symlink_to("other.ipynb")
    rows = rows_for(tmp_path, {name: content for name, (content, _) in reasons.items()})
    reasons |= {"": (None, "empty folder"), "link.ipynb": (None, "a link")}
    assert len(rows) == len(reasons)
    for row in rows:
        assert row["score"] == row["graph_laplacian"] == ""
        assert reasons[row["file"]][1] in row["status"]


def test_two_submissions_from_one_student_are_both_reported(tmp_path, capsys):
    names = ["ann_1_50001_a.ipynb", "ann_1_50002_a-1.ipynb", "bo/a.ipynb", "bo.ipynb"]
    rows = rows_for(tmp_path, dict.fromkeys(names, BLANK))
    assert [row["student"] for row in rows] == ["ann", "ann", "bo", "bo"]
    assert all("duplicate" in row["status"] and row["score"] == "0" for row in rows)
    assert len({row["feedback"] for row in rows}) == 4
    assert "duplicate" in capsys.readouterr().out


def test_the_table_opens_in_excel_whichever_separator_it_expects(tmp_path):
    rows_for(tmp_path, {"Zoë_a;=1+1;.ipynb": BLANK, 'b;"@x;\t-2.ipynb': BLANK})
    saved = (tmp_path / "grades.csv").read_bytes()
    assert saved.startswith(b"\xef\xbb\xbfstudent,") and "Zoë".encode() in saved
    for table in ("grades.csv", "grades-marks.csv"):
        lines = (tmp_path / table).read_text("utf-8-sig").splitlines()
        for separator in ",;\t":
            cells = [c for row in csv.reader(lines, delimiter=separator) for c in row]
            assert not [
                cell for cell in cells if cell.strip().startswith(tuple("=+-@"))
            ]


def test_names_stay_text(tmp_path):
    rows = rows_for(tmp_path, {"=1+1.ipynb": BLANK, "<i>x.ipynb": BLANK})
    assert [row["student"] for row in rows] == ["<i>x", "'=1+1"]
    assert rows[1]["file"] == "'=1+1.ipynb"
    page = (tmp_path / "grades-feedback" / rows[0]["feedback"]).read_text("utf-8")
    assert "&lt;i&gt;x" in page and "<i>" not in page


def test_a_zip_writes_nothing_and_is_not_inflated_without_limit(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    with ZipFile(tmp_path / "a/b/all.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("../../escaped.ipynb", BLANK)
        archive.writestr("big.ipynb", b" " * (3 * MAX_BYTES))
    rows = grade(tmp_path / "a/b/all.zip", tmp_path / "a/b/grades.csv", "--trusted")
    assert len(rows) == 2 and any("over 20 MB" in row["status"] for row in rows)
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert all(path.is_relative_to(tmp_path / "a/b") for path in written)
    assert not list(tmp_path.rglob("*.ipynb"))


JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "x = 1", "def (", "\0"]),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(
            st.sampled_from(["cells", "cell_type", "source", "metadata", "nbgrader"]),
            inner,
        )
    ),
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(JSON, JSON)
def test_any_json_is_read_or_refused_with_a_reason(source, metadata):
    cell = {"cell_type": "code", "source": source, "metadata": metadata}
    try:
        cells = read_cells(json.dumps({"cells": [cell]}).encode())
    except Ungradable as reason:
        assert "not a notebook" in str(reason)
    else:
        assert len({*cells}) == 1
