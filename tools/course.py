"""The course's settings: reading `course.yml`, and the addresses that follow from it."""

import os
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import yaml

from tools import BuildError

ASSIGNMENTS = "assignments"
SITE_BRANCH = "gh-pages"
_WHOLE_NUMBERS = {"seed": (0, 2**32 - 1), "seconds_per_cell": (1, 10**6)}
_FREE_TEXTS = ("title", "term", "instructor")
# What YAML takes for a comment, and a person may not: `#2`, `# 2`. Two spaces settle the second.
_DOUBTFUL_COMMENT = re.compile(r"[ \t]+#[^\s#]| # \d")


@dataclass(frozen=True)
class Course:
    title: str = ""
    term: str = ""
    instructor: str = ""
    repository: str = ""
    branch: str = "main"
    site_repository: str = ""
    site: str = ""
    seed: int = 0
    released: tuple[str, ...] = ()
    seconds_per_cell: int = 1200

    @property
    def published_to(self) -> str:
        return self.site_repository or self.repository

    @property
    def on_github(self) -> str:
        """OWNER/NAME of the repository that holds the site, if GitHub has it."""
        match = re.fullmatch(r"https?://github\.com/([^/]+/[^/]+)", self.published_to)
        return match[1] if match else ""

    @property
    def site_address(self) -> str:
        if self.site or not self.on_github:
            return self.site
        owner, name = self.on_github.split("/")
        host = f"{owner.lower()}.github.io"
        return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"

    def withholds(self, page: str) -> bool:
        """Say whether a page, such as `assignments/surface.qmd`, must keep its solutions back."""
        folder, _, name = page.removesuffix(".qmd").partition("/")
        return folder == ASSIGNMENTS and name not in self.released


def read(root: Path) -> Course:
    """Read `course.yml`. The variable BOOK_REPOSITORY stands in for an empty `repository`."""
    nodes = _nodes(root / "course.yml")
    texts = {key: _text(key, node) for key, node in nodes.items() if key != "released"}
    texts["repository"] = texts.get("repository") or os.environ.get("BOOK_REPOSITORY", "")
    given: dict[str, Any] = {key: text for key, text in texts.items() if text}
    for key in given.keys() & {"repository", "site_repository", "site"}:
        given[key] = _address(key, given[key])
    for key in given.keys() & _WHOLE_NUMBERS:
        given[key] = _whole_number(key, given[key])
    if "released" in nodes:
        given["released"] = _released(nodes["released"], root / ASSIGNMENTS)
    return Course(**given)


def edition(root: Path, *, instructor: bool) -> Course:
    """Return the settings of the students' edition, or of the instructor's."""
    course = read(root)
    if not instructor:
        return course
    # It has no addresses, since they would lead to the students' edition.
    everything = _assignments(root / ASSIGNMENTS)
    return Course(
        course.title, course.term, course.instructor, seed=course.seed, released=everything
    )


def _mistake(key: str, cause: str) -> BuildError:
    return BuildError(f"course.yml: `{key}` {cause}.")


def _content(path: Path) -> bytes:
    """No file means no settings, unless there is a sign that some were meant."""
    if path.is_file():
        return path.read_bytes()
    if path.is_symlink():
        raise BuildError(f"course.yml is a link to {path.readlink()}, which is missing.")
    if misnamed := next(path.parent.glob("[Cc]ourse.y*ml*"), None):
        raise BuildError(f"There is no file course.yml. If {misnamed.name} is meant, rename it.")
    return b""


def _nodes(path: Path) -> dict[str, yaml.Node]:
    """Return each setting as it was typed: YAML would turn No into False, and 010 into 8."""
    content = _content(path)
    try:
        document = yaml.compose(content)
    except yaml.MarkedYAMLError as error:
        unclosed = re.search("scanning|flow", str(error.context))
        mark = error.context_mark if unclosed else error.problem_mark
        lines = str(mark.buffer).splitlines()[: mark.line + 1] if mark else []
        keys = re.findall(r"(?m)^\W*(\w+) *[:=]", "\n".join(re.sub("#.*", "", x) for x in lines))
        cause = "is not valid YAML. Write `key: value`, and quote a value that holds a colon"
        raise _mistake(keys[-1] if keys else "the first line", cause) from None
    except yaml.YAMLError as error:
        raise BuildError(f"course.yml cannot be read. Save it as UTF-8. {error}") from None
    if document is not None and not isinstance(document, yaml.MappingNode):
        raise BuildError("course.yml should hold lines of the form `key: value`.")
    known = [field.name for field in fields(Course)]
    nodes: dict[str, yaml.Node] = {}
    for key, node in document.value if document else ():
        if key.value not in known:
            raise _mistake(key.value, f"is not a setting. Use {', '.join(known)}")
        if key.value in nodes:
            raise _mistake(key.value, "is set twice")
        nodes[key.value] = node
    return nodes


def _text(key: str, node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _mistake(key, "should be one line of text. Put it in quotes")
    source = str(node.start_mark.buffer)
    rest = source[node.end_mark.pointer :]
    if key in _FREE_TEXTS and not node.style and _DOUBTFUL_COMMENT.match(rest):
        raise _mistake(
            key,
            "would end at its #. If that is part of the text, put the whole text in quotes. "
            "If it begins a comment, put two spaces before it and one after",
        )
    if source.startswith(("&", "!"), node.start_mark.pointer) and key in _FREE_TEXTS:
        raise _mistake(key, "would lose its first word. Put the whole text in quotes")
    return "" if node.tag.endswith(":null") else " ".join(node.value.split())


def _address(key: str, text: str) -> str:
    if not re.match(r"https?://[\w.-]+(:\d+)?(/|$)", text):
        # The text is not repeated, as it may hold a password.
        cause = "should start with https:// and a host, with no name or password"
        if key != "site":
            cause += (
                ". For a folder, a remote or an SSH address, leave it empty and run "
                "`python run.py publish --to ADDRESS`"
            )
        raise _mistake(key, cause)
    address = quote(text.rstrip("/"), safe=":/%~+")
    if key == "site":
        return address.removesuffix("/index.html")
    if urlsplit(address).hostname == "github.com" and address.count("/") != 4:
        raise _mistake(key, f"should be https://github.com/OWNER/NAME, not {text}")
    return address.removesuffix(".git")


def _whole_number(key: str, text: str) -> int:
    least, most = _WHOLE_NUMBERS[key]
    if not re.fullmatch(r"[0-9]{1,10}", text) or not least <= int(text) <= most:
        raise _mistake(key, f"should be a whole number from {least} to {most}, not {text}")
    return int(text)


def _released(node: yaml.Node, folder: Path) -> tuple[str, ...]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    names = tuple(filter(None, (_text("released", item) for item in items)))
    for name in names:
        if name not in (known := _assignments(folder)):
            raise _mistake("released", f"names {name}. Choose from [{', '.join(known)}]")
    return names


def _assignments(folder: Path) -> tuple[str, ...]:
    pages = sorted(page for page in folder.rglob("*.qmd") if not page.name.startswith("_"))
    return tuple(page.relative_to(folder).with_suffix("").as_posix() for page in pages)
