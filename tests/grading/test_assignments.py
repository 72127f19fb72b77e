"""Every assignment: its form, its students' copy, and the fairness of its marking.

``answers/NAME.py`` lists, for each task, WRONG edits to the solution, the body of a
RIGHT answer written another way, and that of a call to the LIBRARY's own version.
PARTIAL edits come with the points that they keep. PASTED bodies copy a visible check.
"""

import re
import runpy
import textwrap
from functools import cache
from pathlib import Path

import nbformat
import pytest

import sslbook
from sslbook.grading.assignment import Assignment
from sslbook.grading.command import SECONDS
from sslbook.grading.notebooks import code_of, read_cells
from sslbook.grading.release import students_copy
from tests.book.locations import CHAPTERS, ROOT

MASTERS = {path.stem: path for path in sorted(ROOT.glob("exercises/source/*.ipynb"))}
SOLUTION = re.compile(r"    ### BEGIN SOLUTION\n(.*)    ### END SOLUTION", re.S)
HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS\n(.*?)### END HIDDEN TESTS", re.S)
pytestmark = pytest.mark.parametrize("name", MASTERS)


@cache
def assignment(name):
    return Assignment.from_master(MASTERS[name])


def answers(name):
    return runpy.run_path(Path(__file__).parent / "answers" / f"{name}.py")


def solution(name, task):
    return next(c.source for c in assignment(name).master if c.grade_id == task.name)


def points_for(name, task, source, test=None, **extra):
    """The mark of this answer, when the other tasks have their solutions."""
    variables = {"sslbook": sslbook} | extra
    exec(assignment(name).set_up[0].source, variables)
    for other in assignment(name).tasks:
        exec(solution(name, other), variables)
    exec(source, variables)
    code, call = (test or task.test).rsplit("\ncheck(", 1)
    exec(code, variables)
    return eval(f"check({call}", variables)


def with_body(name, task, body):
    body = textwrap.indent(textwrap.dedent(body), "    ")
    return SOLUTION.sub(lambda _: body, solution(name, task))


def is_coding(task):
    return "marked_later" not in task.test


def test_the_students_copy_is_in_step_with_the_master(name):
    copy = (ROOT / "exercises" / f"{name}.ipynb").read_bytes()
    assert copy == students_copy(MASTERS[name]), "Run `make assignments`."
    assert b"BEGIN" not in copy
    code = "\n".join(cell.source for cell in read_cells(copy))
    for task in assignment(name).tasks:
        for secret in [
            *SOLUTION.findall(solution(name, task)),
            *HIDDEN.findall(task.test),
        ]:
            assert secret.strip() not in code


