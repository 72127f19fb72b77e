"""Deciding whose each file is, by the names of the files and their folders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from sslbook.grading.entries import Entry, Parts
from sslbook.grading.platforms import (
    Label,
    is_batch,
    is_one_work,
    label_of,
    person_in,
)

MAX_NESTING = 10  # of folders that hold several students
STAMP = "timestamp.txt"  # nbgrader puts one in each STUDENT/ASSIGNMENT/


def unwrapped(
    entries: list[Entry], top: str, assignment: str
) -> tuple[list[Entry], str]:
    """Without the folders that hold everything, and the name of the innermost."""
    for _ in range(MAX_NESTING):
        if _is_wrapped(entries, assignment):
            top = entries[0].parts[0]
            entries = [e._replace(parts=e.parts[1:]) for e in entries if e.parts[1:]]
    return entries, top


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


def labelled(entries: list[Entry], depth: int, assignment: str) -> Iterator[Entry]:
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
            yield from labelled(inside, depth + 1, assignment)
            continue
        else:
            label, doubt = Label(name), _doubt(inside, depth, assignment, is_only)
        for entry in inside:
            given = (*entry.parts[:depth], *start, *entry.parts[depth + 1 :])
            yield entry._replace(label=label, given=given, doubt=doubt)


def only_this_assignment(
    entries: list[Entry],
    top: str,
    assignment: str,
    folder: str,
    answers_it: Callable[[Entry], bool],
) -> list[Entry]:
    """In nbgrader's STUDENT/ASSIGNMENT/, other assignments become empty folders."""

    def kind(entry: Entry) -> str:
        if entry.label.platform or entry.label.name not in entry.parts[:-2]:
            return ""
        return entry.parts[entry.parts.index(entry.label.name) + 1]

    known = {kind(e) for e in entries if e.parts[-3::2] == (e.label.name, STAMP)}
    named = {folder, assignment} - {""}
    if known or top == "submitted":
        students = {e.label.name for e in entries if kind(e) in named}
        known |= {kind(e) for e in entries if e.label.name in students} - {""}
    nested = [entry for entry in entries if kind(entry) in known]
    notebooks = [entry for entry in nested if entry.is_notebook]
    evidence = (
        [e for e in nested if kind(e) == folder]
        or [e for e in nested if kind(e) == assignment]
        or [e for e in notebooks if e.path.stem == assignment]
        or [e for e in notebooks if answers_it(e)]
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
