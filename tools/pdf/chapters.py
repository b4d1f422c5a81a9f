"""Take each page as a chapter, and bind the chapters in their parts."""

from dataclasses import dataclass

from bs4.element import NavigableString, Tag

from tools.pdf.typst import block, call, element, raw
from tools.site.page import Page, one, parse
from tools.site.selectors import Quarto, any_of

# Stands before a page's name in the Typst source, so that an error can be traced to the page.
MARK = "// From "
_SCREEN_TAGS = {"nav", "script", "style", "button"}
_SCREEN_CLASSES = {
    *(Quarto.SCREEN_READER_ONLY.class_name, Quarto.FOOTNOTE_RETURN.class_name),
    *("gallery", "check"),
}


@dataclass(frozen=True)
class Chapter:
    page: Page
    part: str
    number: str
    name: str
    title: Tag
    body: Tag

    @property
    def mark(self) -> Tag:
        return raw(MARK + self.page.source, "div")


def read(page: Page) -> Chapter:
    body = page.main.extract()
    parse("").append(body)  # Selectors are very slow outside of a document.
    if page.is_front:
        for section in body.select(f"{Quarto.UNNUMBERED_SECTION}:has(> .gallery:last-child)"):
            section.extract()  # Without the gallery, its heading would introduce nothing.
    # Each page hides a copy of the works that it cites.
    for unwanted in [*body.find_all(_is_screen_only), *body.select(Quarto.HIDDEN_BIBLIOGRAPHY)]:
        unwanted.extract()
    header = one(body, Quarto.HEADER).extract()
    # The front page's header holds the book's title, and its own heading follows.
    title = (body.h1 if page.is_front else None) or header.h1 or element("h1")
    number = take_number(title)
    name = " ".join(title.extract().get_text().split())
    # Inside the body, so that its formulas and ids are treated with the rest.
    subtitles = [] if page.is_front else header.select(Quarto.SUBTITLE)
    body.insert(0, title, *subtitles)
    return Chapter(page, _part(page), number, name, title, body)


def _is_screen_only(tag: Tag) -> bool:
    classes = tag.get_attribute_list("class")
    folded = Quarto.CODE_FOLD.class_name in classes and not tag.has_attr("open")
    return folded or tag.name in _SCREEN_TAGS or not _SCREEN_CLASSES.isdisjoint(classes)


def take_number(heading: Tag) -> str:
    """Remove a heading's number and the space after it, and return the number."""
    number = heading.select_one(any_of(Quarto.CHAPTER_NUMBER, Quarto.SECTION_NUMBER))
    if number is None:
        return ""
    if isinstance(after := number.next_sibling, NavigableString):
        after.replace_with(after.lstrip())
    return number.extract().get_text()


def _part(page: Page) -> str:
    name = page.soup.select_one(Quarto.CURRENT_PART)
    return name.get_text().strip() if name else ""


def bind(book: list[Chapter], back: list[Tag]) -> Tag:
    """Return the chapters in order, with the `back` matter before a closing bibliography."""
    whole, part, parts = parse(""), "", 0
    for chapter in book:
        if chapter is book[-1] and chapter.body.select_one(Quarto.BIBLIOGRAPHY):
            whole.extend(back)
            back = []
        whole.append(chapter.mark)
        if chapter.part not in ("", part):
            parts += 1
            whole.append(raw("#" + call("part", parts, chapter.part), "div"))
        part, index = chapter.part, parts if chapter.part else 0
        whole.append(block(chapter.body, "chapter", chapter.number, index, title=chapter.title))
    whole.extend(back)
    return whole
