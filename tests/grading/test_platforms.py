"""No student is lost or misnamed, however the class's files were packed."""

import json
import shutil
import subprocess
from unicodedata import normalize
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslbook.grading.assignment import Assignment
from sslbook.grading.submissions import MAX_BESIDE, find_submissions
from tests.grading.course import NAME, SOURCE, blank, hand_in

ASSIGNMENT = Assignment.from_master(SOURCE / f"{NAME}.ipynb")
BLANK = json.dumps(blank()).encode()
OTHER = b'{"cells": [{"cell_type": "code", "source": "def other(): pass"}]}'


def zipped(path, files, top=""):
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(top + name, content)
    return path


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def find(request, tmp_path):
    """Submissions from files by name, where a name that ends in / is a folder."""

    def find(files, *options):
        files = files if isinstance(files, dict) else dict.fromkeys(files, BLANK)
        if request.param == "folder":
            place = tmp_path / "submitted"
            for name in files:
                (place / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            hand_in(place, {n: c for n, c in files.items() if not n.endswith("/")})
        else:
            top = "" if request.param == "zip" else "submitted/"
            place = zipped(tmp_path / "submitted.zip", files, top)
        return find_submissions(place, ASSIGNMENT, *options)

    return find


def students(found):
    return [each.student for each in found]


def test_names_and_ids(find):
    names = {
        "anon_x7KpQ_9900123_hw.ipynb": ("anon (x7KpQ)", "x7KpQ", "canvas"),
        "LATE_anon_12345_9900124_hw.ipynb": ("anon (12345)", "12345", "canvas"),
        "team_a_4716_9900127_hw.ipynb": ("team_a", "4716", "canvas"),
        "team_1_4717_9900128_hw.ipynb": ("team_1", "4717", "canvas"),
        "team_2_LATE_4718_9900129_hw.ipynb": ("team_2", "4718", "canvas"),
        "li_4719_9900130_20103940_2026_hw.ipynb": ("li", "4719", "canvas"),
        "hoppergrace_4714_text.html": ("hoppergrace", "4714", "canvas"),
        "núñezjosé_LATE_4715_link.html": ("núñezjosé", "4715", "canvas"),
        "Default group_assignsubmission_file/a.ipynb": ("Default group", "", "moodle"),
        "Team 2_17_assignsubmission_file_a_1_2026_b.ipynb": ("Team 2", "17", "moodle"),
        "Bo Ek_8_assignsubmission_onlinetext_onlinetext.html": ("Bo Ek", "8", "moodle"),
        "7-55 - Al Ng - Oct 1, 2026 922 AM - a - b.ipynb": (
            "Al Ng",
            "7",
            "brightspace",
        ),
        "Ada_Lovelace_2026_1010_hw.ipynb": ("Ada_Lovelace_2026_1010_hw", "", ""),
        "cy/hw_3_2026_final.ipynb": ("cy", "", ""),
    }
    found = find(names.keys())
    assert {s.file: (s.student, s.number, s.platform) for s in found} == names
    for each in found:
        assert ("no file" in (each.problem or "")) == each.file.endswith(".html")
        assert not each.notes


def test_an_empty_folder_has_a_row(find):
    empty = ["al/", "bo/.ipynb_checkpoints/a.ipynb", "cy/work/", "late/di/.DS_Store"]
    found = find([*empty, "Ed Wu_5_assignsubmission_file/", "__MACOSX/fay/._a.ipynb"])
    assert students(found) == ["Ed Wu", "al", "bo", "cy", "di"]
    assert {each.problem for each in found} == {"empty folder"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["late/alice.ipynb"], ["alice"]),
        (["late/alice/hw.ipynb"], ["alice"]),
        (["late/hw3/al.ipynb", "late/hw3/bo.ipynb"], ["al", "bo"]),
        (["class/1/hw.ipynb", "class/2/hw.ipynb"], ["1", "2"]),
        (["al/hw.ipynb", "al/a_b_log_2027-01-04-14-22-31.txt"], ["al"]),
        (["late/alice.ipynb", "late/bob/"], ["alice", "bob"]),
        ([f"alice/{NAME}.ipynb"], ["alice"]),
        (["alice/hw3.ipynb", "alice/helper.py"], ["alice"]),
        (["alice/hw3.ipynb", "alice/alice hw3 (1).ipynb"], ["alice", "alice"]),
        (["al.ipynb", "Section 2/bo.ipynb", "Section 2/cy.pdf"], ["al", "bo", "cy"]),
        (["sec_A/al/hw.ipynb", "sec_B/late/bo.ipynb"], ["al", "bo"]),
        (["al.ipynb", "late submissions/al.ipynb"], ["al", "al"]),
        (["al.ipynb", "x/b_1_5001_a.ipynb", "x/c_2_5002_a.ipynb"], ["al", "b", "c"]),
        (["al.ipynb", "x/Bo_1_assignsubmission_file/a.ipynb"], ["Bo", "al"]),
    ],
)
def test_a_folder_is_a_student_or_holds_students(find, files, expected):
    found = find(files)
    assert students(found) == expected
    assert not any(each.notes for each in found)


