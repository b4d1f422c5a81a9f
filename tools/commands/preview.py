"""`python run.py preview`: Quarto's own preview, of a copy that follows the sources."""

import shutil
import sys
import time
from pathlib import Path
from threading import Thread

from filelock import FileLock, Timeout

from tools import ROOT, BuildError
from tools.commands import arguments, build
from tools.render import editions, freeze, sources

_SECONDS_BETWEEN_LOOKS = 0.3


def preview(root: Path, port: int, *, browser: bool) -> None:
    stage = root / build.PREVIEW_STAGE
    stage.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(stage.with_suffix(".lock"), timeout=0):
            editions.discard_if_withdrawn(root, root / build.Options().site)
            copied = sources.copy_sources(root, stage)
            freeze.adopt(root, stage)
            # Quarto would end whichever process now has the number of the last preview.
            shutil.rmtree(stage / ".quarto/preview", ignore_errors=True)
            Thread(target=_follow, args=(root, stage, copied), daemon=True).start()
            # Render all pages first, so that references resolve and nothing stale is served.
            words = ["preview", "--render", "html", "--port", str(port)]
            build.run_quarto(stage, words + ["--no-browser"] * (not browser), "PREVIEW", "NO_PDF")
    except Timeout:
        raise BuildError("Another preview is running in this folder. Stop it first.") from None


def _follow(root: Path, stage: Path, copied: sources.Copied) -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        try:
            copied = sources.copy_changes(root, stage, copied)
        except OSError as error:  # Windows locks a file while it is saved.
            print(f"The preview could not copy a file, and tries again: {error}", file=sys.stderr)


if __name__ == "__main__":
    options = arguments.parse()
    try:
        preview(ROOT, options.port, browser=not options.no_browser)
    except BuildError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(0)
