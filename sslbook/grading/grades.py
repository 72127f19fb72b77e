"""A submission's grade: the automatic marks, the instructor's, and its status."""

from collections import Counter, defaultdict
from typing import NamedTuple

from sslbook.grading.assignment import Assignment
from sslbook.grading.feedback import NOT_ATTEMPTED, Mark, Marked
from sslbook.grading.hand_marks import TOTAL, ByHand
from sslbook.grading.submissions import Submission

GRADED = "graded"
INTERRUPTED = "grading was interrupted: run the command again"


class Grade(NamedTuple):
    submission: Submission
    marks: dict[str, Mark]  # for every task and written question
    by_hand: ByHand
    score: float | None
    is_final: bool
    status: str


def settle(
    assignment: Assignment,
    submissions: list[Submission],
    marked: dict[int, Marked],
    by_hand: list[ByHand],
) -> list[Grade]:
    handed_in = Counter(submission.student for submission in submissions)
    return [
        _grade(assignment, each, marked.get(n), by_hand[n], handed_in[each.student])
        for n, each in enumerate(submissions)
    ]


def one_each(grades: list[Grade]) -> list[Grade]:
    """The grade that counts for each student. It is not final if several could."""
    by_student = defaultdict(list)
    for grade in grades:
        by_student[grade.submission.student].append(grade)
    chosen = []
    for own in by_student.values():
        rivals = [grade for grade in own if TOTAL in grade.by_hand.points] or own
        agree = len({grade.score for grade in rivals}) == 1
        chosen.append(rivals[-1]._replace(is_final=agree and rivals[-1].is_final))
    return chosen


def _grade(
    assignment: Assignment,
    submission: Submission,
    marked: Marked | None,
    by_hand: ByHand,
    n_handed_in: int,
) -> Grade:
    automatic, doubts = marked or Marked({}, [])
    marks = {name: automatic.get(name, Mark(None, "")) for name in assignment.maxima}
    for name in marks.keys() & by_hand.points.keys():
        marks[name] = marks[name]._replace(points=by_hand.points[name])
    awaited = [name for name, mark in marks.items() if mark.points is None]
    is_final = TOTAL in by_hand.points or not awaited
    total = round(sum(mark.points or 0 for mark in marks.values()), 2)
    score = by_hand.points.get(TOTAL, total) if marked or is_final else None
    if score is None:
        status = [f"not graded: {submission.problem or INTERRUPTED}"]
    elif not is_final:
        status = [f"incomplete: awaiting a mark for {', '.join(awaited)}"]
    else:
        status = [GRADED]
    if marked and all(mark.feedback == NOT_ATTEMPTED for mark in automatic.values()):
        status[0] += f"{', but' if is_final else ';'} no task was attempted"
    status += [*doubts, *submission.notes]
    if by_hand.outdated:
        status.append("changed since it was marked by hand")
    if n_handed_in > 1:
        status.append(f"duplicate: one of {n_handed_in} from this student")
    return Grade(submission, marks, by_hand, score, is_final, "; ".join(status))
