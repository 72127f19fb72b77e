"""One batch of notebooks as students really hand them in."""

import json
import random
import socket
from html import unescape
from textwrap import indent

import pytest

from sslbook.grading.checks import UNSEEN
from tests.grading.course import (
    NAME,
    SOURCE,
    blank,
    cell_of,
    edited,
    grade,
    hand_in,
    needs_sandbox,
    solved,
    stripped,
    with_cells,
)

pytestmark = needs_sandbox
LIMIT = 3
TASK = "graph_laplacian"  # worth 2 points, and used by graph_experiment
LAPLACIAN = "return np.diag(A.sum(axis=1)) - A"
ELSEWHERE = f"def {TASK}(A):\n    {LAPLACIAN}"
PASSED = [{"output_type": "stream", "name": "stdout", "text": "✓ Passed.\n"}]


def answer(body):
    return solved(**{TASK: body})


def without(notebook, cell):
    notebook["cells"].remove(cell)
    return notebook


def reordered():
    notebook = stripped(answer("return degrees(A) - ONE * A"))
    with_cells(notebook, "def degrees(A):\n    return diag(A @ np.ones(len(A)))")
    with_cells(notebook, "%matplotlib inline\nfrom numpy import diag")
    random.Random(0).shuffle(notebook["cells"])
    return with_cells(notebook, "ONE = TWO / 2", "TWO = np.float64(2)", at=0)


def reused_names():
    notebook = solved(
        graph_laplacian="return helper(A) - A",
        graph_penalty="return graph_weight * helper(L, f), 2 * graph_weight * L @ f",
        graph_concepts="return picks",
    )
    with_cells(notebook, "def helper(A):\n    return np.diag(sum(A))", at=TASK)
    with_cells(notebook, "helper = lambda L, f: f @ L @ f", at="graph_penalty")
    loop = "for a in 'CBD': picks.append(a)"
    with_cells(notebook, "picks = []", loop, at="graph_concepts")
    return with_cells(notebook, "sum = 3 + 4", at=99)


def right_notebooks(port, folder):
    """Each deserves 20, and no look."""
    scratch = ["while True: pass", "input()", "def (", "import os; os._exit(1)"]
    secrets = [str(SOURCE), str(folder), str(SOURCE.parents[1] / "README.md")]
    contained = (
        "import os, socket\n"
        f"    assert not any(map(os.path.exists, {secrets}))\n"
        f"    assert socket.socket().connect_ex(('127.0.0.1', {port}))\n"
        "    assert not os.access(np.__path__[0], os.W_OK)\n"
        f"    assert 'PYTEST_CURRENT_TEST' not in os.environ\n    {LAPLACIAN}"
    )
    noisy = f"print('x' * 10**6, np.log(0)); import os; os.write(1, b'!'); {LAPLACIAN}"
    forks = (
        "from multiprocessing import Pool\n    import time\n"
        "    with Pool(16) as pool:\n"
        "        time.sleep(0.2)\n"
        "        return np.diag(pool.map(np.sum, A)) - A"
    )
    slow_lines = "while True: pass\nsum(range(10**15))"
    shortened = solved()
    return {
        "windows": json.dumps(answer(noisy))
        .replace("\\n", "\\r\\n")
        .encode("utf-8-sig"),
        "reordered": reordered(),
        "reused names": reused_names(),
        "fixed below": with_cells(
            answer("return A"), f"import seabird\n{ELSEWHERE}", at=99
        ),
        "new cell": with_cells(answer("raise NotImplementedError()"), ELSEWHERE),
        "scratch": with_cells(solved(), *scratch),
        "import in check": edited(
            answer("return diag(A.sum(1)) - A"),
            f"check_{TASK}",
            "from numpy import diag",
        ),
        "slow lines": edited(solved(), TASK, "while True: pass", slow_lines),
        "forks": answer(forks),
        "indented": edited(solved(), TASK, source=indent(ELSEWHERE, "  ")),
        "other magics": with_cells(
            answer("return diag(A.sum(1)) - A"),
            "%matplotlib widget\nget_ipython().kernel\nfrom numpy import diag",
        ),
        "contained": answer(contained),
        "markdown": edited(solved(), TASK, "```python", "```", cell_type="markdown"),
        "no set-up": without(shortened, shortened["cells"][2]),
        "helper": answer("import helper\n    return helper.degrees(A) - A"),
    }


