"""The way back: marks and feedback, in the files that Canvas and Moodle import."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from sslbook.grading.platforms import Label, label_of
from sslbook.grading.sheets import (
    folded,
    number_cell,
    read_sheet,
    sheet_bytes,
    text_cell,
)
from sslbook.grading.submissions import Submission

CANVAS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
MOODLE = ["Identifier", "Full name", "Last modified (grade)", "Grade"]
CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
FROZEN = {"ex": "excused", "n/a": "not assigned it"}


class Result(NamedTuple):
    submission: Submission
    score: float | None  # None: not final, so the platform's mark is left as it is
    page: str  # the feedback page's HTML


class Row(NamedTuple):
    """Someone in the platform's gradebook."""

    number: str
    name: str
    cells: list[str]  # those before the mark
    mark: str = ""
    frozen: str = ""  # why the mark may not be changed
    group: str = ""


class Gradebook(NamedTuple):
    """Only this assignment's column, since importing any other would undo changes."""

    head: list[list[str]]
    rows: list[Row]
    maximum: float
    advice: str


def write_back(
    results: list[Result],
    assignment: str,
    points: float,
    exported: Path | None,
    column: str | None = None,
) -> tuple[dict[str, bytes], list[str]]:
    """Files by the end of their names, such as "canvas.csv", and lines to print."""
    platforms = sorted({r.submission.platform for r in results} & {"canvas", "moodle"})
    if exported and len(platforms) != 1:
        raise ValueError(
            "--sheet is matched by the ids in the files' names, so it needs one "
            "download from Canvas or Moodle, with its names unchanged."
        )
    files, lines = {}, []
    for platform in platforms:
        ours = [r for r in results if r.submission.platform == platform]
        others = [r for r in results if r.submission.platform not in platforms]
        lines += _line(f"Not from {platform.title()}, so enter by hand", _names(others))
        if reason := _why_no_marks(ours, exported):
            if exported:
                raise ValueError(f"{reason} Leave out --sheet.")
            lines.append(reason)
        else:
            if platform == "canvas":
                book = _canvas(ours, assignment, points, exported, column)
            else:
                book = _moodle(ours, points, exported)
            files[f"{platform}.csv"], said = _filled(book, ours, points, exported)
            lines += said
        files[f"{platform}-feedback.zip"], said = _feedback(ours)
        lines += said
    return files, lines


def _why_no_marks(results: list[Result], exported: Path | None) -> str:
    labels = [_label(result) for result in results]
    if all(label.platform == "canvas" and label.name == "anon" for label in labels):
        return "Canvas imports no marks while it hides names: use SpeedGrader."
    if not exported and not all(label.number for label in labels):
        return "These are Moodle groups: give --sheet its worksheet, to mark members."
    return ""


def _canvas(
    results: list[Result],
    assignment: str,
    points: float,
    exported: Path | None,
    column: str | None,
) -> Gradebook:
    if exported:
        header, records = _records(exported, "Canvas", "ID", "Section")
        title = _column(header, records, assignment, column, exported)
        key, rows, possible = folded(title), [], ""
        for record in records:
            name = record.get("student") or ", ".join(
                record.get(part, "") for part in ("lastname", "firstname")
            )
            if number := _id(record["id"], exported):
                cells = [text_cell(name), number, "", "", text_cell(record["section"])]
                frozen = FROZEN.get(folded(record[key]), "")
                rows.append(Row(number, name, cells, record[key], frozen))
            elif "points possible" in folded(name):
                possible = record[key]
        points = _maximum(possible, f"Points Possible of {title}", exported)
        advice = f"The marks are in Canvas's column {title}."
    else:
        title = column or assignment
        owners = [(r.submission.number, r.submission.student) for r in results]
        rows = [Row(n, name, [text_cell(name), n, "", "", ""]) for n, name in owners]
        advice = (
            f"Canvas will ask which assignment {title} is, unless that is its name. "
            f"If it is not worth {points:g} there, use --sheet."
        )
    possible_row = ["    Points Possible", "", "", "", "", number_cell(points)]
    return Gradebook([[*CANVAS, text_cell(title)], possible_row], rows, points, advice)


