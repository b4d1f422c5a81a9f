"""Turn the links between pages into links within one document."""

from urllib.parse import unquote, urljoin, urlsplit

from bs4 import Tag

from tools.pdf.chapters import Chapter
from tools.pdf.typst import call, inline, raw
from tools.site.selectors import Quarto

_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def resolve(book: list[Chapter]) -> None:
    targets: dict[str, tuple[Chapter, Tag]] = {}
    for chapter in book:
        targets[f"/{chapter.page.address}#"] = chapter, chapter.title
        for tag in chapter.body.find_all(id=True):
            targets[f"/{chapter.page.address}#{tag['id']}"] = chapter, tag

    used = set()
    for chapter in book:
        _set_footnotes(chapter.body)
        for link in chapter.body.find_all("a", href=True):
            address = urlsplit(urljoin(f"/{chapter.page.address}", str(link["href"])))
            name = unquote(f"{address.path}#{address.fragment}")
            if address.scheme or link.find_parent("pre"):
                continue
            if name in targets:
                used.add(name)
                # On paper, words alone do not say where they lead.
                numbered = link.css.match(Quarto.REFERENCE) or link.get("role")
                inline(link, "refer", name, "" if numbered else _section(*targets[name]))
            else:
                link.unwrap()  # A file of the site, such as a notebook.
    for name in sorted(used):
        _anchor(*targets[name], name)


def _set_footnotes(body: Tag) -> None:
    """Put each note where it is called for, which is where Typst wants it."""
    for link in body.select(Quarto.FOOTNOTE_CALL):
        if note := body.find(id=str(link["href"]).removeprefix("#")):
            for paragraph in note.find_all("p"):
                paragraph.append(" ")
                paragraph.unwrap()
            link.replace_with(inline(note, "footnote"))
    for notes in body.select(Quarto.FOOTNOTES):
        notes.extract()


def _section(chapter: Chapter, target: Tag) -> str:
    around = target.css.closest(Quarto.NUMBERED)
    return str(around["data-number"]) if around else chapter.number


def _anchor(chapter: Chapter, target: Tag, name: str) -> None:
    """Put an anchor by the target's first words, but in no heading: the contents repeat those."""
    anchor = raw(f"#{call('anchor', name)};")
    heading = target if target.name in _HEADINGS else target.find_parent(_HEADINGS)
    if heading is chapter.title:
        chapter.title.insert_after(anchor)
    elif heading:
        heading.insert_before(anchor)
    else:
        first = target.select_one(f":scope > p > {Quarto.STATEMENT_TITLE}, :scope > figure")
        (first or target).insert(0, anchor)
