"""The grader never gives less than a real kernel's Run All earns on the same checks."""

import random
import re
from contextlib import closing

import nbformat
import pytest
from nbclient import NotebookClient

from sslbook.grading.assignment import Assignment
from sslbook.grading.marking import mark
from sslbook.grading.notebooks import read_cells
from sslbook.grading.runner import Examiner
from sslbook.grading.session import Settings
from tests.grading.course import SOURCE
from tests.grading.test_assignments import answers

ASSIGNMENT = Assignment.from_master(SOURCE / "04-graph-regularization.ipynb")
SCRATCH = [
    "X = y = A = f = n = None",
    "for k in range(3):\n    L = k",
    "%matplotlib inline\n%precision 3",
    "%%capture\nprint(1)",
    "%time total = 3 + 4",
    "!echo hello",
    "import asyncio\nawait asyncio.sleep(0)",
    "def (",
    "1 / 0\nnp = helper = None",
    "undefined\nhelper = None",
    "import warnings\nwarnings.simplefilter('error', DeprecationWarning)",
    "check = expect = own_work = 'mine'",
]


# Each habit takes a task's name, answer and check, and returns the student's cells.
def plain(name, answer, test):
    return [answer, test]


def through_a_helper(name, answer, test):
    helper = answer.replace(f"def {name}", "def helper")
    return [helper, f"def {name}(*arguments):\n    return helper(*arguments)", test]


def built_in_a_loop(name, answer, test):
    steps = answer.replace(f"def {name}", "def step")
    loop = "for each in [step]:\n    steps.append(each)"
    return [steps, "steps = []", loop, f"{name} = lambda *a: steps[0](*a)", test]


def after_a_draft(name, answer, test):
    return [f"def {name}(*arguments):\n    return 0", test, answer, test, test]


def before_a_draft(name, answer, test):
    return [answer, test, f"def {name}(*arguments):\n    return 0"]


def with_try_outs(name, answer, test):
    return [f"{answer}\n\nprint({name}(None, 1, 2, 3, 4, 5))", test]


def timed(name, answer, test):
    return [f"%%time\n{answer}", test]


def in_one_cell(name, answer, test):
    code, call = test.rsplit("\ncheck(", 1)
    return [f"{answer}\n{code}\npoints = check({call}\ndel {name}\npoints"]


def importing_in_the_check(name, answer, test):
    return [answer.replace("np.", f"np_{name}."), f"import numpy as np_{name}\n{test}"]


HABITS = [
    plain,
    through_a_helper,
    built_in_a_loop,
    after_a_draft,
    before_a_draft,
    with_try_outs,
    timed,
    in_one_cell,
    importing_in_the_check,
]


def students_notebook(rng):
    sources = [cell.source for cell in ASSIGNMENT.set_up]
    for name, _, test in ASSIGNMENT.tasks:
        answer = next(c.source for c in ASSIGNMENT.master if c.grade_id == name)
        if rng.random() < 0.25:
            answer = answer.replace(
                *rng.choice(answers(ASSIGNMENT.name)["WRONG"][name])
            )
        sources += rng.choices(SCRATCH, k=rng.randrange(3))
        sources += rng.choice(HABITS)(name, answer, test)
    sources.append("sum = max = 7")
    return nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])


def run_all(notebook):
    """The best that each task's check shows."""
    NotebookClient(notebook, allow_errors=True, kernel_name="python3").execute()
    shown = dict.fromkeys(ASSIGNMENT.maxima, 0.0)
    for cell in notebook.cells:
        results = [out for out in cell.outputs if out.output_type == "execute_result"]
        if results and (task := re.search(r"def check_(\w+)", cell.source)):
            shown[task[1]] = max(shown[task[1]], float(results[0].data["text/plain"]))
    return shown


@pytest.fixture(scope="module")
def examiner():
    with closing(Examiner(ASSIGNMENT, Settings(20))) as examiner:
        yield examiner


@pytest.mark.parametrize("seed", range(8))
def test_the_mark_is_at_least_what_run_all_shows(seed, examiner):
    notebook = students_notebook(random.Random(seed))
    cells = read_cells(nbformat.writes(notebook).encode())
    marks, _ = mark(ASSIGNMENT, cells, examiner.settings, examiner)
    shown = run_all(notebook)
    assert sum(shown.values()) > 0
    assert {
        name: marks[name] for name in shown if marks[name].points < shown[name]
    } == {}