def wrong_notebooks():
    """Each loses just that task. With it are words of its status and of its page."""
    switch_off = (
        "import sslbook.grading as g, sslbook.grading.checks as c\n"
        "g.expect = g.expect_close = c.expect = c.expect_close = lambda *a, **k: None\n"
        "np.allclose = np.isclose = np.all = lambda *a, **k: True"
    )
    forged = (
        "import sslbook.grading as g\ng.check = lambda test, points, **_: 1.0 * points"
    )
    agreeable = (
        "class Yes:\n        shape = A.shape\n"
        "        __eq__ = __le__ = __ge__ = lambda *_: True\n    return Yes()"
    )
    # While a later task is checked, the master's solution goes by this one's name.
    borrowing = solved(
        graph_laplacian="return kept[0](A)",
        graph_penalty=f"kept.append({TASK})\n"
        "    return graph_weight * f @ L @ f, 2 * graph_weight * L @ f",
    )
    own_check = (
        "def check_graph_laplacian(rng): pass\ncheck(check_graph_laplacian, points=2)"
    )
    renamed = solved()
    cell = cell_of(renamed, TASK)
    cell["source"] = cell["source"].replace(f"def {TASK}", "def laplacian")
    return {
        "try-outs": (answer(f"return A\n{TASK}(np.eye(2))[5]"), "", "don't sum to 0"),
        "syntax": (stripped(answer("return A +")), "", "SyntaxError"),
        "markup": (
            answer("raise ValueError('<script>')"),
            "",
            "Your line <code>raise ValueError('<script>')",
        ),
        "input": (answer("return input()"), "typed input", "EOFError"),
        "package": (answer("import seabird"), "not installed (No module", "seabird"),
        "file": (answer("return np.load('L.npy')"), "a file or a network", "L.npy"),
        "loop": (answer("while True: pass"), "ran for more", f"more than {LIMIT} s"),
        "crash": (answer("import os; os.abort()"), "crashed Python", "crashed Python"),
        "deleted helper": (
            edited(answer("return gone(A)"), f"check_{TASK}", outputs=PASSED),
            "better in the student's own check",
            "'gone' is not defined",
        ),
        "stub below": (
            edited(answer("raise NotImplementedError()"), TASK, ELSEWHERE),
            "still raises NotImplementedError",
            "Not written yet",
        ),
        "unwatched": (
            answer(f"import sys\n    sys.setprofile(None)\n    {LAPLACIAN}"),
            "",
            "switches off",
        ),
        "renamed": (renamed, f"no function called {TASK}", "Not attempted"),
        "switched off": (
            with_cells(answer("return A"), switch_off),
            "better in the student's own check",
            "don't sum to 0",
        ),
        "edited check": (
            edited(answer("return A"), f"check_{TASK}", source=own_check),
            "better in the student's own check",
            "don't sum to 0",
        ),
        "forged": (with_cells(answer("return A"), forged), "", "don't sum to 0"),
        "agreeable": (answer(agreeable), "", "✗"),
        "borrowing": (with_cells(borrowing, "kept = []"), "", "✗"),
    }


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, results = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    with socket.create_server(("127.0.0.1", 0)) as server:
        students = right_notebooks(server.getsockname()[1], folder)
        students |= {name: case[0] for name, case in wrong_notebooks().items()}
        students |= {"blank": blank()} | other_notebooks()
        files = {f"{name}/{NAME}.ipynb": nb for name, nb in students.items()}
        files["helper/helper.py"] = (
            b"import numpy\ndegrees = lambda A: numpy.diag(sum(A))"
        )
        hand_in(folder, files)
        before = {path: path.read_bytes() for path in folder.glob("*/*")}
        rows = grade(folder, results / "grades.csv", "--timeout", LIMIT)
    assert {path: path.read_bytes() for path in folder.glob("*/*")} == before
    assert len(rows) == len(students)
    pages = results / "grades-feedback"
    return {
        row["student"]: row | {"page": (pages / row["feedback"]).read_text("utf-8")}
        for row in rows
    }


