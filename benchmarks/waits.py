"""What readers, authors and instructors wait for."""

import io
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from time import perf_counter
from typing import Any
from unittest.mock import patch

import nbformat
from playwright.sync_api import sync_playwright

from sslbook.teaching import Control

ROOT, BIN = Path(__file__).parents[1], Path(sys.executable).parent
CHAPTERS = sorted(ROOT.glob("chapters/[0-9]*.ipynb"))


def seconds(*command: Any) -> float:
    start = perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=ROOT)
    return perf_counter() - start


def rows() -> Iterator[dict[str, str]]:
    """It rebuilds the book in place, from clean."""

    def row(what: str, time: float) -> dict[str, str]:
        return {"wait": what, "seconds": f"{time:.3g}"}

    yield row(
        "`import sslbook`",
        min(seconds(sys.executable, "-c", "import sslbook") for _ in range(3)),
    )
    shutil.rmtree(ROOT / "_build", ignore_errors=True)
    start = perf_counter()
    build = subprocess.run(["make", "book"], cwd=ROOT, text=True, capture_output=True)
    if build.returncode:
        raise SystemExit(build.stderr)
    log = build.stdout
    yield row("a clean build", perf_counter() - start)
    for name, time in re.findall(
        r"chapters/(\S+)\.ipynb: Executed notebook in ([\d.]+)", log
    ):
        yield row(f"of that, {name}", float(time))
    CHAPTERS[0].touch()
    yield row("a rebuild after editing chapter 1", seconds("make", "book"))
    yield row("the slowest page to load and typeset", max(_page_loads()))
    redraws = sorted(redraw for chapter in CHAPTERS for redraw in _redraws(chapter))
    yield row(
        f"the median redraw of {len(redraws)} widgets", redraws[len(redraws) // 2][0]
    )
    yield row(f"the slowest redraw, in {redraws[-1][1]}", redraws[-1][0])


def _page_loads() -> Iterator[float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for chapter in CHAPTERS:
            page, start = browser.new_page(), perf_counter()
            page.goto((ROOT / f"_build/html/chapters/{chapter.stem}.html").as_uri())
            page.evaluate("window.MathJax?.startup?.promise")
            yield perf_counter() - start


def _redraws(chapter: Path) -> list[tuple[float, str]]:
    """The time to draw and render each widget's last frame."""
    found = []

    def explore(
        draw: Callable[..., Any], caption: str, alt: str, **controls: Any
    ) -> None:
        last = {
            k: list(c.values if isinstance(c, Control) else c)[-1]
            for k, c in controls.items()
        }
        start = perf_counter()
        draw(**last).savefig(io.BytesIO(), format="png")
        found.append((perf_counter() - start, chapter.stem))

    cells = [c.source for c in nbformat.read(chapter, 4).cells if c.cell_type == "code"]
    while cells and "explore(" not in cells[-1]:
        cells.pop()
    with patch("sslbook.teaching.explore", explore), redirect_stdout(io.StringIO()):
        exec("\n".join(cells), {})
    return found
