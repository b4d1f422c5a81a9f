"""What a build decides before it renders: the pages, the sources, and whether a site is safe."""

import sys
from pathlib import Path

import pytest

from tools import BuildError, book, course
from tools.commands import build, preview
from tools.render import editions, sources
from tools.render.stage import Options

HOMEWORK = "assignments/homework.qmd"


def write(root, name, text):
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text(text, encoding="utf-8")


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "book"
    write(root, ".python-version", "3")
    write(root, "_quarto.yml", f"book:\n  chapters: [index.qmd, {HOMEWORK}]")
    write(root, "index.qmd", "# Welcome")
    write(root, HOMEWORK, "Add.\n\nSo four.\n\n::: {.solution}\nTwo and two.\n:::\n")
    return root


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("part: Notes\n    chapters:", "the part “Notes” has no list of pages"),
        ("part: Notes", "the part “Notes” has no list of pages"),
        ("part:\n    chapters: [index.qmd]", "a `part:` has no title"),
        ("", "neither a page nor a part"),
        ("part: Notes\n    chapters: [~]", "“Notes” has an entry that is neither"),
    ],
)
def test_what_is_left_of_an_entry_is_named(root, entry, message):
    write(root, "_quarto.yml", f"book:\n  chapters:\n  - index.qmd\n  - {entry}")
    with pytest.raises(BuildError, match=message):
        book.pages(root)


def test_a_stage_follows_the_sources(root):
    stage = root / ".build/stage"
    write(root, "_book/index.html", "")
    sources.copy_sources(root, stage)
    copied = sources.states(root)
    write(root, "index.qmd", "# Changed again")
    write(root, "notes/new.qmd", "")
    (root / HOMEWORK).unlink()
    sources.copy_changes(root, stage, copied, sources.states(root))
    names = {path.name for path in stage.rglob("*") if path.is_file()}
    assert names == {".python-version", "_quarto.yml", "index.qmd", "new.qmd"}
    assert (stage / "index.qmd").read_bytes() == b"# Changed again"


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_links_are_followed_unless_they_dangle_or_circle(root, tmp_path):
    write(tmp_path, "elsewhere/table.csv", "1")
    for name, target in {"data": "../elsewhere", "gone.qmd": "nowhere", "up": ".."}.items():
        (root / name).symlink_to(target)
    copied = sources.states(root)
    assert {path for path in copied if path.parts[0] in ("data", "gone.qmd", "up")} == {
        Path("data/table.csv")
    }
    (root / "course.yml").symlink_to("nowhere.yml")
    with pytest.raises(BuildError, match=r"is a link to nowhere\.yml"):
        course.read(root)


def test_a_site_remembers_an_edition_that_reached_part_of_it(root):
    for settings in ("", "released: [homework]", ""):
        write(root, "course.yml", settings)
        editions.record(root, root / "_book", instructor=False)
    assert editions.holds_withdrawn(root, root / "_book")


@pytest.mark.parametrize("withdrawn", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        lambda root: build.build(root, Options()),
        lambda root: build.build(root, Options(Path("index.qmd"), instructor=True)),
        lambda root: preview.preview(root, 0, browser=False),
    ],
    ids=["build", "instructor", "preview"],
)
def test_even_a_command_that_fails_leaves_no_withdrawn_solution(root, command, withdrawn):
    write(root, "course.yml", "released: [homework]")
    editions.record(root, root / "_book", instructor=False)
    if withdrawn:
        write(root, "course.yml", "")
    (root / "index.qmd").unlink()
    with pytest.raises(BuildError, match="no such file"):
        command(root)
    assert (root / "_book").exists() != withdrawn
