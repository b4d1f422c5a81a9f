"""The site that `python run.py test` has just built, served under a sub-path to a real browser."""

import os
import re
import subprocess
import sys
import threading
import uuid
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

from tools import ROOT, book
from tools.commands import test
from tools.render import cells
from tools.setup import environment

SUB_PATH = re.compile(r"/\w+/course/")
# The browser refuses, and reports, any request to another host.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; report-uri /refused"
NO_SCRIPT = "script-src 'none'"
# Firefox also complains of a formula's MathML if it paints while only half of it has arrived.
EXPECTED = re.compile(f"{NO_SCRIPT}|Invalid markup: Incorrect number of children")


def pytest_generate_tests(metafunc):
    pages = book.pages(ROOT)
    executed = [page for page in pages if cells.is_executed(ROOT, page)]
    for name, values in {"page": pages, "executed_page": executed}.items():
        if name in metafunc.fixturenames:
            sample = metafunc.definition.get_closest_marker("on_each_push")
            metafunc.parametrize(name, [_case(page, sample) for page in values])


def _case(page, sample):
    name = page.with_suffix("").as_posix()
    return pytest.param(name, marks=[pytest.mark.full] * bool(sample and name not in sample.args))


@pytest.fixture(scope="session")
def site():
    return Path(os.environ.get("BOOK_SITE", test.STAGE / "_book")).resolve()


@pytest.fixture(scope="session")
def page_with(site):
    """Find the first listed page that has some markup, so that no test depends on one page."""

    def find(*markup):
        for page in book.pages(ROOT):
            html = (site / page.with_suffix(".html")).read_text(encoding="utf-8")
            if all(part in html for part in markup):
                return page.with_suffix("").as_posix()
        return pytest.skip(f"No listed page has {markup}.")

    return find


@pytest.fixture(scope="session")
def listed():
    """Return a page's name, or skip the test in a course that has dropped the page."""
    pages = {page.with_suffix("").as_posix() for page in book.pages(ROOT)}
    return lambda page: page if page in pages else pytest.skip(f"{page} is not listed.")


@pytest.fixture(scope="session")
def unpacked(site, made_once):
    """The archive, after the command that its README gives has installed what it needs."""

    def make(folder):
        with zipfile.ZipFile(site / "notebooks.zip") as archive:
            archive.extractall(folder)
        subprocess.run([sys.executable, "start.py", "--version"], cwd=folder, check=True)

    return made_once("notebooks de Zoé", make)


class Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        if not (sub_path := SUB_PATH.match(self.path)):
            return self.send_error(404)
        self.path = "/" + self.path[sub_path.end() :]
        self.server.sent.add((sub_path[0], Path(self.translate_path(self.path))))
        return super().send_head()

    def end_headers(self):
        # A page asked for with ?no-script has its JavaScript turned off.
        no_script = f"; {NO_SCRIPT}" * self.path.endswith("?no-script")
        self.send_header("Content-Security-Policy", POLICY + no_script)
        super().end_headers()

    def do_POST(self):
        self.server.problems.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(204)
        self.end_headers()

    def send_error(self, code, *_):
        if self.path != "/favicon.ico":
            self.server.problems.append(f"{code} for {self.path}")
        super().send_error(code)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def server(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        server.problems, server.sent = [], set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def new_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = str(environment.test_program("firefox"))
    options.add_argument("--headless")
    options.enable_bidi = True
    options.set_preference("general.smoothScroll", False)
    options.set_preference("ui.prefersReducedMotion", 1)
    options.set_preference("ui.useOverlayScrollbars", 1)  # As on a phone, they take no room.
    libraries = {"LD_LIBRARY_PATH": str(environment.TEST_PROGRAMS / "lib")}
    service = webdriver.FirefoxService(
        str(environment.test_program("geckodriver")), env=os.environ | libraries
    )
    # geckodriver has no such command, and Selenium leaves its refusal unclosed, which warns.
    service.send_remote_shutdown_command = lambda: None
    return webdriver.Firefox(options, service)


@pytest.fixture
def own_firefox():
    """A browser whose script errors are not the book's concern."""
    with new_firefox() as driver:
        yield driver


@pytest.fixture(scope="session")
def firefox(server):
    with new_firefox() as driver:
        driver.set_script_timeout(600)
        driver.script.add_javascript_error_handler(lambda error: server.problems.append(error.text))
        yield driver


class Reader:
    def __init__(self, driver, server):
        self.driver, self.server = driver, server
        self.run = driver.execute_script

    def open(self, page, *, width=1300, query="", cold=False):
        # Under a new address, nothing can come from the browser's cache.
        self.sub_path = f"/{uuid.uuid4().hex if cold else 'some'}/course/"
        self.resize(width)
        self.driver.get(
            f"http://127.0.0.1:{self.server.server_port}{self.sub_path}{page}.html{query}"
        )
        if not query:
            self.set_dark(False)

    def resize(self, width):
        window, size = self.driver.current_window_handle, {"width": width, "height": 800}
        self.driver.browsing_context.set_viewport(context=window, viewport=size)

    def files_sent(self):
        return {file for sub_path, file in self.server.sent.copy() if sub_path == self.sub_path}

    def settle(self, seconds=0.1):
        """Wait for the fonts that the page now needs, and for what it does once it has them."""
        self.run(f"""return new Promise(requestAnimationFrame).then(() => document.fonts.ready)
            .then(() => new Promise(done => setTimeout(done, {1000 * seconds})))""")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def set_dark(self, dark):
        if self.run("return document.body.classList.contains('quarto-dark')") != dark:
            self.run("document.querySelector('.quarto-color-scheme-toggle').click()")
        scheme = "return getComputedStyle(document.documentElement).colorScheme"
        self.wait(lambda: self.run(scheme) == ("dark" if dark else "light"))

    def open_folds(self):
        self.run("document.querySelectorAll('details').forEach(fold => fold.open = true)")

    def all(self, selector, within=None):
        return (within or self.driver).find_elements("css selector", selector)

    def wake(self, figure):
        self.press(Keys.SHIFT)  # A figure in the first view waits for a sign of life.
        self.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", figure)
        self.wait(lambda: "live" in figure.get_attribute("class"))

    def wake_all(self):
        has_webgl = self.run("return !!document.createElement('canvas').getContext('webgl')")
        figures = self.all(".book-figure[data-source]" + ":not(.in-space)" * (not has_webgl))
        for figure in figures:
            self.wake(figure)
        return figures

    def load_pictures(self):
        """Fetch the pictures that wait for the view. One that cannot be shown fails the test."""
        self.run("""return Promise.all([...document.images].map(image => {
            image.loading = "eager";
            return image.decode();
        }))""")

    def search(self, words):
        self.run("quartoOpenSearch()")
        self.wait(lambda: self.all(".aa-Input:focus"))[0].send_keys(words)
        self.wait(lambda: self.all("a.search-result-link"))

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, poll_frequency=0.05).until(lambda _: condition())


@pytest.fixture
def reader(firefox, server):
    """A reader at a browser. A script error, a missing file or another host fails the test."""
    server.problems.clear()
    yield Reader(firefox, server)
    assert [problem for problem in server.problems if not EXPECTED.search(problem)] == []
