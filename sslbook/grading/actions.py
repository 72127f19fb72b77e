"""What ``sslbook check``, ``grade`` and ``release`` do. Each returns an exit code."""

import os
import re
from pathlib import Path

from joblib import cpu_count

from sslbook.core.checks import check_count, check_positive
from sslbook.grading.assignment import Assignment
from sslbook.grading.batch import mark_all
from sslbook.grading.feedback import Marked
from sslbook.grading.gradebooks import Result, write_back
from sslbook.grading.grades import GRADED, Grade, one_each, settle
from sslbook.grading.hand_marks import check_table_unmarked, drops_rows, read_hand_marks
from sslbook.grading.marking import mark
from sslbook.grading.notebooks import Ungradable, read_cells
from sslbook.grading.records import Records, replace_file
from sslbook.grading.release import may_hold_work, students_copy
from sslbook.grading.reports import feedback_page, grades_table, page_names, score_table
from sslbook.grading.sandbox import sandbox
from sslbook.grading.session import Settings
from sslbook.grading.submissions import find_submissions
from sslbook.grading.written import question_pages


def check(notebook: Path, timeout: float) -> int:
    check_positive("--timeout", timeout)
    # JupyterLab's terminal opens in the book's folder, wherever the notebook is.
    if not notebook.exists() and ("exercises" / notebook).exists():
        notebook = "exercises" / notebook
    try:
        cells = read_cells(notebook.read_bytes())
        assignment = Assignment.from_copy(notebook.stem, cells)
    except Ungradable as reason:
        raise ValueError(f"{notebook} is {reason}.") from None
    marks, doubts = mark(assignment, cells, Settings(timeout, folder=notebook.parent))
    print(notebook, score_table(marks, assignment.maxima), sep="\n")
    asked = re.findall(r"^# Answer: (\w+)", "\n".join(c.source for c in cells), re.M)
    doubts += [f"{name} has lost its check cell" for name in asked if name not in marks]
    for doubt in doubts:
        print(f"Note: {doubt}.")
    print("These are the visible checks. Grading also tries other inputs.")
    return int(
        any(marks[t.name].points not in (None, t.points) for t in assignment.tasks)
    )


def grade(
    assignment: str,
    submissions: Path,
    out: Path,
    source: Path,
    jobs: int | None,
    timeout: float,
    trusted: bool,
    sheet: Path | None,
    column: str | None,
) -> int:
    check_count("--jobs", jobs, optional=True)
    check_positive("--timeout", timeout)
    chosen, records = _assignment(assignment, source), Records(out)
    _check_places(submissions, records)
    if not (found := find_submissions(submissions, chosen, source.resolve().name)):
        raise ValueError(f"{submissions} holds no submissions.")
    records.prepare()
    masters = _masters(source).values()
    private = [submissions, *masters, out, records.feedback, Path.cwd()]
    settings = Settings(timeout, [] if trusted else sandbox(private))
    marked: dict[int, Marked] = {}

    def take_stock() -> tuple[list[Grade], dict[str, bytes], list[str]]:
        check_table_unmarked(records, chosen)
        by_hand, unused = read_hand_marks(records, chosen, found)
        grades = settle(chosen, found, marked, by_hand)
        results = [_result(grade, chosen) for grade in one_each(grades)]
        files, notes = write_back(results, chosen.name, chosen.points, sheet, column)
        return grades, files, unused + notes

    _check_same_sheet(sheet, records)
    take_stock()  # refuses a bad sheet before the long run
    try:
        mark_all(chosen, found, settings, jobs or cpu_count(), records.cache, marked)
    except KeyboardInterrupt:
        if not out.exists():
            _write_grades(take_stock()[0], chosen, records)
        print(f"{len(marked)} of {len(found)} are marked. Run this again to go on.")
        raise
    grades, files, notes = take_stock()  # the sheets may have been saved meanwhile
    notes += _write_grades(grades, chosen, records)
    replace_file(records.sheet_used, os.fsencode(sheet or ""))
    for ending, content in files.items():
        notes += _write(records, records.beside(ending), content)
    for each in grades:
        if each.status != GRADED:
            print(f"{each.submission.student!r}: {each.status!r}")
    n_graded = sum(each.score is not None for each in grades)
    print(*notes, f"Graded {n_graded} of {len(grades)}.", sep="\n")
    print(f"See {out} and {records.feedback}. Your own marks go in {records.marks}.")
    if chosen.written:
        print(f"The written answers are in {records.written}.")
    if files:
        print("To upload, once the marks are final:", *map(records.beside, files))
    return 0


def release(source: Path, out: Path) -> int:
    if out.resolve() == source.resolve():
        raise ValueError("--out is the masters' folder, so they would be lost.")
    copies = {}
    for master in _masters(source).values():
        Assignment.from_master(master)  # refuses a master that could not be graded
        copies[path := out / master.name] = students_copy(master)
        if path.exists() and may_hold_work(path.read_bytes(), copies[path]):
            raise ValueError(
                f"{path} has been worked on, or cannot be told from a copy that has. "
                "Move or delete it first."
            )
    for path, copy in copies.items():
        replace_file(path, copy)
        print(path)
    return 0


def _masters(source: Path) -> dict[str, Path]:
    if not (masters := {path.stem: path for path in sorted(source.glob("*.ipynb"))}):
        raise ValueError(
            f"There are no masters in {source}. Run this in the book's folder, "
            "or name theirs with --source."
        )
    return masters


def _assignment(name: str, source: Path) -> Assignment:
    masters = _masters(source)
    if (name := Path(name).name.removesuffix(".ipynb")) not in masters:
        raise ValueError(
            f"There is no assignment {name!r}. Choose from {', '.join(masters)}."
        )
    return Assignment.from_master(masters[name])


def _check_places(submissions: Path, records: Records) -> None:
    if not submissions.exists():
        raise ValueError(f"{submissions} does not exist.")
    if records.table.suffix.lower() != ".csv":
        raise ValueError(f"--out must name a .csv file, not {records.table}.")
    for path in (records.table, records.feedback, records.written, records.cache):
        if path.resolve().is_relative_to(submissions.resolve()):
            raise ValueError(f"{path} is among the submissions. Choose another --out.")


def _check_same_sheet(sheet: Path | None, records: Records) -> None:
    """Without it, a file that is scaled and spares the excused would be replaced."""
    used = records.sheet_used.exists() and os.fsdecode(records.sheet_used.read_bytes())
    for upload in (records.beside("canvas.csv"), records.beside("moodle.csv")):
        if used and not sheet and upload.exists():
            raise ValueError(
                f"{upload} was made with --sheet {used}. Give that again, or delete it."
            )


def _result(grade: Grade, assignment: Assignment) -> Result:
    score = grade.score if grade.is_final else None
    return Result(grade.submission, score, feedback_page(grade, assignment))


def _write_grades(
    grades: list[Grade], assignment: Assignment, records: Records
) -> list[str]:
    notes = []
    for grade, name in zip(grades, page_names(grades), strict=True):
        page = feedback_page(grade, assignment).encode("utf-8", "replace")
        notes += _write(records, records.feedback / name, page)
    for name, page in question_pages(assignment, grades).items():
        notes += _write(records, records.written / name, page)
    table = grades_table(grades, assignment)
    keep_old = drops_rows(records, assignment, [grade.submission for grade in grades])
    notes += _write(records, records.table, table, keep_old)
    replace_file(records.table_as_written, table)
    return notes


def _write(
    records: Records, path: Path, content: bytes, keep: bool = False
) -> list[str]:
    copy = records.write(path, content, keep)
    return [f"The earlier {path} is kept as {copy}."] if copy else []
