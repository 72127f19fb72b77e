"""Graded assignments: what their check cells use, and the ``sslbook`` command."""

from sslbook.grading.checks import (
    Credit,
    check,
    expect,
    expect_close,
    mark_choices,
    own_work,
    part,
    read_choices,
)

__all__ = [
    "Credit",
    "check",
    "expect",
    "expect_close",
    "mark_choices",
    "own_work",
    "part",
    "read_choices",
]
