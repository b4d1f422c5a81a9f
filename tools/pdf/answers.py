"""Move answers, hints and solutions to the back of the book, linked both ways."""

import copy
from collections.abc import Iterator
from itertools import count

from bs4 import Tag

from tools.pdf.chapters import Chapter
from tools.pdf.typst import block, element, inline
from tools.site.page import one
from tools.site.selectors import Quarto

_KEYS = Iterator[str]


def move_to_back(book: list[Chapter]) -> list[Tag]:
    """Return the chapters that now hold them, leaving out one that would be empty."""
    keys = (f"answer-{number}" for number in count())
    back = {
        "Answers to the questions": [_answers(chapter, keys) for chapter in book],
        "Hints": [_folds(chapter, "Hint", keys) for chapter in book],
        "Solutions": [_folds(chapter, "Solution", keys) for chapter in book],
    }
    result = []
    for title, groups in back.items():
        body = element("div")
        for chapter, entries in zip(book, groups, strict=True):
            if entries:
                name = element("div", chapter.name)
                group = block(element("div", *entries), "answers-to", chapter.number, title=name)
                body.extend([chapter.mark, group])
        if body.contents:
            result.append(block(body, "chapter", "", 0, title=element("div", title)))
    return result


def _answers(chapter: Chapter, keys: _KEYS) -> list[Tag]:
    entries = []
    for index, question in enumerate(chapter.body.select(".question"), start=1):
        name, key = f"Question {chapter.number}{'.' * bool(chapter.number)}{index}", next(keys)
        reasons, options = element("div"), element("div")
        for option in question.select(".option"):
            letter = one(option, ".letter").extract().get_text()
            reasons.append(block(one(option, ".reason"), "option", letter))
            options.append(block(one(option.extract(), "summary"), "option", letter))
        question.extend([options, _pointer("Answer", key)])
        block(question, "question", title=element("div", name))
        entries.append(block(reasons, "answer", key, title=element("div", name)))
    return entries


def _folds(chapter: Chapter, kind: str, keys: _KEYS) -> list[Tag]:
    entries = []
    for fold in chapter.body.select(f".fold-{kind.lower()}"):
        key, exercise = next(keys), fold.find_parent(class_=Quarto.EXERCISE.class_name)
        owner = exercise.select_one(f"{Quarto.STATEMENT_TITLE} strong") if exercise else None
        title = copy.copy(owner or one(fold, "summary"))
        entries.append(block(one(fold, ".fold-body").extract(), "answer", key, title=title))
        fold.replace_with(_pointer(kind, key))
    return entries


def _pointer(kind: str, key: str) -> Tag:
    return inline(element("span", kind), "pointer", key)
