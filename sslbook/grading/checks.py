"""The tools of a check cell. They turn any fault into feedback and a mark."""

import io
import linecache
import math
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from functools import singledispatch
from sys import getprofile, setprofile
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from sslbook.core.arrays import dense

MAX_MESSAGE = 300
UNSEEN = "On an input that you have not seen: "
Test = Callable[[np.random.Generator], "Credit | None"]


class Mistake(Exception):
    """Something is wrong with an answer. The message is for the student."""


class Credit(NamedTuple):
    """What a check returns to give a share of its points."""

    share: float
    message: str


class Failure(NamedTuple):
    error: BaseException
    unseen: bool  # whether the hidden tests raised it
    cost: float = math.inf  # the points of its part

    @property
    def message(self) -> str:
        return UNSEEN * self.unseen + explain(self.error)


# The parts that the running test has reached, each with its first failure.
_reached: dict[str, Failure | None] = {}


def check(
    test: Test,
    points: int,
    marked_later: bool = False,
    parts: Mapping[str, float] | None = None,
) -> float | None:
    """Run the test, print feedback, and return the points, which nbgrader reads.

    ``parts`` divides the points among the test's ``with part(name):`` blocks. With
    ``marked_later``, only the hidden part of the test returns any credit.
    """
    earned, feedback, _ = run_test(test, points, marked_later, parts)
    print(feedback)
    return earned


@contextmanager
def part(name: str) -> Iterator[None]:
    """A failure in this block costs only this part's points, and the test goes on.

    A failure outside every part costs them all.
    """
    _reached.setdefault(name, None)
    try:
        yield
    except (Exception, SystemExit) as error:
        _reached[name] = _reached[name] or _failure(error)


def run_test(
    test: Test,
    points: int,
    marked_later: bool = False,
    parts: Mapping[str, float] | None = None,
    seed: int = 0,
) -> tuple[float | None, str, list[Failure]]:
    """The points earned, the feedback, and the failures behind it."""
    parts = parts or {}
    if parts and not math.isclose(sum(parts.values()), points):
        raise ValueError(f"The parts of {test.__name__} do not add up to {points}.")
    _reached.clear()
    seed_global_generators()
    try:
        with quiet():
            credit = test(np.random.default_rng(seed))
    except (Exception, SystemExit) as error:
        failure = _failure(error)
        return 0.0, f"✗ {failure.message}", [failure]
    if set(_reached) != set(parts):
        raise ValueError(
            f"{test.__name__} has the parts {list(_reached)}, "
            f"but gives points to {list(parts)}."
        )
    if failed := {name: failure for name, failure in _reached.items() if failure}:
        earned = sum(parts[name] for name in parts if name not in failed)
        failures = [each._replace(cost=parts[name]) for name, each in failed.items()]
        return round(float(earned), 2), _by_part(parts, failed), failures
    if credit is None and marked_later:
        later = "Your answers are in the right form. They are marked when you hand in."
        return None, later, []
    share, message = credit or Credit(1, "Passed.")
    sign = "✓" if share == 1 else "✗"
    return round(float(points * share), 2), f"{sign} {message}", []


def _by_part(parts: Mapping[str, float], failed: dict[str, Failure]) -> str:
    messages = {failure.message for failure in failed.values()}
    if len(failed) == len(parts) and len(messages) == 1:
        return f"✗ {messages.pop()}"
    return "\n".join(
        f"✗ {name} (0 of {points:g}). {failed[name].message}"
        if name in failed
        else f"✓ {name} ({points:g} of {points:g})."
        for name, points in parts.items()
    )


def _failure(error: BaseException) -> Failure:
    callers = traceback.walk_stack(sys._getframe())
    for frame, number in [*callers, *traceback.walk_tb(error.__traceback__)]:
        if frame.f_code.co_qualname.startswith("check_"):
            above = "".join(linecache.getlines(frame.f_code.co_filename)[:number])
            if above.count("BEGIN HIDDEN TESTS") > above.count("END HIDDEN TESTS"):
                return Failure(error, unseen=True)
    return Failure(error, unseen=False)


