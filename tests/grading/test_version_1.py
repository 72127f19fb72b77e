"""What was stored with the first edition. ``version_1.zip`` has its notebooks."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.grading.course import SOURCE, blank, grade, hand_in, solved

ARCHIVE = Path(__file__).with_name("version_1.zip")
NAMES = [Path(name).stem for name in ZipFile(ARCHIVE).namelist() if "/" not in name]
GRADES = (
    "student,score,max_score,status,neighbor_weights,graph_laplacian,graph_penalty,"
    "harmonic_scores,graph_experiment,undetermined_rows,graph_concepts,id,file,feedback"
    "\r\nZoë,2,20,graded,0,2,0,0,0,0,0,,Zoë.ipynb,Zoë.html\r\n"
).encode()


@pytest.fixture(scope="module")
def old_source(tmp_path_factory):
    ZipFile(ARCHIVE).extractall(folder := tmp_path_factory.mktemp("exercises"))
    return folder / "source"


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("masters", ["then", "now"])
def test_a_solved_copy_gets_full_marks(name, masters, old_source, tmp_path):
    source = old_source if masters == "then" else SOURCE
    hand_in(tmp_path / "in", {"ann.ipynb": solved(name, old_source)})
    out = tmp_path / "grades.csv"
    (row,) = grade(tmp_path / "in", out, "--trusted", name=name, source=source)
    assert (row["score"], row["max_score"], row["status"]) == ("20", "20", "graded")


def test_its_grades_are_kept_whole_and_their_columns_stay(tmp_path, capsys):
    hand_in(tmp_path, {"grades.csv": GRADES, "grades-feedback/Zoë.html": b"<p>2</p>"})
    handed_in = hand_in(tmp_path / "in", {"Zoë.ipynb": blank()})
    (row,) = grade(handed_in, tmp_path / "grades.csv", "--trusted")
    assert ",".join(row).encode() == GRADES.splitlines()[0]
    assert (tmp_path / "grades-earlier/grades-1.csv").read_bytes() == GRADES
    assert (tmp_path / "grades-earlier/Zoë-1.html").read_bytes() == b"<p>2</p>"
    assert "grades-1.csv" in capsys.readouterr().out
