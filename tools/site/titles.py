"""Put the course's title, term and instructor on a page. They are set as text, never as markup."""

from tools.course import Course
from tools.site.page import Page
from tools.site.selectors import Quarto, any_of


def of_book(page: Page) -> str:
    return page.one(Quarto.BOOK_TITLE).get_text().strip()


def details(course: Course, book_title: str) -> list[str]:
    """Return the lines that stand under the title. The license asks for the last."""
    renamed = course.title not in ("", book_title)
    credit = f"Adapted from the book {book_title}" * renamed
    return [line for line in (course.instructor, course.term, credit) if line]


def apply(page: Page, course: Course) -> None:
    book_title, front = of_book(page), page.is_front
    if course.title:
        in_tab = page.one("head > title")
        in_tab.string = in_tab.get_text().removesuffix(book_title) + course.title
        for title in page.soup.select(any_of(Quarto.BOOK_TITLE, *[Quarto.TITLE] * front)):
            title.string = course.title
    if line := " · ".join(details(course, book_title)):
        for place in page.soup.select(any_of(Quarto.FOOTER, *[Quarto.TITLE_BLOCK] * front)):
            place.append(page.soup.new_tag("p", attrs={"class": "course"}, string=line))
