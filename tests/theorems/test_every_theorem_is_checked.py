"""A theorem of the book needs a numerical test that is named after its label."""

import re
from pathlib import Path

from tools import ROOT, book
from tools.render import cells


def unchecked(pages, tests):
    labels = re.findall(r"(?m)^\s*:::+.*#((?:thm|lem|prp|cor)-[\w-]+)", pages)
    names = set(re.findall(r"(?m)^def test_(\w+)\(", tests))
    return [label for label in labels if label.replace("-", "_") not in names]


def joined(files):
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def test_every_theorem_has_a_numerical_test():
    sources = [s for page in book.pages(ROOT) for s in cells.files(ROOT, page)]
    assert unchecked(joined(sources), joined(Path(__file__).parent.glob("test_*.py"))) == []


def test_a_theorem_without_a_test_is_noticed():
    pages = "::: {#thm-one}\n:::\n\n:::: {.wide #lem-one-more}\n::::\n\n::: {#def-term}\n:::"
    assert unchecked(pages, "def test_thm_one():\n    ...") == ["lem-one-more"]
