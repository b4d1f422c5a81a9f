"""Move slider frames, plotly data and pictures out of a page, into files that load when needed."""

import base64
import gzip
import shutil
from pathlib import Path

from bs4.element import PreformattedString, Tag

from tools.site.page import Page, one

_PICTURE = "data:image/webp;base64,"
# A picture of fewer characters, such as a color bar, costs less than a request for it would.
_WORTH_A_FILE = 2000


def move_to_files(page: Page) -> None:
    folder = page.path.with_name(f"{page.path.stem}-figures")
    shutil.rmtree(folder, ignore_errors=True)
    for number, figure in enumerate(page.main.select("[data-packed]"), start=1):
        data = gzip.decompress(base64.b64decode(str(figure.attrs.pop("data-packed"))))
        # A script rather than JSON, which a page opened from the disk may not fetch.
        _save(folder / f"{number}.js", b"document.currentScript.figure=" + data)
        figure["data-source"] = f"{folder.name}/{number}.js"
    for number, image in enumerate(page.main.select(f".tile image[href^='{_PICTURE}']"), start=1):
        if len(image["href"]) > _WORTH_A_FILE:
            file = folder / f"{number}.webp"
            _save(file, base64.b64decode(str(image.attrs.pop("href")).removeprefix(_PICTURE)))
            # By way of the root, so that a page in another folder can preview the figure.
            address = page.to_root + file.relative_to(page.site).as_posix()
            # SVG's own images load at once. HTML's can wait for the view, with no script.
            image.name = "foreignobject"
            image.append(page.soup.new_tag("img", loading="lazy", src=address, alt=""))


def seal_drawings(page: Page) -> None:
    """Turn each drawing's marks into text, so that later selectors need not visit them."""
    for drawing in page.main.select(".tile > svg"):
        drawing.string = PreformattedString(drawing.decode_contents())


def embed_pictures(figure: Tag, page_path: Path) -> None:
    """Put back into a figure the pictures that `move_to_files` took out of it."""
    for holder in figure.select("foreignobject"):
        file = page_path.parent / str(one(holder, "img").extract()["src"])
        holder.name = "image"
        holder["href"] = _PICTURE + base64.b64encode(file.read_bytes()).decode()


def _save(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
