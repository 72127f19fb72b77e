"""The instructor's own marks and comments, in a sheet that grading only adds to."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from sslbook.grading.assignment import Assignment
from sslbook.grading.records import Records, digest, replace_file
from sslbook.grading.sheets import (
    Sheet,
    folded,
    read_sheet,
    sheet_bytes,
    text_cell,
)
from sslbook.grading.submissions import Submission

TOTAL = "score"
COMMENT = "comment"
KEYS = ["student", "id", "file", "version"]


class ByHand(NamedTuple):
    """By the name of a task or a question, or ``TOTAL`` for the whole notebook."""

    points: dict[str, float]
    comments: dict[str, str]
    outdated: bool = False  # whether the notebook has changed since


class _Table:
    """A sheet with a row for each submission, however it has been sorted or saved."""

    def __init__(self, path: Path, sheet: Sheet, assignment: Assignment) -> None:
        self.path, self.sheet = path, sheet
        self.maxima = assignment.maxima | {TOTAL: assignment.points}
        self.columns = {name: number for number, name in enumerate(sheet.columns)}
        if not any(folded(name) in self.columns for name in assignment.maxima):
            raise ValueError(
                f"{path} is not about {assignment.name}. Choose another --out."
            )

    @property
    def body(self) -> list[list[str]]:
        return self.sheet.rows[self.sheet.header + 1 :]

    def get(self, row: list[str], column: str) -> str:
        number = self.columns.get(folded(column))
        return "" if number is None else row[number].strip()

    def put(self, row: list[str], column: str, text: str) -> None:
        if folded(column) not in self.columns:
            self.columns[folded(column)] = len(row)
            for number, each in enumerate(self.sheet.rows):
                each.append(column if number == self.sheet.header else "")
        row[self.columns[folded(column)]] = text

    def numbers(self, row: list[str]) -> dict[str, float]:
        found = {}
        for name, most in self.maxima.items():
            if text := self.get(row, name):
                try:
                    found[name] = float(text.replace(",", "."))
                except ValueError:
                    found[name] = -1
                if not 0 <= found[name] <= most:
                    raise ValueError(
                        f"In {self.path}, {name} of {self.get(row, 'student')!r} is "
                        f"{text!r}. It must be empty, or a number from 0 to {most:g}."
                    )
        return found

    def match(self, submissions: list[Submission]) -> list[list[str] | None]:
        """Excel changes names such as 007, and handing in again may rename the file."""
        matched: list[list[str] | None] = [None] * len(submissions)
        for keys in (["student", "file"], ["file"], ["id"], ["student", "id"]):
            taken, free = set(map(id, matched)), defaultdict(list)
            for row in self.body:
                if id(row) not in taken:
                    free[*(folded(self.get(row, key)) for key in keys)].append(row)
            for number, submission in enumerate(submissions):
                key = tuple(folded(_keys(submission)[name]) for name in keys)
                if not matched[number] and any(key) and free[key]:
                    matched[number] = free[key].pop(0)
        return matched


def read_hand_marks(
    records: Records, assignment: Assignment, submissions: list[Submission]
) -> tuple[list[ByHand], list[str]]:
    """What was entered for each submission, and warnings. Missing rows are added."""
    path = records.marks
    sheet = read_sheet(path, "student") if path.exists() else _new_sheet(assignment)
    table, before = _Table(path, sheet, assignment), [[*row] for row in sheet.rows]
    last = _existing(records.marks_as_read, assignment)
    if last and len(last.body) > len(table.body):
        copy = records.keep(path, last.path.read_bytes())
        print(f"{path} has lost rows. It is kept as it was, in {copy}.")
    rows = [row or _new_row(table) for row in table.match(submissions)]
    entered = [_entered(table, *pair) for pair in zip(rows, submissions, strict=True)]
    for column in _new_sheet(assignment).rows[0]:
        if folded(column) not in table.columns:
            table.put(rows[0], column, "")
    if sheet.rows != before:
        replace_file(path, sheet_bytes(sheet.rows, sheet.separator))
    replace_file(records.marks_as_read, path.read_bytes())
    used = set(map(id, rows))
    return entered, [
        f"{path} has marks for {table.get(row, 'student')!r} that were not used: "
        "no submission is theirs, or an earlier row is. If the name is garbled, mend "
        "it, and save as CSV UTF-8."
        for row in table.body
        if id(row) not in used and table.numbers(row)
    ]


def check_table_unmarked(records: Records, assignment: Assignment) -> None:
    """Marks typed into the table of grades cannot be told from stale ones."""
    now = _existing(records.table, assignment)
    then = _existing(records.table_as_written, assignment)
    if not now or not then or records.wrote(records.table.read_bytes()):
        return

    def marks(table: _Table, row: list[str]) -> object:
        return folded(table.get(row, "file")), *table.numbers(row).items()

    ours = {marks(then, row) for row in then.body}
    rows = [row for row in now.body if now.numbers(row) and marks(now, row) not in ours]
    if rows:
        raise ValueError(
            f"The marks of {', '.join(repr(now.get(row, 'student')) for row in rows)} "
            f"have been changed in {records.table}, which grading replaces. Enter them "
            f"in {records.marks}, which it keeps. Then delete or rename the former."
        )


def drops_rows(
    records: Records, assignment: Assignment, submissions: list[Submission]
) -> bool:
    """Whether the table of grades has rows that these submissions will not replace."""
    table = _existing(records.table, assignment)
    return bool(table and len(table.body) > sum(map(bool, table.match(submissions))))


def _keys(each: Submission) -> dict[str, str]:
    return {"student": each.student, "id": each.number, "file": each.file}


def _new_sheet(assignment: Assignment) -> Sheet:
    questions = [(name, f"{name} {COMMENT}") for name, *_ in assignment.written]
    tasks = [task.name for task in assignment.tasks]
    return Sheet([["student", *sum(questions, ()), *tasks, TOTAL, COMMENT, *KEYS[1:]]])


def _new_row(table: _Table) -> list[str]:
    table.sheet.rows.append([""] * len(table.sheet.rows[0]))
    return table.sheet.rows[-1]


def _entered(table: _Table, row: list[str], submission: Submission) -> ByHand:
    """Also keeps the row's keys up to date, until something is entered in it."""
    points = table.numbers(row)
    comments = {name: table.get(row, f"{name} {COMMENT}") for name in table.maxima}
    comments[TOTAL] = table.get(row, COMMENT)
    sources = [cell.source for cell in submission.cells]
    version = "v" + digest(sources, submission.beside)[:6]
    for column, key in (_keys(submission) | {"version": version}).items():
        if not table.get(row, column) or (column != "student" and not points):
            table.put(row, column, text_cell(key))
    return ByHand(points, comments, table.get(row, "version") != version)


def _existing(path: Path, assignment: Assignment) -> _Table | None:
    if not path.exists() or not path.stat().st_size:
        return None
    return _Table(path, read_sheet(path, "student"), assignment)
