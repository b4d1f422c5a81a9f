"""What Quarto runs before and after a render. A build takes these steps itself, in its stage."""

import os
import sys
from pathlib import Path

from tools import BuildError


def before(root: Path, site: Path) -> None:
    from tools.render import pre_render

    pre_render.write_settings(root)
    if not os.environ.get("BOOK_PREVIEW"):
        pre_render.prepare_in_place(root, site, _listed("INPUT"), whole=_is_whole())


def after(root: Path, site: Path) -> None:
    from tools.render.stage import ORIGINALS
    from tools.site import finish

    rendered = [root / path for path in _listed("OUTPUT") if path.suffix == ".html"]
    pdf = _is_whole() and not (os.environ.get("BOOK_PREVIEW") or os.environ.get("BOOK_NO_PDF"))
    finish.finish(root, site, rendered, root / ORIGINALS, instructor=False, pdf=pdf)


def _listed(kind: str) -> list[Path]:
    return [Path(name) for name in os.environ.get(f"QUARTO_PROJECT_{kind}_FILES", "").splitlines()]


def _is_whole() -> bool:
    return bool(os.environ.get("QUARTO_PROJECT_RENDER_ALL"))


if __name__ == "__main__" and not os.environ.get("BOOK_STAGED"):
    step = {"before": before, "after": after}[sys.argv[1]]
    try:
        step(Path.cwd(), Path.cwd() / os.environ["QUARTO_PROJECT_OUTPUT_DIR"])
    except BuildError as error:
        print(error, file=sys.stderr)
        # A preview stays up, so that the author can see the fault and mend it.
        sys.exit(0 if os.environ.get("BOOK_PREVIEW") else 1)
