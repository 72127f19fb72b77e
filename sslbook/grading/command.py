"""The ``sslbook`` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

SOURCE = Path("exercises/source")
SECONDS = 20  # the assignments tell students this


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may lack ✗, or a name
    options = vars(_parser().parse_args(arguments))
    try:
        from sslbook.grading import actions

        return getattr(actions, options.pop("action"))(**options)
    except KeyboardInterrupt:
        return 130
    except ModuleNotFoundError as error:
        message = f"It needs {error.name}. In a clone, run: pip install '.[book]'"
    except (ValueError, OSError) as error:
        message = str(error)
    print(f"sslbook: {message}", file=sys.stderr)
    return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="sslbook", description="Graded assignments.")
    actions = parser.add_subparsers(dest="action", required=True)
    check = actions.add_parser("check", help="run the visible checks of your notebook")
    check.add_argument("notebook", type=Path)
    grade = actions.add_parser("grade", help="mark a class's submissions")
    grade.add_argument("assignment", help="such as 03-self-training")
    grade.add_argument("submissions", type=Path, help="a folder or a zip file")
    grade.add_argument("--out", type=Path, default=Path("grades.csv"), help="the CSV")
    grade.add_argument("--jobs", type=int, help="submissions at once (one a core)")
    grade.add_argument("--trusted", action="store_true", help="run without a sandbox")
    grade.add_argument(
        "--sheet", type=Path, help="Canvas's or Moodle's export, to fill"
    )
    grade.add_argument("--column", help="the assignment's column in Canvas's export")
    release = actions.add_parser("release", help="make the students' copies")
    release.add_argument("--out", type=Path, default=SOURCE.parent, help="their folder")
    for action in (grade, release):
        action.add_argument("--source", type=Path, default=SOURCE, help="the masters")
    for action in (check, grade):
        action.add_argument(
            "--timeout", type=float, default=SECONDS, help="CPU seconds a cell"
        )
    return parser
