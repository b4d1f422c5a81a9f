"""A course takes the book's fixes by a plain merge, as docs/teaching.md says."""

import shutil
import subprocess
from pathlib import Path

from tools import ROOT
from tools.render import cells, results
from tools.render.inputs import COURSE_FILE, Inputs

PAGES = [Path(f"{name}.qmd") for name in ("seeded", "edited", "deleted", "plain")]


def git(folder, *words):
    settings = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
    subprocess.run(["git", *settings, *words], cwd=folder, check=True, capture_output=True)


def write(root, name, text):
    (root / name).write_text(text, encoding="utf-8")


def build_and_commit(root):
    """Store what a build would, where `seeded` reads the seed and all but `plain` the package."""
    for page in results.out_of_date(root):
        current = Inputs(root)
        names = ["package.py"] * (page.stem != "plain") + [COURSE_FILE] * (page.stem == "seeded")
        read = {name: current.of_file(name) for name in names}
        code = current.of_code(page, cells.read(root, page))
        results.save(root / "_freeze", page, results.Results(code, read, [root.name], {}, {}, {}))
    results.tidy(root, of_deleted_pages=False)
    git(root, "add", "--all")
    git(root, "commit", "-m", "Build")


def test_a_merge_never_stops_at_the_results(tmp_path):
    book, course = tmp_path / "book", tmp_path / "course"
    book.mkdir()
    for name in (".gitattributes", ".gitignore", ".python-version"):
        shutil.copy(ROOT / name, book)
    write(book, "_quarto.yml", f"book:\n  chapters: [{', '.join(map(str, PAGES))}]")
    write(book, "package.py", "")
    for page in PAGES:
        write(book, page, "A sentence.\n\n```{python}\n1\n```\n")
    git(book, "init", "--initial-branch=main")
    build_and_commit(book)

    git(tmp_path, "clone", "--origin=book", "book", "course")
    write(course, "course.yml", "seed: 7")
    write(course, "edited.qmd", "A sentence.\n\n```{python}\n2\n```\n")
    (course / "deleted.qmd").unlink()
    write(course, "_quarto.yml", "book:\n  chapters: [seeded.qmd, edited.qmd, plain.qmd]")
    build_and_commit(course)

    write(book, "package.py", "# A fix.")
    write(book, "plain.qmd", "Another sentence.\n\n```{python}\n3\n```\n")
    build_and_commit(book)

    git(course, "pull", "--no-rebase", "--no-edit", "book", "main")
    assert results.out_of_date(course) == PAGES[:2]
    build_and_commit(course)
    assert results.out_of_date(course) == []
    assert len((course / "_freeze/seeded.jsonl").read_bytes().splitlines()) == 1
