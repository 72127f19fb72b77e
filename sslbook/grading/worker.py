"""Runs cells as a notebook's kernel would. This is the process inside the sandbox.

One worker runs the student's notebook, and another the master, with its checks. Each
line of input is a message in JSON, and gets one line in reply.
"""

import gc
import json
import os
import signal
import sys
import time
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from inspect import signature
from pathlib import Path
from threading import Thread
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

import sslbook.grading
from sslbook.grading import checks
from sslbook.grading.bridge import MASTER, Bridge

Message = dict[str, Any]
ANSWERS = 0  # the number under which the student's worker lends its ``Answers``


class Line:
    """The pipes to the grader."""

    def __init__(self) -> None:
        # Keep them for ourselves, so that input() fails at once and noise is lost.
        self.input, self.output = (os.fdopen(os.dup(n), m) for n, m in enumerate("rw"))
        nothing = os.open(os.devnull, os.O_RDWR)
        for number in (0, 1, 2):
            os.dup2(nothing, number)
        self.in_use = False
        signal.signal(signal.SIGINT, self.interrupt)

    def interrupt(self, *_: object) -> None:
        if not self.in_use:
            raise KeyboardInterrupt

    def exchange(self, message: Message) -> Message:
        self.in_use = True
        print(json.dumps(message), file=self.output, flush=True)
        if not (reply := self.input.readline()):
            os._exit(0)
        self.in_use = False
        return json.loads(reply)

    def cross(self, message: str) -> str:
        """An exchange with the other worker, which the grader passes on."""
        return self.exchange({"bridge": message}).get("bridge") or os._exit(1)


class Shell(InteractiveShell):
    """Asks before each statement whether to run it, and keeps the errors."""

    may_run: Callable[[], bool]
    past_any_error = False
    errors: list[BaseException]

    async def run_code(self, code_obj: Any, result: Any = None, **how: Any) -> bool:
        """Whether to abandon the cell. Not for an error that may be our machine's."""
        result = result or ExecutionResult(None)
        if not self.may_run() or not await super().run_code(code_obj, result, **how):
            return False
        self.errors.append(error := result.error_in_exec)
        is_magic = "get_ipython" in code_obj.co_names
        is_ours = is_magic or isinstance(error, KeyboardInterrupt)
        return not (self.past_any_error or is_ours or checks.outside_cause(error))

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen, but ``%matplotlib inline`` must still work."""

    def showtraceback(self, *_: object, **__: object) -> None:
        """The reply carries the error."""


class Answers:
    """The student's variables, as the master's worker uses them."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self.variables = variables
        self.lent: list[str] = []
        self.replaced: dict[str, Any] = {}

    def get(self, name: str) -> Any:
        checks.seed_global_generators()
        if name not in self.variables:
            raise NameError(f"name {name!r} is not defined")
        return self.variables[name]

    def use(self, stand_ins: dict[str, Any]) -> None:
        """Put these in place of the student's own, and take back any from before."""
        for name in self.lent:
            self.variables.pop(name, None)
        self.variables |= self.replaced
        self.lent = list(stand_ins)
        self.replaced = {n: self.variables[n] for n in self.lent if n in self.variables}
        self.variables |= stand_ins


