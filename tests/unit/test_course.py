"""`course.yml`, as people write it."""

import pytest

from tools import ROOT, BuildError, course
from tools.course import Course


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.delenv("BOOK_REPOSITORY", raising=False)
    (tmp_path / "assignments").mkdir()
    for name in ("surface", "sparse", "_seed"):
        (tmp_path / f"assignments/{name}.qmd").touch()

    def read(text, encoding="utf-8", newline="\n"):
        (tmp_path / "course.yml").write_text(text, encoding=encoding, newline=newline)
        return course.read(tmp_path)

    return read


def test_the_books_own_settings_are_valid():
    assert isinstance(course.read(ROOT), Course)


@pytest.mark.parametrize("text", ["", "repository:\nbranch: main\nsite:\n", "title: ~\nreleased:"])
def test_what_is_left_out_is_private_and_unreleased(read, text):
    assert read(text) == Course()
    assert read(text).withholds("assignments/surface.qmd")
    assert not read(text).withholds("lectures/ridge.qmd")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_stay_as_they_were_typed(read, encoding):
    text = "title: No\nterm: 2027.10\ninstructor: Zoë Ng  \nseed: 010\n"
    assert read(text, encoding, "\r\n") == Course("No", "2027.10", "Zoë Ng", seed=10)


@pytest.mark.parametrize("text", ["released: [sparse]", "released: sparse", "released:\n- sparse"])
def test_only_the_named_solutions_are_released(read, text):
    assert not read(text).withholds("assignments/sparse.qmd")
    assert read(text).withholds("assignments/surface.qmd")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sede: 1", "`sede` is not a setting"),
        ("seed: 1\nseed: 2", "`seed` is set twice"),
        ("seed: -1", "`seed` should be a whole number"),
        ("seed: 1.5", "`seed` should be a whole number"),
        ("seed: 4294967296", "`seed` should be a whole number"),
        ("term: [a, b]", "`term` should be one line"),
        ("# é\nterm: Fall\ntitle: Stats: a start\nseed: 1", "`title` is not valid YAML"),
        ('term: "Fall\nseed: 1', "`term` is not valid YAML"),
        ("term: Fall\nseed:1\ntitle: A", "`seed` is not valid YAML"),
        ("released: [surface\nseed: 1", "`released` is not valid YAML"),
        ("released: [surfaces]", r"`released` names surfaces. Choose from \[sparse, surface\]"),
        ("released: false", "`released` names false"),
        ("repository: git@github.com:a/b.git", "`repository` should start with https://"),
        ("site_repository: https://me:secret@github.com/a/b", "`site_repository` .* password"),
        ("repository: https://github.com/a/b/tree/main", "`repository` should be .*OWNER/NAME"),
        ("site: a.org", "`site` should start with https://"),
        ("site_repository: ../site.git", "`site_repository` .* publish --to"),
        (r"site_repository: C:\site", "`site_repository` .* publish --to"),
        ("term: Fall #2 2027", "`term` would end at its #"),
        ("term: Fall # 2", "`term` would end at its #"),
        ("seed: 1\ntitle: #1 in regression", "`title` would end at its #"),
        ("instructor: Ada  #todo", "`instructor` would end at its #"),
        ("title: &more statistics", "`title` would lose its first word"),
        ("title: !Kung statistics", "`title` would lose its first word"),
        ("seconds_per_cell: 0", "`seconds_per_cell` should be a whole number from 1"),
        ("just words", "`key: value`"),
    ],
)
def test_a_mistake_names_its_key(read, text, message):
    with pytest.raises(BuildError, match=message) as raised:
        read(text)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("line", "term"),
    [
        ('term: "Fall #2 2027"', "Fall #2 2027"),
        ('term: "Fall #2" #2 of 3', "Fall #2"),
        ("term: Fall  # 2 2027", "Fall"),
        ("term: Fall # change it each year", "Fall"),
        ("term: # to come", ""),
        ("term: Fall\n#term: Spring", "Fall"),
        ("term: C# & more!", "C# & more!"),
    ],
)
def test_comments_and_quoted_signs_are_told_apart(read, line, term, encoding):
    text = f"# é\n{line}\nseed: 5 #7\nreleased: [sparse] #, surface\n"
    assert read(text, encoding, "\r\n") == Course(term=term, seed=5, released=("sparse",))


def test_no_file_means_no_settings_unless_some_were_meant(tmp_path, monkeypatch):
    monkeypatch.delenv("BOOK_REPOSITORY", raising=False)
    assert course.read(tmp_path) == Course()
    (tmp_path / "course.yaml").write_bytes(b"seed: 3")
    with pytest.raises(BuildError, match=r"If course\.yaml is meant, rename it"):
        course.read(tmp_path)
    (tmp_path / "course.yaml").rename(tmp_path / "course.yml")
    assert course.read(tmp_path).seed == 3


def test_an_old_windows_encoding_is_named(read):
    with pytest.raises(BuildError, match="UTF-8"):
        read("instructor: Zoë Ng", "cp1252")


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("repository: https://github.com/Ada/stats.git", "https://ada.github.io/stats"),
        ("repository: https://github.com/Ada/ada.github.io/", "https://ada.github.io"),
        (
            "repository: https://github.com/a/b\nsite_repository: https://github.com/c/d",
            "https://c.github.io/d",
        ),
        ("repository: https://github.com/a/b\nsite: https://a.org/", "https://a.org"),
        ("repository: https://example.org/a/b", ""),
        ('site: https://a.org/$(x) "y"', "https://a.org/%24%28x%29%20%22y%22"),
    ],
)
def test_the_sites_address(read, text, address):
    assert read(text).site_address == address


def test_the_workflow_fills_in_an_empty_repository(read, monkeypatch):
    monkeypatch.setenv("BOOK_REPOSITORY", "https://github.com/a/b")
    assert read("repository:").on_github == "a/b"
    assert read("repository: https://github.com/c/d").on_github == "c/d"