def test_each_task_states_its_points_and_has_a_hint_and_hidden_tests(name):
    tasks, cells = assignment(name).tasks, nbformat.read(MASTERS[name], 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    stated = re.findall(r"^## Task (\d): .* \((\d) points?\)", prose, re.M)
    assert stated == [(str(n), f"{task.points:g}") for n, task in enumerate(tasks, 1)]
    assert 5 <= len(tasks) == prose.count("<summary>") <= 8
    assert f"{len(tasks)} tasks, worth {assignment(name).points:g} points" in prose
    assert "Binder forgets" in prose and all(HIDDEN.search(t.test) for t in tasks)
    assert f"stopped after {SECONDS} seconds" in prose
    graded = [
        c.metadata.nbgrader for c in cells if "points" in c.metadata.get("nbgrader", {})
    ]
    assert [(g.grade_id, g.points) for g in graded] == [
        (f"check_{t.name}", t.points) for t in tasks
    ]


def test_it_is_linked_from_its_chapter_and_mistaken_for_no_other(name):
    chapter = next(path for path in CHAPTERS if path.stem == name)
    assert f"(../exercises/{name}.ipynb)" in chapter.read_text("utf-8")
    cells = read_cells(MASTERS[name].read_bytes())
    assert [other for other in MASTERS if assignment(other).recognizes(cells)] == [name]


def test_the_solutions_get_full_marks_and_the_blanks_none(name):
    for task in assignment(name).tasks:
        visible = HIDDEN.sub("", task.test)
        assert points_for(name, task, solution(name, task)) == task.points, task.name
        expected = task.points if is_coding(task) else None
        assert points_for(name, task, solution(name, task), visible) == expected
        for blank in ("raise NotImplementedError()", "pass"):
            assert points_for(name, task, with_body(name, task, blank)) == 0, task.name


def test_the_unmarked_cells_run_with_the_solutions(name):
    variables = {}
    for cell in code_of(assignment(name).master):
        if not cell.source.startswith("# Check"):
            exec(cell.source, variables)
    assert all(callable(variables[task.name]) for task in assignment(name).tasks)


def test_run_all_gets_past_the_unmarked_cells_of_a_blank_copy(name):
    cells = [c for c in nbformat.read(MASTERS[name], 4).cells if c.cell_type == "code"]
    unmarked = [cell for cell in cells[1:] if "nbgrader" not in cell.metadata]
    assert all("raises-exception" in cell.metadata.tags for cell in unmarked)


def test_plausible_mistakes_lose_marks(name, capsys):
    for task in assignment(name).tasks:
        edits = answers(name)["WRONG"][task.name]
        assert len(edits) >= (3 if is_coding(task) else 1)
        for old, new in edits:
            assert old in solution(name, task), (task.name, old)
            wrong = solution(name, task).replace(old, new)
            assert points_for(name, task, wrong) < task.points, (task.name, new)
            assert not re.search("NameError|SyntaxError", capsys.readouterr().out), new


def test_each_part_can_be_lost_while_others_are_kept(name, capsys):
    for task in assignment(name).tasks:
        lost = set()
        for old, new, points in answers(name)["PARTIAL"].get(task.name, []):
            assert old in solution(name, task), (task.name, old)
            wrong = solution(name, task).replace(old, new)
            assert 0 < points_for(name, task, wrong) == points, (task.name, new)
            lost |= set(re.findall(r"✗ (.*?) \(0 of", capsys.readouterr().out))
        assert set(re.findall(r'with part\("(.*?)"', task.test)) <= lost, task.name


def test_what_can_be_pasted_from_a_visible_check_gets_none(name, capsys):
    tasks = {task.name: task for task in assignment(name).tasks}
    for task, body in answers(name)["PASTED"].items():
        assert points_for(name, tasks[task], with_body(name, tasks[task], body)) == 0
        assert not re.search("NameError|SyntaxError", capsys.readouterr().out), task


def test_another_right_answer_gets_full_marks(name):
    for task in assignment(name).tasks:
        right = with_body(name, task, answers(name)["RIGHT"][task.name])
        assert points_for(name, task, right) == task.points, task.name


def test_the_librarys_own_version_gets_none(name, capsys):
    tasks = {task.name: task for task in assignment(name).tasks}
    for task, body in answers(name)["LIBRARY"].items():
        assert points_for(name, tasks[task], with_body(name, tasks[task], body)) == 0
        assert "Write this part yourself" in capsys.readouterr().out, task


def test_outputs_remembered_from_the_visible_check_get_none(name):
    for task in filter(is_coding, assignment(name).tasks):
        visible, calls = HIDDEN.sub("", task.test), []
        counting = (
            f"{solution(name, task)}\nsolve, outputs = {task.name}, []\n"
            f"def {task.name}(*arguments, **options):\n"
            "    if len(outputs) < limit:\n"
            "        outputs.append(solve(*arguments, **options))\n"
            "        record.append(1)\n"
            "    return outputs[-1]\n"
        )
        points_for(name, task, counting, visible, limit=10**9, record=calls)
        assert points_for(name, task, counting, limit=len(calls), record=[]) == 0, (
            task.name
        )


def test_hints_hold_no_tex_which_jupyterlab_would_show_raw(name):
    prose = "\n".join(cell.source for cell in nbformat.read(MASTERS[name], 4).cells)
    hints = re.findall(r"<details>.*?</details>", prose, re.S)
    assert hints and [hint for hint in hints if "$" in hint] == []


def test_no_other_assignment_has_the_same_answer_key(name):
    def key(other):
        checks = "".join(task.test for task in assignment(other).tasks)
        return re.search(r'mark_choices\(\s*\w+,\s*"(\w+)"', checks)[1]

    assert [other for other in MASTERS if key(other) == key(name)] == [name]
