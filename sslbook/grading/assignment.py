"""An assignment's tasks, and the cells with which a student answered them."""

import json
import re
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self

from sslbook.grading.choices import questions_in, with_key_of_copy
from sslbook.grading.notebooks import CHECK_CALL, Cell, Ungradable, code_of, read_cells
from sslbook.grading.release import students_copy

# How an answer cell ends when nothing has been written in it.
BLANK = re.compile(r'(:|""")\s*(# YOUR CODE HERE\s*)?raise NotImplementedError\(\)\Z')
RESERVED = {"student", "score", "max_score", "status", "id", "file", "feedback"}
RESERVED |= {"comment", "version"}


class Task(NamedTuple):
    """The student writes the function ``name``, and the code ``test`` marks it."""

    name: str
    points: float
    test: str


class Written(NamedTuple):
    """A question that the instructor marks. ``place`` is the number of its cell."""

    name: str
    points: float
    place: int


@dataclass(frozen=True)
class Assignment:
    name: str
    tasks: list[Task]
    written: list[Written] = field(default_factory=list)
    master: list[Cell] = field(default_factory=list)
    released: list[Cell] = field(default_factory=list)  # the same cells, as handed out

    @classmethod
    def from_master(cls, path: Path) -> Self:
        content = path.read_bytes()
        try:
            master = read_cells(content)
        except Ungradable as reason:
            raise ValueError(f"{path} is {reason}.") from None
        released, tasks = read_cells(students_copy(path)), _tasks(master)
        written, unknown = [], []
        for place, cell in enumerate(json.loads(content)["cells"]):
            about = cell["metadata"].get("nbgrader", {})
            if about.get("points") and (about["solution"] or about.get("task")):
                written.append(Written(about["grade_id"], about["points"], place))
            elif about.get("points") and not CHECK_CALL.search(master[place].source):
                unknown.append(about["grade_id"])
        ids = {cell.grade_id for cell in master}
        unknown += [task.name for task in tasks if task.name not in ids]
        if unknown or not tasks:
            raise ValueError(
                f"In {path}, each task needs an answer cell whose nbgrader id is "
                "NAME, and a cell that ends in check(check_NAME, points=N)."
                + f" See {', '.join(unknown)}."
                * bool(unknown)
            )
        if taken := RESERVED & {name for name, *_ in [*tasks, *written]}:
            raise ValueError(
                f"In {path}, rename {min(taken)}: the grades have such a column."
            )
        return cls(path.stem, tasks, written, master, released)

    @classmethod
    def from_copy(cls, name: str, cells: list[Cell]) -> Self:
        """The tasks of a student's copy, with only their visible checks."""
        if not (tasks := _tasks(cells)):
            raise Ungradable("not an assignment: it has no check cells")
        return cls(name, tasks)

    @property
    def maxima(self) -> dict[str, float]:
        """The points of each task, and then of each written question."""
        return {name: points for name, points, _ in [*self.tasks, *self.written]}

    @property
    def points(self) -> float:
        return sum(self.maxima.values())

    @property
    def set_up(self) -> list[Cell]:
        """The code that comes before the first answer."""
        code = code_of(self.released)
        return list(takewhile(lambda cell: cell.grade_id not in self.maxima, code))

    def lettered_as(self, copy: list[Cell]) -> tuple[Self, list[int]]:
        """With its answer key in a copy's letters, and the questions left in doubt."""
        ours, theirs = (
            questions_in("\n".join(c.source for c in cells if c.kind == "markdown"))
            for cells in (self.master, copy)
        )
        tasks, doubtful = [], []
        for task in self.tasks:
            test, numbers = with_key_of_copy(task.test, ours, theirs)
            tasks.append(task._replace(test=test))
            doubtful += numbers
        return replace(self, tasks=tasks), doubtful

    def recognizes(self, cells: list[Cell]) -> bool:
        return any(
            cell.has_function(task.name) or cell.checks(task.name)
            for cell in cells
            for task in self.tasks
        )

    def own_cells(self, cells: list[Cell]) -> list[Cell]:
        """Those that the student added, changed, or turned into another kind."""
        given = {(cell.kind, cell.source) for cell in self.released}
        return [c for c in cells if c.source and (c.kind, c.source) not in given]


def answers_to(task: Task, cells: list[Cell]) -> list[Cell]:
    """The task's answer cell, and the last cell that defines it, if that is another.

    The answer cell is the last one that defines it between the cell that was given
    for it and its check, or else anywhere.
    """
    in_place, inside = set(), False
    for cell in cells:
        inside |= cell.grade_id == task.name or f"# Answer: {task.name}" in cell.source
        if inside:
            in_place.add(cell)
        inside &= not cell.checks(task.name)
    found = [cell for cell in reversed(cells) if cell.defines(task.name)]
    found = [cell for cell in found if not _is_blank(cell)]
    found = code_of(found) or found
    return [*dict.fromkeys([c for c in found if c in in_place][:1] + found[:1])]


def _is_blank(cell: Cell) -> bool:
    return bool(BLANK.search(cell.source)) and cell.source.count("def ") == 1


def _tasks(cells: list[Cell]) -> list[Task]:
    tasks = {
        call[1]: Task(call[1], float(call[2]), cell.source)
        for cell in code_of(cells)
        for call in CHECK_CALL.finditer(cell.source)
    }
    return list(tasks.values())
