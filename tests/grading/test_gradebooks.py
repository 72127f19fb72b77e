"""What goes back to Canvas and Moodle, read by the rules of their importers."""

import csv
import io
import re
from zipfile import ZipFile

import nbformat
import pytest

from sslbook.grading.gradebooks import Result, write_back
from sslbook.grading.submissions import find_submissions
from tests.grading.course import NAME
from tests.grading.test_platforms import ASSIGNMENT, BLANK, zipped

CANVAS = {
    "turingalan_LATE_11_9901_hw_linked.ipynb": 17.5,
    "hoppergrace_12_9902_hw.ipynb": None,
    "noetheremmy_13_9903_hw.ipynb": 0,
    "liwei_14_9904_hw.ipynb": 20,
    "gonezoë_15_text.html": 1,
}
GRADEBOOK = """\
Student,ID,SIS Login ID,Section,Notes,Quiz (70),Graphs (71),Current Score (2026)
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Turing, Alan",11,at,A,,4.00,,80.00
"Hopper, Grace",12,gh,A,,3.00,9.00,80.00
"Noether, Emmy",13,en,=B,,2.00,6.00,80.00
"Li, Wei",14,wl,B,,1.00,EX,80.00
"Absent, Zoë",16,za,B,,1.00,7.00,80.00
"""
MOODLE = {
    "Emmy Noether_21_assignsubmission_file/hw.ipynb": 17.5,
    "Li Wei_22_assignsubmission_file_/hw.ipynb": None,
    "Li Wei_23_assignsubmission_file_hw.ipynb": 20,
    "=Zoë_24_assignsubmission_file/hw.ipynb": 0,
}
TIME = "Monday, 4 January 2027, 2:22 PM"
WORKSHEET = f"""\
Identifier,Full name,Grade,Maximum grade,Grade can be changed,Last modified (grade),\
Feedback comments
Participant 21,Emmy Noether,50.00,100.00,Yes,"{TIME}",Old words
Participant 22,Li Wei,60.00,100.00,Yes,"{TIME}",
Participant 23,Li Wei,70.00,100.00,No,"{TIME}",
Participant 24,=Zoë,,100.00,Yes,-,
Participant 25,Al Absent,,100.00,Yes,-,
"""


@pytest.fixture
def back(tmp_path):
    def back(scores, sheet=None, column=None, encoding="utf-8-sig"):
        place = zipped(tmp_path / "all.zip", dict.fromkeys(scores, BLANK))
        found = find_submissions(place, ASSIGNMENT)
        results = [Result(s, scores[s.file], f"<p>{s.student}</p>") for s in found]
        if sheet:
            (tmp_path / "sheet.csv").write_text(sheet, encoding)
        exported = tmp_path / "sheet.csv" if sheet else None
        files, lines = write_back(results, NAME, 20, exported, column)
        return files, "\n".join(lines)

    return back


def table(content):
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert len(set(map(len, rows))) == 1
    return rows


def canvas_imports(content):
    """Every mark that is set, by column and user. A blank would erase one."""
    header, possible, *rows = table(content)
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert "Points Possible" in possible[0]
    return {
        (header[at], possible[at]): {int(row[1]): row[at] for row in rows}
        for at in range(5, len(header))
    }


def moodle_imports(content):
    """The mark and the time, by participant. A comments column would be imported."""
    header, *rows = table(content)
    assert "Feedback comments" not in header
    who, mark, time = map(
        header.index, ["Identifier", "Grade", "Last modified (grade)"]
    )
    return {int(r[who][len("Participant ") :]): (r[mark], r[time]) for r in rows}


def pages(content):
    with ZipFile(io.BytesIO(content)) as archive:
        assert {info.date_time[0] for info in archive.infolist()} <= {1980}
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_canvas_from_the_names_alone(back):
    files, said = back(CANVAS | {"emailed.ipynb": 3})
    marks = {11: "17.5", 13: "0", 14: "20", 15: "1"}
    assert canvas_imports(files["canvas.csv"]) == {(NAME, "20"): marks}
    assert "enter by hand: 'emailed'." in said and "sent by hand: 'gonezoë'." in said
    returned = {}
    for name, text in pages(files["canvas-feedback.zip"]).items():
        parts = name.split("_")
        assert not parts[-1].startswith("link")  # Canvas would ignore it
        nbformat.validate(notebook := nbformat.reads(text, 4))
        user, upload = [int(part) for part in parts if part.isdigit()][:2]
        returned[user, upload] = notebook.cells[0].outputs[0].data["text/html"]
    assert returned == {
        (11, 9901): "<p>turingalan</p>",
        (12, 9902): "<p>hoppergrace</p>",
        (13, 9903): "<p>noetheremmy</p>",
        (14, 9904): "<p>liwei</p>",
    }
    assert back(dict(reversed(CANVAS.items())))[0] == files


def as_excel_saves_it(sheet):
    text = io.StringIO()
    rows = csv.reader(io.StringIO(sheet))
    commas = ([re.sub(r"(?<=\d)\.(?=\d)", ",", cell) for cell in row] for row in rows)
    csv.writer(text, delimiter=";").writerows(commas)
    return text.getvalue()


@pytest.mark.parametrize("column", ["graphs", "71", "Graphs (71)"])
def test_a_canvas_export_gives_back_only_the_new_marks(back, column):
    files, said = back(CANVAS, GRADEBOOK, column)
    marks = {11: "8.75", 13: "0"}
    assert canvas_imports(files["canvas.csv"]) == {("Graphs (71)", "10"): marks}
    assert table(files["canvas.csv"])[3] == ["Noether, Emmy", "13", "", "", "'=B", "0"]
    assert said.splitlines()[1:7] == [
        "Marks are scaled from 20 points to 10.",
        "Handed in, but not on the sheet: 'gonezoë'.",
        "Mark left as it is (not final): 'Hopper, Grace'.",
        "An earlier mark will be replaced: 'Noether, Emmy'.",
        "Mark left as it is (excused): 'Li, Wei'.",
        "On the sheet, but handed in nothing themselves: 'Absent, Zoë'.",
    ]
    assert back(CANVAS, as_excel_saves_it(GRADEBOOK), column, "cp1252") == (files, said)


