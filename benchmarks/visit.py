"""Measure one page of a built site in Chromium. No request leaves this machine."""

import gzip
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Page, Route, sync_playwright

from tools import ROOT

HOST = "127.0.0.1"
VIEWS = {"light": (1300, "light"), "dark": (1300, "dark"), "phone": (360, "light")}
SLOWDOWN = 4

_WATCH_SHIFTS = """
window.shifted = 0;
new PerformanceObserver(list => list.getEntries().forEach(shift => window.shifted += shift.value))
    .observe({type: "layout-shift", buffered: true});
"""
_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_TIME_NEXT_KEY = f"""() => {{
    window.frameTime = new Promise(done => addEventListener("keydown", async key => {{
        await {_PAINTED};
        done(performance.now() - key.timeStamp);
    }}, {{capture: true, once: true}}));
}}"""
_BARE_SLIDER = '<div class="slider" data-source><input type="range" max="700"></div>'
_TIME_A_LOOP = """() => {
    const start = performance.now();
    for (let step = 0; step < 3e6; step++) window.sum = Math.sin(step);
    return performance.now() - start;
}"""
_AXE = """axe.run({exclude: [".katex-html", ".tile"]}, {resultTypes: ["violations"]})
    .then(result => result.violations.map(violation => violation.id))"""


@dataclass
class Measures:
    """The worst of a page's three views."""

    first_view: int = 0
    hosts: set[str] = field(default_factory=set)
    opening_shift: float = 0.0
    figure_shift: float = 0.0
    violations: set[str] = field(default_factory=set)
    frame_times: list[float] = field(default_factory=list)


@contextmanager
def chromium(program: Path | None) -> Iterator[Browser]:
    # Requests are refused one by one below. This also stops the browser's own look-ups.
    offline = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[offline])


def measure(browser: Browser, site: Path, address: str, *, axe: bool = True) -> Measures:
    measures = Measures()
    with _served(site) as origin:
        for view, (width, scheme) in VIEWS.items():
            size = {"width": width, "height": 800}
            with browser.new_context(viewport=size, color_scheme=scheme) as context:
                page = context.new_page()
                page.set_default_timeout(120_000)
                _open(page, site, f"{origin}/{address}", measures)
                page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
                if axe:
                    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
                    measures.violations.update(page.evaluate(_AXE))
                    page.request_gc()  # axe leaves garbage that slows every change to the page.
                measures.figure_shift = max(measures.figure_shift, _shift_as_figures_load(page))
                if view == "phone":
                    measures.frame_times = _frame_times(page)
    return measures


def baseline(browser: Browser) -> tuple[list[float], float]:
    """Return the frame times of a slider that draws nothing, and how much the CPU was slowed."""
    with browser.new_page() as page:
        page.set_content(_BARE_SLIDER)
        usual = statistics.median(page.evaluate(_TIME_A_LOOP) for _ in range(9))
        times = _frame_times(page)
        return times, statistics.median(page.evaluate(_TIME_A_LOOP) for _ in range(9)) / usual


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _served(site: Path) -> Iterator[str]:
    with ThreadingHTTPServer((HOST, 0), partial(_QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}"
        server.shutdown()


def _open(page: Page, site: Path, url: str, measures: Measures) -> None:
    files: set[Path] = set()

    def count(route: Route) -> None:
        asked = urlsplit(route.request.url)
        if asked.hostname == HOST:
            files.add(site / unquote(asked.path).lstrip("/"))
            route.continue_()
        else:
            measures.hosts.add(asked.netloc)
            route.abort()

    page.route("**/*", count)
    page.add_init_script(_WATCH_SHIFTS)
    page.goto(url, wait_until="networkidle")
    # On a busy machine the network can fall idle before layout has asked for fonts and pictures.
    page.evaluate(f"{_PAINTED}.then(() => document.fonts.ready).then(() => {_PAINTED})")
    page.wait_for_timeout(1000)
    weight = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())
    measures.first_view = max(measures.first_view, weight)
    measures.opening_shift = max(measures.opening_shift, page.evaluate("shifted"))


def _shift_as_figures_load(page: Page) -> float:
    page.evaluate(f"{_PAINTED}.then(() => shifted = 0)")
    page.mouse.move(1, 1)
    for figure in page.locator(".book-figure").element_handles():
        figure.evaluate("figure => figure.scrollIntoView({block: 'center', behavior: 'instant'})")
        page.wait_for_function(
            """figure => [...figure.querySelectorAll("img")].every(image => image.complete)
                && figure.matches(".live, .in-space, :not([data-source])")""",
            arg=figure,
        )
        page.evaluate(_PAINTED)
    return page.evaluate("shifted")


def _frame_times(page: Page) -> list[float]:
    """Step through every slider by key, and return the milliseconds from each key to its frame."""
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    times = []
    # Handles, since a locator would search the page at each use, and leave garbage to collect.
    for figure in page.query_selector_all(".slider[data-source]"):
        figure.evaluate("figure => figure.scrollIntoView({block: 'center', behavior: 'instant'})")
        control = figure.query_selector("input")
        control.press("Home")
        for _ in range(int(control.get_attribute("max"))):
            page.evaluate(_PAINTED)
            page.evaluate(_TIME_NEXT_KEY)
            page.keyboard.press("ArrowRight")
            times.append(page.evaluate("frameTime"))
    return times
