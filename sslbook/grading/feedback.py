"""From a task's verdicts to its mark, what the student is told, and any doubts."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sslbook.grading.assignment import Task
from sslbook.grading.notebooks import Cell
from sslbook.grading.runner import Runner, Verdict

NOT_ATTEMPTED = "✗ Not attempted."
NOT_REACHED = Verdict(0, "✗ Its check was not reached.", unfinished=True)
MAX_DOUBTS = 6


class Mark(NamedTuple):
    points: float | None  # None while only hidden tests or an instructor can say
    feedback: str


class Marked(NamedTuple):
    marks: dict[str, Mark]
    doubts: list[str]  # why the marks may be wrong, other than the answers themselves


@dataclass(eq=False)
class Trials:
    """A task, the student's cells for it, and every verdict on it so far."""

    task: Task
    answers: list[Cell]
    verdicts: list[Verdict] = field(default_factory=list)
    best: Verdict = NOT_REACHED
    own_points: float = 0  # the most that the notebook's own check gave
    remembers: bool = False  # whether it did worse on fresh inputs
    _rank: tuple[float, ...] = ()

    def add(self, verdict: Verdict, weight: int) -> None:
        """Among equal marks, keep the latest feedback of the greatest weight."""
        rank = (verdict.points or 0, not verdict.failed, not verdict.unfinished, weight)
        self.verdicts.append(verdict)
        if rank >= self._rank:
            self.best, self._rank = verdict, rank

    @property
    def was_stopped(self) -> bool:
        return any(verdict.stopped for verdict in self.verdicts)

    @property
    def is_short(self) -> bool:
        return self.best.points not in (None, self.task.points)


def conclude(trials: list[Trials], cells: list[Cell], runner: Runner) -> Marked:
    marks, doubts = {}, []
    for number, each in enumerate(trials):
        lines = _feedback(each, runner)
        if not runner.examiner:
            lines += _suspects(each, trials[:number])
        marks[each.task.name] = Mark(each.best.points, "\n".join(lines))
        doubts += _doubts(each, cells)
    if any(each.is_short and each.best.failed for each in trials):
        doubts += runner.doubts
    # The last of the runner's may be that it gave up.
    return Marked(marks, list(dict.fromkeys(doubts))[-MAX_DOUBTS:])


def _feedback(trials: Trials, runner: Runner) -> list[str]:
    """Errors of other cells are told only where they may be why a name is missing."""
    if not trials.is_short:
        return [trials.best.feedback]
    if trials.best.unfinished and not trials.answers:
        return [NOT_ATTEMPTED]
    lines = [trials.best.feedback]
    missing = re.search(r"NameError: name '(\w+)'", trials.best.feedback)
    for source, errors in runner.errors.items():
        is_answer = any(source == cell.source for cell in trials.answers)
        has_name = missing and re.search(rf"\b{missing[1]}\b", source)
        start = source.partition("\n")[0][:60]
        lines += [
            f"The cell that starts `{start}` {error}"
            for error in errors
            if (is_answer and re.match("raised (Syntax|Indentation|Tab)Error", error))
            or (missing and has_name and missing[0] not in error)
        ]
    return lines[:4]


def _suspects(trials: Trials, earlier: list[Trials]) -> list[str]:
    """A student's own check has no stand-ins, so an earlier slip may be to blame."""
    code = "\n".join(cell.source for cell in trials.answers)
    names = ", ".join(
        t.task.name for t in earlier if t.is_short and t.task.name in code
    )
    note = f"Fix {names} first, which this uses. Grading will use a right version."
    return [note] if names and trials.is_short else []


def _doubts(trials: Trials, cells: list[Cell]) -> list[str]:
    name, best = trials.task.name, trials.best
    guesses = {verdict.feedback for verdict in trials.verdicts if not verdict.failed}
    if len(guesses) > 1:
        return [f"it gives more than one answer to {name}, and the best was counted"]
    if trials.remembers:
        return [f"{name} fails on fresh inputs, so it may only remember answers"]
    if not (trials.is_short and best.failed):
        return []
    if any(cell.kind != "code" for cell in trials.answers):
        return [f"the answer to {name} is in a text cell"]
    if not any(cell.defines(name) for cell in cells) and best.unfinished:
        return [f"it has no function called {name}"]
    if trials.answers and "Not written yet" in best.feedback:
        return [f"{name} has been worked on, but still raises NotImplementedError"]
    saved = [_saved_points(cell, trials.task) for cell in cells if cell.checks(name)]
    in_sight = max(trials.task.points - best.lost_in_sight, 0)
    if max([trials.own_points, *saved]) > in_sight:
        return [f"{name} did better in the student's own check, on the same inputs"]
    return []


def _saved_points(check: Cell, task: Task) -> float:
    if check.printed.startswith(("✓ Passed", "Your answers")):
        return task.points
    shown = re.fullmatch(r"\d+\.\d+", check.printed.rpartition("\n")[2])
    return float(shown[0]) if shown else 0
