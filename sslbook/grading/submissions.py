"""Finding each student's notebook in a folder or a zip, which is never unpacked."""

import re
import stat
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile, ZipInfo, is_zipfile

from sslbook.grading.assignment import Assignment
from sslbook.grading.notebooks import MAX_BYTES, Cell, Ungradable, read_cells
from sslbook.grading.platforms import (
    Label,
    is_batch,
    is_one_work,
    label_of,
    person_in,
    usernames,
)

MAX_FILES = 50_000
MAX_BESIDE = 5_000_000  # bytes
MAX_NESTING = 10  # of folders that hold several students
LITTER = re.compile(r"\.[^.].*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
DOCUMENT = re.compile(r"\.(html?|zip|pdf|docx?|md)")
UNREADABLE = (OSError, EOFError, BadZipFile, RuntimeError, zlib.error)
STAMP = "timestamp.txt"  # nbgrader puts one in each STUDENT/ASSIGNMENT/
Parts = tuple[str, ...]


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


class Entry(NamedTuple):
    """A file, or a folder if it cannot be opened."""

    parts: Parts
    open: Callable[[], IO[bytes]] | None = None
    size: int = 0
    label: Label = Label("")
    given: Parts = ()  # its path under the student's own name for it
    doubt: str = ""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(*self.parts)

    @property
    def is_notebook(self) -> bool:
        return bool(self.open) and self.parts[-1].lower().endswith(".ipynb")

    def read(self, limit: int) -> bytes:
        assert self.open
        with self.open() as stream:
            return stream.read(limit + 1)


def find_submissions(
    place: Path, assignment: Assignment, folder: str = ""
) -> list[Submission]:
    """One for each notebook that answers the assignment, and at least one a student.

    ``folder`` is nbgrader's name for the assignment, if that is not the master's.
    """
    if place.is_dir():
        entries = _tidied(_on_disk(place))
        return _gather(entries, place.name, assignment, folder)
    if not is_zipfile(place):
        raise ValueError(f"{place} is neither a folder nor a whole zip file.")
    with ZipFile(place) as archive:
        entries = _tidied(_in_zip(archive, info) for info in archive.infolist())
        top = place.stem
        for _ in range(MAX_NESTING):
            if _is_wrapped(entries, assignment.name):
                top = entries[0].parts[0]
                entries = [
                    e._replace(parts=e.parts[1:]) for e in entries if e.parts[1:]
                ]
        return _gather(entries, top, assignment, folder)


def _on_disk(folder: Path) -> Iterator[Entry]:
    for path in folder.rglob("*"):
        parts, about = path.relative_to(folder).parts, path.lstat()
        if stat.S_ISLNK(about.st_mode):
            yield Entry(parts, _refuse_link)
        elif stat.S_ISREG(about.st_mode):
            yield Entry(parts, partial(_open, path), about.st_size)
        elif stat.S_ISDIR(about.st_mode):
            yield Entry(parts)


def _in_zip(archive: ZipFile, info: ZipInfo) -> Entry:
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & 0x800:  # Info-ZIP and macOS write UTF-8 without its flag
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
    if stat.S_ISLNK(info.external_attr >> 16):
        return Entry(parts, _refuse_link)
    if name.endswith("/"):
        return Entry(parts)
    return Entry(parts, partial(archive.open, info), info.file_size)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _refuse_link() -> IO[bytes]:
    raise Ungradable("a link to another file: replace it with the notebook")


def _tidied(entries: Iterator[Entry]) -> list[Entry]:
    """Litter leaves its folder behind, since that may be all there is of a student."""
    tidy = []
    for entry in entries:
        kept = takewhile(lambda part: not LITTER.fullmatch(part), entry.parts)
        if parts := tuple(normalize("NFC", part) for part in kept):
            is_whole = len(parts) == len(entry.parts)
            tidy.append(entry._replace(parts=parts) if is_whole else Entry(parts))
    if (n_files := sum(bool(entry.open) for entry in tidy)) > MAX_FILES:
        raise ValueError(f"There are {n_files:,} files; the limit is {MAX_FILES:,}.")
    return sorted(tidy, key=lambda entry: entry.parts)


def _is_wrapped(entries: list[Entry], assignment: str) -> bool:
    """Zipping a folder puts everything inside it, and that folder is no student."""
    if len({e.parts[0] for e in entries}) != 1 or label_of(top := entries[0].parts[0]):
        return False
    inside = {e.parts[1] for e in entries if e.parts[1:]}
    if len(inside) < 2 and sum(bool(e.open) for e in entries) < 2:
        return False
    is_student = is_one_work(_titles(entries, 1, assignment), assignment, top)
    return not is_student and not _is_stamped(entries, 0)


def _is_stamped(entries: list[Entry], depth: int) -> bool:
    """Whether the folder at that depth is one of nbgrader's students."""
    return any(entry.parts[depth + 2 :] == (STAMP,) for entry in entries)


def _titles(entries: list[Entry], depth: int, assignment: str) -> set[str]:
    """For each notebook, the name from that depth down that best says whose it is."""
    paths = ((*e.parts[depth:-1], e.path.stem) for e in entries if e.is_notebook)
    return {max(path, key=lambda n: bool(person_in(n, assignment))) for path in paths}


def _is_group(entries: list[Entry], depth: int, assignment: str) -> bool:
    """Whether the folder at that depth surely holds students, and is not one."""
    inside = {e.parts[depth + 1] for e in entries if e.parts[depth + 1 :]}
    if not inside or _is_stamped(entries, depth):
        return False
    platforms = {label.platform for name in inside if (label := label_of(name))}
    titles = _titles(entries, depth + 1, assignment)
    # A student's own run_1_2026_a.ipynb looks like Canvas's, so that takes two owners.
    owners = {label[:3] for title in titles if (label := label_of(title))}
    if platforms & {"moodle", "brightspace"} or len(owners) > 1:
        return True
    folder = entries[0].parts[depth]
    return is_batch(folder, assignment) and not is_one_work(titles, assignment)


def _doubt(entries: list[Entry], depth: int, assignment: str, is_only: bool) -> str:
    """Why a folder that is taken for a student may not be one."""
    folder, titles = entries[0].parts[depth], _titles(entries, depth + 1, assignment)
    if not titles or _is_stamped(entries, depth):
        return ""
    if is_batch(folder, assignment):
        return "neither the folder nor the file has a student's name"
    people = {person_in(title, assignment, folder) for title in titles} - {frozenset()}
    is_doubtful = len(people) > (0 if is_only else 1)
    return (
        "if this folder is not one student, move its files out" if is_doubtful else ""
    )


def _labelled(entries: list[Entry], depth: int, assignment: str) -> Iterator[Entry]:
    """Each entry with its owner."""
    children = defaultdict(list)
    for entry in entries:
        if entry.parts[depth:]:
            children[entry.parts[depth]].append(entry)
    labels = {name: label_of(name) for name in children}
    if any(label and label.platform == "brightspace" for label in labels.values()):
        children.pop("index.html", None)
    folders = {e.parts[depth] for e in entries if e.parts[depth + 1 :]}
    is_only = sum(not labels[name] for name in folders) == 1
    for name, inside in children.items():
        label, doubt = labels[name], ""
        start: Parts = (name,)
        if label:
            own = name.removeprefix(label.prefix)
            start = (label.attempt, own) if own.strip(".") else (label.attempt,)
        elif inside[0].open and not inside[0].parts[depth + 1 :]:
            label = Label(inside[0].path.stem)
            start = (label.name, name)
        elif depth < MAX_NESTING and _is_group(inside, depth, assignment):
            yield from _labelled(inside, depth + 1, assignment)
            continue
        else:
            label, doubt = Label(name), _doubt(inside, depth, assignment, is_only)
        for entry in inside:
            given = (*entry.parts[:depth], *start, *entry.parts[depth + 1 :])
            yield entry._replace(label=label, given=given, doubt=doubt)


def _only_this_assignment(
    entries: list[Entry], top: str, assignment: Assignment, folder: str
) -> list[Entry]:
    """In nbgrader's STUDENT/ASSIGNMENT/, other assignments become empty folders."""

    def kind(entry: Entry) -> str:
        if entry.label.platform or entry.label.name not in entry.parts[:-2]:
            return ""
        return entry.parts[entry.parts.index(entry.label.name) + 1]

    known = {kind(e) for e in entries if e.parts[-3::2] == (e.label.name, STAMP)}
    named = {folder, assignment.name} - {""}
    if known or top == "submitted":
        students = {e.label.name for e in entries if kind(e) in named}
        known |= {kind(e) for e in entries if e.label.name in students} - {""}
    nested = [entry for entry in entries if kind(entry) in known]
    notebooks = [entry for entry in nested if entry.is_notebook]
    evidence = (
        [e for e in nested if kind(e) == folder]
        or [e for e in nested if kind(e) == assignment.name]
        or [e for e in notebooks if e.path.stem == assignment.name]
        or [e for e in notebooks if not _read(e, assignment).problem]
    )
    # One student's misplaced file does not make its folder everyone's assignment.
    places = {(entry.label.name, kind(entry)) for entry in evidence}
    votes = Counter(name for _, name in places)
    most = max(votes.values(), default=0)
    chosen = {name for name, count in votes.items() if 2 * count > most}
    doubt = f"the assignment's folder may be {' or '.join(sorted(votes))}"
    kept = [entry for entry in entries if kind(entry) not in known]
    for entry in nested:
        is_read = kind(entry) in chosen or (entry.label.name, kind(entry)) in places
        if is_read and entry.parts[-1] != STAMP:
            is_sure = chosen == {kind(entry)}
            kept.append(entry._replace(doubt="" if is_sure else doubt))
        else:
            kept.append(entry._replace(open=None))
    return kept


def _gather(
    entries: list[Entry], top: str, assignment: Assignment, folder: str
) -> list[Submission]:
    entries = list(_labelled(entries, 0, assignment.name))
    users = usernames(e.label.name for e in entries if e.label.platform == "blackboard")
    owned = defaultdict(list)
    for entry in _only_this_assignment(entries, top, assignment, folder):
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
