"""Find dead internal links, requests to other hosts, and labels that are used twice."""

import re
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tools import book
from tools.site.page import source_of

_ADDRESS = re.compile(r'<(a|link|script|img|iframe)\b[^>]*?\s(?:href|src)="([^"]*)"')
_ID = re.compile(r'<\w[^<>]*?\sid="([^"]+)"')


def faults(site: Path, pages: list[Path]) -> list[str]:
    @cache
    def ids(path: Path) -> list[str]:
        return [unescape(name) for name in _ID.findall(path.read_text(encoding="utf-8"))]

    @cache
    def file(folder: Path, address: str) -> Path | None:
        target = (folder / unquote(address)).resolve()
        target = target / "index.html" if target.is_dir() else target
        within = target.is_relative_to(site.resolve()) and target.suffix != ".qmd"
        return target if within and target.exists() else None

    found = []
    homes: dict[str, str] = {}
    for path in pages:
        source = source_of(site, path)
        for tag, address in _ADDRESS.findall(path.read_text(encoding="utf-8")):
            url = urlsplit(unescape(address))
            if url.scheme or url.netloc:
                if tag != "a" and url.scheme != "data":
                    found.append(f"{source}: loads from another host: {address}")
                continue
            target = file(path.parent, url.path) if url.path else path
            # A preview does not renew the bibliography, and citations have their own check.
            anchor = "" if url.fragment.startswith("ref-") else unquote(url.fragment)
            if not target or (anchor and target.suffix == ".html" and anchor not in ids(target)):
                found.append(f"{source}: dead link to {address}")
        for label in filter(book.is_label, ids(path)):
            if label in homes:
                found.append(f"{source}: the label {label} is also used in {homes[label]}")
            homes[label] = source
    return found
