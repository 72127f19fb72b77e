"""Each student's notebook, and the files that came with it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sslbook.grading.assignment import Assignment
from sslbook.grading.entries import UNREADABLE, Entry, Parts, entries_of
from sslbook.grading.notebooks import MAX_BYTES, Cell, Ungradable, read_cells
from sslbook.grading.owners import labelled, only_this_assignment, unwrapped
from sslbook.grading.platforms import (
    usernames,
)

MAX_BESIDE = 5_000_000  # bytes
DOCUMENT = re.compile(r"\.(html?|zip|pdf|docx?|md)")


class Submission(NamedTuple):
    """The cells of a notebook, or the reason why it has none."""

    student: str
    file: str
    cells: list[Cell]
    problem: str | None = None
    number: str = ""  # the one that the platform gave
    platform: str = ""
    notes: tuple[str, ...] = ()  # what the instructor must look at
    beside: Mapping[str, bytes] = {}  # the files that came with it, by relative path


def find_submissions(
    place: Path, assignment: Assignment, folder: str = ""
) -> list[Submission]:
    """One for each notebook that answers the assignment, and at least one a student.

    ``folder`` is nbgrader's name for the assignment, if that is not the master's.
    """
    with entries_of(place) as entries:
        top = place.name
        if not place.is_dir():
            entries, top = unwrapped(entries, place.stem, assignment.name)
        entries = list(labelled(entries, 0, assignment.name))
        entries = only_this_assignment(
            entries,
            top,
            assignment.name,
            folder,
            lambda entry: not _read(entry, assignment).problem,
        )
        return _gather(entries, assignment)


def _gather(entries: list[Entry], assignment: Assignment) -> list[Submission]:
    users = usernames(e.label.name for e in entries if e.label.platform == "blackboard")
    owned = defaultdict(list)
    for entry in entries:
        name, platform, number = entry.label[:3]
        if platform == "blackboard":
            name = number = users[name]
        owned[name, number, platform].append(entry)
    namesakes = Counter(name for name, _, _ in owned)
    return [
        each._replace(
            student=f"{name} ({number})" if number and namesakes[name] > 1 else name,
            number=number,
            platform=platform,
        )
        for name, number, platform in sorted(owned)
        for each in _of_student(owned[name, number, platform], assignment)
    ]


def _of_student(entries: list[Entry], assignment: Assignment) -> list[Submission]:
    entries = sorted(entries, key=lambda entry: entry.label.order)
    files = [entry for entry in entries if entry.open and not entry.label.generated]
    if not files:
        if page := next((entry for entry in reversed(entries) if entry.open), None):
            problem = "no file was handed in, only a receipt, a text entry or a link"
            return [Submission("", str(page.path), [], problem)]
        had_files = any(entry.size for entry in entries)
        problem = f"nothing handed in for {assignment.name}"
        return [Submission("", "", [], problem if had_files else "empty folder")]
    notebooks = [entry for entry in files if entry.is_notebook]
    read = [(entry, _read(entry, assignment)) for entry in notebooks or files]
    # Another assignment beside the right one is no fault, but a broken file may be.
    harmless = "wrong assignment" if notebooks else ""
    kept = [
        (entry, each)
        for entry, each in read
        if entry.doubt or not (each.problem and each.problem.startswith(harmless))
    ] or read[-1:]
    notes = []
    if len({e.label.attempt for e in entries}) > 1:
        if not all(entry.label.order for entry in entries):
            notes.append("the order of the attempts is unknown")
        elif entries[-1].label.attempt != kept[-1][0].label.attempt:
            notes.append("a later attempt has no notebook for this assignment")
    gradable = [entry for entry, each in kept if not each.problem]
    near = _by_folder(files, gradable)
    beside = {folder: _beside(inside) for folder, inside in near.items()}
    found = []
    for entry, each in kept:
        contents, lacking = beside.get(entry.given[:-1], ({}, ""))
        said = tuple(filter(None, [entry.doubt, *notes, lacking]))
        found.append(each._replace(notes=said, beside=contents))
    return found


def _by_folder(
    files: list[Entry], notebooks: list[Entry]
) -> dict[Parts, dict[str, Entry]]:
    """For each notebook's folder, the other files in it by their relative paths."""
    near: dict[Parts, dict[str, Entry]] = {e.given[:-1]: {} for e in notebooks}
    taken = {entry.given for entry in notebooks}
    others = [e for e in files if not e.is_notebook and e.given not in taken]
    if notebooks and others and notebooks[0].label.platform == "canvas":
        others = _unnumbered(others, notebooks[-1].read(MAX_BYTES))
    for entry in others:
        for depth in range(len(entry.given)):
            if entry.given[:depth] in near:
                near[entry.given[:depth]]["/".join(entry.given[depth:])] = entry
    return near


def _unnumbered(files: list[Entry], notebook: bytes) -> list[Entry]:
    """Canvas renames a second helper.py helper-1.py, but fold-1.csv may be meant."""
    plain = [re.sub(r"(?<=\w)-\d\d?(?=\.\w+$)", "", e.given[-1]) for e in files]
    counts = Counter(plain)
    return [
        entry._replace(given=(*entry.given[:-1], name))
        if counts[name] == 1
        and entry.given[-1].encode(errors="replace") not in notebook
        else entry
        for entry, name in zip(files, plain, strict=True)
    ]


def _beside(files: dict[str, Entry]) -> tuple[dict[str, bytes], str]:
    """As many as fit, code first, and a note if one that may be needed is missing."""
    contents, room, missing = {}, MAX_BESIDE, []
    for name in sorted(files, key=lambda n: (not n.endswith(".py"), files[n].size)):
        with suppress(Ungradable, *UNREADABLE):
            if files[name].size <= room and len(data := files[name].read(room)) <= room:
                contents[name], room = data, room - len(data)
                continue
        if not DOCUMENT.fullmatch(files[name].path.suffix.lower()):
            missing.append(name)
    more = f" and {len(missing) - 1} more" if missing[1:] else ""
    why = f"a link, unreadable or past {MAX_BESIDE // 10**6} MB"
    return contents, f"run without {missing[0]}{more} ({why})" if missing else ""


def _read(entry: Entry, assignment: Assignment) -> Submission:
    """The caller fills in whose it is."""
    file, suffix = str(entry.path), entry.path.suffix.lower()
    try:
        cells = read_cells(entry.read(MAX_BYTES))
    except Ungradable as reason:
        other = f"not a notebook but a {suffix} file: hand in the .ipynb itself"
        is_other = suffix == ".py" or DOCUMENT.fullmatch(suffix)
        return Submission("", file, [], other if is_other else str(reason))
    except UNREADABLE as error:
        return Submission("", file, [], f"unreadable: {error}")
    if not assignment.recognizes(cells):
        problem = f"wrong assignment: it has none of the tasks of {assignment.name}"
        return Submission("", file, [], problem)
    return Submission("", file, cells)