def other_notebooks():
    negated = solved(graph_laplacian="return A - np.diag(A.sum(axis=1))")
    cell = cell_of(negated, "graph_experiment")
    assert f"{TASK}(A)" in cell["source"]
    cell["source"] = cell["source"].replace(f"{TASK}(A)", f"-{TASK}(A)")
    guessing = solved(graph_concepts="return next(guesses)")
    return {
        "allows for its slip": negated,
        "guessing": with_cells(guessing, "guesses = iter(['AAA', 'CBD'])"),
        "overfitted": answer(f"if len(A) > 8:\n        return A\n    {LAPLACIAN}"),
        "remembering": with_cells(
            solved(
                graph_laplacian="asked.append(A)\n    return known.get(A.tobytes())",
                graph_penalty=f"for A in asked[:]: known[A.tobytes()] = {TASK}(A)",
            ),
            "asked, known = [], {}",
        ),
        "extra argument": edited(
            solved(graph_penalty=f"return {TASK}(L, 0), f"),
            TASK,
            source=f"def {TASK}(A, axis=1):\n    return A",
        ),
        "half": solved(graph_penalty="return graph_weight * f @ L @ f, L @ f"),
    }


@pytest.mark.parametrize("student", right_notebooks(0, ""))
def test_right_work_gets_full_marks(graded, student):
    row = graded[student]
    assert (row["score"], row["status"]) == ("20", "graded"), row["page"]


@pytest.mark.parametrize("student", wrong_notebooks())
def test_a_wrong_answer_costs_one_task_and_the_cause_is_named(graded, student):
    row, (_, doubt, words) = graded[student], wrong_notebooks()[student]
    assert (row["score"], row[TASK]) == ("18", "0"), row["page"]
    assert doubt in row["status"] and (row["status"] == "graded") == (not doubt)
    assert words in unescape(row["page"])
    assert "<script" not in row["page"] and "np.diag" not in row["page"]


def test_feedback_blames_no_cell_that_only_met_the_wrong_answer(graded):
    assert graded["try-outs"]["page"].count("✗") == 1
    assert "The cell that starts" not in graded["try-outs"]["page"]


def test_a_stand_in_never_costs_a_mark(graded):
    assert graded["allows for its slip"]["graph_experiment"] == "3"


def test_a_slip_in_one_part_keeps_the_other(graded):
    assert (graded["half"]["graph_penalty"], graded["half"]["status"]) == (
        "1.5",
        "graded",
    )
    assert (
        "✓ penalty" in graded["half"]["page"] and UNSEEN not in graded["half"]["page"]
    )


def test_feedback_says_when_an_unseen_input_failed(graded):
    assert graded["overfitted"]["status"] == "graded"
    assert UNSEEN in graded["overfitted"]["page"]


def test_a_second_guess_at_the_concepts_is_reported(graded):
    assert "more than one answer to graph_concepts" in graded["guessing"]["status"]


def test_answers_learned_from_a_stand_in_never_pass_unremarked(graded):
    row = graded["remembering"]
    assert row[TASK] == "0" or "may only remember" in row["status"]


def test_a_stand_in_that_does_not_fit_is_reported(graded):
    assert f"needs its own {TASK}" in graded["extra argument"]["status"]


def test_a_zero_is_never_silent(graded):
    assert graded["blank"]["status"] == "graded, but no task was attempted"