class Worker:
    """Its public methods are what the grader can ask for."""

    def __init__(self, holds_checks: bool) -> None:
        self.line = Line()
        self.bridge = Bridge(self.line.cross, holds_checks)
        self.shell = Shell.instance(
            config=Config(HistoryManager={"enabled": False}),
            user_module=ModuleType(MASTER if holds_checks else "__main__"),
        )
        self.shell.may_run = lambda: not self._report({"statement": True}).get("skip")
        self.variables = self.shell.user_ns
        self.tests: dict[str, tuple[Any, ...]] = {}
        self.reporting = self.used_stand_ins = False
        self.misfits: set[str] = set()
        sslbook.grading.check = self._reach_check  # type: ignore[assignment]
        if holds_checks:
            self.answers = self.bridge.remote(ANSWERS, "Answers", [])
        else:
            self.bridge.lent[ANSWERS] = Answers(self.variables)
            sys.path.append(os.getcwd())

    def receive(self, files: dict[str, str]) -> Message:
        for name, content in files.items():
            with suppress(OSError):  # the cell that needs it will say so
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(b64decode(content))
        return {}

    def run(self, source: str, past_errors: bool = False) -> Message:
        """Run a cell. A student's pauses at each statement and at each check."""
        self.shell.errors, self.shell.past_any_error = [], past_errors
        self.reporting = not self.bridge.holds_checks
        unparsed = self.shell.run_cell(source).error_before_exec
        self.reporting = False
        errors = [unparsed] if unparsed else self.shell.errors
        return {
            "errors": [
                f"{type(e).__name__}: {e}"[: checks.MAX_MESSAGE] for e in errors
            ],
            "doubts": [checks.outside_cause(error) for error in errors],
        }

    def lend(self, names: list[str]) -> Message:
        """Let the master's solutions to these tasks stand in for the student's."""

        self.answers.use({name: self._stand_in(name) for name in names})
        return {}

    def judge(self, name: str, test: str, stand_ins: list[str], seed: int) -> Message:
        """The master's check, on the answer in the student's worker."""
        self.run(test)  # again, since its answer key is in this student's letters
        solution = self.variables.get(name)
        try:
            self.lend(stand_ins)
            self.variables[name] = self.answers.get(name)
        except Exception as error:
            failure = checks.Failure(error, unseen=False)
            verdict = _verdict(0, f"✗ {failure.message}", [failure])
        else:
            verdict = self.try_out(name, seed)
        self.variables[name] = solution
        self.lend([])
        verdict["used_stand_ins"] = self.used_stand_ins
        verdict["doubts"] += [
            f"{name} needs its own {n}, which is wrong" for n in self.misfits
        ]
        self.forget()
        return verdict

    def forget(self) -> Message:
        """Withdraw all that was lent, so that no later check or notebook can use it."""
        self.bridge.lent.clear()
        self.used_stand_ins, self.misfits = False, set()
        return {}

    def try_out(self, name: str, seed: int = 0) -> Message:
        """This worker's own check, on its own answer."""
        try:
            test, points, marked_later, parts = self.tests[name]
            return _verdict(*checks.run_test(test, points, marked_later, parts, seed))
        except (KeyError, ValueError) as error:
            broken = checks.Failure(error, unseen=False)
            return _verdict(0, f"✗ Its check cell is broken: {error!r}", [broken])

    def _stand_in(self, name: str) -> Any:
        solution = self.variables[name]

        def call(*arguments: Any, **options: Any) -> Any:
            self.used_stand_ins = True
            try:
                signature(solution).bind(*arguments, **options)
            except TypeError:
                self.misfits.add(name)
                raise checks.Mistake(
                    f"Your `{name}` is wrong, and the right version that stands in for "
                    "it takes only the arguments that its task gave it."
                ) from None
            return solution(*arguments, **options)

        return call if callable(solution) else solution

    def _reach_check(
        self,
        test: checks.Test,
        points: float,
        marked_later: bool = False,
        parts: dict[str, float] | None = None,
    ) -> float | None:
        """What a cell gets for ``check``. The grader decides which check to run."""
        name = test.__name__.removeprefix("check_")
        self.tests[name] = test, points, marked_later, parts
        return self._report({"check": name}).get("points")

    def _report(self, event: Message) -> Message:
        """Tell the grader, and serve it until it says to go on."""
        if not self.reporting:
            return {}
        self.reporting = False
        reply = self._serve(event)
        self.reporting = True
        return reply

    def _serve(self, message: Message) -> Message:
        while True:
            request = self.line.exchange(message)
            if "bridge" in request:
                message = {"bridge": self.bridge.serve(request["bridge"])}
            elif "do" in request:
                message = getattr(self, request.pop("do"))(**request)
            else:
                return request


def _verdict(
    points: float | None, feedback: str, failures: list[checks.Failure]
) -> Message:
    errors = [failure.error for failure in failures]
    return {
        "points": points,
        "feedback": feedback,
        "failed": bool(failures),
        "lost_in_sight": sum(each.cost for each in failures if not each.unseen),
        "unfinished": any(
            isinstance(e, NameError | NotImplementedError) for e in errors
        ),
        "doubts": [checks.outside_cause(error) for error in errors],
    }


def _end_with(grader: int) -> None:
    """Or an endless loop would outlive a grader that is killed."""
    while os.getppid() == grader:
        time.sleep(1)
    os._exit(1)


def main() -> None:
    gc.freeze()
    gc.enable()
    Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    Worker(holds_checks=sys.argv[1] == MASTER)._serve({})