def seed_global_generators() -> None:
    """For an answer that draws from them."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def quiet() -> Iterator[None]:
    """nbgrader would give 0 to a right answer that prints a warning."""
    with (
        redirect_stdout(_Discard()),
        redirect_stderr(_Discard()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


def explain(error: BaseException) -> str:
    """What to tell the student."""
    if hasattr(error, "explanation"):  # made in the process that raised it
        return error.explanation
    if isinstance(error, Mistake):
        return str(error)
    if isinstance(error, NotImplementedError):
        return "Not written yet: replace `raise NotImplementedError()` with your code."
    message = f"{type(error).__name__}: {str(error)[:MAX_MESSAGE]}"
    for frame, number in traceback.walk_tb(error.__traceback__):
        in_notebook = frame.f_globals.get("__name__") == "__main__"
        if in_notebook and not frame.f_code.co_qualname.startswith("check_"):
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            return f"Your line `{line[:MAX_MESSAGE]}` raised {message}"
    if isinstance(error, NameError):
        return f"{message}. Have you run the cell that defines it?"
    return f"The check could not use your answer. {message}"


def outside_cause(error: BaseException) -> str:
    """Why this may be an error here, and not on the student's own computer."""
    if isinstance(error, ImportError):
        return f"it imports a package that is not installed ({error})"[:MAX_MESSAGE]
    if isinstance(error, OSError):
        return f"it needs a file or a network that is not here ({error})"[:MAX_MESSAGE]
    if isinstance(error, EOFError):
        return "it waits for typed input"
    return "it ran out of memory" if isinstance(error, MemoryError) else ""


def expect(condition: Any, message: str) -> None:
    """Tell the student the message, unless the condition holds throughout."""
    if not np.all(condition):
        raise Mistake(message)


def expect_close(
    found: Any,
    expected: Any,
    what: str,
    *,
    hint: str = "",
    slips: Mapping[str, Any] | None = None,
    tolerance: float = 1e-6,
) -> None:
    """Compare numbers, arrays, lists or sparse matrices, without revealing any.

    ``what`` names the answer, as in "Your Laplacian". ``slips`` maps a message to
    the result of a known mistake, and ``hint`` is said after any other.
    """
    expect(found is not None, f"{what} is None. Did you forget to return it?")
    found, expected = (np.asarray(dense(A), float) for A in (found, expected))
    expect(
        found.shape == expected.shape,
        f"{what} has shape {found.shape}, but should have shape {expected.shape}.",
    )

    def matches(other: Any) -> bool:
        return np.allclose(found, dense(other), tolerance, tolerance, equal_nan=True)

    if matches(expected):
        return
    for message, result in (slips or {}).items():
        expect(np.shape(result) != found.shape or not matches(result), message)
    expect(
        np.isfinite(found) | ~np.isfinite(expected),
        f"{what} holds NaN or infinity where a number belongs. {hint}".strip(),
    )
    raise Mistake(f"{what} is not right. {hint}".strip())


def own_work(function: Callable[..., Any], *banned: str) -> Callable[..., Any]:
    """The student's function, given copies of its arguments and barred from modules.

    A call into a module whose name starts with one of ``banned`` is a mistake. So is
    a call to a banned function, written as "package.module.function".
    """

    def call(*arguments: Any, **options: Any) -> Any:
        return barred(function, banned)(*deepcopy(arguments), **deepcopy(options))

    return call


@singledispatch
def barred(function: Any, banned: tuple[str, ...]) -> Callable[..., Any]:
    """The function, watched for calls whose names start with one of ``banned``."""

    def call(*arguments: Any, **options: Any) -> Any:
        used: list[str] = []

        def watch(frame: FrameType, event: str, _: Any) -> None:
            if event == "call" and not used:
                name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"
                if name.startswith(banned):
                    used.append(name)

        before = getprofile()
        setprofile(watch if banned else before)
        try:
            return function(*arguments, **options)
        finally:
            watched = getprofile() is watch
            setprofile(before)
            expect(watched or not banned, "Your answer switches off the check's watch.")
            if used:
                raise Mistake(f"Your answer calls {used[0]}. Write this part yourself.")

    return call


def read_choices(answers: Any, n_questions: int, options: str = "ABCD") -> list[str]:
    """The student's letters in upper case, one for each question."""
    form = f"Return a list of {n_questions} letters, each one of {', '.join(options)}."
    expect(isinstance(answers, list | tuple | str | np.ndarray), form)
    letters = [str(answer).strip().upper() for answer in answers]
    expect(len(letters) == n_questions and set(letters) <= set(options), form)
    return letters


def mark_choices(letters: list[str], key: str, rereading: list[str]) -> Credit:
    """An equal share for each right letter, and what to reread for each wrong one."""
    advice = [
        f"Question {number}: reread {section}."
        for number, (letter, right, section) in enumerate(
            zip(letters, key, rereading, strict=True), 1
        )
        if letter != right
    ]
    n_right = len(key) - len(advice)
    return Credit(
        n_right / len(key), " ".join([f"{n_right} of {len(key)} right.", *advice])
    )
