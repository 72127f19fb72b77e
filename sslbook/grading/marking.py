"""Marking one notebook: the mark is what Restart and Run All shows.

The cells run from top to bottom, and each task's check where it stands. A task that
fails there is tried again at the end, with its answer cell rerun.
"""

import re
from collections.abc import Mapping
from contextlib import closing, suppress

from sslbook.grading.assignment import Assignment, answers_to
from sslbook.grading.feedback import Marked, Trials, conclude
from sslbook.grading.notebooks import Cell, code_of
from sslbook.grading.runner import Examiner, Runner, Verdict
from sslbook.grading.session import Settings, Stopped

MAX_CHECKS = 20  # of one task, in the course of a notebook
FENCE = re.compile(r"^```.*", re.M)


def mark(
    assignment: Assignment,
    cells: list[Cell],
    settings: Settings,
    examiner: Examiner | None = None,
    files: Mapping[str, bytes] | None = None,
) -> Marked:
    """With no examiner, the notebook's own checks mark it, and nothing stands in."""
    own = assignment.own_cells(cells)
    trials = [Trials(task, answers_to(task, own)) for task in assignment.tasks]
    runner = Runner(settings, examiner, files or {})
    if code_of(own) or any(each.answers for each in trials):
        _Marking(assignment, code_of(cells), trials, runner).run()
    return conclude(trials, cells, runner)


class _Marking:
    def __init__(
        self,
        assignment: Assignment,
        cells: list[Cell],
        trials: list[Trials],
        runner: Runner,
    ) -> None:
        self.assignment, self.cells, self.runner = assignment, cells, runner
        self.trials = {each.task.name: each for each in trials}
        self.tried: set[object] = set()
        self.has_lent = False

    def run(self) -> None:
        """After a crash it starts again, without what crashed or has been checked."""
        while self.runner.may_start():
            with suppress(Stopped), closing(self.runner):
                self.runner.start()
                for number, cell in enumerate(self.cells):
                    self._run_in_place(number, cell)
                self._give_second_chances()
                return

    def _run_in_place(self, number: int, cell: Cell) -> None:
        reached: list[str] = []

        def reach_check(name: str) -> float | None:
            if name not in self.trials:
                return None
            trials = self.trials[name]
            reached.append(name)
            if len(trials.verdicts) < MAX_CHECKS:
                wrong = [t for t in self._before(trials) if t.verdicts and t.is_short]
                self._attempt(trials, (number, len(reached)), wrong)
            return trials.best.points

        self.runner.run(cell.source, reach_check)
        for name, trials in self.trials.items():
            # A check cell may be broken, or deleted.
            if name not in reached and (
                cell.checks(name)
                or (
                    cell in trials.answers
                    and not any(c.checks(name) for c in self.cells)
                )
            ):
                reach_check(name)

    def _give_second_chances(self) -> None:
        short = [trials for trials in self.trials.values() if trials.is_short]
        if any(trials.answers and trials.best.unfinished for trials in short):
            self._run_what_came_too_early()
        for trials in short:
            for cell in trials.answers or [Cell("")]:
                code = (
                    cell.source if cell.kind == "code" else FENCE.sub("", cell.source)
                )
                self._attempt(trials, cell, self._before(trials), rerun=code)

    def _run_what_came_too_early(self) -> None:
        """A cell that lacked a name may stand above the one that defines it."""
        sources = [cell.source for cell in self.cells]
        for cell in self.assignment.set_up:
            if cell.source not in sources:
                self.runner.run(cell.source)
        waiting: list[str] = []
        while waiting != (waiting := [*filter(self.runner.lacked_a_name, sources)]):
            for source in waiting:
                self.runner.run(source, past_errors=True)

    def _attempt(
        self,
        trials: Trials,
        place: object,
        replaced: list[Trials],
        rerun: str | None = None,
    ) -> None:
        """Check with stand-ins, then without: an answer may allow for its own slip."""
        stand_ins = [each.task.name for each in replaced if self.runner.examiner]
        for lent in [stand_ins, []] if stand_ins else [[]]:
            if not trials.is_short:
                return
            if (attempt := (trials.task, place, bool(lent))) in self.tried:
                continue
            self.tried.add(attempt)
            # Feedback is truest from the check's own place, with right earlier answers.
            weight = 2 * (rerun is None) + (lent == stand_ins)
            verdict = self._judge(trials, lent, rerun, weight)
            if not verdict.used_stand_ins or any(t.was_stopped for t in replaced):
                return

    def _judge(
        self, trials: Trials, lent: list[str], rerun: str | None, weight: int
    ) -> Verdict:
        task, earlier = trials.task, trials.best
        try:
            verdict = self.runner.judge(task, lent, rerun)
        except Stopped as reason:
            trials.add(Verdict(0, f"✗ Your answer {reason}.", stopped=True), weight)
            raise
        trials.add(verdict, weight)
        as_student_saw_it = rerun is None and not verdict.used_stand_ins
        if self.runner.examiner and as_student_saw_it and verdict.lost_in_sight:
            trials.own_points = max(trials.own_points, self.runner.own_points(task))
        # It has met these inputs before, and may have asked a stand-in about them.
        points = verdict.points or 0
        if self.has_lent and trials.verdicts[1:] and points > (earlier.points or 0):
            trials.remembers |= (
                self.runner.judge(task, lent, seed=1).points or 0
            ) < points
        self.has_lent |= verdict.used_stand_ins
        return verdict

    def _before(self, trials: Trials) -> list[Trials]:
        ordered = list(self.trials.values())
        return ordered[: ordered.index(trials)]
