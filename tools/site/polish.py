"""Small changes to Quarto's markup: the book's own assets, and names for landmarks."""

from tools.site import assets, fonts
from tools.site.page import Page, parse
from tools.site.selectors import Quarto, any_of

_LANDMARKS = {
    Quarto.TOP_BAR: "Top bar",
    Quarto.SIDEBAR: "Contents of the book",
    Quarto.PAGE_CONTENTS: "Contents of this page",
    Quarto.PAGINATION: "Previous and next page",
}
_REPLACED = any_of(Quarto.KATEX_SCRIPT, Quarto.KATEX_CALL, Quarto.KATEX_SHEET, Quarto.ICON_SHEET)


def polish(page: Page) -> None:
    _swap_assets(page)
    _name_controls(page)
    _tidy_code(page)
    for cell in page.main.select(Quarto.CELL):
        if not str(cell.get("id", "")).startswith("cell-"):
            del cell["id"]  # Random.
    for title in page.main.select(Quarto.STATEMENT_TITLE):
        # Quarto pads a title that no sentence follows, which would show as an empty line.
        if (rest := title.next_sibling) and not rest.next_sibling and not rest.get_text().strip():
            rest.extract()
    for heading in page.main.select("th:empty"):
        heading.name = "td"
    for table in page.main.select("table"):
        table.wrap(page.soup.new_tag("div", attrs={"class": "table-frame"}))
    skip = f'<a class="skip" href="#{page.main["id"]}">Skip to the text</a>'
    page.one("body").insert(0, parse(f'<nav aria-label="Shortcut">{skip}</nav>'))


def _name_controls(page: Page) -> None:
    for selector, name in _LANDMARKS.items():
        for landmark in page.soup.select(selector):
            landmark["aria-label"] = name
    for toggle in page.soup.select(Quarto.SIDEBAR_PART_NAME):
        toggle["role"] = "button"
    for toggle in page.soup.select(any_of(Quarto.SIDEBAR_PART_TOGGLE, Quarto.CALLOUT_TOGGLE)):
        toggle.attrs.update(role="button", tabindex="0")  # book.js gives them their keys.
    for backdrop in page.soup.select(Quarto.SIDEBAR_BACKDROP):
        backdrop.attrs.update({"role": "button", "aria-label": "Close the contents"})
    for results in page.soup.select(Quarto.SEARCH_RESULTS):
        results.attrs.update({"role": "region", "aria-label": "Search results"})
    for link in page.soup.select(any_of(Quarto.PAGINATION_LINK, Quarto.CALLOUT_HEADER)):
        del link["aria-label"]  # It differs from the text that is shown.


def _tidy_code(page: Page) -> None:
    for number in page.main.select(f"pre {Quarto.ANNOTATION_NUMBER}"):
        # After its line, rather than in a gutter that covers the code on a phone.
        if line := number.find_next_sibling("span"):
            line.append(number)
    plain = f"pre:not({Quarto.NUMBERED_CODE}, {Quarto.ANNOTATED_CODE})"
    for link in page.main.select(f"{plain} span > a:empty"):
        # Pandoc gives each line an address, of use only to a numbered or annotated line.
        if link.parent:
            del link.parent["id"]
        link.decompose()
    for link in page.main.select(f"pre{Quarto.NUMBERED_CODE} span > a:empty"):
        link.attrs.update({"aria-hidden": "true", "tabindex": "-1"})


def _swap_assets(page: Page) -> None:
    for element in page.one("head").select(_REPLACED):
        element.decompose()
    for link in page.one("head").select(Quarto.NEXT_PAGE):
        link.decompose()  # Firefox would download the next page along with this one.
    for theme in page.soup.select(Quarto.THEME):
        theme["href"] = str(theme["href"]).replace(assets.WHOLE_THEME, assets.USED_THEME)
    folder = page.to_root + assets.FOLDER
    # Fonts that came after the first paint would move the text.
    for font in fonts.FOR_TEXT + fonts.FOR_MATH * bool(page.main.select_one(Quarto.MATH)):
        preload = f'<link rel="preload" as="font" href="{folder}/{font}.woff2" crossorigin>'
        page.one("title").insert_after(parse(preload))
    page.one("head").append(
        parse(
            f'<link rel="stylesheet" href="{folder}/{fonts.STYLESHEET}">'
            f'<script defer src="{folder}/book.js"></script>'
        )
    )
