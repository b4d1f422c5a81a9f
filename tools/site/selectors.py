"""The markup of Quarto's that the finishing steps read.

A selector that stops matching does nothing, and says nothing. So they all stand here, and
`tests/build/test_selectors.py` fails when one finds nothing in a page that Quarto has rendered.
"""

from enum import StrEnum


class Quarto(StrEnum):
    # Around the text
    BOOK_TITLE = ".sidebar-title > a"
    SIDEBAR = "nav#quarto-sidebar"
    SIDEBAR_ENTRY = "#quarto-sidebar .sidebar-item-text"
    SIDEBAR_PART_NAME = "#quarto-sidebar a[role=navigation]"
    SIDEBAR_PART_TOGGLE = ".sidebar-item-toggle"
    SIDEBAR_BACKDROP = "#quarto-sidebar-glass"
    CURRENT_PART = ".sidebar-item-section:has(a.active) .menu-text"
    TOP_BAR = "nav.quarto-secondary-nav"
    PAGE_CONTENTS = "nav#TOC"
    PAGINATION = "nav.page-navigation"
    PAGINATION_LINK = "a.pagination-link"
    NEXT_PAGE = "link[rel=next]"
    FOOTER = ".nav-footer-center"
    SEARCH_RESULTS = "#quarto-search-results"
    THEME = "link#quarto-bootstrap"
    KATEX_SCRIPT = "script[src*=katex]"
    KATEX_CALL = "script:-soup-contains(katex)"
    KATEX_SHEET = "link[href*=katex]"
    ICON_SHEET = "link[href*=bootstrap-icons]"

    # A page's title, and its sections
    HEADER = "#title-block-header"
    TITLE_BLOCK = ".quarto-title"
    TITLE = "h1.title"
    SUBTITLE = ".subtitle"
    TITLE_DETAILS = ".quarto-title-meta"
    BREADCRUMBS = ".quarto-title-breadcrumbs"
    CHAPTER_NUMBER = ".chapter-number"
    SECTION_NUMBER = ".header-section-number"
    SECTION = "section.level2"
    SUBSECTION = "section.level3"
    UNNUMBERED_SECTION = "section.level2.unnumbered"
    NUMBERED = "[data-number]"

    # The page's source, which `code-tools` shows
    SOURCE_VIEW = "[id^=quarto-embedded-source-code]"
    SOURCE_BUTTON = ".code-tools-button"
    SOURCE_MENU = ".code-tools-button + ul"

    # Cells
    CELL = ".cell"
    CODE = ".cell-code"
    CODE_FOLD = ".code-fold"
    CODE_LINE = "code > span[id]"
    HIGHLIGHTED = ".sourceCode"
    NUMBERED_CODE = ".numberSource"
    ANNOTATED_CODE = ".code-annotation-code"
    ANNOTATION_NUMBER = ".code-annotation-anchor"
    ANNOTATIONS = ".code-annotation-container-grid"
    OUTPUT = ".cell-output"
    PRINTED = ".cell-output-stdout"
    WARNING = ".cell-output-stderr"
    ERROR = ".cell-output-error"

    # Blocks
    FLOAT = ".quarto-float"
    FLOATING_TABLE = ".quarto-float-tbl"
    LAYOUT_ROW = ".quarto-layout-row"
    LAYOUT_CELL = ".quarto-layout-cell"
    STATEMENT = ".theorem"
    STATEMENT_TITLE = ".theorem-title"
    EXERCISE = ".exercise"
    PROOF = ".proof"
    PROOF_TITLE = ".proof-title"
    CALLOUT = ".callout"
    CALLOUT_HEADER = ".callout-header"
    CALLOUT_TOGGLE = ".callout-header[data-bs-toggle]"
    CALLOUT_TITLE = ".callout-title-container"
    SCREEN_READER_ONLY = ".screen-reader-only"

    # Within a line
    MATH = ".math"
    DISPLAYED_MATH = ".display"
    REFERENCE = ".quarto-xref"
    UNRESOLVED_REFERENCE = ".quarto-unresolved-ref"
    CITATION = ".citation"
    BIBLIOGRAPHY = "#refs"
    HIDDEN_BIBLIOGRAPHY = "#refs[style]"
    CITED_WORK = ".csl-entry"
    FOOTNOTE_CALL = "a.footnote-ref"
    FOOTNOTE_RETURN = ".footnote-back"
    FOOTNOTES = ".footnotes"

    @property
    def class_name(self) -> str:
        """The name in a selector of one class, for tests that are too many to run through CSS."""
        return self.removeprefix(".")


def any_of(*selectors: str) -> str:
    return ", ".join(selectors)
