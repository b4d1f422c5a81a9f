"""Faults in one page that Quarto lets pass."""

import re
from collections.abc import Iterator

from regbook.exercises import RIGHT
from tools.site.page import Page
from tools.site.selectors import Quarto, any_of


def faults(page: Page) -> Iterator[str]:
    main = page.main
    for output in main.select(any_of(Quarto.WARNING, Quarto.ERROR)):
        yield f"a cell gave a warning or an error: {output.get_text().strip()}"
    for reference in main.select(Quarto.UNRESOLVED_REFERENCE):
        yield f"unresolved reference @{reference.get_text().removeprefix('?')}"
    for strong in main.select("strong"):
        text = strong.get_text()
        if text.startswith("?@"):
            yield f"unresolved reference {text[1:]}"
        elif text.endswith("?") and strong.css.closest(Quarto.CITATION):
            yield f"unresolved citation @{text[:-1]}"
    for image in main.select("img"):
        if not str(image.get("alt", "")).strip():
            yield f"a figure has no alt text: {image.get('src')!s:.80}"
    if len(main.select(Quarto.CELL)) > len(main.select(Quarto.CODE)):
        yield "a cell hides its code, which would be missing from the notebook. Fold it instead"
    for listing in main.select(Quarto.FLOAT):
        if len(listing.select(Quarto.CELL)) > 1:
            yield f"{listing['id']} holds more than one cell. Move the others before it"
    yield from _broken_markup(page)
    yield from _exercise_faults(page)


def _broken_markup(page: Page) -> Iterator[str]:
    """Find Markdown that pandoc did not recognize, and so printed."""
    for text in page.main.find_all(string=re.compile(r":::|\$\$|\\[a-zA-Z]{2,}")):
        if text.parent and not text.parent.css.closest(any_of("code", "svg", Quarto.MATH)):
            yield f"bad TeX or an unclosed block, left as text: {text.strip():.80}"
    for code in page.main.select("code"):
        if code.get_text().startswith("{python}") and not code.find_parent("pre"):
            yield f"an inline value was not computed: {code.get_text()}"


def _exercise_faults(page: Page) -> Iterator[str]:
    for exercise in page.main.select(Quarto.EXERCISE):
        needs = {".fold-hint": "a hint", ".fold-solution, .withheld": "a solution"}
        if "keyboard" in exercise["class"]:
            needs |= {".starter": "a starter cell", ".check, .withheld": "a check"}
        elif "pen" not in exercise["class"]:
            yield f"{exercise['id']} is marked neither .pen nor .keyboard"
        for selector, part in needs.items():
            if not exercise.select_one(selector):
                yield f"{exercise['id']} lacks {part}"
        for check in exercise.select(".check"):
            verdict = "".join(output.get_text() for output in check.select(Quarto.OUTPUT)).strip()
            if not verdict.startswith(RIGHT):
                yield f"the check of {exercise['id']} does not accept the solution: {verdict}"
