"""Have Quarto execute the pages whose results are stale, side by side and without their prose."""

import base64
import json
import os
import re
import subprocess
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer

import psutil
import yaml

from tools import BuildError, book, course
from tools.render import cells, inputs, quarto, results, sources
from tools.render.inputs import Inputs
from tools.render.results import Results

# Stands before and after each cell and value, so that its results can be cut out.
_EDGE = "\ue002"
# The lines after which a cell starts.
_STARTS_A_CELL = re.compile(r"Executing '.+\.quarto_ipynb|Cell (\d+)/\d+:")
_NOTICE = re.compile(r"Starting \S+ kernel|IPKernelApp\]|^Done$|\.\.\.+Done$|^Executing '")
_RANDOM_ID = re.compile(r"(?<=::: \{)#[0-9a-f]{8} (?=\.cell)")
_BYTES_FOR_A_PAGE = 1.5e9


def ensure(
    root: Path, copy: Path, pages: Iterable[Path], *, fresh: bool = False
) -> dict[Path, Results]:
    """Return results for those pages that have cells, as they stand in a `copy` of the book."""
    current = Inputs(copy)
    stores = [] if fresh else [root / results.FREEZER, root / results.RECENT]
    found = {p: results.find(current, p, stores) for p in pages if cells.is_executed(copy, p)}
    stale = [page for page, stored in found.items() if not stored]
    made = _Executor(root, current).run(stale) if stale else {}
    return {page: stored or made[page] for page, stored in found.items()}


class _Executor:
    def __init__(self, root: Path, current: Inputs) -> None:
        self.recent, self.current = root / results.RECENT, current
        self.course = course.read(current.root)
        self.running: set[subprocess.Popen[str]] = set()

    def run(self, pages: list[Path]) -> dict[Path, Results]:
        self.recent.mkdir(parents=True, exist_ok=True)
        room = int(psutil.virtual_memory().available / _BYTES_FOR_A_PAGE)
        workers = max(1, min(os.process_cpu_count() or 1, room, len(pages)))
        # The longest first, so that no core is left with one at the end.
        pages = sorted(pages, key=lambda page: -(self.current.root / page).stat().st_size)
        print(f"Executing {len(pages)} of the pages, {workers} at a time ...", flush=True)
        made = {}
        with ThreadPoolExecutor(workers) as pool:
            try:
                jobs = {pool.submit(self._execute, page): page for page in pages}
                for number, job in enumerate(as_completed(jobs), start=1):
                    made[jobs[job]], seconds = job.result()
                    name = jobs[job].as_posix()
                    print(f"[{number}/{len(pages)}] Executed {name} in {seconds:.0f} s", flush=True)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                for process in self.running.copy():
                    quarto.end(process)
        return made

    def _execute(self, page: Path) -> tuple[Results, float]:
        began, text = time.monotonic(), cells.read(self.current.root, page)
        # Renders in one folder share state, and a page may write files. So each has its own.
        with TemporaryDirectory(dir=self.recent.parent, prefix="executing-") as name:
            copy = Path(name).resolve()
            self._lay_out(copy, page, text)
            log = copy / ".quarto/opened"
            self._run_quarto(copy, page, log)
            read = {x: self.current.of_file(x) for x in inputs.read_by(page, text, copy, log)}
            folder = copy / results.FREEZER / page.with_suffix("")
            made = _collect(folder, text, self.current.of_code(page, text), read)
        results.save(self.recent, page, made, earlier=2)
        return made, time.monotonic() - began

    def _lay_out(self, copy: Path, page: Path, text: str) -> None:
        """Make a project of one page, which has only its code and whose render is thrown away."""
        sources.copy_sources(self.current.root, copy)
        whole = book.read_yaml(copy / "_quarto.yml")
        project = {"render": [page.as_posix()], "output-dir": ".quarto/unused"}
        project |= {key: value for key, value in whole["project"].items() if key == "execute-dir"}
        settings = inputs.for_execution(whole) | {"project": project, "minimal": True}
        settings["execute"] = settings.get("execute", {}) | {"freeze": "auto", "daemon": False}
        settings["filters"] = [{"at": "pre-ast", "path": ".quarto/empty.lua"}]

        code = [
            _EDGE + (f"\n\n{part.text}\n\n" if part.kind == "cell" else part.text) + _EDGE
            for part in cells.split(text)
            if part.kind != "prose"
        ]
        own = inputs.page_settings(text)
        front = f"---\n{yaml.safe_dump(own)}---" if own else ""
        (copy / ".quarto").mkdir()
        for name, content in {
            "_quarto.yml": yaml.safe_dump(settings),
            ".quarto/empty.lua": "function Pandoc(page) return pandoc.Pandoc({}, page.meta) end",
            inputs.COURSE_FILE: json.dumps({"seed": self.course.seed}),
            page.as_posix(): "\n\n".join([front, *code, ""]).lstrip("\n"),
        }.items():
            (copy / name).write_text(content, encoding="utf-8")

    def _run_quarto(self, copy: Path, page: Path, log: Path) -> None:
        recorder = str(Path(__file__).with_name("recorder.py"))
        variables = {"PYTHONSTARTUP": recorder, "BOOK_OPENED": str(log)}
        process = quarto.start(copy, ["render", "--to", "html"], **variables)
        self.running.add(process)
        limit, said, overdue = self.course.seconds_per_cell, [], []
        timers: list[Timer] = []

        def stop(cell: int) -> None:
            overdue.append(cell)
            quarto.end(process)

        def listen(line: str) -> None:
            if line.strip() and not _NOTICE.search(line.strip()):
                said.append(line)
            if (starts := _STARTS_A_CELL.search(line)) or not line.strip():
                if timers:
                    timers.pop().cancel()
                if starts:
                    timers.append(Timer(limit, stop, [int(starts[1] or 0) + 1]))
                    timers[0].start()

        failed = quarto.follow(process, listen)
        listen("")
        self.running.discard(process)
        if overdue:
            raise BuildError(
                f"Cell {overdue[0]} in {page.as_posix()}, or a value in the prose before it, ran "
                f"for over {limit} seconds. If it needs longer, raise `seconds_per_cell` in "
                "course.yml."
            )
        if failed:
            raise BuildError(f"{''.join(said)}\nA cell failed in {page.as_posix()}; see above.")
        if not log.exists():
            raise BuildError(f"{page.as_posix()} ran in a kernel that is not the book's IPython.")


def _collect(folder: Path, text: str, code: str, read: dict[str, str]) -> Results:
    """Cut the results out of Quarto's record of the page without prose."""
    record = json.loads((folder / results.QUARTOS_RESULTS).read_bytes())["result"]
    outputs = _RANDOM_ID.sub("", record.pop("markdown").replace("\r\n", "\n")).split(_EDGE)[1::2]
    names = [name for name, part in results.named_parts(text) if part.kind != "prose"]
    named = list(zip(names, outputs, strict=True))
    files = (file for file in folder.glob("figure-*/*") if file.is_file())
    return Results(
        code,
        read,
        cells=[output.strip("\n") for name, output in named if not name],
        values={name: output for name, output in named if name},
        figures={
            file.relative_to(folder).as_posix(): base64.b64encode(file.read_bytes()).decode()
            for file in files
        },
        quarto=record,
    )
