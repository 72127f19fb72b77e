"""Marks as people read them: a table, a page for each student, and a console's text."""

import re
from html import escape
from itertools import chain, count

from sslbook.grading.assignment import Assignment
from sslbook.grading.feedback import Mark
from sslbook.grading.grades import Grade
from sslbook.grading.hand_marks import TOTAL
from sslbook.grading.sheets import number_cell, sheet_bytes, text_cell

PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 1em auto;
  padding: 0 1em; overflow-wrap: anywhere; }}
h1 {{ font-size: 1.4em; }}
h2 {{ font-size: 1em; margin: .75em 0 0; }}
section > :first-child {{ display: flex; gap: 1em; justify-content: space-between; }}
h2 span {{ white-space: nowrap; }}
section {{ border-top: 1px solid #8886; overflow-x: auto; }}
p {{ margin: .5em 0; }}
table {{ border-collapse: collapse; }}
th, td {{ border: 1px solid #8886; padding: .2em .5em; }}
img {{ max-width: 100%; }}
pre, blockquote {{ white-space: pre-wrap; }}
blockquote {{ margin: .5em 0; padding-left: .75em; border-left: 3px solid #888; }}
</style>{head}</head>
<body><main><h1>{title}</h1>{body}</main></body></html>
"""


def grades_table(grades: list[Grade], assignment: Assignment) -> bytes:
    tail = ["id", "file", "feedback"]
    rows = [["student", TOTAL, "max_score", "status", *assignment.maxima, *tail]]
    for grade, page in zip(grades, page_names(grades), strict=True):
        submission = grade.submission
        rows.append(
            [
                text_cell(submission.student),
                number_cell(grade.score),
                number_cell(assignment.points),
                text_cell(grade.status),
                *(number_cell(mark.points) for mark in grade.marks.values()),
                *map(text_cell, [submission.number, submission.file, page]),
            ]
        )
    return sheet_bytes(rows)


def page_names(grades: list[Grade]) -> list[str]:
    names: dict[str, str] = {}
    for grade in grades:
        stem = re.sub(r"[^\w-]+", "_", grade.submission.student)[:50].strip("_")
        stem = stem or "student"
        choices = chain([stem], (f"{stem}-{number}" for number in count(2)))
        name = next(choice for choice in choices if choice.casefold() not in names)
        names[name.casefold()] = f"{name}.html"
    return list(names.values())


def feedback_page(grade: Grade, assignment: Assignment) -> str:
    submission, by_hand = grade.submission, grade.by_hand
    body = []
    if grade.score is not None:
        total = f"{grade.score:g} of {assignment.points:g} points"
        body.append(f"<p><b>{total}{'' if grade.is_final else ' so far'}.</b></p>")
    if TOTAL in by_hand.points:
        body.append("<p>Your instructor set this total.</p>")
    # The rest of the status is for the instructor.
    problem = f"Not graded: {submission.problem}." if submission.problem else ""
    body.append(f"<p>{escape(submission.file)}</p><p>{escape(problem)}</p>")
    body.append(_quote(by_hand.comments[TOTAL]))
    shown = grade.marks.items() if grade.score is not None else []
    for number, (name, (points, feedback)) in enumerate(shown, 1):
        lines = feedback.splitlines()
        if name in by_hand.points:
            lines.insert(
                0, "Marked by your instructor." + " The check said:" * bool(lines)
            )
        elif points is None:
            lines = ["Not marked yet."]
        body += [
            f"<section><h2><code>{number}. {escape(name)}</code>",
            f"<span>{_out_of(points, assignment.maxima[name])}</span></h2>",
            *(f"<p>{_with_code(line)}</p>" for line in lines),
            f"{_quote(by_hand.comments[name])}</section>",
        ]
    title = escape(f"{assignment.name}: {submission.student}")
    return PAGE.format(title=title, head="", body="".join(body))


def score_table(marks: dict[str, Mark], maxima: dict[str, float]) -> str:
    """The marks as text, with the feedback under each task that is not yet right."""
    width, lines = max(map(len, [*marks, "total so far"])) + 3, []
    for number, (name, (points, feedback)) in enumerate(marks.items(), 1):
        lines.append(
            f"{f'{number}. {name}':{width}} {_out_of(points, maxima[name]):>9}"
        )
        if points != maxima[name]:
            lines += [f"    {line}" for line in feedback.splitlines()]
    known = {name: m.points for name, m in marks.items() if m.points is not None}
    total = _out_of(sum(known.values()), sum(maxima[name] for name in known))
    return "\n".join([*lines, f"{'total so far':{width}} {total:>9}"])


def _out_of(points: float | None, most: float) -> str:
    return f"{number_cell(points) or '?'} / {most:g}"


def _with_code(feedback: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(feedback))


def _quote(comment: str) -> str:
    return comment and f"<blockquote>{_with_code(comment)}</blockquote>"
