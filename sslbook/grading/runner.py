"""Running a student's cells and the master's checks, each in a worker of its own."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from sslbook.grading.assignment import Assignment, Task
from sslbook.grading.bridge import MASTER
from sslbook.grading.checks import MAX_MESSAGE
from sslbook.grading.notebooks import code_of
from sslbook.grading.session import (
    CRASHED,
    STARTING_SECONDS,
    Message,
    Session,
    Settings,
    Stopped,
)

MAX_STARTS = 25
NOTEBOOK_ALLOWANCES = 30  # a whole notebook may take as long as this many slow cells


class Verdict(NamedTuple):
    points: float | None = 0
    feedback: str = ""
    failed: bool = True  # as opposed to passing, or choosing among options
    lost_in_sight: float = 0  # the cost of failures on the visible check's inputs
    stopped: bool = False
    unfinished: bool = False  # it failed for want of a definition
    used_stand_ins: bool = False


class Examiner:
    """The worker that has run the master. It serves one notebook after another."""

    def __init__(self, assignment: Assignment, settings: Settings) -> None:
        self.assignment, self.settings = assignment, settings
        self._session: Session | None = None

    def ready(self) -> Session:
        """Started afresh if the last notebook left it stopped or mid-call."""
        if self._session:
            with suppress(Stopped):
                self._session.allow(STARTING_SECONDS)
                self._session.ask({"do": "forget"})
                return self._session
        self._session = Session(self.settings, MASTER)
        self._session.wait_until_started()
        for cell in code_of(self.assignment.master):
            self._session.allow(self.settings.seconds, interrupt=True)
            try:
                self._session.ask({"do": "run", "source": cell.source})
            except Stopped as reason:
                raise OSError(f"The master's own code {reason}.") from None
        return self._session

    def close(self) -> None:
        if self._session:
            self._session.close()


class Runner:
    """One notebook's worker, and what went wrong in it, kept across restarts."""

    def __init__(
        self, settings: Settings, examiner: Examiner | None, files: Mapping[str, bytes]
    ) -> None:
        self.settings, self.examiner, self.files = settings, examiner, files
        self.errors: dict[str, list[str]] = {}  # by the source of the cell
        self.doubts: list[str] = []
        self._hopeless: dict[tuple[str, int], str] = {}  # statements, and what they did
        self._sessions: list[Session] = []
        self._master: Session | None = None

    def may_start(self) -> bool:
        if len(self._sessions) < MAX_STARTS and self._has_time():
            return True
        self.doubts.append("it was given up, after too many slow or crashing cells")
        return False

    def start(self) -> None:
        self._sessions.append(Session(self.settings))
        self._master = self.examiner.ready() if self.examiner else None
        self._student.wait_until_started()
        files = {name: b64encode(data).decode() for name, data in self.files.items()}
        self._student.ask({"do": "receive", "files": files})

    def close(self) -> None:
        if self._sessions:
            self._student.close()

    def run(
        self,
        source: str,
        reach_check: Callable[[str], float | None] = lambda _: None,
        past_errors: bool = False,
    ) -> None:
        """Run a cell by statements, so that a slow or fatal one costs no other."""
        if (source, 0) in self._hopeless:
            return
        statement, numbers = (source, 0), count(1)
        request = {"do": "run", "source": source, "past_errors": past_errors}
        self._allow(self.settings.seconds, interrupt=True)
        while "errors" not in (event := self._step(request, statement)):
            if "check" in event:
                request = {"points": reach_check(str(event["check"]))}
            else:
                statement = source, next(numbers)
                request = {"skip": statement in self._hopeless}
        stops = [what for (cell, _), what in self._hopeless.items() if cell == source]
        raised = [e for e in _texts(event, "errors") if "KeyboardInterrupt" not in e]
        self.errors[source] = stops + [f"raised {error}" for error in raised]
        self.doubts += _texts(event, "doubts")

    def lacked_a_name(self, source: str) -> bool:
        return any("raised NameError" in e for e in self.errors.get(source, []))

    def judge(
        self, task: Task, stand_ins: list[str], rerun: str | None = None, seed: int = 0
    ) -> Verdict:
        """The check's verdict, after the code ``rerun`` if there is any."""
        if rerun:
            if stand_ins:
                self._check(task, {"do": "lend", "names": stand_ins})
            self.run(rerun, past_errors=True)
        request: Message = {"do": "try_out", "name": task.name, "seed": seed}
        if self._master:
            request |= {"do": "judge", "test": task.test, "stand_ins": stand_ins}
        reply = self._check(task, request)
        self.doubts += _texts(reply, "doubts")
        return Verdict(**{key: reply[key] for key in Verdict._fields if key in reply})

    def own_points(self, task: Task) -> float:
        """What the notebook's own check gives."""
        self._allow(self.settings.seconds)
        request = {"do": "try_out", "name": task.name}
        points = self._converse(self._student, request).get("points")
        return points if isinstance(points, float) else 0

    @property
    def _student(self) -> Session:
        return self._sessions[-1]

    def _step(self, request: Message, statement: tuple[str, int]) -> Message:
        try:
            event = self._converse(self._student, request)
        except Stopped as reason:
            self._give_up(statement, str(reason))
            raise
        if self._student.interrupted:
            self._give_up(statement, self._student.interrupted)
            # Enough for the definitions that may follow, but not for more slow lines.
            self._allow(self.settings.seconds / 10, interrupt=True)
        return event

    def _give_up(self, statement: tuple[str, int], reason: str) -> None:
        self._hopeless[statement] = reason
        self.errors[statement[0]] = [reason]
        self.doubts.append(f"a cell {reason}")

    def _check(self, task: Task, request: Message) -> Message:
        self._allow(self.settings.seconds)
        try:
            reply = self._converse(self._master or self._student, request)
        except Stopped as reason:
            self.doubts.append(f"{task.name} {reason}")
            raise
        self._allow(self.settings.seconds, interrupt=True)  # for the rest of the cell
        return reply

    def _converse(self, speaker: Session, request: Message) -> Message:
        """The reply, after passing on the calls that the two workers make."""
        listener = self._student if speaker is self._master else self._master
        reply = speaker.ask(request)
        while "bridge" in reply:
            # Nothing else is passed on, so a notebook cannot give the master orders.
            answer = listener.ask({"bridge": reply["bridge"]}) if listener else {}
            if "bridge" not in answer:
                raise Stopped(CRASHED)
            reply = speaker.ask({"bridge": answer["bridge"]})
        return reply

    def _allow(self, seconds: float, interrupt: bool = False) -> None:
        if not self._has_time():
            raise Stopped("was not reached in the time that a notebook may take")
        self._student.allow(seconds, interrupt)
        if self._master:
            self._master.allow(2 * self.settings.seconds)  # it also runs the stand-ins

    def _has_time(self) -> bool:
        spent = sum(session.spent for session in self._sessions)
        return spent < NOTEBOOK_ALLOWANCES * self.settings.seconds


def _texts(message: Message, key: str) -> list[str]:
    """A few short texts, whatever a notebook has made its worker send."""
    listed = message.get(key)
    found = listed if isinstance(listed, list) else []
    return [str(text)[:MAX_MESSAGE] for text in found if text][:5]