def test_a_folder_that_could_be_either_keeps_every_notebook_and_says_so(find):
    files = {"Smith/al.ipynb": BLANK, "Smith/bo.ipynb": OTHER, "late/hw.ipynb": BLANK}
    found = find(files)
    assert [each.file for each in found] == list(files)
    assert all(each.notes for each in found)


def test_a_lone_folder_among_loose_notebooks_is_doubted(find):
    al, other = find(["al.ipynb", "stragglers/bo.ipynb"])
    assert not al.notes and other.notes


def test_a_zip_may_be_wrapped_twice(tmp_path):
    files = dict.fromkeys(["al.ipynb", "bo.ipynb"], BLANK)
    path = zipped(tmp_path / "all.zip", files, f"CS 101/{NAME}/")
    assert students(find_submissions(path, ASSIGNMENT)) == ["al", "bo"]


@pytest.mark.skipif(not shutil.which("zip"), reason="no zip")
def test_accents_survive_zip_and_macos(tmp_path):
    names = ["Testü.ipynb", normalize("NFD", "Zoë.ipynb"), "李伟/hw.ipynb"]
    folder = hand_in(tmp_path / "class", dict.fromkeys(names, BLANK))
    subprocess.run(["zip", "-qr", "../all.zip", "."], cwd=folder, check=True)
    for place in (folder, tmp_path / "all.zip"):
        assert students(find_submissions(place, ASSIGNMENT)) == ["Testü", "Zoë", "李伟"]


def test_a_name_in_the_old_dos_encoding_is_kept(tmp_path):
    path = zipped(tmp_path / "all.zip", {"Test#.ipynb": BLANK})
    path.write_bytes(path.read_bytes().replace(b"Test#", "Testü".encode("cp437")))
    assert students(find_submissions(path, ASSIGNMENT)) == ["Testü"]


def collected(files):
    stamps = {f"{name.rpartition('/')[0]}/timestamp.txt": b"2026" for name in files}
    return files | stamps


@pytest.mark.parametrize(
    ("folder", "notebook", "earlier", "options"),
    [
        (NAME, NAME, BLANK, []),
        ("hw", NAME, BLANK, []),
        ("hw", "problem", OTHER, []),
        ("hw", "problem", BLANK, ["hw"]),
    ],
    ids=["by folder", "by file", "by tasks", "as told"],
)
def test_nbgrader_gives_one_assignment(find, folder, notebook, earlier, options):
    files = {
        f"al/{folder}/{notebook}.ipynb": BLANK,
        f"al/{folder}/helper.py": b"x = 1",
        "al/warmup/problem.ipynb": earlier,
        "al/quiz/problem.ipynb": b"{",
        "bo/warmup/problem.ipynb": earlier,
        f"cy/{folder}/{notebook}.ipynb": b"{",
    }
    al, bo, cy = find(collected(files), *options)
    assert (al.file, al.problem, al.notes) == (
        f"al/{folder}/{notebook}.ipynb",
        None,
        (),
    )
    assert al.beside == {"helper.py": b"x = 1"}
    assert (bo.student, bo.problem) == ("bo", f"nothing handed in for {NAME}")
    assert "cut off" in cy.problem


def test_nbgrader_folders_that_cannot_be_told_apart_are_both_read(find):
    found = find(collected({f"al/{hw}/{NAME}.ipynb": BLANK for hw in ("hw1", "hw2")}))
    assert students(found) == ["al", "al"]
    assert all("hw1 or hw2" in each.notes[0] for each in found)


def test_a_file_misplaced_in_nbgrader_is_read_for_that_student_alone(find):
    files = {f"{name}/hw/{NAME}.ipynb": BLANK for name in ("al", "bo")}
    files |= {"al/quiz/quiz.ipynb": b"{", f"cy/quiz/{NAME}.ipynb": BLANK}
    al, bo, cy = find(collected(files))
    assert not al.notes and not bo.notes and cy.notes and not cy.problem


def test_blackboard(find):
    first, second = "attempt_2027-01-04-14-22-31", "attempt_2027-01-05-09-00-00"
    files = {
        f"HW_3_20103940_{first}_z.ipynb": BLANK,
        f"HW_3_20103940_{first}_notes.txt": b"mine",
        f"HW_3_20103940_{second}_a.ipynb": BLANK,
        f"HW_3_a_ng_{first}_hw.ipynb": BLANK,
    }
    receipts = [f"20103940_{first}", f"a_ng_{first}", f"a_ng_{second}", f"b_ng_{first}"]
    found = find(files | {f"HW_3_{name}.txt": b"Name:" for name in receipts})
    assert students(found) == ["20103940", "20103940", "a_ng", "b_ng"]
    assert [each.beside for each in found] == [{"notes.txt": b"mine"}, {}, {}, {}]
    assert "later attempt" in found[2].notes[0] and "receipt" in found[3].problem