def _column(
    header: list[str],
    records: list[dict[str, str]],
    assignment: str,
    column: str | None,
    path: Path,
) -> str:
    """The one "Title (id)" that was asked for by its title, its id or both."""

    def plain(text: str) -> list[str]:
        return re.findall(r"[^\W_]+", folded(text))

    matches = (re.fullmatch(r"(.+) \((\d+)\)", name, re.S) for name in header)
    titles = [match for match in matches if match and not CANVAS_TOTAL.search(match[0])]
    wanted = plain(column or assignment)
    found = [m for m in titles if wanted in map(plain, m.group(0, 1, 2))]
    # An only column may be another assignment's, so it must have no marks to lose.
    if len(titles) == 1 and not found and not column:
        marks = (record[folded(titles[0][0])] for record in records if record["id"])
        found = titles if all(_number(mark) is None for mark in marks) else []
    if len(found) == 1:
        return found[0][0]
    if not titles:
        raise ValueError(f"{path} has no assignment: publish it, and export again.")
    raise ValueError(
        f"No single column of {path} is called {column or assignment!r}. Give --column "
        f"one of: {'; '.join(match[0] for match in found or titles)}."
    )


def _moodle(results: list[Result], points: float, exported: Path | None) -> Gradebook:
    advice = (
        "In Moodle, upload the marks before the feedback. It skips anyone graded "
        f"{'since the worksheet was downloaded' if exported else 'before'}, "
        "unless you allow updating records that were modified more recently."
    )
    if not exported:
        owners = [(r.submission.number, r.submission.student) for r in results]
        rows = [Row(n, s, [f"Participant {n}", text_cell(s), "-"]) for n, s in owners]
        advice += f" For groups, or a maximum other than {points:g}, use --sheet."
        return Gradebook([MOODLE], rows, points, advice)
    rows, maximum = [], ""
    for record in _records(exported, "Moodle", MOODLE[0], *MOODLE[2:])[1]:
        if "scale" in record:
            raise ValueError(f"{exported} uses a scale. Set the grade's type to Point.")
        if number := _id(record["identifier"].removeprefix("Participant"), exported):
            name = record.get("full name") or record["identifier"]
            # Moodle compares this time with its own, to keep marks changed since.
            time = record["last modified (grade)"].strip("-")
            cells = [f"Participant {number}", text_cell(name), text_cell(time) or "-"]
            is_locked = folded(record.get("grade can be changed", "")) == "no"
            frozen, group = "locked" if is_locked else "", record.get("group", "")
            rows.append(Row(number, name, cells, record["grade"], frozen, group))
            maximum = maximum or record.get("maximum grade", "")
    points = _maximum(maximum, "Maximum grade", exported)
    return Gradebook([MOODLE], rows, points, advice)


def _records(
    path: Path, platform: str, *columns: str
) -> tuple[list[str], list[dict[str, str]]]:
    try:
        sheet = read_sheet(path, *columns)
    except ValueError as error:
        raise ValueError(
            f"{error} Download this assignment's from {platform} again, as CSV, "
            "with your language there set to English."
        ) from error
    header, *rows = ([c.strip() for c in row] for row in sheet.rows[sheet.header :])
    names = sheet.columns
    # Reversed, so that the first of two columns of one name counts.
    records = [dict(zip(names[::-1], row[::-1], strict=True)) for row in rows]
    return header, [record for record in records if any(record.values())]


def _id(cell: str, path: Path) -> str:
    if not (match := re.fullmatch(r"'?\s*(\d*)(?:[.,]00?)?", cell)):
        raise ValueError(f"In {path}, {cell!r} is no id. Download the sheet again.")
    return match[1]


def _number(cell: str) -> float | None:
    is_number = re.fullmatch(r"\d+([.,]\d+)?([Ee][+-]?\d\d?)?", cell)
    return float(cell.replace(",", ".")) if is_number else None


def _maximum(cell: str, name: str, path: Path) -> float:
    if not (maximum := _number(cell)):
        raise ValueError(
            f"In {path}, {name} is {cell!r}, and must be a number above 0. "
            "Set the assignment's points, and download the sheet again."
        )
    return maximum


