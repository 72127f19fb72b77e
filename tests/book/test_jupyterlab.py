"""The notebooks in a real JupyterLab, set up as on Binder and under ``make lab``."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.book.locations import CHAPTERS, ROOT

PATIENCE = 120_000  # milliseconds
# jupyterlab-myst evaluates nothing in a cell that it has not yet rendered.
READY = """() => {
  const panel = window.jupyterapp?.shell.currentWidget;
  return panel?.sessionContext?.session?.kernel?.status === "idle" &&
    panel.content.widgets.every(c => c.model.type !== "markdown" || c.mystModel.mdast);
}"""
CELLS = "jupyterapp.shell.currentWidget.model.toJSON().cells"

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """The address and token of a server on a copy of the notebooks."""
    home = tmp_path_factory.mktemp("lab")
    for folder in ("chapters", "exercises"):
        shutil.copytree(ROOT / folder, home / "book" / folder)
    folders = ["JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTER_RUNTIME"]
    variables = {f"{name}_DIR": str(home / name) for name in folders}
    variables |= {"JUPYTER_TOKEN": secrets.token_hex(), "IPYTHONDIR": str(home / "ipy")}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    command += ["--LabApp.extension_manager=readonly"]
    command += [f"--LabApp.app_settings_dir={ROOT / '.binder'}", home / "book"]
    with subprocess.Popen(command, env=os.environ | variables) as process:
        try:
            while not list(home.glob("JUPYTER_RUNTIME/jpserver-*-open.html")):
                assert process.poll() is None, "JupyterLab did not start."
                time.sleep(0.2)
            [record] = home.glob("JUPYTER_RUNTIME/jpserver-*.json")
            yield json.loads(record.read_text())
        finally:
            process.terminate()


@pytest.fixture
def open_in_lab(browser, server):
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as tab:
        tab.set_default_timeout(PATIENCE)
        tab.route(lambda url: not url.startswith(server["url"]), lambda r: r.abort())

        def open_file(name):
            page = tab.new_page()
            page.goto(f"{server['url']}lab/tree/{name}?reset&token={server['token']}")
            return page

        yield open_file


def test_a_text_page_opens_rendered(open_in_lab):
    page = open_in_lab("chapters/notation.md")
    expect(page.locator(".jp-MarkdownViewer h1")).to_be_visible()


def test_an_assignment_has_none_of_nbgraders_buttons(open_in_lab):
    page = open_in_lab("exercises/03-self-training.ipynb")
    page.wait_for_function(READY)
    expect(page.locator(".jp-NotebookPanel-toolbar")).to_contain_text("Markdown")
    commands = page.evaluate("jupyterapp.commands.listCommands()")
    assert {
        "buttons": page.locator(".jp-Toolbar").get_by_text("Validate").count(),
        "menus": page.get_by_role("menuitem", name="Nbgrader").count(),
        "commands": [name for name in commands if name.startswith("nbgrader:")],
    } == {"buttons": 0, "menus": 0, "commands": ["nbgrader:open-create-assignment"]}


def test_a_master_keeps_the_panel_that_sets_its_points(open_in_lab):
    name = "exercises/source/03-self-training.ipynb"
    cells = json.loads((ROOT / name).read_bytes())["cells"]
    about = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    page = open_in_lab(name)
    page.wait_for_function(READY)
    page.get_by_title("nbgrader Create Assignment").click()
    total = page.locator(".nbgrader-TotalPointsInput")
    expect(total).to_have_value(f"{sum(each.get('points', 0) for each in about):g}")


def test_a_chapter_runs_and_its_widgets_are_live(open_in_lab):
    chapter = next(path for path in CHAPTERS if "play=True" in path.read_text("utf-8"))
    page = open_in_lab(f"chapters/{chapter.name}")
    page.wait_for_function(READY)
    assert page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    check_numbers(page)
    check_listing(page.locator(".myst .hljs-keyword").first)
    check_slider(page.locator(".widget-vbox:has([role=slider])").first)
    check_play(page.locator(".widget-vbox:has(.widget-play)").first)
    expect(page.locator("[data-mime-type$='jupyter.stderr']")).to_have_count(0)


def check_numbers(page):
    checked = 0
    for index, cell in enumerate(page.evaluate(CELLS)):
        for name in re.findall(r"\{eval\}`(\w+)`", cell["source"]):
            shown = page.locator(".jp-Notebook .jp-Cell").nth(index)
            shown.scroll_into_view_if_needed()
            # Until it has its value, the role shows as the name in code type.
            expect(shown.locator(f".myst code:text-is('{name}')")).to_have_count(0)
            answers = page.evaluate(CELLS)[index]["metadata"]["user_expressions"]
            result = next(a["result"] for a in answers if a["expression"] == name)
            assert result["status"] == "ok", result
            expect(shown.locator(".myst")).to_contain_text(result["data"]["text/plain"])
            checked += 1
    assert checked


def check_listing(keyword):
    plain = keyword.evaluate("word => getComputedStyle(word.closest('pre')).color")
    expect(keyword).not_to_have_css("color", plain)


def check_slider(widget):
    image, handle = widget.locator("img"), widget.locator("[role=slider]").first
    before = image.get_attribute("src")
    at_start = handle.get_attribute("aria-valuenow") == "0.0"
    handle.press("ArrowRight" if at_start else "ArrowLeft")
    expect(image).not_to_have_attribute("src", before)
    image.evaluate("image => image.decode()")


def check_play(widget):
    image = widget.locator("img")
    handle = widget.locator(".widget-hbox:has(.widget-play) [role=slider]")
    handle.press("Home")
    expect(handle).to_have_attribute("aria-valuenow", "0.0")
    before = image.get_attribute("src")
    widget.locator(".widget-play button").first.click()
    last = handle.get_attribute("aria-valuemax")
    expect(handle).to_have_attribute("aria-valuenow", last)
    expect(image).not_to_have_attribute("src", before)
