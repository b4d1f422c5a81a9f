"""Set the math with KaTeX now, so that the reader's browser does not have to."""

import json
import re
from collections.abc import Sequence
from html import escape, unescape

from bs4.element import NavigableString, Tag

from tools.site import node
from tools.site.page import FORMULA, FORMULA_PATTERN, Page
from tools.site.selectors import Quarto

EQUATION_NUMBER = re.compile(r"\\tag\{([^{}]*)\}\s*$")


def typeset(pages: list[Page]) -> tuple[list[str], list[str]]:
    """Put a placeholder for each formula. Return the formulas' markup, and the faults."""
    found: list[tuple[Page, str, bool]] = []
    for page in pages:
        for span in page.soup.select(Quarto.MATH):
            tex, display = span.get_text(), is_displayed(span)
            span.string = FORMULA.format(len(found))
            # The number stands beside the formula, so that the two cannot overlap on a phone.
            if number := EQUATION_NUMBER.search(tex):
                tex = tex[: number.start()]
                tag = page.soup.new_tag("span", attrs={"class": "equation-number"})
                tag.string = f"({number[1]})"
                span.append(tag)
            if not display:
                tex += _take_punctuation(span)
            found.append((page, tex, display))

    results = json.loads(node.run("katex.js", [(tex, display) for _, tex, display in found]))
    formulas, faults = [], []
    for (page, tex, _), result in zip(found, results, strict=True):
        formulas.append(result.get("html") or f"<code>{escape(tex)}</code>")
        if "error" in result:
            faults.append(f"{page.source}: bad TeX in ${' '.join(tex.split())}$: {result['error']}")
    for page in pages:
        _name_table_headings(page, formulas)
    return formulas, faults


def is_displayed(formula: Tag) -> bool:
    return Quarto.DISPLAYED_MATH.class_name in formula["class"]


def in_words(element: Tag, formulas: Sequence[str]) -> str:
    """Return an element's text, with each formula as the characters of its MathML."""

    def plain(placeholder: re.Match[str]) -> str:
        mathml = formulas[int(placeholder[1])].partition("<annotation")[0]
        return unescape(re.sub(r"<[^>]*>", "", mathml))

    return " ".join(FORMULA_PATTERN.sub(plain, element.get_text()).split())


def _name_table_headings(page: Page, formulas: Sequence[str]) -> None:
    """Spell out a heading that is all math, which a screen reader would announce as empty."""
    for heading in page.main.select(f"th:has({Quarto.MATH})"):
        if not re.search(r"\w", FORMULA_PATTERN.sub("", heading.get_text())):
            name = page.soup.new_tag("span", attrs={"class": "visually-hidden"})
            name.string = in_words(heading, formulas)
            heading.append(name)


def _take_punctuation(span: Tag) -> str:
    """Return the punctuation after a formula as TeX, so that no line can break before it."""
    after = span.next_sibling
    if isinstance(after, NavigableString) and (marks := re.match(r"[.,;:?!)]+", after)):
        after.replace_with(after[marks.end() :])
        return rf"\text{{{marks[0]}}}"
    return ""
