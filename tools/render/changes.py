"""Which pages a change reaches. When in doubt, all of them."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tools import book, course
from tools.render import cells, sources, unlisted
from tools.render.inputs import Inputs, digest
from tools.render.results import Results

_RECORD = ".quarto/built.json"
# These reach the site through the pages' results, the reference or the wheel, or not at all.
_INDIRECT = re.compile(r"(src|docs)/.*|.*\.qmd|README\.md|CHANGELOG\.md")


@dataclass
class State:
    """The digests of all that a stage's site was made from."""

    # What each page shows of the others: the settings, the order of the pages, and their titles.
    outline: str = ""
    files: dict[str, str] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    # Quarto's own indexes, as they stood after the last render.
    labels: dict[str, list[str]] = field(default_factory=dict)
    cited: list[str] = field(default_factory=list)
    pdf: bool | None = None

    @classmethod
    def take(cls, stage: Path) -> State:
        """Read the stage's record and remove it, so that a build that is cut short leaves none."""
        if not (stage / _RECORD).exists():
            return cls()
        content = (stage / _RECORD).read_bytes()
        (stage / _RECORD).unlink()
        try:
            return cls(**json.loads(content))
        except ValueError, TypeError:
            return cls()

    def save(self, stage: Path) -> None:
        (stage / _RECORD).parent.mkdir(exist_ok=True)
        (stage / _RECORD).write_text(json.dumps(asdict(self)), encoding="utf-8")


def of_sources(stage: Path, known: Mapping[Path, Results]) -> State:
    current, texts = Inputs(stage), _texts(stage)
    names = (file.relative_to(stage).as_posix() for file in sources.files(stage))
    files = {name: current.of_file(name) for name in names}
    loose = [Path(name).name for name in files if not _INDIRECT.fullmatch(name)]
    outline: list[object] = [course.read(stage), unlisted.pages(stage), unlisted.labels(stage)]
    pages = {}
    for page, text in texts.items():
        prose = "".join(part.text for part in cells.split(text) if part.kind == "prose")
        # Quarto copies a file to the site when a page links to it, and never takes it away.
        linked = sorted({name for name in loose if name in prose})
        outline += [cells.front_matter(text), re.findall(r"(?m)^# .*", prose), linked]
        reference = current.of_file("src") if "#regbook-reference" in prose else ""
        shown = known[page].to_json() if page in known else ""
        pages[page.as_posix()] = digest(repr([text, shown, reference]))
    return State(digest(repr(outline)), files, pages)


def reaches_all(before: State, now: State, known: Mapping[Path, Results], site: Path) -> bool:
    read = {name for results in known.values() for name in results.read}

    def is_only_data(name: str) -> bool:
        is_read = any(path.as_posix() in read for path in (Path(name), *Path(name).parents[:-1]))
        is_setting = name.endswith((".yml", ".bib", ".lua", ".scss"))
        return is_read and name in before.files and not (is_setting or (site / name).exists())

    changed = {name for name, _ in before.files.items() ^ now.files.items()}
    direct = [name for name in changed if not (_INDIRECT.fullmatch(name) or is_only_data(name))]
    return before.outline != now.outline or bool(direct) or not site.is_dir()


def read_indexes(stage: Path, state: State) -> None:
    """Note the page and the number that Quarto has given each label, and the works cited."""
    folder, listed = stage / ".quarto", {page.as_posix() for page in book.pages(stage)}
    state.labels = {}
    for page, outputs in json.loads((folder / "xref/INDEX").read_bytes()).items():
        for name in outputs.values():
            index = json.loads((folder / "xref" / name).read_bytes())
            for heading in index["headings"]:
                state.labels.setdefault(f"#{heading}", []).append(Path(page).as_posix())
            for entry in index["entries"]:
                # Only a section is ever referred to by its words.
                shown = entry if entry["key"].startswith("sec-") else entry | {"caption": ""}
                place = [Path(page).as_posix(), json.dumps(shown, sort_keys=True)]
                state.labels.setdefault(entry["key"], []).extend(place)
    cites = folder / "cites/index.json"
    by_page = json.loads(cites.read_bytes()) if cites.exists() else {}
    works = (keys for page, keys in by_page.items() if Path(page).as_posix() in listed)
    state.cited = sorted({key for keys in works for key in keys})


def dependents(stage: Path, before: State, now: State) -> list[Path]:
    """Return the pages that refer to a label which has changed, or list works that have."""
    labels = before.labels.keys() | now.labels.keys()
    changed = [label for label in labels if before.labels.get(label) != now.labels.get(label)]
    return [
        page
        for page, text in _texts(stage).items()
        if any(x in text and page.as_posix() not in now.labels.get(x, []) for x in changed)
        or (before.cited != now.cited and "#refs" in text)
    ]


def _texts(stage: Path) -> dict[Path, str]:
    return {page: cells.read(stage, page) for page in book.pages(stage)}