def test_canvas_names_in_two_columns_and_a_title_like_the_master(back):
    sheet = (
        "LastName,FirstName,ID,Section,Quiz (1),04 Graph Regularization (2)\n"
        "Points Possible,,,,5,20\nTuring,Alan,11,A,1,\n"
    )
    imported = canvas_imports(back(CANVAS, sheet)[0]["canvas.csv"])
    assert imported == {("04 Graph Regularization (2)", "20"): {11: "17.5"}}


def test_an_only_column_is_taken_unless_it_holds_marks(back):
    sheet = "Student,ID,Section,HW (1)\nPoints Possible,,,20\nAlan,11,A,"
    imported = canvas_imports(back(CANVAS, sheet)[0]["canvas.csv"])
    assert imported == {("HW (1)", "20"): {11: "17.5"}}
    with pytest.raises(ValueError, match="--column"):
        back(CANVAS, sheet + "4")


def test_anonymous_canvas_gets_only_feedback(back):
    files, said = back({"LATE_anon_x7KpQ_9901_hw.ipynb": 5})
    assert list(files) == ["canvas-feedback.zip"] and "SpeedGrader" in said
    [name] = pages(files["canvas-feedback.zip"])
    assert name == "LATE_anon_x7KpQ_9901_feedback.ipynb"


def test_an_id_that_two_people_claim_gets_no_mark(back):
    files, said = back({"al_3_2026_hw.ipynb": 5, "bo_3_2026_hw.ipynb": 6})
    assert canvas_imports(files["canvas.csv"]) == {(NAME, "20"): {}}
    assert "No id of their own: 'al', 'bo'." in said


def test_moodle_from_the_names_alone(back):
    files, _ = back(MOODLE)
    marks = {21: ("17.5", "-"), 23: ("20", "-"), 24: ("0", "-")}
    assert moodle_imports(files["moodle.csv"]) == marks
    assert table(files["moodle.csv"])[1][1] == "'=Zoë"
    returned = {}
    for name, page in pages(files["moodle-feedback.zip"]).items():
        _, participant, *rest = name.split("_", 4)
        assert rest == ["assignsubmission", "file", "feedback.html"]
        returned[int(participant)] = page
    assert len(returned) == 4 and returned[23] == "<p>Li Wei (23)</p>"


def test_a_moodle_worksheet_keeps_its_times_and_its_locks(back):
    files, said = back(MOODLE, WORKSHEET)
    assert moodle_imports(files["moodle.csv"]) == {21: ("87.5", TIME), 24: ("0", "-")}
    assert "(locked): 'Li Wei'." in said and "themselves: 'Al Absent'." in said
    assert back(MOODLE, as_excel_saves_it(WORKSHEET), None, "cp1252") == (files, said)


def test_a_moodle_group_is_marked_by_its_members_and_not_its_number(back):
    scores = {
        "Team A_3_assignsubmission_file/hw.ipynb": 10,
        "Default group_assignsubmission_file/hw.ipynb": 15,
        "Old-Ed Wu_5_assignsubmission_file_/hw.ipynb": 20,
    }
    groups = ["Team_A", "Team_A", "Team", "Default group", "Old"]
    sheet = "Identifier,Group,Grade,Maximum Grade,Last modified (grade)\n" + "".join(
        f"Participant {n},{group},,20,-\n" for n, group in enumerate(groups, 1)
    )
    marks = moodle_imports(back(scores, sheet)[0]["moodle.csv"])
    assert marks == {1: ("10", "-"), 2: ("10", "-"), 4: ("15", "-"), 5: ("20", "-")}
    files, said = back(scores)
    assert "moodle.csv" not in files and "--sheet" in said


@pytest.mark.parametrize(
    ("scores", "sheet", "column", "message"),
    [
        (CANVAS, GRADEBOOK, None, r"--column one of: Quiz \(70\); Graphs \(71\)\."),
        (CANVAS, GRADEBOOK, "Graph", "No single column"),
        (CANVAS, GRADEBOOK.replace("Quiz", "Graphs"), "Graphs", "No single column"),
        (CANVAS, GRADEBOOK.replace('",1', '",9'), "71", "another course"),
        (CANVAS, GRADEBOOK.replace(",11,", ",1E+15,"), "71", "is no id"),
        (CANVAS, GRADEBOOK.replace("10.00", "0.00"), "71", "above 0"),
        (CANVAS, WORKSHEET, None, "from Canvas again"),
        ({"anon_x7KpQ_9901_hw.ipynb": 1}, GRADEBOOK, "71", "hides names"),
        (MOODLE, WORKSHEET.replace("ant 2", "ant 3"), None, "another course"),
        (MOODLE, WORKSHEET.replace("Maximum grade", "Scale"), None, "a scale"),
        (MOODLE, WORKSHEET.replace("Grade,", "Bewertung,"), None, "English"),
        ({"al.ipynb": 1}, WORKSHEET, None, "names unchanged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_sheet_is_refused_before_any_marks(back, scores, sheet, column, message):
    with pytest.raises(ValueError, match=message):
        back(dict.fromkeys(scores), sheet, column)


def test_other_platforms_get_nothing(back):
    scores = {"al.ipynb": 1, "HW_bo_attempt_2027-01-04-14-22-31_hw.ipynb": 2}
    assert back(scores) == ({}, "")