@pytest.mark.parametrize(
    "times",
    [
        ["Sep 30, 2026 1159 PM", "Oct 2, 2026 1205 AM", "Oct 2, 2026 122 AM"],
        ["9 October 2026 0905", "10 October 2026 0800", "1 November 2026 1700"],
    ],
)
def test_brightspace_attempts_are_one_student_in_order(find, times):
    names = [f"10001-500001 - Alan Turing - {time}/hw.ipynb" for time in times]
    found = find([*names, "index.html"])
    assert [each.file for each in found] == names
    assert {(s.student, s.number, s.notes) for s in found} == {
        ("Alan Turing", "10001", ())
    }


def test_times_that_cannot_be_read_are_flagged(find):
    found = find([f"1-5 - Al - {day} okt 2026 1022/hw.ipynb" for day in (9, 10)])
    assert [s.notes for s in found] == [("the order of the attempts is unknown",)] * 2


def test_files_beside_a_notebook_have_the_names_that_the_student_gave(find):
    files = {
        "al/work/hw.ipynb": BLANK,
        "al/work/tools/__init__.py": b"1",
        "al/work/tools/__pycache__/a.pyc": b"",
        "al/outside.py": b"",
        "bo_1_5001_hw-2.ipynb": BLANK.replace(b"import", b"'run-1.csv'; import", 1),
        "bo_1_5002_helper-1.py": b"2",
        "bo_1_5003_fold-1.csv": b"3",
        "bo_1_5004_fold-2.csv": b"4",
        "bo_1_5005_run-1.csv": b"5",
        "bo_1_5006_..": b"",
        "cy_3_assignsubmission_file_hw.ipynb": BLANK,
        "cy_3_assignsubmission_file_helper-1.py": b"6",
        "cy_3_assignsubmission_onlinetext_onlinetext.html": b"",
        "di.ipynb": BLANK,
    }
    assert [each.beside for each in find(files)] == [
        {"tools/__init__.py": b"1"},
        {"helper.py": b"2", "fold-1.csv": b"3", "fold-2.csv": b"4", "run-1.csv": b"5"},
        {"helper-1.py": b"6"},
        {},
    ]


def test_code_comes_first_within_the_limit(find):
    sizes = {"a.csv": 20, "b.csv": 5, "c.pdf": 20, "z.py": MAX_BESIDE - 10}
    files = {f"al/{name}": b"#" * size for name, size in sizes.items()}
    [al] = find(files | {"al/hw.ipynb": BLANK})
    assert list(al.beside) == ["z.py", "b.csv"]
    assert al.notes == ("run without a.csv (a link, unreadable or past 5 MB)",)


def test_links_are_not_followed(tmp_path):
    hand_in(tmp_path, {"private/key.py": b"secret", "class/al/hw.ipynb": BLANK})
    (tmp_path / "class/al/key.py").symlink_to(tmp_path / "private/key.py")
    (tmp_path / "class/al/tools").symlink_to(tmp_path / "private")
    (tmp_path / "class/bo").symlink_to(tmp_path / "class/al")
    al, bo = find_submissions(tmp_path / "class", ASSIGNMENT)
    assert al.beside == {} and al.notes and "a link" in bo.problem


LAYOUTS = [
    "{name}.ipynb",
    "{name}/",
    "{name}/work/hw.ipynb",
    "{name}/.ipynb_checkpoints/hw.ipynb",
    "{name}_{id}_99{id}_hw.ipynb",
    "{name}_LATE_{id}_text.html",
    "{name}_{id}_assignsubmission_file/hw.ipynb",
    "HW_3_{name}_attempt_2027-01-04-14-22-31.txt",
    "{id}-5 - {name} - Oct 10, 2026 1022 AM/hw.ipynb",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.text("bzéø李", min_size=2, max_size=4),
        st.tuples(st.sampled_from(["", "late/", "lab 2/"]), st.sampled_from(LAYOUTS)),
        min_size=1,
    ),
    st.sampled_from([BLANK, OTHER, b""]),
)
def test_every_student_has_one_row(tmp_path_factory, layouts, content):
    files = {
        batch + layout.format(name=name, id=number): content
        for number, (name, (batch, layout)) in enumerate(layouts.items(), 100)
    }
    path = zipped(tmp_path_factory.getbasetemp() / "class.zip", files)
    assert students(find_submissions(path, ASSIGNMENT)) == sorted(layouts)
