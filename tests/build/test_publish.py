"""Publishing to a bare repository."""

import subprocess

import pytest

from tools import BuildError
from tools.commands import publish
from tools.render import editions


def git(folder, *words):
    return subprocess.check_output(["git", *words], cwd=folder, encoding="utf-8").split()


def make_site(folder, *names):
    folder.mkdir()
    for name in names:
        (folder / name).write_bytes(b"text\r\n")
    return folder


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "the rémote.git")
    return tmp_path / "the rémote.git"


def test_the_branch_is_the_site_with_no_history_but_its_domain(remote, tmp_path):
    publish.push(make_site(tmp_path / "a", "notebooks.zip", "solution.html", "CNAME"), str(remote))
    site = make_site(tmp_path / "b", "notebooks.zip", ".nojekyll")
    publish.push(site, str(remote))
    assert git(remote, "ls-tree", "--name-only", "gh-pages") == [
        ".nojekyll",
        "CNAME",
        "notebooks.zip",
    ]
    assert git(remote, "rev-list", "--count", "--all") == ["1"]
    assert sorted(file.name for file in site.iterdir()) == [".nojekyll", "notebooks.zip"]


def test_another_site_is_not_replaced(remote, tmp_path):
    publish.push(make_site(tmp_path / "a", "blog.html"), str(remote))
    with pytest.raises(BuildError, match="something other than this book's site"):
        publish.push(make_site(tmp_path / "b", "notebooks.zip"), str(remote))
    assert git(remote, "ls-tree", "--name-only", "gh-pages") == ["blog.html"]


def test_a_built_site_is_taken_only_if_it_is_the_students(tmp_path):
    site = make_site(tmp_path / "site", "notebooks.zip")
    with pytest.raises(BuildError, match="is not a site that"):
        publish.fit_for_students(tmp_path, site)
    editions.record(tmp_path, site, instructor=False)
    assert publish.fit_for_students(tmp_path, site) == site
    editions.record(tmp_path, site, instructor=True)
    with pytest.raises(BuildError, match="solutions that are withheld"):
        publish.fit_for_students(tmp_path, site)


def test_the_destination_is_a_remote_a_folder_or_a_setting(remote, tmp_path, monkeypatch):
    monkeypatch.delenv("BOOK_REPOSITORY", raising=False)
    root = make_site(tmp_path / "book")
    git(root, "init", "--quiet")
    git(root, "remote", "add", "origin", str(remote))
    assert publish.destination(root, "origin") == str(remote.resolve())
    assert publish.destination(root, f"../{remote.name}") == str(remote.resolve())
    (root / "course.yml").write_bytes(b"site_repository: https://example.org/a/b")
    assert publish.destination(root, None) == "https://example.org/a/b"
    (root / "course.yml").write_bytes(b"")
    with pytest.raises(BuildError, match="site_repository"):
        publish.destination(root, None)