def _filled(
    book: Gradebook, results: list[Result], points: float, exported: Path | None
) -> tuple[bytes, list[str]]:
    """Only rows with a new mark are written, as to Canvas a blank erases one."""
    matched = _matched(book.rows, results)
    if exported and not any(matched):
        raise ValueError(
            f"No one who handed in is in {exported}. Is it from another course or "
            "assignment? Download this one's."
        )
    found = {result.submission.student for result in matched if result}
    strays = _names(r for r in results if r.submission.student not in found)
    cause = "Handed in, but not on the sheet" if exported else "No id of their own"
    table, said = list(book.head), {cause: strays}
    for row, result in zip(book.rows, matched, strict=True):
        if not result:
            remark = (
                "On the sheet, but handed in nothing themselves" if exported else ""
            )
        elif row.frozen or result.score is None:
            remark = f"Mark left as it is ({row.frozen or 'not final'})"
        else:
            mark = min(round(result.score * book.maximum / points, 2), book.maximum)
            table.append([*row.cells, number_cell(mark)])
            is_change = row.mark and _number(row.mark) != mark
            remark = "An earlier mark will be replaced" if is_change else ""
        if remark:
            said.setdefault(remark, []).append(row.name)
    lines = [book.advice]
    if book.maximum != points:
        lines.append(f"Marks are scaled from {points:g} points to {book.maximum:g}.")
    lines += [line for remark, names in said.items() for line in _line(remark, names)]
    return sheet_bytes(table), lines


def _matched(rows: list[Row], results: list[Result]) -> list[Result | None]:
    """Each row's result. An id that two people's files claim is no one's."""

    def plain(name: str) -> str:  # what is left of a group's name in a file's
        return folded(re.sub(r'amp;|[&<>"`|:\\/]', "", name).replace("_", " "))

    def unique(keys: list[str]) -> dict[str, Result]:
        counts = Counter(keys)
        return {k: r for k, r in zip(keys, results, strict=True) if counts[k] == 1}

    by_id = unique([result.submission.number for result in results])
    by_name = unique([plain(_label(result).name) for result in results])

    def of(row: Row) -> Result | None:
        own = by_id.get(row.number)
        name = plain(_label(own).name) if own else ""
        # Moodle names a group's folder GROUP_GROUPID, or formerly GROUP-MEMBER_ID.
        is_own = name == plain(row.name) or name.startswith(plain(f"{row.group}-"))
        if is_own or not row.group:
            return own
        return by_name.get(plain(row.group))

    return [of(row) for row in rows]


def _feedback(results: list[Result]) -> tuple[bytes, list[str]]:
    pages, left = {}, []
    for result in results:
        label, file = _label(result), result.submission.file
        if label.platform == "moodle" and label.number:
            name = f"{label.name.replace('_', ' ')}_{label.number}"
            pages[f"{name}_assignsubmission_file_feedback.html"] = result.page
        elif label.platform == "canvas" and file.lower().endswith(".ipynb"):
            pages[f"{label.prefix}feedback.ipynb"] = _as_notebook(result.page)
        else:
            left.append(result)
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, page in sorted(pages.items()):
            info = ZipInfo(name.encode(errors="replace").decode())  # dated 1980
            info.create_system, info.external_attr = 3, 0o100644 << 16
            archive.writestr(info, page.encode(errors="replace"))
    return content.getvalue(), _line("Feedback must be sent by hand", _names(left))


def _as_notebook(page: str) -> str:
    """Canvas returns a file under the name of the student's, so it must open as one."""
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": page}}
    cell = {"cell_type": "code", "source": "# Your feedback", "outputs": [shown]}
    cells: list[object] = [{**cell, "execution_count": None, "metadata": {}}]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook)


def _label(result: Result) -> Label:
    each = result.submission
    owner = each.platform, each.number
    labels = (label_of(part) for part in each.file.split("/"))
    ours = (label for label in labels if label and label[1:3] == owner)
    return next(ours, Label(each.student, *owner))


def _names(results: Iterable[Result]) -> list[str]:
    return [result.submission.student for result in results]


def _line(remark: str, names: list[str]) -> list[str]:
    return [f"{remark}: {', '.join(map(repr, names))}."] if names else []
