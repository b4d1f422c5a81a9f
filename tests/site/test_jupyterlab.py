"""A student's first hour in a real JupyterLab, opened by the archive's own command."""

import os
import re
import socket
import subprocess
import sys
import uuid
import zipfile
from contextlib import contextmanager

import nbformat
import psutil
import pytest
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

from regbook.figures.controls import ASLEEP
from tools import ROOT, book, course
from tools.render import cells

# JupyterLab keeps the notebooks that are not in front, hidden.
FRONT = ".jp-NotebookPanel:not(.lm-mod-hidden)"


@contextmanager
def running(unpacked, folder):
    """Yield the address of JupyterLab, with its settings and notebooks in `folder`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, token = probe.getsockname()[1], uuid.uuid4().hex
    options = [
        *("--no-browser", "--allow-root", f"--port={port}", f"--IdentityProvider.token={token}"),
        f"--ServerApp.root_dir={folder / 'notebooks'}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    variables = os.environ | {"HOME": str(folder), "USERPROFILE": str(folder)}
    command, log = [sys.executable, "start.py", *options], folder / "log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=unpacked, env=variables, stderr=output) as process,
    ):
        try:
            WebDriverWait(log, 120).until(lambda _: b"is running at" in log.read_bytes())
            yield f"http://127.0.0.1:{port}/?token={token}"
        finally:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()


class Student:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def wait(self, condition):
        stale = [StaleElementReferenceException]
        return WebDriverWait(self.driver, 240, 0.2, stale).until(lambda _: condition())

    def sees(self, selector):
        return self.wait(lambda: self.driver.find_elements("css selector", f"{FRONT} {selector}"))

    def notebook(self, expression):
        return self.run(f"return window.jupyterapp?.shell.currentWidget?.{expression}")

    def chooses(self, command, **options):
        self.run(
            "return jupyterapp.commands.execute(...arguments).then(() => {})", command, options
        )

    def waits_for(self, path):
        self.wait(lambda: self.notebook("context?.path") == path)
        self.wait(lambda: self.notebook("sessionContext.session?.kernel?.status") == "idle")

    def scrolls_to(self, cell):
        self.notebook(f"content.setFragment('#cell-id={cell}')")

    def has_in_view(self, words):
        script = """return [...document.querySelectorAll(arguments[0])].some(element => {
            const top = element.getBoundingClientRect().top;
            const text = element.textContent.replace(/\\s/g, " ");
            return text.startsWith(arguments[1]) && top > 50 && top < innerHeight;
        })"""
        return self.run(script, f"{FRONT} :is(strong, h3)", " ".join(words.split()))


@pytest.fixture
def student(site, unpacked, own_firefox, tmp_path):
    with zipfile.ZipFile(site / "notebooks.zip") as archive:
        archive.extractall(tmp_path / "notebooks")
    own_firefox.set_window_size(1300, 900)
    own_firefox.set_script_timeout(600)
    with running(unpacked, tmp_path) as address:
        own_firefox.get(address)
        yield Student(own_firefox)


def test_open_run_save_restart_and_follow_a_link(student, listed, tmp_path):
    ridge = listed("lectures/ridge") + ".ipynb"
    student.waits_for("start-here.ipynb")
    executed = [page for page in book.pages(ROOT) if cells.is_executed(ROOT, page)]
    links = student.sees("li a")
    names = [link.get_attribute("href").split("?")[0].rpartition("/")[2] for link in links]
    assert names == [page.with_suffix(".ipynb").name for page in executed]

    links[names.index("ridge.ipynb")].click()
    student.waits_for(ridge)
    student.chooses("notebook:run-all-cells")
    move_the_slider(student)
    student.chooses("notebook:run-cell")
    picture = move_the_slider(student)
    check_that_plotly_holds_still(student)
    student.chooses("docmanager:save")
    saved = nbformat.read(tmp_path / "notebooks" / ridge, as_version=4)
    assert not [o for c in saved.cells for o in c.get("outputs", []) if o.output_type == "error"]

    student.notebook("sessionContext.restartKernel()")
    student.chooses("docmanager:save")
    student.driver.get(student.driver.current_url.split("/lab")[0] + f"/lab/tree/{ridge}?reset")
    student.waits_for(ridge)
    student.scrolls_to("fig-ridge-slider")
    assert student.sees(".widget-label")[0].get_property("textContent") == ASLEEP
    assert picture in [image.get_attribute("src") for image in student.sees(".jp-OutputArea img")]
    assert "Error displaying widget" not in student.sees(".jp-Notebook")[0].text

    if not course.read(ROOT).site_address:  # With an address, links lead to the site.
        follow_a_link(student, saved, "svd.ipynb#cell-id=def-")
        student.chooses("docmanager:open", path=ridge)
        follow_a_link(student, saved, "ridge.ipynb#cell-id=exr-")


def move_the_slider(student):
    """Return the picture that the slider's next stop draws."""
    student.scrolls_to("fig-ridge-slider")
    [image] = student.sees(".jp-Cell:has(.noUi-handle) .jp-OutputArea img")
    before = image.get_attribute("src")
    student.sees(".noUi-handle")[0].send_keys(Keys.ARROW_RIGHT)

    def changed():
        after = student.sees(".jp-Cell:has(.noUi-handle) .jp-OutputArea img")[0]
        return after.get_attribute("src") != before and after.get_attribute("src")

    return student.wait(changed)


def check_that_plotly_holds_still(student):
    student.scrolls_to("fig-ridge-diabetes")
    student.sees(".jp-RenderedPlotly .scatterlayer path")
    [plot] = student.sees(".jp-RenderedPlotly")
    student.run("arguments[0].scrollIntoView({block: 'center'})", plot)
    size = plot.size
    ActionChains(student.driver).move_to_element(plot).pause(1).perform()
    assert plot.size == size
    assert size["height"] < 450


def follow_a_link(student, notebook, start):
    cell, words = next(
        (cell.id, link[1])
        for cell in notebook.cells
        if (link := re.search(rf"\[([^][]+)\]\({re.escape(start)}", cell.source))
    )
    student.scrolls_to(cell)
    link = student.wait(
        lambda: [
            a
            for a in student.sees("a")
            if a.get_property("textContent") == words and a.is_displayed()
        ]
    )[0]
    assert not student.has_in_view(words)
    link.click()
    student.wait(lambda: student.has_in_view(words))
