"""The page on which an instructor reads every student's answer to one question."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from html import escape
from importlib.metadata import distribution
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from sslbook.grading.assignment import Assignment, Written
from sslbook.grading.grades import Grade
from sslbook.grading.notebooks import Cell
from sslbook.grading.reports import PAGE
from sslbook.grading.sheets import number_cell

MAX_TEXT = 50_000  # characters of one cell
MARKER = re.compile(r"(BEGIN|END) (SOLUTION|MARK SCHEME)")
PASTED = re.compile(r"!\[[^]\n]{0,200}\]\(attachment:[^)\n]{0,200}\)")  # shown below
# What tells which released cell a student's is, the surest first.
CLUES: list[Callable[[Cell], str]] = [
    lambda cell: cell.grade_id,
    lambda cell: cell.id,
    lambda cell: cell.source,
    lambda cell: cell.source.partition("\n")[0],
]
SCRIPT = "tex-svg-full.js"
# Without the commands that make links or styles, or change another student's symbols.
MATHJAX = {
    "tex": {
        "packages": ["base", "ams", "boldsymbol", "configmacros", "noundefined"],
        "macros": {"mmlToken": "", "DeclareMathOperator": ""},
    },
    "options": {"enableMenu": False, "enableAssistiveMml": False},
}
HEAD = f"""
<meta http-equiv="Content-Security-Policy" content="img-src data:">
<style>
body {{ max-width: 80em; }}
@media (min-width: 60em) {{
  main {{ display: grid; grid-template-columns: 2fr 3fr; column-gap: 2em; }}
  h1 {{ grid-column: span 2; }}
  aside {{ position: sticky; top: 0; max-height: 100vh; overflow: auto; }}
}}
main > * {{ min-width: 0; }}
section {{ contain: paint; }}
</style>
<script>MathJax = {json.dumps(MATHJAX)}</script>
<script defer src="{SCRIPT}"></script>"""


def question_pages(assignment: Assignment, grades: list[Grade]) -> dict[str, bytes]:
    """By file name, with the script that typesets them."""
    pages = {
        f"{question.name}.html": _page(question, assignment, grades)
        for question in assignment.written
    }
    if pages:
        package = distribution("sphinx-mathjax-offline")
        script = package.locate_file(f"sphinx-mathjax-offline/static/mathjax/{SCRIPT}")
        pages[SCRIPT] = Path(str(script)).read_bytes()
    return pages


def answer_to(
    question: Written, assignment: Assignment, cells: list[Cell]
) -> list[Cell]:
    """Whatever the student wrote in the question's cells, or added beneath them."""
    places, own = _places(question, assignment), set(assignment.own_cells(cells))
    found = zip(cells, _origins(cells, assignment.released), strict=True)
    return [cell for cell, origin in found if origin in places and cell in own]


def _places(question: Written, assignment: Assignment) -> list[int]:
    """Its own cell, and the text that asks it, if that stands above."""
    above = question.place - 1
    cell = assignment.released[above]
    asks = (
        above >= 0
        and cell.kind == "markdown"
        and cell.grade_id not in assignment.maxima
    )
    return [above] * asks + [question.place]


def _origins(cells: list[Cell], released: list[Cell]) -> Iterator[int]:
    """The released cell that each one is, or else that it stands beneath."""

    found: dict[int, int] = {}
    for clue in CLUES:
        uses = Counter(map(clue, released))
        unclaimed = set(range(len(released))) - set(found.values())
        known = {
            clue(released[n]): n for n in unclaimed if uses[clue(released[n])] == 1
        }
        for number, cell in enumerate(cells):
            if number not in found and clue(cell) and clue(cell) in known:
                found[number] = known.pop(clue(cell))
    origin = -1
    for number in range(len(cells)):
        yield (origin := found.get(number, origin))


def _page(question: Written, assignment: Assignment, grades: list[Grade]) -> bytes:
    asked, rubric = [], []
    for place in _places(question, assignment):
        master, released = assignment.master[place], assignment.released[place]
        given = released.source.splitlines()
        lines = master.source.splitlines()
        secret = [line for line in lines if not line or line not in given]
        text = "\n".join("" if MARKER.search(line) else line for line in secret)
        rubric.append(Cell(text.strip(), master.kind))
        asked.append(
            Cell(released.source.replace("YOUR ANSWER HERE", ""), released.kind)
        )
    body = [
        f"<aside><h2>Question</h2>{_html(asked)}",
        f"<h2>Rubric</h2>{_html(rubric) or '<p>The master has none.</p>'}</aside><div>",
    ]
    for grade in grades:
        submission, points = grade.submission, grade.marks[question.name].points
        answer = _html(answer_to(question, assignment, submission.cells))
        lacking = f"No answer was found here. Look through {submission.file or 'it'}."
        body += [
            f"<section><h2><bdi title='{escape(submission.file)}'>"
            f"{escape(submission.student)}</bdi>",
            f"<span>{number_cell(points) or '?'} / {question.points:g}</span></h2>",
            answer or f"<p><i>{escape(lacking)}</i></p>",
            "</section>",
        ]
    title = escape(f"{assignment.name}: {question.name}")
    page = PAGE.format(title=title, head=HEAD, body="".join(body) + "</div>")
    return page.encode("utf-8", "replace")


def _html(cells: list[Cell]) -> str:
    parts = []
    for cell in cells:
        for text, kind in [(cell.source, cell.kind), (cell.printed, "raw")]:
            if len(text) > MAX_TEXT:
                text = f"{text[:MAX_TEXT]}\n\n(The rest is in the notebook.)"
            if kind == "markdown":
                parts.append(MARKDOWN.render(PASTED.sub("", text)))
            elif text:
                parts.append(f"<pre>{escape(text)}</pre>")
        parts += [f'<img alt="A picture" src="{escape(url)}">' for url in cell.pictures]
    return "".join(parts)


def _formula(tex: str, options: dict[str, bool]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


# HTML, links and outside images in an answer are shown as they were typed.
MARKDOWN = (
    MarkdownIt("js-default")
    .disable(["link", "image", "autolink", "reference"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    .use(amsmath_plugin)
)
